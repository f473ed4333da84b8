"""How one quantity moves when it is worked out from a wrong value of another."""

from collections.abc import Iterator

import numpy as np

from tutor.engine.model import Model
from tutor.engine.numbers import same
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.readings import Mean, Prediction, Residual
from tutor.engine.table import Vector
from tutor.engine.translation import translate

_DUST = 1e-9


def multipliers(later: Quantity, earlier: Quantity) -> list[float]:
    """The weight of `earlier` in each natural way to write `later` in terms of it.

    Both are written in the same ingredients: their own terms, the coefficients, or the cell means. Then
    `earlier` can stand in for any ingredient that they share.

    >>> from tutor.engine.model import fit
    >>> from tutor.engine.readings import Coefficient
    >>> from tutor.engine.table import Table
    >>> m = fit("y ~ d", Table.of({"d": [0, 1], "y": [22, 26]}))
    >>> multipliers(Coefficient(m, "d").quantity, Coefficient(m, "Intercept").quantity)  # b1 = 26 - b0
    [-1.0]
    """
    found = (
        round(float(weight / other), 12)
        for weights, others in _in_same_ingredients(later, earlier)
        for weight, other in zip(weights, others, strict=True)
        if abs(weight) > _DUST * np.abs(weights).max() and abs(other) > _DUST * np.abs(others).max()
    )
    return list(dict.fromkeys(found))


def _in_same_ingredients(later: Quantity, earlier: Quantity) -> Iterator[tuple[Vector, Vector]]:
    readings = [reading for _, reading in earlier.terms]
    yield _on_readings(later, readings), _on_readings(earlier, readings)
    for model in dict.fromkeys([*earlier.models, *later.models]):
        weights, others = _on_coefficients(later, model), _on_coefficients(earlier, model)
        if weights is None or others is None:
            continue
        yield weights, others
        if model.fits_every_mean:
            yield _on_cells(weights, model), _on_cells(others, model)


def _on_readings(quantity: Quantity, readings: list[Reading]) -> Vector:
    def weight_of(wanted: Reading) -> float:
        alike = (w for w, one in quantity.terms if one.name == wanted.name and same(one.value, wanted.value))
        return sum(alike)

    return np.array([weight_of(reading) for reading in readings], dtype=float)


def _on_coefficients(quantity: Quantity, model: Model) -> Vector | None:
    weights = np.zeros(len(model.names))
    for weight, reading in quantity.terms:
        if (combination := _combination(reading)) is None:
            return None
        if reading.model is not model:
            if (translated := translate(reading.model, combination, model)) is None:
                return None
            combination = translated[0]
        weights += weight * combination
    return weights


def _combination(reading: Reading) -> Vector | None:
    model = reading.model
    if isinstance(reading, Residual):
        return np.asarray(-model.design_rows(np.array([reading.index]))[0])
    if isinstance(reading, Mean) and model.fits_every_mean:
        is_cell = reading.at.keys() == {factor.name for factor in model.factors}
        return Prediction(model, reading.at).combination if is_cell else None
    return reading.combination


def _on_cells(weights: Vector, model: Model) -> Vector:
    groups = model.groups
    rows = model.design.rows(groups.points(), len(groups))
    return np.asarray(np.linalg.lstsq(rows.T, weights)[0])
