"""Rare turns of the mistake rules: where one must stay silent, and what it claims where it does not."""

import numpy as np
import pytest
from pytest import approx

from tutor.course.functions import numbers as n
from tutor.course.functions.models import fit, rebase, refit
from tutor.course.functions.numbers import coef, intercept, mean, predict
from tutor.engine.table import Table
from tutor.quiz.mistakes.diagnosis import wrong_values
from tutor.quiz.mistakes.key import MOST_CODED

AU, AV, BU, BV, CU, CV = MEANS = 10, 17, 23, 41, 52, 95
SIZES = 2, 3, 4, 2, 3, 6
g, h = np.repeat(list("aabbcc"), SIZES), np.repeat(list("uvuvuv"), SIZES)
x, z, w, s = np.arange(1, 21) ** np.arange(1, 5)[:, None] % 23
y = np.repeat(MEANS, SIZES) + np.concatenate([np.arange(size) - (size - 1) / 2 for size in SIZES])
COLUMNS = {"g": g, "h": h, "x": x, "z": z, "w": w, "s": s, "y": y, "below": x - 2}
TABLE = Table.of({name: column.tolist() for name, column in COLUMNS.items()})

b, c, v = g == "b", g == "c", h == "v"
A, B, C = (y[g == level].mean() for level in "abc")


def m(right):
    return fit(f"y ~ {right}", TABLE)


def ols(*columns):
    """The intercept, then the slopes."""
    return np.linalg.lstsq(np.column_stack([np.ones(len(y)), *columns]), y)[0]


def spoken(key, name):
    return [wrong for wrong in wrong_values(key, {}) if wrong.name == name]


def claims(key, name):
    return {wrong.equals: wrong.value for wrong in spoken(key, name)}


def test_the_sample_mean_is_not_said_to_have_forgotten_its_intercept():
    assert not claims(predict(m("1")), "forgot-intercept")


def test_a_prediction_is_not_pointed_to_the_intercept_that_it_happens_to_be():
    (wrong,) = spoken(predict(m("g"), g="a"), "intercept-is-overall-mean")
    assert wrong.pointer == "Which group is asked about?"


def test_a_gap_that_is_itself_a_coefficient_needs_no_second_one():
    assert not claims(coef(m("C(g, Diff)"), "g[c]"), "non-baseline-pair")


def test_of_many_levels_the_likely_baselines_are_the_ends_the_largest_and_the_first_seen():
    levels = list("dabcccefg")
    table = Table.of({"g": levels, "y": [2 ** "abcdefg".index(level) for level in levels]})
    found = claims(intercept(fit('y ~ C(g, Treatment("f"))', table)), "wrong-baseline")
    assert found == approx({f"the mean for {level}": 2 ** "abcdefg".index(level) for level in "agcd"})


def test_a_gap_asked_for_in_means_is_not_called_an_old_coefficient():
    moved = rebase(m("g"), g="b")
    found = claims(mean(moved, g="c") - mean(moved, g="b"), "relevel-changes-fit")
    assert found["the mean for c minus the mean for a"] == approx(C - A)


def test_a_deviation_is_mistaken_for_a_gap_from_the_first_level_or_the_omitted_one():
    found = claims(coef(m('C(g, Sum("b"))'), "g[c]"), "effect-code-is-full-gap")
    assert list(found.values()) == approx([C - A, C - B])


def test_codes_and_weights_trade_places_in_a_factors_own_term_but_not_in_a_product():
    # The second column of successive differences is (-1, -1, 2) / 3.
    found = claims(coef(m("C(g, Diff)"), "g[c]"), "codes-are-weights")
    assert list(found.values()) == approx([(2 * C - A - B) / 3])
    assert not claims(coef(m("h / C(g, Diff)"), "h[v]:g[c]"), "codes-are-weights")


def test_helmerts_codes_are_said_to_be_as_far_apart_as_they_are():
    (wrong,) = spoken(coef(m("C(g, Helmert)"), "g[c]"), "codes-are-weights")
    assert "are 3 units apart" in wrong.pointer


def test_each_of_four_controls_is_left_out_in_turn_but_not_each_of_five():
    controls = {"x": x, "z": z, "w": w, "s": s}
    expected = {"the raw gap, with no controls": ols(v)[1]} | {
        f"the gap with {name} left out": ols(v, *(controls[one] for one in controls if one != name))[1]
        for name in controls
    }
    key = coef(m("h + x + z + w + s"), "h[v]")
    assert claims(key, "raw-for-adjusted") == approx(expected)
    assert "x, z and 2 more" in spoken(key, "raw-for-adjusted")[0].pointer
    assert len(claims(coef(m("h + x + z + w + s + g"), "h[v]"), "raw-for-adjusted")) == 1


