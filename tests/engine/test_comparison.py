"""A comparison is kept only if it is the coefficient: rounding error is forgiven, and nothing larger."""

import pytest
from pytest import approx

from tutor.engine.changes import constrain
from tutor.engine.comparison import cell_weights, comparison_of
from tutor.engine.model import fit
from tutor.engine.table import Table

# Means: a 2, b 6, c 13.
TABLE = Table.of({"g": list("aabbcc"), "x": [1, 2, 2, 5, 3, 8], "y": [1, 3, 4, 8, 10, 16]})


@pytest.mark.parametrize("share", [1, 1e-3, 1e-6])
def test_however_little_a_constraint_weighs_a_level_that_level_is_in_the_intercept(share):
    m = constrain(fit("y ~ C(g, OneHot)", TABLE), f"g[a] + {share:f} * g[b] + {share:f} * g[c] = 6")
    # Put "its mean less the intercept" for each coefficient, and solve for the intercept.
    whole = 1 + 2 * share
    comparison = comparison_of(m, 0)
    (weights,) = comparison.weights.values()
    assert weights == approx([1 / whole, share / whole, share / whole])
    assert comparison.constant == approx(-6 / whole)


@pytest.mark.parametrize("share", [0.5, 1e-3, 1e-6])
def test_an_intercept_that_holds_even_a_little_of_a_slope_is_no_comparison_of_groups(share):
    m = constrain(fit("y ~ C(g, OneHot) + x", TABLE), f"g[a] + g[b] + g[c] = {share:f} * x")
    assert m.is_identified(0) and comparison_of(m, 0) is None


def test_codes_that_do_not_invert_exactly_still_give_a_comparison():
    m = fit("y ~ C(g, Poly)", TABLE)
    for column, expected in ((1, [-1, 0, 1]), (2, [1, -2, 1])):
        comparison = comparison_of(m, column)
        (weights,) = comparison.weights.values()
        assert weights / weights[-1] == approx(expected) and comparison.constant == 0
        assert weights @ [2, 6, 13] == approx(m.estimates[column])


def test_what_a_slope_takes_from_the_means_is_not_put_down_to_a_constraint():
    free = fit("y ~ g + x", TABLE)
    for m in (free, constrain(free, "g[b] = g[c]")):
        assert cell_weights(m, m.unit(1)).constant == 0
