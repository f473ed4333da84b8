"""Frisch-Waugh-Lovell: any coefficient, rebuilt as the slope of one residual on another."""

import math
from functools import cached_property

import numpy as np

from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.solver import factorise
from tutor.engine.table import Vector, zeroed
from tutor.errors import TutorError
from tutor.values import frozen


@frozen
class Route:
    """The part of a raw gap that travels with one control column: its coefficient times its own gap."""

    name: str
    coefficient: float
    gap: float

    @property
    def carried(self) -> float:
        return self.coefficient * self.gap


@frozen(eq=False)
class Partialled:
    """One column and the outcome, each regressed on all the other columns.

    `x_on_others` and `y_on_others` are those regressions' coefficients, with 0 for the column itself.
    """

    model: Model
    column: int
    x_on_others: Vector
    y_on_others: Vector
    cross_products: float
    x_squares: float

    @property
    def name(self) -> str:
        return self.model.names[self.column]

    @property
    def slope(self) -> float:
        return self.cross_products / self.x_squares

    @property
    def y_squares(self) -> float:
        """What the short regression explains of the outcome's residuals, plus what it leaves."""
        return self.slope * self.cross_products + self.model.sse

    @cached_property
    def x(self) -> Vector:
        return self.model.times(self.model.unit(self.column))

    @cached_property
    def x_residuals(self) -> Vector:
        return _left_over(self.x, self.model.times(self.x_on_others))

    @cached_property
    def y_residuals(self) -> Vector:
        return _left_over(self.model.outcome.values, self.model.times(self.y_on_others))

    @property
    def se(self) -> float | None:
        """The full model's standard error."""
        return self._se(self.model.df)

    @property
    def naive_se(self) -> float | None:
        """What the short regression reports: it forgets the degrees of freedom spent on the controls."""
        return self._se(self.model.n - 1) if self.model.df else None

    def _se(self, df: int) -> float | None:
        return math.sqrt(self.model.sse / df / self.x_squares) if df else None


@frozen
class GapSplit:
    """raw = adjusted + what each route carries. The raw gap is from the coefficient's own term alone."""

    raw: float
    adjusted: float
    routes: tuple[Route, ...]

    @property
    def carried(self) -> float:
        return total(route.carried for route in self.routes)


def partial_out(model: Model, column: int) -> Partialled:
    _check(model, column)
    problem = model.problem
    others = factorise(np.delete(problem.x, column, axis=1))
    x, y = problem.x[:, column], problem.whole_y
    x_left, y_left = others.residual(x), others.residual(y)
    x_on, y_on = (np.insert(others.coefficients(target), column, 0) for target in (x, y))
    return Partialled(model, column, x_on, y_on, total(x_left * y_left), float(x_left @ x_left))


def split_gap(model: Model, column: int) -> GapSplit | None:
    """None where there is no raw gap to speak of: for the intercept, or in a model without one."""
    _check(model, column)
    block, problem = model.design.block_of(column), model.problem
    if not block.parts or not model.formula.intercept:
        return None
    short = list(block.columns)
    lower = [c for b in model.design.blocks if set(b.term) < set(block.term) for c in b.columns]
    basis = factorise(problem.x[:, lower + short])
    place = len(lower) + short.index(column)
    # Applied to any column, these weights give that column's own raw gap.
    weights = basis.q @ basis.root[place]
    in_short = {*lower, *short}
    routes = tuple(
        Route(model.names[other], float(model.estimates[other]), total(weights * problem.x[:, other]))
        for other in range(len(model.names))
        if other not in in_short and not model.solution.omitted[other]
    )
    raw = total([*(weights * problem.y), *(weights * problem.constant * problem.y_shift)])
    return GapSplit(raw, float(model.estimates[column]), routes)


def _left_over(values: Vector, predicted: Vector) -> Vector:
    return zeroed(values - predicted, below=1e-13 * np.abs(values).max())


def _check(model: Model, column: int) -> None:
    if model.constraints:
        raise TutorError("Frisch-Waugh-Lovell needs a model with no constraints", "Remove the constraint.")
    if not model.is_identified(column):
        message = (
            f"the other columns explain {model.names[column]} fully, so nothing is left to estimate from"
        )
        raise TutorError(message, "Drop one of the columns that repeat each other.")