def test_a_product_without_its_controls_is_a_raw_difference():
    found = claims(coef(m("h * x + z"), "h[v]:x"), "raw-for-adjusted")
    assert found == approx({"the raw difference, with no controls": ols(v, x, v * x)[3]})


def test_a_clustered_error_is_told_of_clusters_and_a_robust_one_of_spreads():
    for kind, words in (("cluster:g", "one cluster"), ("HC1", "one spread")):
        (wrong,) = spoken(n.se(m("h"), "h[v]", kind), "pooled-standard-error")
        assert words in wrong.pointer


STARS = Table.of({"g": list("aabbcc"), "d": [0, 1] * 3, "y": [1, 3, 2, 4, 20, 22]})


def test_stars_mislead_too_when_the_factor_is_tested_against_a_smaller_model():
    whole = fit("y ~ g", STARS)
    # c against the rest explains 4/3 × 18.5² and leaves 5 + 2, on 4 degrees of freedom.
    found = claims(n.f(whole, refit(whole, "y ~ 1")), "stars-judge-factor")
    assert list(found.values()) == approx([4 / 3 * 18.5**2 / (7 / 4)])


def test_stars_say_nothing_of_two_terms_tested_together():
    assert not claims(n.f_p(m("g + h"), m("1")), "stars-judge-factor")


@pytest.mark.parametrize("outcome", [[1, 3, 2, 4, 3, 5], [1, 3, 40, 42, 20, 22]], ids=["none", "all"])
def test_no_levels_are_merged_if_none_has_a_star_or_all_have(outcome):
    whole = fit("y ~ g", Table.of({"g": list("aabbcc"), "y": outcome}))
    assert not claims(n.f(whole, "g"), "stars-judge-factor")


def test_dropping_a_level_called_none_gives_no_value_where_it_leaves_the_gap_undecided():
    # Only the rows at None have both values of d.
    columns = {"g": ["None", "None", "a", "a", "b", "b"], "d": [0, 1, 0, 0, 1, 1], "y": [1, 4, 5, 7, 20, 22]}
    assert not claims(coef(fit("y ~ g + d", Table.of(columns)), "d"), "missing-label-mishandled")


def test_a_nested_slope_has_no_model_without_the_product():
    found = claims(coef(m("h / x"), "h[v]:x"), "lower-term-is-average")
    slopes = [np.polyfit(x[rows], y[rows], 1)[0] for rows in (v, ~v)]
    assert found == approx({"the slope on x, averaged over h": np.mean(slopes)})


def test_an_additive_prediction_is_never_mistaken_for_its_last_term_alone():
    start, to_b, _, to_v = ols(b, c, v)
    found = claims(predict(m("g + h"), g="b", h="v"), "term-left-out")
    assert found == approx({"the sum without g[b]": start + to_v, "the sum without h[v]": start + to_b})


def test_no_one_finds_an_average_by_adding_up_terms():
    both = m("g * h")
    average = (predict(both, g="b", h="u") + predict(both, g="b", h="v")) / 2
    assert not claims(average, "term-left-out") and not claims(average, "forgot-intercept")


def test_a_difference_of_slopes_is_read_at_the_wrong_value_of_a_third_variable():
    *_, at_zero, change = ols(v, x, z, v * z, x * z, v * x, v * x * z)
    found = claims(coef(m("h * x * z"), "h[v]:x"), "gap-at-zero")
    assert list(found.values()) == approx([at_zero + change * z.mean()])


@pytest.mark.parametrize("column", ["x", "below"])
def test_a_gap_asked_for_away_from_zero_is_mistaken_for_the_one_at_zero_or_at_the_mean(column):
    lines, values = m(f"h * {column}"), COLUMNS[column]
    _, gap, _, extra = ols(v, values, v * values)
    key = predict(lines, h="v", **{column: 3}) - predict(lines, h="u", **{column: 3})
    assert claims(key, "gap-at-zero") == approx(
        {
            f"the gap from u to v at {column} = 0": gap,
            f"the gap at the mean of {column}": gap + extra * values.mean(),
        }
    )


def test_a_column_that_is_stretched_as_well_as_moved_was_not_just_centred():
    assert list(claims(coef(m("h * I(2 * x - 5)"), "h[v]"), "gap-at-zero")) == ["the gap at the mean of x"]


