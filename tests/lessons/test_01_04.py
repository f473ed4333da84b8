"""The classic examples, and the figures checked in R, as the first four lessons compute them."""

from functools import cache

import pytest

from tutor.course.catalog import open_course
from tutor.course.functions.numbers import coef
from tutor.course.lesson import load_lesson
from tutor.engine.other_programs import uncentred_r2
from tutor.quiz.dealer import Dealer


@cache
def dealer(lesson):
    return Dealer(load_lesson(open_course().entry(lesson)), seed=0)


def model(lesson, name):
    dealt = dealer(lesson)
    return dealt.scope.defined(dealt.lesson.definition(name, line=10_000))


@pytest.mark.parametrize(
    ("lesson", "name", "estimates"),
    [
        ("dummy-variables", "empty", [62]),
        ("dummy-variables", "by_sex", [59, 6]),
        ("dummy-variables", "p", [6, 4]),
        ("dummy-variables", "m", [3862.27, 683.41]),
        ("baselines", "by_day", [22, 4]),
        ("baselines", "by_night", [26, -4]),
        ("baselines", "coaching", [12, 5]),
        ("baselines", "uncoached", [17, -5]),
        ("baselines", "m", [3706.16, 26.92, 1386.27]),
        ("baselines", "from_gentoo", [5092.44, -1386.27, -1359.35]),
        ("baselines", "known", [3862.27, 683.41]),
        ("dummy-trap", "no_constant", [2, 4]),
        ("dummy-trap", "from_human", [2, 2]),
        ("dummy-trap", "from_cat", [4, -2]),
        ("dummy-trap", "at_0", [0, 2, 4]),
        ("dummy-trap", "at_2", [2, 0, 2]),
        ("dummy-trap", "at_4", [4, -2, 0]),
        ("dummy-trap", "at_3", [3, -1, 1]),
        ("dummy-trap", "at_7", [7, -5, -3]),
        ("dummy-trap", "below", [-4, 6, 8]),
        ("numbers-and-labels", "one_two", [53, 6]),
    ],
)
def test_a_worked_example_has_its_known_coefficients(lesson, name, estimates):
    assert model(lesson, name).estimates.tolist() == pytest.approx(estimates, abs=0.005)


def test_sex_takes_the_thumbs_sum_of_squares_from_82_to_28():
    assert [model("dummy-variables", name).sse for name in ("empty", "by_sex")] == pytest.approx([82, 28])


def test_the_trap_identifies_the_gap_but_neither_dummy():
    trap = model("dummy-trap", "trap")
    human, cat = coef(trap, "human"), coef(trap, "cat")
    assert (human.is_identified, cat.is_identified, (cat - human).is_identified) == (False, False, True)


def test_only_r_gives_a_higher_r_squared_without_the_intercept():
    means = model("dummy-trap", "means")
    assert (means.r2, uncentred_r2(means)) == pytest.approx((0.6745, 0.9885), abs=5e-5)


def test_month_explains_little_as_a_number_and_most_as_a_factor():
    shares = [model("numbers-and-labels", name).r2 for name in ("by_number", "by_month")]
    assert shares == pytest.approx([0.024, 0.752], abs=5e-4)
