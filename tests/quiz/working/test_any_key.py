"""Worked solutions are checked from their text alone, by Python's own arithmetic."""

import ast
import inspect
import math
import operator
import pkgutil
import re
from importlib import import_module

import numpy as np
import pytest

import tutor.engine
from tutor.engine import readings
from tutor.engine.adjustment import Carried, FwlSlope, RawGap, StratumWeight
from tutor.engine.changes import constrain, rebase, recode, reverse
from tutor.engine.model import fit
from tutor.engine.percentages import LogPercent, Points, RelativePercent
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.readings import Effect
from tutor.engine.table import Table
from tutor.errors import TutorError
from tutor.quiz.working.dispatch import step_for
from tutor.quiz.working.solution import hints_for, work_out

SEEDS = 40
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
FORMULAS = [
    *("y ~ 1", "y ~ g", "y ~ 0 + g", "y ~ h", "y ~ d", "y ~ x", "y ~ d + x", "y ~ g + h", "y ~ g * h"),
    *("y ~ h * x", "y ~ g * h * d", "y ~ g + center(x)", "log(y) ~ g", "y ~ C(g, OneHot)", "y ~ g / h"),
    *("y ~ I(x > 4) + h", "y ~ cut(x, [4])", "y ~ 0 + x"),
]
CODINGS = ["Treatment", "Sum", "Weighted", "Simple", "Helmert", "Diff", "Staircase", "Poly"]
SCREENS = [
    *([], ["table"], ["cells"], ["coefficients"], ["equation", "codes"], ["compare"], ["algebra"], ["fwl"]),
    *(["rows"], ["printout"], ["anova"], ["plot"], ["design"], ["table", "cells", "coefficients"]),
]


def computed(text):
    def value(node):
        match node:
            case ast.Constant(number):
                return number
            case ast.UnaryOp(ast.USub(), inner):
                return -value(inner)
            case ast.BinOp(left, sign, right):
                return OPERATORS[type(sign)](value(left), value(right))
            case ast.Call(ast.Name(name), [inner]):
                return getattr(math, name)(value(inner))

    return value(ast.parse(text.replace("×", "*").replace("²", "**2"), mode="eval").body)


def is_arithmetic(text):
    return bool(re.fullmatch(r"(?:[-+×/()² \d.]|sqrt|exp|e[-+])+", text))


def equations(lines):
    """Each statement that ends in a number, as its last piece of arithmetic (if any) and that number."""
    for statement in "\n".join(lines).replace("\n  ", " ").splitlines():
        *_, before, result = ["", *re.split(": | = ", statement)]
        if before and re.fullmatch(r"-?[\d.]*\d(e[-+]\d+)?", result):
            yield before if is_arithmetic(before) and re.search(r"\d.* |²|\(", before) else None, result


def half_unit(number):
    mantissa, _, power = number.partition("e")
    return 0.5 * 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2])) * 1.001


def random_model(random):
    n = int(random.choice([6, 9, 12, 20, 80]))
    scale = random.choice([1, 1, 1, 0.001, 137.7])
    table = Table.of(
        {
            "g": ["a", "b", "c", *random.choice(["a", "b", "c"], n - 3).tolist()],
            "h": ["u", "v", *random.choice(["u", "v"], n - 2).tolist()],
            "d": [1, 0, *random.integers(0, 2, n - 2).tolist()],
            "x": [2, 7, *random.integers(1, 9, n - 2).tolist()],
            "y": (random.integers(10, 60, n) * scale).tolist(),
        }
    )
    model = fit(FORMULAS[random.integers(len(FORMULAS))], table)
    for factor in model.factors:
        match random.integers(5):
            case 0 if len(factor.levels) == 2:
                model = reverse(model, factor.name)
            case 1 if factor.name == "h" or (factor.name == "g" and "OneHot" not in str(model)):
                model = rebase(model, factor.name, factor.levels[-1])
            case 2 if not factor.is_dummy:
                model = recode(model, factor.name, str(random.choice(CODINGS)))
    return constrain(model, f"{model.names[0]} = 3") if random.random() < 0.12 else model


