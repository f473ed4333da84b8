"""Grids and stacks fit the space that they are given."""

from rich.measure import Measurement

from tests.figures import SALARIES, THUMBS, console, lines_of, real, text_of
from tutor.course.figure import Beside, Column, Grid, Number
from tutor.course.functions import tables
from tutor.course.functions.models import fit
from tutor.engine.table import Table
from tutor.render.figures import describe, draw


def test_a_narrow_figure_reports_its_true_width():
    figure, screen = tables.table(THUMBS), console(120)
    assert Measurement.get(screen, screen.options, draw(figure)).maximum == len("row  sex     thumb")


def test_figures_stand_side_by_side_only_if_they_fit():
    pair = Beside((tables.table(THUMBS), tables.table(THUMBS)))
    assert (len(lines_of(pair, 40)), len(lines_of(pair, 39))) == (8, 17)


def test_numbers_line_up_on_their_points():
    grid = Grid((Column("y"),), tuple((Number.of(value),) for value in (100, -2.5, 0.125)))
    assert lines_of(grid)[2:] == ["100", " -2.5", "  0.125"]


def test_grouped_data_folds_between_its_groups():
    rows = text_of(tables.table(SALARIES)).splitlines()
    assert rows[2] == "1 male 22 7 female 18"
    assert len(rows) == 8


def test_two_dozen_rows_fit_in_a_dozen_lines():
    data = Table.of({"g": [level for level in "abcdef" for _ in range(4)], "y": list(range(100, 124))})
    lines = lines_of(tables.table(data))
    assert len(lines) <= 12
    assert all(str(y) in "\n".join(lines) for y in range(100, 124))


def test_a_wide_grid_continues_below_and_loses_no_column():
    lines = text_of(tables.table(real("penguins")), 40).splitlines()
    headings = [line.split() for line in lines if line.startswith("row")]
    assert len(headings) > 1
    assert [name for heading in headings for name in heading[1:]] == list(real("penguins").columns)


def test_a_three_by_two_design_fits_one_block_at_76_columns():
    assert len(lines_of(tables.design(fit("mass ~ species * sex", real("penguins"))))) == 8


def test_meanings_go_under_their_rows_when_there_is_no_room_beside():
    assert "b₀ Intercept 59\nmean for female" in text_of(tables.coefficients(fit("thumb ~ sex", THUMBS)), 36)


def test_data_is_never_markup_or_an_escape_code():
    text = text_of(tables.table(Table.of({"g": ["[bold]a", "\x1b[31mb\nc"]})))
    assert "[bold]a" in text
    assert "�[31mb c" in text


def test_a_table_needs_no_sentence():
    assert describe(tables.coefficients(fit("thumb ~ sex", THUMBS))) == ""
