"""Bad input is refused with its cause, its place and a remedy."""

import numpy as np
import pytest

from tutor.engine.changes import constrain, rebase, recode, reverse
from tutor.engine.fwl import partial_out
from tutor.engine.inference import compare_nested, covariance
from tutor.engine.model import fit
from tutor.engine.table import Numbers, Table
from tutor.errors import TutorError


def refusal(action, *arguments):
    with pytest.raises(TutorError) as caught:
        action(*arguments)
    assert caught.value.remedy
    return caught.value


@pytest.mark.parametrize(
    ("formula", "marked", "says"),
    [
        ("mass species", "species", "backticks"),
        ("mass + sex", "mass + sex", "needs a ~"),
        ("mass ~ (sex + species", "(", "never closed"),
        ("mass ~ sex; 1", ";", "no meaning"),
        ("mass ~ speceis", "speceis", 'Did you mean "species"?'),
        ('mass ~ "sex"', '"sex"', "backticks, not quotes"),
        ("mass ~ sex + mass", "mass", "cannot predict itself"),
        ("sex ~ mass", "sex", 'I(sex == "male")'),
        ("mass ~ flipper^2", "flipper^2", "I(flipper^2)"),
        ("mass ~ lgo(flipper)", "lgo", 'Did you mean "log"?'),
        ("mass ~ __import__(sex)", "__import__", "there is no function"),
        ("mass ~ C(sex, Summ)", "Summ", 'Did you mean "Sum"?'),
        ('mass ~ C(species, Treatment("gento"))', '"gento"', 'Did you mean "Gentoo"?'),
        ('mass ~ I(sex == "mael")', '"mael"', 'Did you mean "male"?'),
        ('mass ~ C(sex, Helmert("male"))', 'Helmert("male")', "takes no level"),
        ("mass ~ C(sex, Sum) + C(sex, Diff):flipper", "C(sex, Diff)", "coded in two ways"),
        ("mass ~ C(species, [0, 1])", "[0, 1]", "Adelie, Chinstrap, Gentoo"),
        ("mass ~ C(sex, [0, 1e20])", "1e20", "a code must be"),
        ("mass ~ C(sex, Comparisons(u=[1, 1]))", "Comparisons(u=[1, 1])", "sum to zero"),
        ("mass ~ C(flipper, Poly)", "Poly", "at most 20 levels"),
    ],
)
def test_a_bad_formula_gets_a_caret(penguins, formula, marked, says):
    error = refusal(fit, formula, penguins)
    assert error.span.marked == marked
    assert says in str(error)


@pytest.mark.parametrize(
    ("right", "says"),
    [
        ("x" + " " * 10_000, "longer than 10,000 characters"),
        ("(" * 41 + "x" + ")" * 41, "nested more than 40 deep"),
        ("x + " * 200 + "x", "more than 200 operations"),
        (" * ".join(f"I(x^{power})" for power in range(30)), "more than 500 terms"),
        ("C(x)", "x has 5,000 levels, and a factor may have at most 1,000"),
        ("C(a) * C(b)", "past the limit of 2,000"),
        ("I(x * 1e60)", "too large to fit"),
        ("I(x / 1e60)", "too small to fit"),
        ("0", "no columns"),
    ],
    ids=lambda text: text[:30],
)
def test_each_limit_is_stated(right, says):
    rows = np.arange(5000.0)
    columns = {"y": rows % 7, "x": rows, "a": rows % 100, "b": rows // 100}
    table = Table({name: Numbers(values) for name, values in columns.items()})
    assert says in str(refusal(fit, f"y ~ {right}", table))


@pytest.mark.parametrize(
    ("formula", "says"),
    [
        ("y ~ g", 'row 3: "Male" and "male" in g differ only in letter case'),
        ("y ~ log(x)", "row 2: log(x) has no value for 0"),
        ('y ~ C(lower(g), levels=["male"])', 'row 4: "female" is not among'),
        ("y ~ one", 'only one level, "a"'),
        ("y ~ none", "none is missing in 4"),
    ],
)
def test_bad_data_are_named_with_their_row(formula, says):
    columns = {"y": [1, 2, 3, 4], "x": [1, 0, 2, 3], "one": ["a"] * 4, "none": [None] * 4}
    assert says in str(refusal(fit, formula, Table.of({"g": ["male", "male", "Male", "female"], **columns})))


@pytest.mark.parametrize(
    ("equation", "says"),
    [
        (
            "Intercept = 3.002",
            '"Intercept = 3.002" cannot hold: from "Intercept = 3.001", Intercept is 3.001',
        ),
        ("Intercept", "needs an ="),
        ("1 = 1", "constrains no coefficient"),
        ("Intercept * sex[male] = 1", "not linear"),
        ("sex[male] / 0 = 1", "division by zero"),
        ("sex[mael] = 1", 'Did you mean "sex[male]"?'),
    ],
)
def test_a_bad_constraint_says_why(penguins, equation, says):
    assert says in str(
        refusal(constrain, constrain(fit("mass ~ sex", penguins), "Intercept = 3.001"), equation)
    )


def test_changes_that_make_no_sense_are_refused(penguins):
    model = fit("mass ~ C(species, Poly) + flipper", penguins)
    assert "has no baseline" in refusal(rebase, model, "species", "Gentoo").message
    assert "is a number here" in refusal(rebase, model, "flipper", 200).message
    assert "only two levels" in refusal(reverse, model, "species").message
    assert "constraints" in refusal(recode, constrain(model, "flipper = 1"), "species", "Sum").message


def test_tests_that_do_not_exist_are_refused():
    table = Table.of({"y": [1, 2, 4], "g": ["a", "a", "b"], "x": [2, 2, 5], "z": [1, 2, 4], "c": [1, 1, 1]})
    assert "no residual degrees of freedom" in refusal(covariance, fit("y ~ g + z", table)).message
    assert "row 3: HC3 is not defined" in refusal(covariance, fit("y ~ g", table), "HC3").message
    assert "two clusters" in refusal(covariance, fit("y ~ g", table), "cluster:c").message
    assert "explain x fully" in refusal(partial_out, fit("y ~ g + x", table), 2).message


def test_models_that_are_not_nested_have_no_f(penguins, raw_penguins):
    full = fit("mass ~ species + flipper", penguins)
    at_three = constrain(full, "flipper = 3")
    assert "contains" in refusal(compare_nested, fit("mass ~ sex", penguins), full).message
    assert "contains" in refusal(compare_nested, fit("mass ~ 1", penguins), at_three).message
    assert "different rows" in refusal(compare_nested, fit("mass ~ 1", raw_penguins), full).message