def test_a_relative_gap_is_in_percentage_points_only_between_proportions():
    rates = fit("y ~ g", Table.of({"g": list("aabbbb"), "y": [0, 1, 1, 1, 1, 0]}))
    for model, words, gap in ((rates, "in percentage points", 25), (m("g"), "times 100", 100 * (B - A))):
        key = n.percent_of(coef(model, "g[b]"), intercept(model))
        assert claims(key, "points-as-percent")[f"the gap {words}"] == approx(gap)


def test_a_groups_own_rate_in_points_is_still_a_level_for_a_gap():
    rates = fit("y ~ g", Table.of({"g": list("aabbbb"), "y": [0, 1, 1, 1, 1, 0]}))
    found = claims(n.points(coef(rates, "g[b]")), "level-for-gap")
    assert found == approx({"the mean for b, in points": 75, "the mean for a, in points": 50})


def test_a_gap_between_rates_is_also_mistaken_for_points_and_for_a_change_from_the_observed_rate():
    columns = {"d": [0, 0, 0, 0, 1, 1, 1, 1], "x": [1, 2, 4, 7, 3, 5, 8, 9], "y": [0, 0, 0, 1, 1, 0, 1, 1]}
    gap = np.linalg.lstsq(np.column_stack([np.ones(8), columns["d"], columns["x"]]), columns["y"])[0][1]
    found = claims(coef(fit("y ~ d + x", Table.of(columns)), "d"), "points-as-percent")
    assert list(found.values()) == approx([100 * gap, gap / (1 / 4)])


def test_a_hundred_times_a_difference_of_rates_is_in_points():
    rates = fit("y ~ g", Table.of({"g": list("aabbbb"), "y": [0, 1, 1, 1, 1, 0]}))
    found = claims((mean(rates, g="b") - mean(rates, g="a")) * 100, "points-as-percent")
    assert found["the gap as a proportion"] == approx(0.25)


def test_the_omitted_levels_weighted_code_is_mistaken_for_its_inverse_or_for_minus_one():
    # There are 5 rows of a and 9 of c.
    found = claims(n.code(m("C(g, Weighted) + h"), "g[a]", g="c"), "weight-ratio-inverted")
    assert list(found.values()) == approx([-9 / 5, -1])


@pytest.mark.parametrize(
    ("right", "column", "at"),
    [
        ("C(g, Weighted)", "g[a]", {"g": "b"}),
        ("C(g, Sum) + C(h, Weighted)", "g[a]", {"g": "c"}),
        ("C(g, Weighted) * h", "g[a]:h[v]", {"g": "c", "h": "v"}),
    ],
    ids=["a zero", "another factor", "a product"],
)
def test_no_other_code_is_taken_for_a_ratio_of_sizes(right, column, at):
    assert not claims(n.code(m(right), column, **at), "weight-ratio-inverted")


def test_the_short_regression_gives_three_wrong_standard_errors():
    def left(of):
        return of - np.where(v, of[v].mean(), of[~v].mean())

    slope, squares = ols(v, x)[2], left(x) @ left(x)
    sse, raw_sse = (np.sum((of - slope * left(x)) ** 2) for of in (left(y), y - y.mean()))
    found = [wrong.value for wrong in spoken(n.se(m("h + x"), "x"), "fwl-standard-error")]
    assert found == approx(np.sqrt(np.array([sse / 19, sse / 18, raw_sse / 18]) / squares))


def test_a_slope_of_residuals_is_mistaken_for_that_of_the_outcomes_residuals_on_the_raw_column():
    left = y - np.where(v, y[v].mean(), y[~v].mean())
    found = claims(n.fwl_slope(m("h + x"), "x"), "residualise-y-only")
    assert list(found.values()) == approx([np.polyfit(x, left, 1)[0]])


def test_a_three_way_term_is_mistaken_for_the_far_cell_minus_the_baseline():
    columns = {name: [row >> bit & 1 for row in range(8)] for bit, name in enumerate("pqr")}
    cube = fit("y ~ p * q * r", Table.of(columns | {"y": [3**row for row in range(8)]}))
    assert approx(3**7 - 1) in claims(coef(cube, "p:q:r"), "three-way-misread").values()


def test_only_two_sum_coded_factors_double_their_product():
    both = fit("y ~ C(g, Sum) * C(h, Weighted)", TABLE.take(~c))
    found = claims(coef(both, "g[a]:h[u]"), "effect-code-is-full-gap")
    assert list(found.values()) == approx([AU - AV - BU + BV])


