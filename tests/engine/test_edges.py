"""Corners that ordinary fits never reach. Expected values are R's, or worked by hand from the rows below."""

import numpy as np
import pytest
from pytest import approx

from tutor.engine.changes import constrain, rebase, refit, reverse, same_fit
from tutor.engine.comparison import cell_weights
from tutor.engine.distributions import f_tail
from tutor.engine.fwl import partial_out, split_gap
from tutor.engine.inference import compare_nested, covariance, term_test
from tutor.engine.model import fit
from tutor.engine.table import Table
from tutor.errors import TutorError

# Means: a 2, b 6, c 13; where d is 0, 5; where it is 1, 9.
COLUMNS = {
    "g": ["a", "a", "b", "b", "c", "c"],
    "d": [0, 1, 0, 1, 0, 1],
    "x": [1, 2, 2, 5, 3, 8],
    "y": [1, 3, 4, 8, 10, 16],
}
TABLE = Table.of(COLUMNS)


def scaled(by):
    return Table.of(COLUMNS | {"y": [by * y for y in COLUMNS["y"]]})


def test_either_value_of_a_dummy_can_be_the_baseline():
    m = fit("y ~ d", TABLE)
    assert rebase(m, "d", 0).estimates == approx([5, 4])
    assert rebase(m, "d", 1).estimates == approx([9, -4])


def test_reversing_a_coding_with_no_baseline_turns_its_slope_round():
    assert reverse(fit("y ~ C(d, Helmert)", TABLE), "d").estimates == approx([7, -2])


def test_rows_come_back_when_the_column_that_cost_them_is_dropped():
    m = fit("y ~ g + z", Table.of(COLUMNS | {"z": [None, 1, 4, 2, 8, 5]}))
    assert (m.n, refit(m, "y ~ g").n) == (5, 6)


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_two_fits_that_miss_by_as_much_are_not_the_same_fit(unit):
    table = Table.of({"u": [0, 0, 1, 1], "v": [0, 1, 0, 1], "y": [0, unit, unit, 2 * unit]})
    both = fit("y ~ u + v", table)
    assert not same_fit(fit("y ~ u", table), fit("y ~ v", table))
    assert not same_fit(refit(both, "y ~ u"), refit(both, "y ~ v"))
    assert same_fit(refit(both, "y ~ u"), fit("y ~ C(u, Sum)", table))


@pytest.mark.parametrize("unit", [1e-20, 1e20])
def test_the_outcomes_unit_changes_no_test_and_zeroes_no_mean(unit):
    plain, m = fit("y ~ g", TABLE), fit("y ~ g", scaled(unit))
    assert m.groups.means / unit == approx([2, 6, 13])
    # Squares of 124 between the groups and 28 within them.
    assert term_test(m, m.design.blocks[1]).f == approx(62 / (28 / 3))
    assert compare_nested(m, refit(m, "y ~ 1")).f == approx(62 / (28 / 3))
    assert covariance(m, "HC1").test(m.unit(1)).t == approx(covariance(plain, "HC1").test(m.unit(1)).t)


@pytest.mark.parametrize("level", [-1e9, 1e9])
def test_an_exact_fit_far_from_zero_leaves_nothing_to_test(level):
    m = fit("y ~ x", Table.of(COLUMNS | {"y": [level + 0.1 * x for x in COLUMNS["x"]]}))
    assert m.sse == 0 and covariance(m).test(m.unit(1)).p is None
    assert term_test(m, m.design.blocks[1]).f is None


def test_an_f_of_nothing_is_certain_and_an_endless_one_is_not():
    assert (f_tail(0, 2, 5), f_tail(np.inf, 2, 5)) == (1, 0)


def test_a_constraint_adds_a_constant_to_the_weights_on_the_means():
    m = constrain(fit("y ~ C(g, OneHot)", TABLE), "Intercept = 3")
    found = cell_weights(m, m.unit(m.design.find("g[b]")))
    assert [*found.weights, found.constant] == approx([0, 1, 0, -3])


