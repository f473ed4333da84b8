"""Working for what controls do: Frisch-Waugh-Lovell, raw and adjusted gaps, and the weights of strata."""

from dataclasses import replace

import numpy as np

from tutor.course.tables.data import MOST_ROWS
from tutor.engine import readings
from tutor.engine.adjustment import Carried, FwlSlope, RawGap, StratumWeight
from tutor.engine.fwl import Partialled
from tutor.engine.model import Model
from tutor.engine.numbers import listed, same, show, total
from tutor.engine.table import Vector
from tutor.engine.variables import Factor
from tutor.quiz.working.dispatch import step_for
from tutor.quiz.working.means import average, pooled, stratum_weight
from tutor.quiz.working.printed import printed
from tutor.quiz.working.screen import COEFFICIENTS, Screen
from tutor.quiz.working.step import MOST_TERMS, Step, datum, summed, weighted


@step_for.register
def _fwl_slope(reading: FwlSlope, screen: Screen) -> Step:
    idea = (
        "Once the controls are taken out of both, the coefficient is the slope of one residual on the other."
    )
    step = by_residuals("the slope", reading.partialled, screen)
    return replace(step, idea=idea)


@step_for.register
def _partial(reading: readings.Partial, screen: Screen) -> Step:
    model, found = reading.model, reading.partialled
    what, row = model.outcome.name if reading.of_outcome else reading.label, model.frame.index_of(reading.row)
    idea = f"This is a residual, from the regression of {what} on {_controls(found)}."
    if screen.gives(reading, "fwl"):
        return screen.look_up(reading, "fwl").saying(idea)
    x = model.design_rows(slice(row, row + 1))[0]
    own = datum(model.outcome.values[row] if reading.of_outcome else x[found.column], f"the row's {what}")
    predicted = _predicted(model, x, found.y_on_others if reading.of_outcome else found.x_on_others)
    if not screen.source("fwl"):
        predicted = _as_mean(found, reading.of_outcome, row, predicted.value) or predicted
    return weighted(reading.name, [(1, own), (-1, predicted)]).saying(idea)


@step_for.register
def _raw_gap(reading: RawGap, screen: Screen) -> Step:
    model, name = reading.model, reading.name
    idea = "A raw gap ignores the controls: it is the coefficient in a model without them."
    if screen.gives(reading, "fwl", "compare"):
        return screen.look_up(reading, "fwl", "compare").saying(idea)
    if not screen.source("fwl", *COEFFICIENTS) and (step := _between_pooled_means(reading, screen)):
        return step.saying(idea)
    adjusted, carried = (
        printed(model, reading.column, screen),
        step_for(Carried(model, reading.label), screen),
    )
    step = weighted(name, [(1, adjusted), (1, replace(carried, name="the part that the controls carry"))])
    return step.saying("A raw gap is the adjusted gap plus the part that travels with the controls.")


@step_for.register
def _carried(reading: Carried, screen: Screen) -> Step:
    model, name = reading.model, reading.name
    if reading is screen.asked and reading.control is None and screen.source("compare"):
        parts = (RawGap(model, reading.label), readings.Coefficient(model, reading.label))
        step = weighted(name, zip((1, -1), (step_for(part, screen) for part in parts), strict=True))
        return step.saying("What the controls carry is what the gap loses when they are added.")
    idea = "A control carries its own coefficient, times its own gap between the groups."
    if not 0 < len(reading.routes) <= MOST_TERMS // 2:
        return Step(name, reading.value).saying(idea)
    terms = (
        (printed(model, model.names.index(route.name), screen), Step(f"the gap in {route.name}", route.gap))
        for route in reading.routes
    )
    return summed(name, reading.value, "{} × {}", terms).saying(idea)


@step_for.register
def _stratum_weight(reading: StratumWeight, screen: Screen) -> Step:
    strata = reading.strata
    idea = "Least squares weights a stratum by the product of its two groups' sizes, over their sum."
    if len(strata.groups) > MOST_TERMS:
        return Step(reading.name, reading.value).saying(idea)
    sides = zip(strata.groups.labels, strata.plus_sizes, strata.minus_sizes, strict=True)
    weights = [stratum_weight(label, plus, minus) for label, plus, minus in sides]
    in_all = weighted("the sum of the weights", [(1, weight) for weight in weights])
    step = Step(
        f"the share for {reading.place}", reading.value, "{} / {}", (weights[reading.stratum], in_all)
    )
    return step.saying(idea, "Find that weight for every stratum, then take this one's share of their sum.")


