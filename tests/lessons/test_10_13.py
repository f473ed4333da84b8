"""The classic examples, and the figures checked in R, as lessons 10 to 13 compute them."""

from functools import cache

import pytest

from tutor.course.catalog import open_course
from tutor.course.functions.models import fit, residualise, same_fit, subset
from tutor.course.functions.numbers import coef, f_p, mean, se
from tutor.course.lesson import load_lesson
from tutor.engine.table import Table
from tutor.quiz.dealer import Dealer


@cache
def dealer(lesson, seed):
    return Dealer(load_lesson(open_course().entry(lesson)), seed)


def named(lesson, name, seed=0):
    dealt = dealer(lesson, seed)
    return dealt.scope.defined(dealt.lesson.definition(name, line=10_000))


def key(lesson, question, seed):
    dealt = dealer(lesson, seed)
    return dealt.problem(next(one for one in dealt.lesson.questions if one.id == question)).key


@pytest.mark.parametrize(
    ("lesson", "model", "coefficient", "expected"),
    [
        ("controls", "raw", "D", 7.5),
        ("controls", "adjusted", "Intercept", 9.75),
        ("controls", "adjusted", "X", 2.5),
        ("controls", "adjusted", "D", 5),
        ("controls", "t_raw", "class[crew]", -0.012576623),
        ("controls", "t", "class[crew]", 0.071931385),
        ("controls", "bills_raw", "bill_length", -0.082326753),
        ("controls", "bills", "bill_length", 0.20044313),
        ("fwl", "short", "D_left", 5),
        ("fwl", "only_d", "D_left", 5),
        ("fwl", "only_y", "D", 2.5),
        ("fwl", "m", "sex[male]", 347.850254),
        ("interactions", "ship", "class[third]:sex[male]", 0.34133469),
        ("interactions", "birds", "species[Chinstrap]:sex[male]", -262.89283),
        ("slopes", "m", "species[Gentoo]", -4166.1165309),
        ("slopes", "centred", "species[Gentoo]", 149.9520048),
        ("slopes", "at_205", "species[Gentoo]", 236.5674682),
    ],
)
def test_a_lessons_coefficient_is_the_one_that_r_gives(lesson, model, coefficient, expected):
    assert coef(named(lesson, model), coefficient).value == pytest.approx(expected)


def test_the_four_rows_leave_the_classic_residuals():
    left = named("fwl", "left")
    assert left.column("D_left").values == pytest.approx([0, -0.5, 0.5, 0])
    assert left.column("Y_left").values == pytest.approx([0.25, -2.75, 2.25, 0.25])


def test_the_short_regression_has_too_small_a_standard_error():
    assert se(named("fwl", "full"), "D").value == pytest.approx(0.707, abs=5e-4)
    assert se(named("fwl", "short"), "D_left").value == pytest.approx(0.408, abs=5e-4)


def test_residualising_keeps_only_the_rows_that_the_model_used():
    data = Table.of({"d": [0, 0, 1, 1, 1], "x": [0, 1, None, 1, 2], "y": [10, 12, 99, 17, 20]})
    left = residualise(fit("y ~ d + x", data), "d", "d_left", "y_left")
    assert left.column("y").values.tolist() == [10, 12, 17, 20]
    assert left.column("d_left").values == pytest.approx([0, -0.5, 0.5, 0])


@pytest.mark.parametrize("seed", range(3))
def test_keys_worked_from_the_numbers_on_screen_are_those_of_the_full_model(seed):
    adjusted = coef(named("controls", "h", seed), "view[park]").value
    assert float(key("controls", "adjusted-from-raw", seed)) == pytest.approx(adjusted)
    error = se(named("fwl", "w", seed), "cup[china]").value
    assert float(key("fwl", "repair-the-error", seed)) == round(error, 1)


def test_the_lowest_of_the_invented_incomes_has_a_positive_product_term():
    *others, lowest = (named("interactions", cell).value for cell in ("wc", "bc", "wm", "bm"))
    assert lowest < min(others)
    assert named("interactions", "product").value > 0


def test_products_of_weighted_codes_move_the_intercept_off_the_sample_mean():
    additive, weighted = named("interactions", "ship_additive"), named("interactions", "ship_weighted")
    assert coef(additive, "Intercept") == mean(additive)
    assert coef(weighted, "Intercept") != mean(additive)


def test_the_product_terms_have_the_p_values_that_r_gives():
    cells = f_p(named("interactions", "birds"), named("interactions", "birds_additive"))
    assert cells.value == pytest.approx(0.00019735, rel=1e-4)
    assert f_p(named("slopes", "m"), named("slopes", "parallel")).value == pytest.approx(0.0051931, rel=1e-4)


@pytest.mark.parametrize("other", ["centred", "at_205", "own"])
def test_the_penguins_lines_stay_put_however_they_are_written(other):
    assert same_fit(named("slopes", "m"), named("slopes", other))


def test_gentoos_and_adelies_overlap_at_205_mm_but_not_at_the_mean():
    gentoo, adelie = (
        subset(named("slopes", "penguins"), species=species).column("flipper").values
        for species in ("Gentoo", "Adelie")
    )
    assert named("slopes", "average").value < gentoo.min() < 205 < adelie.max()
