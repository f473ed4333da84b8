"""Every figure stays inside its space, in either alphabet, whatever the data."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from tests.figures import lines_of, text_of
from tutor.course.figure import Number
from tutor.course.functions import plots, tables
from tutor.course.functions.models import fit, rebase
from tutor.course.plots.histogram import chance_histogram
from tutor.engine.table import Labels, Numbers, Table
from tutor.errors import TutorError
from tutor.render.figures import describe

NAMES = [
    "a",
    "b",
    "日本語の名前",
    "Zoe\u0308",
    "[red]",
    "a very long name " * 5 + "one",
    "a very long name " * 5 + "two",
]
FORMULAS = [
    "y ~ 1",
    "y ~ g",
    "y ~ 0 + g",
    "y ~ C(g, Sum)",
    "y ~ C(g, Helmert)",
    "y ~ C(g, Poly)",
    "y ~ C(g, OneHot)",
    "y ~ g + h",
    "y ~ g * h",
    "y ~ g:h",
    "y ~ g * h * d",
    "y ~ d",
    "y ~ x",
    "y ~ 0 + x",
    "y ~ x + g",
    "y ~ x * g",
    "y ~ x + I(x^2) + z + h",
]
FIGURES = [
    *(tables.cells, tables.rows, tables.coefficients, tables.equation, tables.design, tables.algebra),
    *(tables.anova, plots.plot, plots.residuals, plots.intervals, plots.histogram),
    lambda m: tables.table(m.frame.table),
    lambda m: tables.cells(m, fitted=True),
    lambda m: tables.coefficients(m, se=True),
    lambda m: tables.compare(m, m),
    lambda m: tables.codes(m, "g", weights=True),
    lambda m: tables.fwl(m, m.names[-1]),
    lambda m: plots.fwl_plot(m, m.names[-1]),
]


def awkward_table(seed):
    random = np.random.default_rng(seed)
    rows = random.choice([2, 3, 5, 9, 30, 700])
    spread, centre = random.choice([0, 1e-30, 1e-6, 1, 1, 1e9, 1e30]), random.choice([0, 0, -50, 1e9])
    return Table.of(
        {
            "y": (centre + spread * random.integers(-9, 9, rows)).tolist(),
            "g": np.resize(random.permutation(NAMES)[: random.integers(2, 8)], rows).tolist(),
            "h": ["u", "v", *random.choice(["u", "v"], rows - 2).tolist()],
            "d": [0, 1, *random.integers(0, 2, rows - 2).tolist()],
            "x": (random.choice([0, 1e-8, 1, 1e8]) * random.integers(-5, 5, rows) + 2.0).tolist(),
            "z": random.normal(size=rows).tolist(),
        }
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(FORMULAS), st.sampled_from([10, 40, 76, 120, 200]))
def test_every_figure_draws_or_refuses_clearly(seed, formula, width):
    model = fit(formula, awkward_table(seed))
    for make in FIGURES:
        try:
            figure = make(model)
        except TutorError:
            continue
        for shown in (figure, figure.concealing(None)):
            lines = lines_of(shown, width)
            assert lines and max(map(cell_len, lines)) <= width
            assert not {"nan", "inf"} & set(f"{' '.join(lines)} {describe(shown)}".split())
        assert "".join(lines_of(figure, width, "ascii")).isascii()


def test_wide_characters_keep_the_axis_straight():
    lines = lines_of(plots.plot(fit("y ~ g", Table.of({"g": ["日本語", "Zoe\u0308"], "y": [1, 2]}))))
    assert {cell_len(line.partition("│")[0]) for line in lines if "│" in line} == {7}


def test_long_names_that_differ_at_the_end_stay_different():
    text = text_of(plots.plot(fit("y ~ g", Table.of({"g": NAMES[-2:], "y": [1, 2]}))))
    assert "one │" in text
    assert "two │" in text


def test_fifty_levels_take_a_line_each():
    data = Table.of({"g": [f"level {index % 50:02}" for index in range(200)], "y": list(range(200))})
    lines = lines_of(plots.plot(fit("y ~ g", data)))
    assert len(lines) <= 54
    assert sum("┃" in line for line in lines) == 50


def test_a_pile_of_no_shuffles_is_an_empty_axis():
    assert "observed 6" in text_of(chance_histogram([], Number.of(6), "gap"))


@pytest.fixture(scope="module")
def many_rows():
    random = np.random.default_rng(1)
    codes, x = random.integers(0, 3, 200_000), random.normal(size=200_000)
    return Table({"g": Labels(codes, ("a", "b", "c")), "x": Numbers(x), "y": Numbers(codes + x)})


def test_many_rows_make_a_small_plot_that_a_new_baseline_reuses(many_rows):
    model = fit("y ~ g", many_rows)
    before, after = ([group.tally for group in plots.plot(m).groups] for m in (model, rebase(model, g="c")))
    assert len(pickle.dumps(before)) < 50_000
    assert sum(tally.counts.sum() for tally in before) == 200_000
    assert all(one is other for one, other in zip(before, after, strict=True))


def test_a_scatter_of_many_rows_says_that_it_is_a_sample(many_rows):
    assert "600 of the 200,000 rows" in text_of(plots.plot(fit("y ~ x + g", many_rows)))