def by_residuals(name: str, found: Partialled, screen: Screen) -> Step:
    model, outcome, source = found.model, found.model.outcome.name, screen.source("fwl")
    products = Step("the sum of products", found.cross_products, source=source)
    squares = Step("the sum of squares", found.x_squares, source=source)
    if model.n <= MOST_TERMS:
        x, y = ([Step("", one) for one in left.tolist()] for left in (found.x_residuals, found.y_residuals))
        facts = tuple(
            f"Residuals of {what}: {', '.join(show(one.value) for one in left)}"
            for what, left in ((found.name, x), (outcome, y))
        )
        products = summed(products.name, products.value, "{} × {}", zip(x, y, strict=True))
        products = replace(products, facts=facts, source=source)
        squares = replace(summed(squares.name, squares.value, "{}²", zip(x)), source=source)
    first = f"Regress both {found.name} and {outcome} on {_controls(found)}"
    if len(model.names) == 2 and model.formula.intercept:
        first = f"From both {found.name} and {outcome}, take their means"
    detail = (
        f"{first}, and keep the residuals. "
        f"Divide the sum of their products by the sum of squares of the {found.name} residuals."
    )
    return Step(name, found.slope, "{} / {}", (products, squares), detail=detail)


def _controls(found: Partialled) -> str:
    blocks = found.model.design.blocks
    names = [block.name for block in blocks if block.parts and found.column not in block.columns]
    if len(found.model.design.block_of(found.column).columns) > 1 or len(names) > 3:
        return "the other columns"
    return listed(names) or ("a constant" if len(blocks) > 1 else "nothing")


def _predicted(model: Model, x: Vector, fit: Vector) -> Step:
    """A row's prediction from a regression on the controls."""
    name, used = "its prediction", np.flatnonzero(x * fit).tolist()
    if not 0 < len(used) <= MOST_TERMS // 2:
        return Step(name, total(x * fit))
    terms, parts = [], list[Step]()
    for column in used:
        is_slope = bool(model.design.block_of(column).parts)
        term = Step(
            f"the slope on {model.names[column]}" if is_slope else "the intercept", float(fit[column])
        )
        terms.append("{} × {}" if is_slope else "{}")
        parts += [term, datum(x[column])] if is_slope else [term]
    return Step(name, total(x * fit), " + ".join(terms), tuple(parts))


def _as_mean(found: Partialled, of_outcome: bool, row: int, prediction: float) -> Step | None:
    """Where the other columns only form groups, they predict the mean of the row's own group."""
    model = found.model
    if model.n > MOST_ROWS:
        return None
    others = np.delete(model.design_rows(), found.column, axis=1)
    if len(np.unique(others, axis=0)) != model.rank - 1:
        return None
    values = (model.outcome.values if of_outcome else found.x)[(others == others[row]).all(axis=1)]
    rows = "all rows" if len(values) == model.n else f"the rows with the same {_controls(found)}"
    mean = average(f"the mean of {rows.replace('same the ', 'same ')}", values)
    return mean if abs(mean.value - prediction) <= 1e-9 * np.abs(values).max() else None


def _between_pooled_means(reading: RawGap, screen: Screen) -> Step | None:
    """None unless the column is a dummy."""
    model, block = reading.model, reading.model.design.block_of(reading.column)
    factor, _, codes, _ = block.parts[0]
    if len(block.parts) > 1 or not isinstance(factor, Factor):
        return None
    marked, base = codes[:, reading.column - block.columns.start] == 1, ~codes.any(axis=1)
    if marked.sum() != 1 or base.sum() != 1:
        return None
    levels = model.groups.levels[:, model.factors.index(factor)]
    plus, minus = (
        pooled(
            f"the mean for {factor.labels[level]}", model, np.flatnonzero(levels == level).tolist(), screen
        )
        for level in (int(marked.argmax()), int(base.argmax()))
    )
    step = weighted(reading.name, [(1, plus), (-1, minus)])
    return step if same(step.value, reading.value) else None
