"""The classic examples, and the figures checked in R, as the lessons on tests and codings compute them."""

from functools import cache
from math import sqrt

import pytest

from tutor.course.catalog import open_course
from tutor.course.expression import Expression
from tutor.course.lesson import load_lesson
from tutor.course.source import Source
from tutor.engine.numbers import show
from tutor.quiz.dealer import Dealer


@cache
def dealer(lesson, seed=0):
    return Dealer(load_lesson(open_course().entry(lesson)), seed)


def value(dealt, text):
    """An expression's value, with the names that the lesson has defined by its end."""
    return dealt.scope.value(Expression.parse(Source(text, "test", 10_000)))


@pytest.mark.parametrize(
    ("lesson", "name", "estimates"),
    [
        ("effect-coding", "d", [18, 3.28]),
        ("effect-coding", "e", [19.64, 1.64]),
        ("effect-coding", "more", [19.64, 1.64]),
        ("effect-coding", "p", [4177.2299, -471.0655, -444.1416]),
        ("weighted-effects", "d", [17.75, 3.15]),
        ("weighted-effects", "e", [19.325, 1.575]),
        ("weighted-effects", "w", [19.64, 1.26]),
        ("weighted-effects", "v", [19.64, -1.89]),
        ("weighted-effects", "tied", [19.64, -1.89, 1.26]),
        ("comparisons", "asked", [26, 9, 4]),
        ("comparisons", "naive", [26, 6, 2]),
    ],
)
def test_a_worked_example_has_its_known_coefficients(lesson, name, estimates):
    assert value(dealer(lesson), name).estimates.tolist() == pytest.approx(estimates, abs=5e-5)


@pytest.mark.parametrize(
    ("lesson", "expression", "expected"),
    [
        ("uncertainty", "t(m, gap)", "2.7775"),
        ("uncertainty", "p(m, gap)", "0.04995"),
        ("uncertainty", "guess", "88.41"),
        ("uncertainty", "se(a, pair)", "70.05"),
        ("uncertainty", 'se(v, "health[poor]")', "0.2473"),
        ("uncertainty", 'se(v, "health[poor]", "HC2")', "0.4322"),
        ("whole-factor", 'p(m, "education[phd]")', "0.155"),
        ("whole-factor", 'p(h, "education[phd]")', "0.001"),
        ("whole-factor", 'f_p(m, "education")', "0.03885"),
        ("whole-factor", 'f_p(h, "education")', "0.03885"),
        ("effect-coding", "mean(p)", "4207.06"),
        ("weighted-effects", "intercept(ship)", "0.3230"),
        ("weighted-effects", "intercept(plain)", "0.3826"),
        ("comparisons", 'coef(split, "party[middle]")', "-0.1854"),
    ],
)
def test_a_figure_is_the_one_that_r_gives(lesson, expression, expected):
    decimals = len(expected.partition(".")[2])
    assert f"{value(dealer(lesson), expression).value:.{decimals}f}" == expected


def robust_error(seen):
    return sqrt(sum(seen(f"sse({g}) / df({g})") / seen(f"count({g})") for g in ("clerks", "actors")))


def pair_error(seen):
    sizes = seen('count(h, breed="Jersey")'), seen('count(h, breed="Guernsey")')
    return sqrt(sum(seen("sse(h) / df(h)") / size for size in sizes))


def f_from_squares(small, large, added):
    def work(seen):
        drop = seen(f"sse({small})") - seen(f"sse({large})")
        return drop / added / (seen(f"sse({large})") / seen(f"df({large})"))

    return work


def omitted_deviation(seen):
    printed = (
        seen(f'count(b, reader="{g}")') * seen(f'coef(b, "reader[{g}]")') for g in ("child", "student")
    )
    return -sum(printed) / seen('count(b, reader="adult")')


BY_HAND = [
    ("uncertainty", "t-from-table", lambda seen: seen("lift") / seen("se(s, lift)")),
    ("uncertainty", "interval-by-hand", lambda seen: seen("lift", 3) - 2 * seen("se(s, lift)", 3)),
    ("uncertainty", "se-of-a-pair", pair_error),
    ("uncertainty", "robust-by-hand", robust_error),
    ("whole-factor", "f-by-hand", f_from_squares("none", "e", added=3)),
    ("whole-factor", "merged-levels", f_from_squares("merged", "each", added=2)),
    ("whole-factor", "f-from-t", lambda seen: seen('t(r, "shoe[new]")', 3) ** 2),
    ("weighted-effects", "omitted-weighted", omitted_deviation),
]


@pytest.mark.parametrize(("lesson", "question", "work"), BY_HAND)
@pytest.mark.parametrize("seed", range(3))
def test_working_from_the_rounded_numbers_on_screen_is_marked_right(lesson, question, work, seed):
    dealt = dealer(lesson, seed)
    (asked,) = (one for one in dealt.lesson.questions if one.id == question)
    reply = work(lambda text, decimals=None: float(show(value(dealt, text).value, decimals)))
    assert dealt.problem(asked).mark(show(reply, asked.decimals)).is_right
