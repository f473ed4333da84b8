"""Feedback says what a wrong number equals. Here each such claim is worked out afresh from the rows."""

from functools import cache

import numpy as np
import pytest

from tutor.course.functions import numbers as n
from tutor.course.functions.models import fit, rebase, reverse
from tutor.course.functions.numbers import coef, intercept, mean, predict
from tutor.engine.table import Table
from tutor.quiz.mistakes.catalogue import correction_of, mistake_names
from tutor.quiz.mistakes.diagnosis import wrong_values

AU, AV, BU, BV, CU, CV = MEANS = 10, 17, 23, 41, 52, 95
SIZES = 2, 3, 4, 2, 3, 6
g, h = np.repeat(list("aabbcc"), SIZES), np.repeat(list("uvuvuv"), SIZES)
x = np.concatenate([[3.0, 1, 4, 9, 5, 2][:size] for size in SIZES])
y = np.repeat(MEANS, SIZES) + np.concatenate([np.arange(size) - (size - 1) / 2 for size in SIZES])
TABLE = Table.of({"g": g.tolist(), "h": h.tolist(), "x": x.tolist(), "y": y.tolist()})

b, c, v = g == "b", g == "c", h == "v"
A, B, C, U, V, ALL = (y[rows].mean() for rows in (g == "a", b, c, ~v, v, slice(None)))
CENTRE, ONE_TWO_THREE = (A + B + C) / 3, 1 + b + 2 * c


@cache
def m(right):
    return fit(f"y ~ {right}", TABLE)


def ols(*columns, of=y):
    """The intercept, then the slopes."""
    return np.linalg.lstsq(np.column_stack([np.ones(len(of)), *columns]), of)[0]


def left(of, *columns):
    return of - np.column_stack([np.ones(len(of)), *columns]) @ ols(*columns, of=of)


ADDITIVE, LINES = ols(b, c, v), ols(v, x, v * x)


def check(key, **rules):
    """Just these rules speak, and of each one that is given its claims, just these are made."""
    found = {}
    for wrong in wrong_values(key, {}):
        found.setdefault(wrong.name.replace("-", "_"), {})[wrong.equals] = wrong.value
    assert found.keys() == rules.keys()
    for name, claims in rules.items():
        assert claims is ... or found[name] == pytest.approx(claims, abs=1e-9), name


def test_the_intercept_of_one_factor():
    others = {"the mean for b": B, "the mean for c": C}
    everyone = {"the mean of everyone": ALL}
    check(
        intercept(m("g")),
        wrong_baseline=others,
        intercept_is_overall_mean=everyone,
        coded_one_two={"the intercept if g were one column of 1, 2, 3...": ols(ONE_TWO_THREE)[0]},
    )
    check(
        predict(m("g"), g="a"),
        wrong_baseline=others,
        intercept_is_overall_mean=everyone,
        forgot_intercept={"what the terms add, without the intercept": 0},
    )


def test_a_gap_from_the_baseline():
    check(
        coef(m("g"), "g[b]"),
        sign_reversed={"the mean for a minus the mean for b": A - B},
        wrong_baseline={"the mean for b minus the mean for c": B - C},
        level_for_gap={"the mean for b": B, "the mean for a": A},
        gap_from_overall_mean={
            "the mean for b minus the mean of everyone": B - ALL,
            "the mean for b minus the mean of the group means": B - CENTRE,
        },
        versus_everyone_else={"the mean for b minus the mean of everyone else": B - y[~b].mean()},
        codes_as_quantities={"the gap with g fitted as one column of numbers": ols(ONE_TWO_THREE)[1]},
    )


GAP_RULES = dict.fromkeys(["sign_reversed", "level_for_gap", "gap_from_overall_mean"], ...)
OF_THREE = dict.fromkeys(["versus_everyone_else", "codes_as_quantities"], ...)


def test_a_gap_between_two_levels_that_both_have_columns():
    check(
        mean(m("g"), g="c") - mean(m("g"), g="b"),
        non_baseline_pair={
            "the mean for c minus the mean for a": C - A,
            "the mean for b minus the mean for a": B - A,
            "the sum of the gaps for c and b": B + C - 2 * A,
        },
        **GAP_RULES | OF_THREE,
    )


