import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.course.simulation import Simulation
from tutor.course.source import Source
from tutor.errors import TutorError


def draw(text, seed="0"):
    return Simulation.parse("s", Source(text, "f", 1)).draw(seed, outer=None)


def columns(table):
    return {name: [table.row(row)[name] for row in range(len(table))] for name in table.columns}


@settings(derandomize=True, deadline=None)
@given(st.integers(-50, 50), st.integers(0, 60), st.integers(1, 9), st.integers())
def test_an_outcome_range_gives_whole_rows_around_whole_means(low, width, most, seed):
    table = draw(f"factors:\n  g: b, a\noutcome:\n  y: {low}..{low + width}\nrows: 1..{most}", str(seed))
    y, g = table.column("y").values, table.column("g")
    assert g.levels == ("b", "a")
    assert low <= y.min() and y.max() <= low + width and (y == y.round()).all()
    for level in (0, 1):
        assert 1 <= len(rows := y[g.codes == level]) <= most
        assert rows.sum() % len(rows) == 0


def test_a_seed_decides_the_draw():
    text = "numbers:\n  x: 0..99\noutcome:\n  y: x + noise(5)\nrows: 20"
    assert columns(draw(text, "1")) == columns(draw(text, "1")) != columns(draw(text, "2"))


def test_a_column_may_be_an_expression_over_earlier_ones():
    drawn = columns(
        draw(
            "factors:\n  g: a, b\nconstants:\n  gap: 100..900\nnumbers:\n  x: 1..9\n"
            'outcome:\n  y: 2 * x + gap * (g == "b")\nrows: 3, 4'
        )
    )
    left = np.array(drawn["y"]) - 2 * np.array(drawn["x"])
    assert drawn["g"] == list("aaabbbb")
    assert left[:3].tolist() == [0, 0, 0] and len(set(left[3:])) == 1 and 100 <= left[3] <= 900


def test_noise_has_the_standard_deviation_asked_for():
    assert draw("outcome:\n  y: noise(3)\nrows: 4000").column("y").values.std() == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("rows", ["0", "two", "1.5", "2, 3, 4", "999999999"])
def test_an_impossible_number_of_rows_is_refused(rows):
    with pytest.raises(TutorError, match="rows"):
        draw(f"factors:\n  g: a, b\noutcome:\n  y: 1..9\nrows: {rows}")
