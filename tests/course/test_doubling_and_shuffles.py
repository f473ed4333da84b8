import pytest

from tutor.course.functions.models import doubled, fit
from tutor.engine.shuffles import every_gap
from tutor.engine.table import Table
from tutor.errors import TutorError

DATA = Table.of({"g": ["a", "b", "c", "b"], "y": [10, 20, 30, 40]})


def test_doubling_copies_only_the_rows_named():
    assert doubled(DATA, g="b").column("y").values.tolist() == [10, 20, 20, 30, 40, 40]


def test_doubling_cannot_go_on_for_ever():
    table = DATA
    with pytest.raises(TutorError, match="at most"):
        for _ in range(20):
            table = doubled(table, g="b")


def test_every_way_of_dealing_the_labels_gives_one_gap():
    model = fit("y ~ g", Table.of({"g": ["a", "a", "b"], "y": [0, 2, 10]}))
    assert every_gap(model).tolist() == [0 - 6, 2 - 5, 10 - 1]


def test_too_many_deals_or_groups_are_refused():
    with pytest.raises(TutorError, match="too many ways"):
        every_gap(fit("y ~ g", Table.of({"g": ["a", "b"] * 20, "y": range(40)})))
    with pytest.raises(TutorError, match="two groups"):
        every_gap(fit("y ~ g", DATA))