def test_a_gap_after_a_change_of_baseline():
    kept = {"the coefficient before the baseline changed": A - C}
    check(
        coef(rebase(rebase(m("g"), g="c"), g="b"), "g[a]"),
        wrong_baseline=kept,
        relevel_changes_fit=kept | {"the old coefficient with its sign turned": C - A},
        **GAP_RULES | OF_THREE,
    )
    kept = {"the coefficient before the swap": V - U}
    check(coef(reverse(m("h"), "h"), "h[u]"), wrong_baseline=kept, relevel_changes_fit=kept, **GAP_RULES)


def test_a_prediction_from_one_factor():
    check(
        predict(m("g"), g="c"),
        forgot_intercept={"what the terms add, without the intercept": C - A},
        term_left_out={"the mean for a": A},
    )
    check(coef(m("0 + g"), "g[b]"), no_intercept_is_new_model={"the mean for b minus the mean for a": B - A})


def test_effect_codes():
    check(
        intercept(m("C(g, Sum)")),
        wrong_centre={"the mean of everyone": ALL},
        effect_code_is_full_gap={"the mean for a": A},
        intercept_is_overall_mean=...,
    )
    check(
        coef(m("C(g, Sum)"), "g[b]"),
        wrong_centre={"the mean for b minus the mean of everyone": B - ALL},
        effect_code_is_full_gap={
            "the mean for b minus the mean for a": B - A,
            "the mean for b minus the mean for c": B - C,
        },
        sign_reversed={"the same difference, taken the other way": CENTRE - B},
        level_for_gap={"the mean for b": B},
    )
    two = m("C(h, Sum)")
    check(
        mean(two, h="v") - mean(two, h="u"),
        effect_code_is_full_gap={"half of the gap": (V - U) / 2},
        non_baseline_pair=...,
        **GAP_RULES,
    )


def test_the_omitted_level():
    printed = A + B - 2 * ALL
    check(
        predict(m("C(g, Weighted)"), g="c"),
        omitted_effect={
            "what you get if c's deviation is 0": ALL,
            "what you get if c's deviation is the sum of the others": ALL + printed,
            "what you get if c's deviation is minus the others' plain sum": ALL - printed,
        },
        forgot_intercept={"what the terms add, without the intercept": C - ALL},
        term_left_out={"the mean of everyone": ALL},
    )


def test_comparisons_of_several_levels():
    check(
        coef(m("C(g, Helmert)"), "g[c]"),
        wrong_centre={"1/3 × (the mean for c minus the pooled mean for a and b)": (C - y[~c].mean()) / 3},
        codes_are_weights={"the mean for c minus the average for a and b": C - (A + B) / 2},
        sign_reversed=...,
        level_for_gap={"the mean for c": C},
    )
    check(
        mean(m("g"), g="c") - (mean(m("g"), g="a") + mean(m("g"), g="b")) / 2,
        wrong_centre={"the mean for c minus the pooled mean for a and b": C - y[~c].mean()},
        codes_are_weights={"the coefficient on a column that has the weights as its codes": ols(1.5 * c)[1]},
        sign_reversed=...,
        level_for_gap={"the mean for c": C},
    )
    for level, weight in (("a", 0), ("b", -1), ("c", 1)):
        claim = {f"the weight of {level} in the comparison": weight}
        check(n.code(m("C(g, Diff)"), "g[c]", g=level), codes_are_weights=claim)


def test_a_lower_term_beside_a_product():
    check(
        coef(m("g * h"), "h[v]"),
        lower_term_is_average={
            "the gap from u to v, averaged over g": (AV - AU + BV - BU + CV - CU) / 3,
            "the gap in a model without the product": ADDITIVE[3],
        },
        sign_reversed=...,
        wrong_baseline={
            "the gap from u to v among b": BV - BU,
            "the gap from u to v among c": CV - CU,
            "the gap from v to u among a": AU - AV,
        },
        level_for_gap={"the mean for a & v": AV, "the mean for a & u": AU},
    )


