"""Working by Frisch-Waugh-Lovell, for coefficients that no simple comparison of means gives."""

from dataclasses import replace

import numpy as np

from tutor.engine.fwl import Partialled
from tutor.engine.numbers import listed, show, total
from tutor.engine.table import Vector
from tutor.quiz.working.means import average
from tutor.quiz.working.step import MOST_TERMS, Step, datum, summed, weighted

_PRODUCTS, _SQUARES = "the sum of products", "the sum of squares"


def by_residuals(name: str, found: Partialled) -> Step:
    model, outcome = found.model, found.model.outcome.name
    products, squares = Step(_PRODUCTS, found.cross_products), Step(_SQUARES, found.x_squares)
    if model.n <= MOST_TERMS:
        x, y = ([Step("", one) for one in left.tolist()] for left in (found.x_residuals, found.y_residuals))
        facts = tuple(
            f"Residuals of {what}: {', '.join(show(one.value) for one in left)}"
            for what, left in ((found.name, x), (outcome, y))
        )
        products = replace(summed(_PRODUCTS, products.value, "{} × {}", zip(x, y, strict=True)), facts=facts)
        squares = summed(_SQUARES, squares.value, "{}²", zip(x))
    detail = (
        f"Regress both {found.name} and {outcome} on {controls(found)}, and keep the residuals. "
        f"Sum their products, and divide by the sum of squares of those of {found.name}."
    )
    return Step(name, found.slope, "{} / {}", (products, squares), detail=detail)


def left_over(name: str, found: Partialled, of_outcome: bool, row: int) -> Step:
    """A row's value, less what the other columns predict for it."""
    model = found.model
    what = model.outcome.name if of_outcome else found.name
    x = model.design_rows(slice(row, row + 1))[0]
    own = datum(model.outcome.values[row] if of_outcome else x[found.column], f"the row's {what}")
    fit = found.y_on_others if of_outcome else found.x_on_others
    predicted = weighted("its prediction", zip(x, (Step("", one) for one in fit.tolist()), strict=True))
    facts = (f"Regressed on {controls(found)}, {what} has {_fitted(model.names, fit)}.",)
    predicted = _as_mean(found, of_outcome, row, predicted.value) or replace(predicted, facts=facts)
    return weighted(name, [(1, own), (-1, predicted)])


def controls(found: Partialled) -> str:
    blocks = found.model.design.blocks
    if len(found.model.design.block_of(found.column).columns) > 1:
        return "the other columns"
    names = [block.name for block in blocks if block.parts and found.column not in block.columns]
    if not names:
        return "a constant" if len(blocks) > 1 else "nothing"
    return listed(names) if len(names) < 4 else "the other columns"


def _fitted(names: tuple[str, ...], fit: Vector) -> str:
    used = np.flatnonzero(fit).tolist()
    if not 0 < len(used) <= 4:
        return "the coefficients below" if used else "a prediction of 0"
    return listed([f"{show(fit[column])} on {names[column]}" for column in used])


def _as_mean(found: Partialled, of_outcome: bool, row: int, prediction: float) -> Step | None:
    """Where the other columns only form groups, they predict the mean of the row's own group."""
    model = found.model
    if model.n > MOST_TERMS:
        return None
    others = np.delete(model.design_rows(), found.column, axis=1)
    if len(np.unique(others, axis=0)) != model.rank - 1:
        return None
    values = (model.outcome.values if of_outcome else found.x)[(others == others[row]).all(axis=1)]
    mean = average(f"the mean of the rows that match it on {controls(found)}", values)
    if len(values) == model.n:
        mean = replace(mean, name="the mean of all rows")
    return None if abs(total([mean.value, -prediction])) > 1e-9 * np.abs(values).max() else mean
