import pytest

from tutor.course.functions.models import fit, subset
from tutor.engine.table import Table
from tutor.errors import TutorError

DATA = Table.of({"g": ["a", "b", "c", "a", None], "year": [1, 1, 2, 2, 2], "y": [3, 5, 8, 13, 21]})


def test_a_subset_keeps_the_rows_that_meet_every_condition():
    assert subset(DATA, g=["a", "c"], year=2.0).column("y").values.tolist() == [8, 13]


def test_a_level_that_was_left_out_has_no_coefficient():
    assert list(fit("y ~ g", subset(DATA, g=["b", "c"])).names) == ["Intercept", "g[c]"]


def test_a_value_that_no_row_has_is_refused():
    with pytest.raises(TutorError, match='no row has g = "d"'):
        subset(DATA, g=["a", "d"])