def test_a_product_of_two_factors():
    far_gaps = {"the gap from u to v among b": BV - BU, "the gap from a to b among v": BV - AV}
    check(
        coef(m("g * h"), "g[b]:h[v]"),
        product_is_total=far_gaps
        | {"the mean for b & v minus the mean for a & u": BV - AU, "the mean for b & v": BV},
        single_difference=far_gaps
        | {"the gap from u to v among a": AV - AU, "the gap from a to b among u": BU - AU},
        sign_reversed=...,
        wrong_baseline={
            "the (b - c) gap for v minus that for u": (BV - CV) - (BU - CU),
            "the (b - a) gap for u minus that for v": (BU - AU) - (BV - AV),
        },
    )


def test_a_cell_that_needs_every_term():
    product = BV - BU - AV + AU
    check(
        predict(m("g * h"), g="b", h="v"),
        forgot_intercept={"what the terms add, without the intercept": BV - AU},
        term_left_out={
            "the sum without g[b]": BV - (BU - AU),
            "the sum without h[v]": BV - (AV - AU),
            "the sum without g[b]:h[v]": BV - product,
            "the term for g[b]:h[v] alone": product,
        },
    )


def test_the_intercept_of_an_additive_model():
    start, to_b, to_c, to_v = ADDITIVE
    check(
        intercept(m("g + h")),
        observed_for_fitted={"the observed mean for a & u": AU},
        wrong_baseline={
            "the prediction for b & u": start + to_b,
            "the prediction for c & u": start + to_c,
            "the prediction for a & v": start + to_v,
        },
        intercept_is_overall_mean=...,
        coded_one_two={
            "the intercept if g were one column of 1, 2, 3...": ols(ONE_TWO_THREE, v)[0],
            "the intercept if h were coded 1 and 2": ols(b, c, 1 + v)[0],
        },
    )


def test_a_gap_within_strata():
    start, _, _, adjusted = ADDITIVE
    gaps = [AV - AU, BV - BU, CV - CU]
    check(
        coef(m("g + h"), "h[v]"),
        raw_for_adjusted={"the raw gap, with no controls": V - U},
        residualise_y_only={"the slope with the controls taken out of y only": ols(v, of=left(y, b, c))[1]},
        wrong_stratum_weights={
            "the plain average of the gaps within each g": np.mean(gaps),
            "the size-weighted average of the gaps within each g": np.average(gaps, weights=[5, 6, 9]),
        },
        bias_sign={"the raw gap plus the part that travels with g": 2 * (V - U) - adjusted},
        sign_reversed={"the gap from v to u": -adjusted},
        wrong_baseline=...,
        level_for_gap={
            "the prediction for v & a": start + adjusted,
            "the prediction for u & a": start,
            "the mean for v": V,
            "the mean for u": U,
        },
        gap_from_overall_mean=...,
    )


def test_a_slope_with_two_controls():
    check(
        coef(m("g + h + x"), "x"),
        raw_for_adjusted={
            "the raw slope, with no controls": ols(x)[1],
            "the slope with g left out": ols(x, v)[1],
            "the slope with h left out": ols(x, b, c)[1],
        },
        residualise_y_only=...,
        bias_sign=...,
        sign_reversed=...,
    )


def test_slopes_that_differ():
    _, gap, slope, extra = LINES
    check(
        coef(m("h * x"), "x"),
        lower_term_is_average={
            "the slope on x, averaged over h": slope + extra / 2,
            "the slope in a model without the product": ols(x, v)[1],
        },
        sign_reversed=...,
        wrong_baseline={"the slope on x among v": slope + extra},
    )
    check(
        coef(m("h * x"), "h[v]:x"),
        product_is_total={"the slope on x among v": slope + extra},
        sign_reversed=...,
        wrong_baseline={"the slope on x for u minus that for v": -extra},
    )
    others = dict.fromkeys(["lower_term_is_average", "wrong_baseline", "level_for_gap"], ...)
    check(
        coef(m("h * x"), "h[v]"),
        gap_at_zero={"the gap at the mean of x": gap + extra * x.mean()},
        sign_reversed={"the gap from v to u at x = 0": -gap},
        **others,
    )
    check(
        coef(m("h * center(x)"), "h[v]"),
        gap_at_zero={"the gap at x = 0, as before centring": gap},
        sign_reversed=...,
        **others,
    )


