"""Whatever is typed, and whatever the data, the engine gives finite numbers or a TutorError."""

import math
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.engine.changes import constrain, rebase, recode, reverse, same_fit
from tutor.engine.fwl import partial_out, split_gap
from tutor.engine.inference import compare_nested, covariance, term_test
from tutor.engine.meaning import meaning
from tutor.engine.model import fit
from tutor.engine.parser import parse
from tutor.engine.syntax import unparse
from tutor.engine.table import Table
from tutor.errors import TutorError

quickly = settings(derandomize=True, max_examples=200, deadline=None, database=None)

ATOMS = [
    "g",
    "h",
    "x",
    "d",
    "y",
    ".",
    "0",
    "1",
    "2",
    "1e300",
    '"a"',
    "Sum",
    "[1, 2]",
    "[]",
    "`x`",
    "Intercept",
]
WRAPPERS = ["({})", "-{}", "not {}", "I({})", "C({})", "log({})", "center({})", "lower({})", "[{}]", "f({})"]
JOINS = [f"{{}} {operator} {{}}" for operator in ("+", "-", "*", ":", "/", "^", ">", "==", "=", "~", "and")]
JOINS += ["C({}, {})", "cut({}, {})", "C(g, {}({}))", "C({}, levels={})", "{} if d else {}"]
TERMS = [
    "g",
    "h",
    "x",
    "d",
    "C(x)",
    "I(x^2)",
    "I(x > 1)",
    "center(x)",
    "cut(x, [1])",
    "0",
    "I(0)",
    "I(1 - d)",
]
TERMS += [
    f"C(g, {coding})" for coding in ("Weighted", "OneHot", "Poly", "[0, 0]", "[1e9, 1e-9]", "[1e200, 1]")
]
NUMBERS = [0, 0, 1, 1, 2, -3.5, 1e-49, 1e9, 1e9 + 1, 1e49, 1e-200, 1e308, None]


def nested(atoms, wrappers, joins):
    def grow(inner):
        return st.builds(str.format, st.sampled_from([*wrappers, *joins]), inner, inner)

    return st.recursive(st.sampled_from(atoms), grow, max_leaves=6)


anything = nested(ATOMS, WRAPPERS, JOINS)
plausible = nested(TERMS, [], ["{} + {}", "{} * {}", "{}:{}", "({})/({})"])


@st.composite
def tables(draw):
    rows = draw(st.integers(1, 12))
    kinds = {"g": ["a", "b"], "h": ["a", "c", "e", "e", None], "d": [0, 1]}
    kinds |= {name: draw(st.lists(st.sampled_from(NUMBERS), min_size=1, max_size=4)) for name in "xy"}
    rng = draw(st.randoms(use_true_random=True))
    return Table.of({name: rng.choices(values, k=rows) for name, values in kinds.items()})


def assert_finite(*numbers):
    assert all(number is None or math.isfinite(number) for number in numbers)


def exercise(model):
    assert_finite(*model.estimates, *model.residuals, model.sse, model.r2)
    assert not any(" nan" in text or " inf" in text for text in model.dependencies)
    for column in range(len(model.names)):
        assert meaning(model, column)
        with suppress(TutorError):
            part, split = partial_out(model, column), split_gap(model, column)
            assert_finite(part.slope, part.se, *part.x_residuals, split and split.carried)
    for kind in ("classical", "HC1", "HC3", "cluster:d"):
        with suppress(TutorError):
            spread = covariance(model, kind)
            for test in (spread.test(unit) for unit in np.eye(len(model.names))):
                assert_finite(test.se, test.t, test.p, *test.interval())
            for test in (term_test(model, block, spread) for block in model.design.blocks):
                assert_finite(test.f, test.p, test.squares)


@quickly
@given(anything | st.text("gx1 .~+-*:^()[],=<\"'`\\é\n\0", max_size=12))
def test_what_is_parsed_can_be_spelt_and_parsed_again(text):
    try:
        tree = parse(text)
    except TutorError as error:
        assert error.span and error.remedy in str(error)
    else:
        assert parse(unparse(tree)) == tree


@quickly
@given(st.just("y") | anything, anything, tables())
def test_any_formula_is_fitted_or_refused(outcome, right, table):
    with suppress(TutorError):
        exercise(fit(f"{outcome} ~ {right}", table))


@quickly
@given(plausible, anything, tables())
def test_awkward_data_give_finite_numbers_under_any_change(right, typed, table):
    try:
        model = fit(f"y ~ {right}", table)
    except TutorError:
        return
    exercise(model)
    for change, *arguments in [
        (constrain, f"{typed} = 1"),
        (constrain, f"{model.names[-1]} = 1e49"),
        (constrain, f"1e-200 * {model.names[0]} = 1"),
        (recode, "g", typed),
        (rebase, "h", "e"),
        (reverse, "d"),
    ]:
        with suppress(TutorError):
            exercise(other := change(model, *arguments))
            assert same_fit(model, other) == same_fit(other, model)
            assert_finite(compare_nested(other, model).f)
