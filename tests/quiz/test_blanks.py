"""Which cells of a table become blanks, what they are called, and which clues to them are left out."""

import pytest

from tutor.course.figure import Column, Grid, Note, Number, Stack
from tutor.engine.model import fit
from tutor.engine.readings import Coefficient, Count, Mean, Prediction
from tutor.engine.table import Table
from tutor.errors import TutorError
from tutor.quiz.kinds.blanks import MOST_BLANKS, Form

MODEL = fit("y ~ g", Table.of({"g": ["a", "a", "b"], "y": [1, 3, 7]}))
# Each of these is 2, and a column holds a reading only where a number has its value.
COUNT, MEAN, FITTED = (kind(MODEL, {"g": "a"}) for kind in (Count, Mean, Prediction))
NAMES = ["a", "b"]


def numbers(*values, reading=None):
    return [Number.of(value, reading) for value in values]


def grid(stub=1, **cells):
    columns = (Column(name, "names" if isinstance(one[0], str) else "numbers") for name, one in cells.items())
    return Grid(tuple(columns), tuple(zip(*cells.values(), strict=True)), stub=stub)


def shown(figure, *names):
    ((kept, _),) = Form.of(figure, names).grids
    return [column.heading for column in kept.columns]


def places(figure, *names):
    return [blank.place for blank in Form.of(figure, names).blanks]


def test_whatever_comes_after_the_last_blank_is_a_clue():
    table = grid(g=NAMES, x=numbers(4, 5), estimate=numbers(2, 5), t=numbers(1, 3), stars=["", "*"])
    assert shown(table, "estimate") == ["g", "x", "estimate"]


def test_between_two_blanks_numbers_are_clues_and_words_are_not():
    table = grid(g=NAMES, low=numbers(1, 2), middle=numbers(2, 4), unit=["kg", "g"], high=numbers(3, 6))
    form = Form.of(table, ["low", "high"])
    assert shown(table, "low", "high") == ["g", "low", "unit", "high"]
    assert [blank.number.value for blank in form.blanks] == [1, 3, 2, 6]
    assert [blank.place for blank in form.blanks] == ["a, low", "a, high", "b, low", "b, high"]


def test_a_count_is_never_a_clue():
    assert shown(grid(g=NAMES, y=numbers(2, 7), n=numbers(2, 1, reading=COUNT)), "y") == ["g", "y", "n"]


@pytest.mark.parametrize(
    ("before", "is_shown"),
    [
        (numbers(2, 7, reading=MEAN), False),
        ([*numbers(2, reading=MEAN), ""], False),
        (numbers(2, 8, reading=MEAN), True),
        (numbers(2, 7), True),
    ],
    ids=["equal means", "an empty cell", "one mean differs", "equal by chance"],
)
def test_observed_means_are_hidden_only_if_they_repeat_a_blank_column(before, is_shown):
    table = grid(g=NAMES, before=before, fitted=numbers(2, 7, reading=FITTED), residual=numbers(0, 1))
    assert ("before" in shown(table, "fitted", "residual")) == is_shown


def test_the_stub_stays_even_if_it_repeats_a_blank_column():
    assert shown(grid(mean=numbers(2, 7, reading=MEAN), y=numbers(2, 7)), "y") == ["mean", "y"]


def test_a_matrix_keeps_the_columns_after_its_blanks():
    table = grid(g=NAMES, first=numbers(1, 1), second=numbers(0, 1))
    assert shown(Grid(table.columns, table.rows, is_matrix=True), "first") == ["g", "first", "second"]


def test_only_words_above_the_table_are_kept_as_captions():
    table = grid(g=NAMES, y=numbers(2, 7))
    figure = Stack((Note.of("Yields"), Note.of("They add up to ", Number.of(9)), table, Note.of("b wins")))
    assert [str(caption) for caption in Form.of(figure, ["y"]).captions] == ["Yields"]


def test_totals_are_neither_asked_for_nor_shown():
    table = grid(g=[*NAMES, "all"], y=numbers(2, 7, 9))
    ((kept, _),) = Form.of(Grid(table.columns, table.rows, totals=1), ["y"]).grids
    assert [row[0] for row in kept.rows] == NAMES


def test_predictions_are_asked_for_before_means_and_means_before_coefficients():
    columns = {"g": NAMES, "estimate": numbers(2, 5, reading=Coefficient(MODEL, "Intercept"))}
    columns |= {"mean": numbers(2, 6, reading=MEAN)}
    for more, asked in (({}, [2, 6]), ({"fitted": numbers(2, 8, reading=FITTED)}, [2, 8])):
        assert [blank.number.value for blank in Form.of(grid(**columns | more), []).blanks] == asked


def test_rows_are_named_by_their_levels_or_else_counted_from_one():
    y = numbers(2, 7)
    assert places(grid(2, g=NAMES, h=["u", "v"], y=y), "y") == ["a & u", "b & v"]
    assert places(grid(2, row=["1", "2"], g=NAMES, y=y), "y") == ["row 1", "row 2"]
    assert places(grid(x=numbers(5, 6), y=y), "y") == ["row 1", "row 2"]


def test_a_table_may_have_from_one_blank_up_to_the_limit():
    def tall(rows):
        return grid(x=numbers(*range(rows)), y=numbers(*range(rows)))

    assert len(places(tall(1), "y")) == 1
    assert len(places(tall(MOST_BLANKS), "y")) == MOST_BLANKS
    with pytest.raises(TutorError, match=f"has {MOST_BLANKS + 1} blanks"):
        places(tall(MOST_BLANKS + 1), "y")
    with pytest.raises(TutorError, match="has 0 blanks"):
        places(tall(2))