def test_a_number_for_what_is_not_identified_is_that_mistake_and_no_other():
    trap = m("C(g, OneHot)")
    found = wrong_values(coef(trap, "g[b]") - intercept(trap), {})
    assert {wrong.name for wrong in found} == {"number-for-unidentified"}


def test_a_cells_mean_is_not_said_to_be_a_sum_of_terms_that_are_not_identified():
    key = predict(m("C(g, OneHot)"), g="b")
    assert not claims(key, "forgot-intercept") and not claims(key, "term-left-out")


def test_a_gap_within_one_stratum_is_not_compared_with_everyone_else():
    assert not claims(coef(m("g * h"), "g[b]"), "versus-everyone-else")


def test_a_gap_of_observed_means_is_diagnosed_as_one_even_in_a_model_that_misses_them():
    adjusted = m("g + x")
    found = claims(mean(adjusted, g="b") - mean(adjusted, g="a"), "sign-reversed")
    assert found == approx({"the mean for a minus the mean for b": A - B})


def test_rows_with_no_label_join_the_first_level_under_effect_coding():
    table = Table.of({"g": ["a", "a", "b", "b", None], "y": [1, 3, 6, 8, 14]})
    found = claims(intercept(fit("y ~ C(g, Sum)", table)), "missing-label-mishandled")
    assert found == approx({"what you get if the rows with no g count as a": (6 + 7) / 2})


def test_weighted_codes_beside_a_slope_no_longer_make_the_intercept_the_sample_mean():
    assert not claims(intercept(m("C(g, Weighted)")), "intercept-is-overall-mean")
    (wrong,) = spoken(intercept(m("C(g, Weighted) + x")), "intercept-is-overall-mean")
    assert wrong.value == approx(y.mean()) and "every other column is 0" in wrong.pointer


def test_the_weighted_intercept_is_mistaken_for_the_mean_of_the_group_means():
    found = claims(intercept(m("C(g, Weighted)")), "wrong-centre")
    assert found == approx({"the mean of the group means": (A + B + C) / 3})


def test_only_a_question_about_a_coefficient_is_pointed_to_the_baseline():
    one = m("g")
    asked = {True: coef(one, "g[b]"), False: mean(one, g="b") - mean(one, g="a")}
    for is_coefficient, key in asked.items():
        for name in ("sign-reversed", "wrong-baseline"):
            assert ("baseline" in spoken(key, name)[0].pointer) == is_coefficient


def test_a_difference_of_two_slopes_can_be_taken_the_wrong_way_round():
    both, (_, on_x, on_z) = m("x + z"), ols(x, z)
    assert list(claims(coef(both, "x") - coef(both, "z"), "sign-reversed").values()) == approx([on_z - on_x])


def test_a_coefficient_that_is_no_plain_comparison_has_no_baseline_and_no_controls():
    odd = m("x + C(g, [[1], [2], [4]]):x")
    assert not claims(coef(odd, "x"), "wrong-baseline")
    assert not claims(n.se(odd, "x"), "fwl-standard-error")


def test_a_groups_mean_can_lose_its_intercept_too():
    assert list(claims(mean(m("g"), g="c"), "forgot-intercept").values()) == approx([C - A])


def test_an_old_intercept_is_kept_but_never_turned_round():
    moved = rebase(m("g"), g="b")
    assert list(claims(intercept(moved), "relevel-changes-fit").values()) == approx([A])


def test_typed_codes_of_one_and_minus_one_are_effect_codes():
    found = claims(coef(m("C(h, [[1], [-1]])"), "h[1]"), "effect-code-is-full-gap")
    assert list(found.values()) == approx([y[~v].mean() - y[v].mean()])


def test_the_intercept_of_an_additive_model_is_not_called_a_mean():
    found = claims(predict(m("g + h"), g="b", h="u"), "term-left-out")
    assert found == approx({"the intercept alone": ols(b, c, v)[0]})


def test_a_dummy_that_a_change_left_alone_keeps_its_name():
    moved = rebase(fit("y ~ g + d", STARS), g="b")
    assert claims(coef(moved, "d"), "level-for-gap")["the mean for d = 1"] == approx((3 + 4 + 22) / 3)


@pytest.mark.parametrize("levels", [MOST_CODED, MOST_CODED + 1])
def test_a_factor_is_refitted_as_numbers_only_up_to_the_limit(levels):
    table = Table.of(
        {"g": [f"g{one:02}" for one in range(levels)], "y": [5 + 2 * one for one in range(levels)]}
    )
    found = claims(intercept(fit("y ~ g", table)), "coded-one-two")
    assert list(found.values()) == approx([3] if levels == MOST_CODED else [])
