"""A mark lands where its value says: each is read back against the numbers printed on the axis."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.figures import CONTROL, DIETS, LEGS, SALARIES, THUMBS, lines_of, real, text_of
from tutor.course.figure import Number
from tutor.course.functions import plots
from tutor.course.functions.models import constrain, fit, recode, reverse
from tutor.course.plots.histogram import chance_histogram
from tutor.course.plots.sticks import sticks_from
from tutor.engine.table import Table
from tutor.render.figures import describe
from tutor.render.scale import Scale

THUMB = fit("thumb ~ sex", THUMBS)
SALARY = fit("salary ~ sex", SALARIES)


class Drawn:
    def __init__(self, figure, width=76):
        self.lines = lines_of(figure, width)
        self.floor = next(y for y, line in enumerate(self.lines) if "└" in line)

    def row(self, text):
        return next(y for y, line in enumerate(self.lines) if text in line)

    def find(self, marks):
        return [
            (x, y)
            for y, line in enumerate(self.lines[: self.floor])
            for x, c in enumerate(line)
            if c in marks
        ]

    def across(self, marks, y):
        """The values of the marks on one row."""
        return [self.x_value(x) for x, row in self.find(marks) if row == y]

    def x_value(self, x):
        cells = [found.start() for found in re.finditer("┬", self.lines[self.floor])]
        return _read(cells, self.lines[self.floor + 1].split()[: len(cells)], x)

    def y_value(self, y):
        rows = [row for _, row in self.find("┤")]
        return _read(rows, [self.lines[row].split()[0] for row in rows], y)


def _read(cells, numbers, cell):
    unit = (float(numbers[-1]) - float(numbers[0])) / (cells[-1] - cells[0])
    return pytest.approx(float(numbers[0]) + (cell - cells[0]) * unit, abs=0.51 * abs(unit))


@pytest.mark.parametrize("width", [50, 76, 120])
def test_points_means_and_the_arrow_land_on_their_values(width):
    drawn = Drawn(plots.plot(THUMB), width)
    female, arrow, male = (drawn.row(text) for text in ("female", "b₁ = +6", " male"))
    assert drawn.across("●┃", female) == [56, 59, 60, 61]
    assert drawn.across("├▶", arrow) == [59, 65]
    assert drawn.across("●┃", male) == [63, 64, 65, 68]


def test_reversing_the_labels_turns_the_arrow_round():
    drawn = Drawn(plots.plot(reverse(THUMB, "sex")))
    assert drawn.across("◀┤", drawn.row("b₁ = -6")) == [59, 65]


@pytest.mark.parametrize(
    ("coding", "origin", "words"),
    [
        ("Sum", 19.325, "mean of group means"),
        ("Weighted", 19.64, "sample mean"),
        ("[[1], [-1]]", 19.325, "mean of group means"),
    ],
)
def test_under_effect_coding_arrows_start_from_an_average(coding, origin, words):
    drawn = Drawn(plots.plot(recode(SALARY, sex=coding)))
    assert drawn.across("◀┤", drawn.row("b₁ =")) == [17.75, origin]
    assert words in drawn.lines[0]


def test_a_difference_code_starts_from_the_level_before():
    drawn = Drawn(plots.plot(fit("y ~ C(g, Diff)", Table.of({"g": ["a", "b", "c"], "y": [1, 4, 10]}))))
    assert drawn.across("├▶", drawn.row("b₂ = +6")) == [4, 10]


def test_a_pinned_constant_is_where_the_arrows_start():
    trap = fit("legs ~ C(species, OneHot)", LEGS)
    drawn = Drawn(plots.plot(constrain(trap, "Intercept = 7", lookup=None)))
    assert drawn.across("◀┤", drawn.row("b₁ = -3")) == [4, 7]
    assert drawn.across("◀┤", drawn.row("b₂ = -5")) == [2, 7]
    assert "b₀" not in text_of(plots.plot(trap))


def test_the_empty_model_marks_the_sample_mean():
    drawn = Drawn(plots.plot(fit("thumb ~ 1", THUMBS)))
    assert drawn.across("┃", drawn.row("all rows")) == [62]


def test_interaction_lines_show_the_guess_and_its_miss():
    figure = plots.plot(fit("y ~ diet * sex", DIETS))
    drawn = Drawn(figure)
    assert [drawn.y_value(y) for _, y in sorted(drawn.find("●"))] == [14, 10, 26, 15]
    assert [drawn.y_value(y) for _, y in drawn.find("○")] == [14 + 15 - 10]
    assert "b₃ = +7" in "".join(drawn.lines[: drawn.floor])
    assert "For m: old 14; plus 26." in describe(figure)


def test_no_line_is_drawn_through_a_cell_that_is_not_identified():
    text = text_of(plots.plot(fit("mass ~ species * island", real("penguins"))))
    assert "Gentoo & Biscoe" in text
    assert "Gentoo & Dream" not in text


def test_each_group_of_a_scatter_has_its_own_mark_and_name():
    figure = plots.plot(fit("y ~ x + d", CONTROL))
    drawn = Drawn(figure)
    for mark, points in (("●", [(0, 10), (1, 12)]), ("▲", [(1, 17), (2, 20)])):
        found = [(x, y) for x, y in sorted(drawn.find(mark)) if drawn.lines[y][x - 1] != "("]
        assert [(drawn.x_value(x), drawn.y_value(y)) for x, y in found] == points
    assert "d = 1 (▲)" in text_of(figure)
    assert "from 17.25 at x = 1 to 19.75 at x = 2" in describe(figure)


def test_lines_that_end_close_together_are_named_in_their_own_order():
    rides = Table.of({"firm": ["Amber"] * 2 + ["Blue"] * 2, "km": [2, 6, 2, 6], "fare": [7, 15, 10, 16]})
    drawn = Drawn(plots.plot(fit("fare ~ firm * km", rides)))
    assert drawn.row("Blue") == drawn.row("slope 1.5") < drawn.row("Amber") == drawn.row("slope 2")


def test_the_fwl_line_runs_through_the_origin_with_the_coefficient_as_its_slope():
    drawn = Drawn(plots.fwl_plot(fit("y ~ x + d", CONTROL), "d"))
    found = [(drawn.x_value(x), drawn.y_value(y)) for x, y in sorted(drawn.find("●"))]
    assert (found[0], found[-1]) == ((-0.5, -2.75), (0.5, 2.25))
    line = drawn.find("".join(map(chr, range(0x2801, 0x2900))))
    assert len(line) > 30
    for x, y in line:
        assert abs(drawn.y_value(y).expected - 5 * drawn.x_value(x).expected) < 0.4


def test_sticks_run_from_the_prediction_to_the_outcome():
    drawn = Drawn(plots.residuals(THUMB))
    assert drawn.across("●┃", 1) == [56, 59]
    assert drawn.across("●┃", 6) == [65, 68]
    assert drawn.lines[-1].split()[-2:] == ["sum", "28"]


def test_moving_a_prediction_off_its_mean_adds_its_rows_times_the_distance_squared():
    assert sticks_from(THUMB, [59, 65]).total.value == pytest.approx(28)
    assert sticks_from(THUMB, [57, 65]).total.value == pytest.approx(28 + 3 * 2**2)
    assert sticks_from(THUMB, [62, 62]).total.value == pytest.approx(82)


def test_an_interval_spans_r_s_limits():
    drawn = Drawn(plots.intervals(fit("mass ~ species", real("penguins"))), 120)
    assert drawn.across("├●┤", drawn.row("Gentoo")) == [1274.32, 1386.27, 1498.22]


def test_an_interval_that_just_excludes_zero_does_not_touch_it():
    drawn = Drawn(plots.intervals(fit("mass ~ species * sex", real("penguins"))))
    line = drawn.lines[drawn.row("species[Chinstrap] ")]
    assert line.index("┊") < line.index("├")


def test_a_histogram_piles_values_at_their_place_and_counts_ties_as_far_out():
    figure = chance_histogram([-6, 2, 2, 2, 2, 6 - 1e-13], Number.of(6), "gap")
    drawn = Drawn(figure)
    rows = {y for _, y in drawn.find("█")}
    tallest = [x for x, y in drawn.find("█") if y == min(rows)]
    assert len(rows) == 4  # a row for each shuffle, while they are few
    assert drawn.x_value((tallest[0] + tallest[-1]) / 2) == 2
    assert drawn.across("┃", 1) == [6]
    assert "2 of 6 shuffles" in describe(figure)


def test_a_long_tail_is_cut_off_and_its_rows_are_counted():
    outcomes = np.append(np.tile([1.0, 2.0, 3.0], 400), [5000, 9000])
    figure = plots.plot(fit("y ~ 1", Table.of({"y": outcomes.tolist()})))
    assert "2 far-out rows" in text_of(figure)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(-40, 40), st.integers(4, 130))
def test_a_scale_holds_its_values_and_spaces_its_ticks_evenly(low, length, power, cells):
    values = [low * 10.0**power, (low + length) * 10.0**power]
    for scale in (Scale.over(values, 0, cells), Scale.upright(values, 10)):
        first, last = sorted((scale.first, scale.last))
        assert all(first <= scale(value) <= last for value in values)
        assert len(set(np.diff([cell for cell, _ in scale.ticks]))) <= 1
        assert len({text for _, text in scale.ticks}) == len(scale.ticks) > 0
