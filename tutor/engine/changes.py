"""New models from old: another baseline, coding, formula or constraint; and whether the fit moved."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

import numpy as np

from tutor.engine.codings import SCHEMES
from tutor.engine.constraints import Lookup, parse_constraint
from tutor.engine.formula import Predictor, Term, parse_formula
from tutor.engine.frame import make_frame
from tutor.engine.model import Model, fit, fit_frame
from tutor.engine.numbers import same
from tutor.engine.parser import parse
from tutor.engine.syntax import Call, Literal, Name, Node, Operation
from tutor.engine.table import Numbers, Value, Vector
from tutor.engine.variables import Factor
from tutor.errors import TutorError

_WHERE = re.compile(r"""("[^"]*"|'[^']*'|`[^`]*`|\[[^\]]*\])|(?<=[\w)\]`]) +(?i:where) +(?=[^+*:/^~ ])""")


def refit(model: Model, formula: str) -> Model:
    """Fit another formula to the same table, without going back to the rows if it can be helped."""
    frame = model.frame
    parsed = parse_formula(formula, frame.original)
    if not frame.covers(parsed) or not frame.missing.keys() <= set(parsed.columns):
        frame = make_frame(parsed, frame.original)
    return fit_frame(parsed, frame)


def respecify(model: Model, text: str) -> Model:
    """Refit from a model's whole spelling: a formula, then `where EQUATION` for each constraint."""
    breaks = [found for found in _WHERE.finditer(text) if not found[1]]
    starts, ends = [0, *(found.end() for found in breaks)], [*(found.start() for found in breaks), None]
    formula, *equations = (text[start:end] for start, end in zip(starts, ends, strict=True))
    return reduce(constrain, equations, refit(model, formula))


def on_same_rows(model: Model, formula: str) -> Model:
    """Fit another formula to just the rows that this model used, as a fair comparison needs."""
    parsed = parse_formula(formula, model.frame.original)
    frame = model.frame
    if not frame.covers(parsed):
        narrowed = make_frame(parsed, frame.table)
        frame = replace(narrowed, original=frame.original, missing={**frame.missing, **narrowed.missing})
    return fit_frame(parsed, frame)


def with_terms(model: Model, terms: Iterable[Term], intercept: bool = True) -> Model:
    return on_same_rows(model, model.formula.with_terms(terms, intercept))


def recode(model: Model, factor: str, coding: str) -> Model:
    """Give a factor the coding spelt as in a formula: `Sum`, `Treatment("b")`, `[[1], [2]]`."""
    return _with_coding(model, model.variable(factor).name, parse(coding))


def rebase(model: Model, factor: str, level: Value) -> Model:
    """Make `level` the baseline; under effect coding, the omitted level."""
    variable = model.factor(factor)
    index = variable.find(level)
    if variable.is_dummy:
        return reverse(model, factor) if index else model
    coding = model.design.codings[variable]
    if coding.base is None:
        remedy = f"Recode it as one of {', '.join(name for name, one in SCHEMES.items() if one.role)} first."
        raise TutorError(f"{factor} has no baseline under {coding.title}", remedy)
    return _with_coding(model, factor, Call(Name(coding.name), (Literal(variable.levels[index]),)))


def reverse(model: Model, factor: str) -> Model:
    """Let the two levels of a factor trade codes."""
    variable = model.factor(factor)
    if len(variable.levels) != 2:
        message = f"only two levels can trade codes, and {factor} has {len(variable.levels)}"
        raise TutorError(message, "Choose a new baseline instead, with rebase.")
    if variable.is_dummy:
        return _reverse_dummy(model, variable)
    if (base := model.design.codings[variable].base) is not None:
        return rebase(model, factor, variable.levels[1 - base])
    old = model.predictor(variable)
    return _respelt(model, old, replace(old, order=variable.levels[::-1]))


def constrain(model: Model, equation: str, lookup: Lookup | None = None) -> Model:
    constraints = (*model.constraints, parse_constraint(equation, model.design, lookup))
    return fit_frame(model.formula, model.frame, constraints, origin=model)


def same_data(one: Model, other: Model) -> bool:
    """Whether two models fit the same outcome on the same rows."""
    return one.frame is other.frame or np.array_equal(one.outcome.values, other.outcome.values)


def same_fit(one: Model, other: Model) -> bool:
    """Whether two models give every row the same fitted value, whatever their coefficients."""
    if not same_data(one, other) or not same(one.sse, other.sse):
        return False
    tolerance = 1e-9 * (one.frame.outcome_range or 1)
    if one.frame is not other.frame:
        return bool(np.abs(one.residuals - other.residuals).max() <= tolerance)
    return bool(np.abs(_reduced_fit(one) - _reduced_fit(other)).max() <= tolerance)


def _reduced_fit(model: Model) -> Vector:
    """The fitted values of the cells' reduced rows, which stand for all of the data's."""
    frame, cells = model.frame, model.frame.cells
    levels = dict(zip(frame.factors, cells.levels[cells.spread_cell].T, strict=True))
    within = np.zeros(len(cells.spread))
    for block in model.design.blocks:
        if block.product:
            within += (
                block.at_levels(model.estimates, levels)
                * cells.spread[:, frame.products.index(block.product)]
            )
    return np.append(model.fitted_means(frame.groups(frame.factors)), within / np.sqrt(model.n))


def _with_coding(model: Model, factor: str, coding: Node) -> Model:
    old = model.predictor(model.variable(factor))
    return _respelt(model, old, replace(old, is_factor=True, coding=coding))


def _respelt(model: Model, old: Predictor, new: Predictor) -> Model:
    _check_unconstrained(model)
    return replace(on_same_rows(model, model.formula.replacing(old, new)), origin=model)


def _check_unconstrained(model: Model) -> None:
    if model.constraints:
        raise TutorError("new codes would change what the constraints say", "Recode first, then constrain.")


def _reverse_dummy(model: Model, dummy: Factor) -> Model:
    if isinstance(dummy.source, Name):  # the column itself changes, so that its coefficient keeps its name
        _check_unconstrained(model)
        column = model.frame.original.column(dummy.name)
        assert isinstance(column, Numbers)
        table = model.frame.original.with_column(dummy.name, Numbers(1 - column.values))
        return replace(fit(str(model.formula), table), origin=model)
    old = model.predictor(dummy)
    return _respelt(
        model, old, replace(old, source=Call(Name("I"), (Operation("-", (Literal(1.0), dummy.source)),)))
    )