def test_a_constrained_model_has_no_test_of_a_term_and_no_fwl():
    m = constrain(fit("y ~ g + x", TABLE), "g[b] = g[c]")
    with pytest.raises(TutorError, match="constrained"):
        term_test(m, m.design.blocks[2])
    with pytest.raises(TutorError, match="no constraints"):
        partial_out(m, 3)


def test_an_omitted_column_carries_none_of_a_gap():
    split = split_gap(fit("y ~ d + x + I(2 * x)", TABLE), 1)
    assert [(route.name, route.gap) for route in split.routes] == [("x", approx(3))]
    assert split.raw == approx(4) and split.adjusted + split.carried == approx(4)


def test_only_a_slope_beside_an_intercept_has_a_raw_gap():
    assert split_gap(fit("y ~ d + x", TABLE), 0) is None
    assert split_gap(fit("y ~ 0 + d + x", TABLE), 0) is None


@pytest.mark.parametrize("name", ["intercept", "(Intercept)"])
def test_the_intercept_is_found_as_r_spells_it(name):
    assert fit("y ~ g", TABLE).design.find(name) == 0


def test_poly_names_its_trends_up_to_its_limit():
    table = Table.of({"g": list(range(20)), "y": list(range(20))})
    names = fit("y ~ C(g, Poly)", table).names
    assert names[1:5] == ("g[linear]", "g[quadratic]", "g[cubic]", "g[degree 4]") and len(names) == 20


def test_a_group_of_a_factor_and_a_dummy_is_named_by_both():
    table = Table.of({"g": ["a", "b", "a"], "d": [0, 0, 1], "y": [1, 2, 4]})
    assert fit("y ~ g + d", table).groups.labels == ("a & d = 0", "a & d = 1", "b & d = 0")


@pytest.mark.parametrize(
    ("right", "columns"),
    [
        ("g:d + x", "Intercept x g[a]:d g[b]:d g[c]:d"),
        ("x + g - 1 + 1", "Intercept x g[b] g[c]"),
        ("x - 0", "Intercept x"),
        ("0 + x + g", "x g[a] g[b] g[c]"),
        ("(x + d) / g", "Intercept x d x:d:g[a] x:d:g[b] x:d:g[c]"),
        ("x * d - d:x", "Intercept x d"),
        ("(x + d)^3", "Intercept x d x:d"),
    ],
)
def test_odd_formulas_make_the_columns_of_rs_model_matrix(right, columns):
    assert fit(f"y ~ {right}", TABLE).names == tuple(columns.split())


def test_two_coefficients_cannot_share_a_name():
    with pytest.raises(TutorError, match="two coefficients would be named"):
        fit("y ~ Intercept", Table.of(COLUMNS | {"Intercept": COLUMNS["x"]}))


def test_a_model_that_spends_every_row_cannot_be_tested_against_another():
    m = fit("y ~ g * d", TABLE)
    with pytest.raises(TutorError, match="no residual degrees of freedom"):
        compare_nested(refit(m, "y ~ g"), m)


def test_a_level_that_two_factors_share_is_named_with_its_factor():
    table = Table.of({"p": ["no", "yes"], "q": ["yes", "no"], "y": [1, 2]})
    assert fit("y ~ p + q", table).groups.labels == ("p = no & q = yes", "p = yes & q = no")


def test_no_constraint_fixes_an_omitted_column():
    m = fit("y ~ C(g, OneHot)", TABLE)
    assert not m.solution.fixes(m.unit(3))
    assert constrain(m, "g[c] = 0").solution.fixes(m.unit(3))


def test_a_coding_is_in_use_if_any_term_uses_it():
    nested, alone = fit("y ~ g / x", TABLE), fit("y ~ 0 + g", TABLE)
    assert nested.design.coding_in_use(nested.factor("g")).name == "Treatment"
    assert alone.design.coding_in_use(alone.factor("g")) is None
