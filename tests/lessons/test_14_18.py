"""The figures checked in R, and the identities relied on, as the last five lessons compute them."""

from functools import cache

import pytest

from tutor.course.catalog import open_course
from tutor.course.expression import Expression
from tutor.course.lesson import load_lesson
from tutor.course.source import Source
from tutor.quiz.dealer import Dealer


@cache
def dealer(lesson):
    return Dealer(load_lesson(open_course().entry(lesson)), seed=0)


def value(lesson, text):
    """An expression's value, with the names that the lesson has defined by its end."""
    return dealer(lesson).scope.value(Expression.parse(Source(text, "test", 10_000)))


@pytest.mark.parametrize(
    ("lesson", "expression", "in_r"),
    [
        ("three-factors", "adults", 0.4786133),
        ("three-factors", "top", -0.6593929),
        ("three-factors", 'count(aboard, class="crew", age="child")', 0),
        ("three-factors", "columns(birds) - rank(birds)", 4),
        ("three-factors", 'predict(birds_additive, species="Gentoo", island="Dream")', 5084.1415),
        ("which-average", "ols", 0.4973659),
        ("which-average", "equally", 0.5747813),
        ("which-average", "by_size", 0.5402722),
        ("which-average", "by_women", 0.5112947),
        ("logs", "percent(gentoo)", 37.778638),
        ("logs", "-gentoo", -0.3204781),
        ("logs", "points(women)", 51.98987),
        ("fixed-effects", 'coef(g_pooled, "capital")', 0.227514),
        ("fixed-effects", 'coef(g, "capital")', 0.310033),
        ("fixed-effects", 'coef(g_years, "capital")', 0.3514357),
        ("fixed-effects", 'se(g, "capital", "cluster:firm")', 0.05372491),
    ],
)
def test_a_figure_from_real_data_is_as_in_r(lesson, expression, in_r):
    assert float(value(lesson, expression)) == pytest.approx(in_r, rel=5e-6)


@pytest.mark.parametrize(
    ("lesson", "one", "other"),
    [
        ("three-factors", "three_way", "men_product - women_product"),
        ("three-factors", "child_gap", 'coef(rebase(aboard, class="third"), "age[child]")'),
        ("which-average", "both", "(hill_say * hill + vale_say * vale) / (hill_say + vale_say)"),
        ("which-average", 'coef(recode(crossed, class="Weighted"), "sex[female]")', "by_size"),
        ("which-average", 'coef(recode(crossed, class="Sum"), "sex[female]")', "equally"),
        ("logs", "exp(intercept(m))", "sqrt(400 * 900)"),
        ("fixed-effects", 'coef(g_within, "capital_left")', 'coef(g, "capital")'),
        ("fixed-effects", 'coef(g_within, "value_left")', 'coef(g, "value")'),
        ("difference-in-differences", "did", "(b1 - b0) - (a1 - a0)"),
        ("difference-in-differences", 'coef(long, "town[Brook]:year[4]")', "did"),
    ],
)
def test_two_routes_that_a_lesson_calls_equal_are_equal(lesson, one, other):
    assert float(value(lesson, one)) == pytest.approx(float(value(lesson, other)))


def test_the_three_way_term_comes_on_top_of_the_intercept_and_six_lower_terms():
    estimates = value("three-factors", "m").estimates
    assert estimates.tolist() == pytest.approx([62, -11, -17, 16, 2, -10, -6, 8])
    assert estimates.sum() == pytest.approx(float(value("three-factors", "last_cell")))


def test_two_equally_good_fits_disagree_about_the_empty_cell():
    assert value("three-factors", "same_fit(gloomy, hopeful)")
    cell = 'predict({}, seed="new", soil="sand")'
    guesses = [float(value("three-factors", cell.format(name))) for name in ("gloomy", "hopeful")]
    assert guesses == pytest.approx([10, 40])
    assert not value("three-factors", cell.format("farm")).is_identified


def test_38_percent_heavier_one_way_is_27_percent_lighter_the_other():
    assert [round(float(value("logs", f"percent({gap})"))) for gap in ("gentoo", "-gentoo")] == [38, -27]