def keys_of(model, random):
    """A key of every kind that this model has."""
    name, other = (str(random.choice(model.names)) for _ in range(2))
    row = int(random.integers(model.n))
    point = {column: value for column, value in model.frame.table.row(row).items() if column != "y"}
    own, empty = (
        readings.Coefficient(model, name).quantity,
        fit(f"{model.outcome.name} ~ 1", model.frame.table),
    )
    gap = own - readings.Coefficient(model, other).quantity * float(random.choice([1, -1, 0.5]))
    term = model.design.blocks[-1].name
    yield from (own, gap, own * -2 + Quantity(7), own - readings.Coefficient(empty, "Intercept").quantity)
    for reading in (
        *(kind(model, name) for kind in (readings.Printed, FwlSlope, RawGap, Carried)),
        *(kind(model, at) for kind in (readings.Mean, readings.Count) for at in ({}, {"g": point["g"]})),
        *(kind(model) for kind in (readings.SumOfSquares, readings.RSquared, readings.ColumnCount)),
        *(kind(model) for kind in (readings.Rank, readings.ResidualDf)),
        *(kind(model, gap) for kind in (readings.StandardError, readings.Bound, LogPercent, Points)),
        *(kind(model, own) for kind in (readings.StandardError, readings.TStatistic, readings.PValue)),
        *(
            kind(model, against)
            for kind in (readings.FStatistic, readings.FPValue)
            for against in (term, empty)
        ),
        readings.TStatistic(model, own, "HC1"),
        readings.Prediction(model, point),
        readings.Residual(model, row + 1),
        readings.Code(model, name, point),
        readings.Partial(model, name, bool(row % 2), row + 1),
        readings.ColumnCount(model, term),
        Effect(model, {"g": point["g"]}),
        StratumWeight(model, {"g": point["g"]}, "h"),
        RelativePercent(model, own, readings.Mean(model, {}).quantity),
    ):
        try:
            yield reading.quantity
        except TutorError:
            continue


def cases(seed):
    random = np.random.default_rng(seed)
    for key in keys_of(random_model(random), random):
        if key.terms and key.is_identified:
            yield key, SCREENS[random.integers(len(SCREENS))], int(random.choice([0, 1, 2, 2, 2, 3, 4]))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_line_is_true_as_printed_and_the_last_gives_the_key(seed):
    for key, shown, decimals in cases(seed):
        working = work_out(key, shown, decimals)
        found, context = list(equations(working.lines)), "\n".join([key.name, str(shown), *working.lines])
        for arithmetic, result in found:
            assert not arithmetic or abs(computed(arithmetic) - float(result)) <= half_unit(result), context
        assert abs(float(found[-1][1]) - key.value) <= 0.5001 * 10.0**-decimals, context
        reach = max(0.05 * abs(key.value), 5 * 10.0**-decimals)
        assert all(abs(value - key.value) <= reach for value in working.from_rounded), context
        assert max(map(len, working.lines)) <= 74 or len(key.name) > 50, context


@pytest.mark.parametrize("seed", range(SEEDS))
def test_hints_lead_to_an_accepted_answer_without_holding_the_key(seed):
    for key, shown, _ in cases(seed):
        hints = hints_for(key, shown)
        assert 1 <= len(hints) <= 3
        for hint in hints:
            arithmetic = hint.removeprefix("Work out ").removesuffix(".")
            # A small whole number in a name, as in "d = 1" or "row 2", tells the learner nothing.
            if is_arithmetic(arithmetic) or abs(key.value - round(key.value)) > 0.01:
                numbers = map(float, re.findall(r"(?<![\w.])\d+(?:\.\d+)?(?:e[-+]\d+)?", hint))
                assert not any(math.isclose(one, abs(key.value), rel_tol=1e-4) for one in numbers), hint
            if is_arithmetic(arithmetic):
                accepted = [key.value, *work_out(key, shown, 2).from_rounded]
                assert any(math.isclose(computed(arithmetic), one, abs_tol=1e-9) for one in accepted), hint


def test_every_kind_of_reading_has_its_own_working():
    for module in pkgutil.iter_modules(tutor.engine.__path__, "tutor.engine."):
        for _, kind in inspect.getmembers(import_module(module.name), inspect.isclass):
            if issubclass(kind, Reading) and not inspect.isabstract(kind):
                assert kind in step_for.registry