def test_counts_of_columns():
    check(
        n.rank(m("g * h")),
        one_dummy_per_level={"the count with a column for every level": 1 + 3 + 2 + 6},
        codes_as_quantities={"the count with each factor as one column of numbers": 4},
    )


def test_a_robust_t():
    pooled_se = np.sqrt(left(y, v) @ left(y, v) / 18 * (1 / 9 + 1 / 11))
    check(
        n.t(m("h"), "h[v]", "HC1"),
        pooled_standard_error={"what follows from the classical standard error": (V - U) / pooled_se},
        sign_reversed=...,
    )


def test_a_product_of_two_effect_coded_factors():
    both = fit("y ~ C(g, Sum) * C(h, Sum)", TABLE.take(~c))
    whole = AU - AV - BU + BV
    check(
        coef(both, "g[a]:h[u]"),
        effect_code_is_full_gap={
            "the (a - b) gap for u minus that for v": whole,
            "the coefficient with one factor's codes a single unit apart": whole / 2,
        },
        sign_reversed={"the same difference, taken the other way": -whole / 4},
        wrong_centre=...,
    )


def test_a_gap_of_two_terms_less_either():
    product = BV - BU - AV + AU
    check(
        predict(m("g * h"), g="b", h="v") - predict(m("g * h"), g="b", h="u"),
        term_left_out={"the term for h[v] alone": AV - AU, "the term for g[b]:h[v] alone": product},
        lower_term_is_average=...,
        sign_reversed=...,
        level_for_gap={"the mean for v & b": BV, "the mean for u & b": BU},
    )


def test_a_reversed_dummy_is_named_by_its_new_code():
    swapped = reverse(fit("y ~ d", Table.of({"d": (1.0 * v).tolist(), "y": y.tolist()})), "d")
    check(
        coef(swapped, "d"),
        wrong_baseline=...,
        relevel_changes_fit=...,
        **GAP_RULES
        | {
            "level_for_gap": {
                "the mean for the group now coded 1": U,
                "the mean for the group now coded 0": V,
            }
        },
    )


def test_rows_with_no_label_join_the_chosen_baseline():
    table = Table.of({"g": ["a", "a", "b", "b", None], "y": [1, 3, 6, 8, 13]})
    found = wrong_values(intercept(fit('y ~ C(g, Treatment("b"))', table)), {})
    assert [(one.equals, one.value) for one in found if one.name == "missing-label-mishandled"] == [
        ("what you get if the rows with no g count as b", pytest.approx((6 + 8 + 13) / 3))
    ]


def test_a_level_in_logs_is_not_turned_into_a_percentage():
    gap = coef(fit("log(y) ~ h", TABLE), "h[v]")
    names = {wrong.name for wrong in wrong_values(n.percent(gap), {})}
    assert "sign-reversed" in names and "level-for-gap" not in names


def test_every_mistake_has_a_correction_and_an_unknown_one_has_its_name():
    assert all(correction_of(name).remedy for name in mistake_names())
    assert correction_of("from-the-future") == ("From the future", "")


def claims(key, name):
    return [wrong.value for wrong in wrong_values(key, {}) if wrong.name == name]


def test_codes_of_one_and_two_start_from_whichever_group_is_the_baseline():
    assert claims(intercept(reverse(m("h"), "h")), "coded-one-two") == pytest.approx([ols(2 - v)[0]])


def test_only_the_omitted_levels_weighted_code_is_a_ratio():
    assert not claims(n.code(m("C(h, Weighted)"), "h[u]", h="u"), "weight-ratio-inverted")


def test_an_empty_cell_gives_no_wrong_value():
    holed = fit("y ~ g * h", TABLE.take(~(c & v)))
    assert claims(coef(holed, "h[v]"), "wrong-baseline") == pytest.approx([BV - BU, AU - AV])


def test_a_level_with_no_star_is_merged_into_the_baseline():
    merged = fit("y ~ g", Table.of({"g": list("aabbcc"), "y": [1, 3, 2, 4, 20, 22]}))
    # c against the rest explains 4/3 × 18.5² and leaves 7, on 4 degrees of freedom.
    assert claims(n.f(merged, "g"), "stars-judge-factor") == pytest.approx([4 / 3 * 18.5**2 / (7 / 4)])
