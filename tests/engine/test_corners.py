"""Typed codes, constraints and tests, each where it is least used. Worked by hand from the rows below."""

import numpy as np
import pytest
from pytest import approx

from tutor.engine.changes import constrain, refit
from tutor.engine.constraints import MAX_CONSTRAINTS, parse_combination, parse_constraint, restrict
from tutor.engine.fwl import partial_out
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


def test_a_comparison_that_follows_from_the_others_is_refused():
    with pytest.raises(TutorError, match="follows from the others"):
        fit("y ~ C(g, Comparisons(one=[-1, 1, 0], twice=[-2, 2, 0]))", TABLE)


def test_beside_stated_comparisons_the_intercept_is_the_mean_of_the_group_means():
    m = fit("y ~ C(g, Comparisons(ba=[-1, 1, 0], cb=[0, -1, 1]))", TABLE)
    assert m.estimates == approx([7, 4, 7])
    assert m.design.codings[m.factor("g")].title == "custom coding"


def test_a_list_of_codes_needs_one_for_each_level():
    with pytest.raises(TutorError, match="2 numbers, not one for each level"):
        fit("y ~ C(g, Codes(step=[0, 1]))", TABLE)


def test_a_typed_sum_has_weights_and_a_constant_and_may_name_a_product():
    weights, constant = parse_combination("g[b] - 2 * g[c]:d + 5", fit("y ~ g * d", TABLE).design)
    assert (weights.tolist(), constant) == ([0, 1, 0, 0, 0, -2], 5)


def test_a_constraint_is_written_with_only_the_coefficients_that_it_weighs():
    constraint = parse_constraint("g[b] = 3", fit("y ~ g", TABLE).design)
    assert (constraint.weights, constraint.value) == (((1, "g[b]"),), 3)


def test_a_constraint_means_the_same_when_both_sides_are_multiplied():
    m = constrain(fit("y ~ C(g, OneHot)", TABLE), "4 * Intercept = 12")
    assert m.estimates == approx([3, -1, 3, 10])


def test_constraints_are_taken_up_to_their_limit():
    design = fit("y ~ g", TABLE).design
    constraint = parse_constraint("Intercept = 3", design)
    assert restrict([constraint] * MAX_CONSTRAINTS, design).start == approx([3, 0, 0])
    with pytest.raises(TutorError, match="more than"):
        restrict([constraint] * (MAX_CONSTRAINTS + 1), design)


def test_a_constraint_omits_a_column_only_if_it_leaves_the_trap_standing():
    trap = fit("y ~ C(g, OneHot) + x", TABLE)
    assert not constrain(trap, "Intercept = 3").solution.omitted.any()
    assert constrain(trap, "x = 1").solution.omitted.tolist() == [False, False, False, True, False]


def test_what_a_constraint_fixes_has_no_error_and_no_test():
    m = constrain(fit("y ~ g + x", TABLE), "0.3 * g[b] + 0.7 * g[c] + 0.1 * x = 1")
    test = covariance(m).test(np.array([0, 0.3, 0.7, 0.1]))
    assert (test.estimate, test.se, test.p) == (approx(1), 0, None)


def test_a_robust_f_for_one_column_is_its_gap_squared_over_the_groups_own_variances():
    table = Table.of({"d": [0, 0, 1, 1, 1], "y": [1, 3, 4, 10, 16]})
    m = fit("y ~ d", table)
    # Means of 2 and 10, with variances of 2 in 2 rows and of 36 in 3.
    assert compare_nested(refit(m, "y ~ 1"), m, "HC2").f == approx(8**2 / (2 / 2 + 36 / 3))


def test_a_line_through_the_origin_is_tested_against_zero_and_not_against_the_mean():
    m = fit("y ~ 0 + x", TABLE)
    explained = 213**2 / 107  # Σxy squared, over Σx², out of a Σy² of 446
    assert term_test(m, m.design.blocks[0]).f == approx(explained / ((446 - explained) / 5))


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_in_any_unit_two_models_that_are_not_nested_have_no_f(unit):
    m = fit("y ~ g + x", Table.of(COLUMNS | {"y": [unit * y for y in COLUMNS["y"]]}))
    with pytest.raises(TutorError, match="neither"):
        compare_nested(refit(m, "y ~ x"), refit(m, "y ~ g"))


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_in_any_unit_what_the_controls_leave_is_the_distance_from_the_groups_mean(unit):
    m = fit("y ~ g + x", Table.of(COLUMNS | {"y": [unit * y for y in COLUMNS["y"]]}))
    assert partial_out(m, 3).y_residuals / unit == approx([-1, 1, -2, 2, -3, 3])


def test_a_larger_model_that_fits_exactly_leaves_no_f():
    m = fit("y ~ x", Table.of(COLUMNS | {"y": [2 * x for x in COLUMNS["x"]]}))
    assert compare_nested(refit(m, "y ~ 1"), m).f is None


@pytest.mark.parametrize("unit", [1e-20, 1e20])
def test_a_slope_that_happens_to_be_zero_does_not_put_its_model_inside_another(unit):
    m = fit("y ~ g + d", Table.of(COLUMNS | {"y": [unit * y for y in (1, 3, 8, 6, 10, 10)]}))
    with pytest.raises(TutorError, match="neither"):
        compare_nested(refit(m, "y ~ d"), refit(m, "y ~ g"))


@pytest.mark.parametrize(("wobble", "is_constant"), [(3e-8, True), (3e-7, False)])
def test_a_column_counts_as_a_constant_within_rs_tolerance(wobble, is_constant):
    table = Table.of({"x": [1 - wobble, 1 + wobble] * 50, "y": list(range(100))})
    assert fit("y ~ 0 + x", table).solution.has_constant == is_constant
