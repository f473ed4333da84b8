"""One model's coefficients as sums of another's, where the two describe the same fit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor.engine.design import Points
from tutor.engine.model import Model
from tutor.engine.numbers import same, total
from tutor.engine.table import Matrix, Vector, zeroed
from tutor.engine.variables import Factor, Measure, Variable

_MOST_ENTRIES = 100_000


def translate(new: Model, combination: Vector, old: Model) -> tuple[Vector, float] | None:
    """Weights on the old coefficients, and a constant, that give `combination` of the new ones.

    >>> from tutor.engine.changes import reverse
    >>> from tutor.engine.model import fit
    >>> from tutor.engine.table import Table
    >>> old = fit("y ~ d", Table.of({"d": [0, 1], "y": [22, 26]}))
    >>> translate(reverse(old, "d"), old.unit(0), old)[0].round(9).tolist()
    [1.0, 1.0]
    """
    twins = _twins(new, old)
    if twins is None or len(new.groups) * len(new.names) > _MOST_ENTRIES or not same(new.sse, old.sse):
        return None
    new_rows, old_rows = _at_same_points(new, old, twins)
    if not np.allclose(
        new_rows @ new.estimates, old_rows @ old.estimates, 1e-7, 1e-9 * new.frame.outcome_range
    ):
        return None
    equations = np.vstack([new_rows, *(one.row(new.design) for one in new.constraints)])
    shares = np.linalg.lstsq(equations.T, combination)[0]
    if not np.allclose(shares @ equations, combination, rtol=0, atol=1e-9 * np.abs(combination).max()):
        return None
    weights = zeroed(shares[: len(old_rows)] @ old_rows, below=1e-10 * np.abs(shares).max())
    return weights, total(shares[len(old_rows) :].round(12) * [one.value for one in new.constraints])


def is_swapped(factor: Factor, twin: Factor) -> bool:
    """Whether a factor's two levels have traded codes. The first row is enough to tell."""
    return len(factor.levels) == 2 and bool(factor.codes[0] != twin.codes[0])


def _twins(new: Model, old: Model) -> dict[Variable, Variable] | None:
    """Pair the predictors by name, or else by place, since reversing a condition renames it."""
    if new.n != old.n or len(new.variables) != len(old.variables):
        return None
    named = {variable.name: variable for variable in old.variables}
    twins = {one: named.get(one.name, other) for one, other in zip(new.variables, old.variables, strict=True)}
    are_alike = all(_levels(one) == _levels(twin) for one, twin in twins.items())
    return twins if are_alike and len(set(twins.values())) == len(twins) else None


def _levels(variable: Variable) -> set[str]:
    return set(variable.levels) if isinstance(variable, Factor) else set()


def _at_same_points(new: Model, old: Model, twins: dict[Variable, Variable]) -> tuple[Matrix, Matrix]:
    """Each design's rows in every cell, with the measures at the 0s and 1s that tell their products apart."""
    count, products = len(new.groups), [frozenset(), *new.frame.products]
    levels = np.tile(new.groups.levels, (len(products), 1)).T
    points: Points = {
        **dict(zip(new.factors, levels, strict=True)),
        **{one: np.repeat([float(one in product) for product in products], count) for one in new.measures},
    }
    old_points = {twin: _respelt(points[one], one, twin) for one, twin in twins.items()}
    return new.design.rows(points, count * len(products)), old.design.rows(old_points, count * len(products))


def _respelt(at: NDArray[Any], variable: Variable, twin: Variable) -> NDArray[Any]:
    """The same points as the twin gives them: its levels may be in another order, or its zero elsewhere."""
    if isinstance(variable, Factor) and isinstance(twin, Factor):
        order = [1, 0] if is_swapped(variable, twin) else [*map(twin.levels.index, variable.levels)]
        return np.asarray(np.take(order, at))
    assert isinstance(variable, Measure) and isinstance(twin, Measure)
    return np.asarray(at + float(twin.values[0] - variable.values[0]))
