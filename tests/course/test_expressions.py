import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.course.evaluator import Evaluator, UnknownNameError
from tutor.engine.model import fit
from tutor.engine.parser import parse
from tutor.engine.quantity import Quantity
from tutor.engine.table import Table
from tutor.errors import TutorError

THUMBS = Table.of({"sex": ["female"] * 3 + ["male"] * 3, "thumb": [56, 60, 61, 63, 64, 68]})
LEGS = Table.of({"human": [1, 0], "cat": [0, 1], "legs": [2, 4]})
CONTROL = Table.of({"D": [0, 0, 1, 1], "X": [0, 1, 1, 2], "Y": [10, 12, 17, 20]})
NAMES = {
    "m": fit("thumb ~ sex", THUMBS),
    "empty": fit("thumb ~ 1", THUMBS),
    "trap": fit("legs ~ human + cat", LEGS),
    "c": fit("Y ~ X + D", CONTROL),
    "seven": Quantity(7.0),
    "odd name": Quantity(2.0),
}


def value(text):
    def resolve(name):
        if name not in NAMES:
            raise UnknownNameError("no such name")
        return NAMES[name]

    return Evaluator(resolve).value(parse(text))


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("intercept(m)", 59),
        ('coef(m, "sex[male]")', 6),
        ('intercept(reverse(m, "sex"))', 65),
        ('coef(rebase(m, sex="male"), "sex[female]")', -6),
        ('intercept(recode(m, sex="Sum"))', 62),
        ('code(recode(m, sex="Sum"), "sex[female]", sex="male")', -1),
        ('predict(m, sex="male")', 65),
        ('mean(empty, sex="female")', 59),
        ('count(m, sex="male")', 3),
        ("residual(m, 1)", -3),
        ("residual(empty, 1)", -6),
        ("sse(empty) - sse(m)", 54),
        ("r2(m)", 54 / 82),
        ('coef(constrain(trap, "Intercept = seven"), "human")', -5),
        ('printed(trap, "human")', -2),
        ('coef(trap, "cat") - coef(trap, "human")', 2),
        ('partial(c, "D", "Y", 2)', -2.75),
        ('partial(c, "D", "D", 2)', -0.5),
        ('se(c, "D")^2', 0.5),
        ('sum(column(c, "X"))', 4),
        ("-2^2 + 2^3^2 + `odd name`", -4 + 512 + 2),
        ('1 if 1 < seven <= 7 and not "a" == "b" else 0', 1),
    ],
)
def test_expressions_give_the_classic_examples_numbers(text, published):
    assert value(text).value == pytest.approx(published)


def test_sums_and_multiples_stay_quantities_and_other_arithmetic_does_not():
    assert value('intercept(m) + 2 * coef(m, "sex[male]") / 4').combination.tolist() == [1, 0.5]
    assert value('intercept(m) * coef(m, "sex[male]")').terms == ()


def test_quantities_that_differ_by_rounding_error_are_equal():
    assert value("0.1 + 0.2 == 0.3 and not 0.1 + 0.2 > 0.3") is True
    assert value('sse(m) == sse(reverse(m, "sex"))') is True


@pytest.mark.parametrize("text", ["intercept(trap) == 4", "sqrt(intercept(trap))", "intercept(trap)^2"])
def test_a_number_that_is_not_identified_decides_nothing(text):
    with pytest.raises(TutorError, match="not identified"):
        value(text)


@pytest.mark.parametrize(
    "text",
    [
        '__import__("os").system("true")',
        "m.frame",
        'open("x")',
        "(lambda: 1)()",
        "9**9**9",
        '"a" * 1000',
        "[1] * 1000",
        "[[1]]",
        "1 / 0",
        "intercept(3)",
        "intercept()",
        'constrain(m, "Intercept = 1", lookup=1, other=2)',
        "(" * 500 + "1" + ")" * 500,
        "+".join("1" * 1000),
    ],
)
def test_whatever_is_outside_the_vocabulary_is_refused(text):
    with pytest.raises(TutorError):
        value(text)


WORDS = [
    *NAMES,
    "mean(",
    "coef(",
    "predict(",
    "se(",
    "exact(",
    "recode(",
    '"sex"',
    "sex=",
    '"male"',
    "0",
    "1e300",
]
SIGNS = [*"()[],+-*/^<:~=", "==", " if ", " else ", " and ", " not ", "True"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS + SIGNS), max_size=9))
def test_any_text_gives_a_value_or_a_users_error(pieces):
    try:
        assert value(" ".join(pieces)) is not None
    except TutorError as error:
        assert error.message
