"""A question's figures hide what it asks for, and nothing else."""

import pytest

from tests.figures import CONTROL, DIETS, LEGS, SHIFTS, real, text_of
from tutor.course.functions import numbers, plots, tables
from tutor.course.functions.models import fit, recode, reverse
from tutor.render.figures import describe

DAY = fit("units ~ shift", SHIFTS)
SPECIES = fit("mass ~ species", real("penguins"))
CROSSED = fit("mass ~ species * sex", real("penguins"))
SLOPES = fit("mass ~ flipper * species", real("penguins"))
BILLS = fit("bill_depth ~ bill_length + species", real("penguins"))
FOUR = fit("y ~ x + d", CONTROL)
GENTOO = numbers.coef(SPECIES, "species[Gentoo]")


def seen(figure):
    return f"{text_of(figure, 120)}\n{describe(figure)}"


@pytest.mark.parametrize(
    ("figure", "key", "secret"),
    [
        (tables.coefficients(SPECIES), GENTOO, "1386.27"),
        (tables.coefficients(SPECIES, se=True), numbers.se(SPECIES, "species[Gentoo]"), "56.91"),
        (tables.equation(SPECIES), GENTOO, "1386.27"),
        (tables.algebra(SPECIES), GENTOO, "1386.27"),
        (tables.compare(SPECIES, recode(SPECIES, species="Simple")), GENTOO, "1386.27"),
        (tables.cells(CROSSED), numbers.mean(CROSSED, sex="male", species="Gentoo"), "5484.84"),
        (tables.cells(CROSSED), numbers.count(CROSSED, species="Gentoo", sex="male"), "61"),
        (tables.design(SPECIES), numbers.count(SPECIES, species="Gentoo"), "119"),
        (tables.rows(DAY), numbers.sse(DAY), "60"),
        (tables.rows(DAY), numbers.residual(DAY, 3), "25"),
        (tables.anova(SPECIES), numbers.f(SPECIES, "species"), "341.89"),
        (tables.fwl(FOUR, "d"), numbers.partial(FOUR, "d", "y", 2), "2.75"),
        (tables.fwl(FOUR, "d"), numbers.coef(fit("y ~ d", CONTROL), "d"), "7.5"),
        (plots.plot(SPECIES), GENTOO, "1386.27"),
        (
            plots.plot(recode(SPECIES, species="Sum")),
            numbers.intercept(recode(SPECIES, species="Sum")),
            "4177.23",
        ),
        (plots.plot(CROSSED), numbers.coef(CROSSED, "sex[male]:species[Chinstrap]"), "262.89"),
        (plots.plot(BILLS), numbers.coef(BILLS, "bill_length"), "0.200"),
        (
            plots.plot(SLOPES),
            numbers.predict(SLOPES, species="Gentoo", flipper=1)
            - numbers.predict(SLOPES, species="Gentoo", flipper=0),
            "54.17",
        ),
        (plots.fwl_plot(BILLS, "bill_length"), numbers.coef(BILLS, "bill_length"), "0.200"),
        (plots.residuals(DAY), numbers.sse(DAY), "60"),
        (plots.intervals(SPECIES), numbers.high(SPECIES, "species[Gentoo]"), "1498.22"),
        (plots.histogram(SPECIES), numbers.mean(SPECIES), "4207.06"),
    ],
)
def test_the_quantity_asked_for_is_a_question_mark_in_the_figure_and_its_sentence(figure, key, secret):
    given = seen(figure.concealing(key))
    assert secret in seen(figure)
    assert secret not in given
    assert "?" in given


def test_an_equal_number_that_is_another_thing_stays():
    key = numbers.intercept(reverse(DAY, "shift"))
    assert key == numbers.mean(DAY, shift="night")
    assert "night 2 26" in text_of(tables.cells(DAY).concealing(key))
    assert "Intercept 22" in text_of(tables.coefficients(DAY).concealing(key))


def test_the_sign_is_concealed_with_the_number():
    night = reverse(DAY, "shift")
    given = tables.equation(night).concealing(numbers.coef(night, "shift[day]"))
    assert text_of(given) == "predicted units = 26 + ? × shift[day]"


def test_that_the_key_is_not_identified_is_concealed_too():
    trap = fit("legs ~ C(species, OneHot)", LEGS)
    assert "Intercept ? ?" in text_of(tables.coefficients(trap).concealing(numbers.intercept(trap)))


@pytest.mark.parametrize(
    ("figure", "meaning"),
    [
        (tables.coefficients(DAY), "mean for"),
        (tables.compare(DAY, reverse(DAY, "shift")), "Same fit"),
        (tables.design(fit("legs ~ C(species, OneHot)", LEGS)), "Dependence"),
        (plots.plot(recode(DAY, shift="Sum")), "mean of group means"),
        (plots.plot(recode(DAY, shift="Weighted")), "3/2"),
        (plots.plot(fit("y ~ diet * sex", DIETS)), "19"),
    ],
)
def test_a_question_leaves_out_meanings(figure, meaning):
    assert meaning in seen(figure)
    assert meaning not in seen(figure.concealing(None))
