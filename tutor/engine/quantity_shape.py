"""What a quantity is, however it was spelt: a level, a gap, a slope or a gap between gaps, and where."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from math import prod
from typing import TypeAlias

import numpy as np

from tutor.engine.changes import on_same_rows
from tutor.engine.codings import TREATMENT
from tutor.engine.comparison import (
    Dimension,
    cell_weights,
    cleaned,
    combination_of,
    comparison_of,
    dimensions_of,
    implied_weights,
    variables_of,
)
from tutor.engine.frame import Groups
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.readings import Mean, Prediction
from tutor.engine.syntax import Call, Name, unparse
from tutor.engine.table import Matrix, Vector, zeroed
from tutor.engine.variables import Measure
from tutor.values import frozen

MOST_PARTS = 64  # coefficients in one sum, or cells to fit observed means to

Weights: TypeAlias = Mapping[Dimension, Vector]
_Parts: TypeAlias = Sequence[tuple[float, Weights]]


@frozen(eq=False)
class Shape:
    """A sum of predictions, each weighed by a product of weights, as in a `Comparison`.

    Change the weights, or the model, and it is the answer to a neighbouring question.
    """

    model: Model
    weights: Weights

    @cached_property
    def moved(self) -> tuple[Dimension, ...]:
        """The dimensions along which it takes a difference."""
        return tuple(one for one, weights in self.weights.items() if _is_zero(weights.sum(), weights))

    @property
    def held(self) -> tuple[Dimension, ...]:
        return tuple(one for one in self.weights if one not in self.moved)

    @property
    def controls(self) -> tuple[Dimension, ...]:
        """The dimensions that may be held anywhere."""
        return tuple(one for one in dimensions_of(self.model) if one not in self.weights)

    @cached_property
    def combination(self) -> Vector:
        return combination_of(self.model, self.weights)

    @property
    def value(self) -> float | None:
        """None if it is not identified."""
        is_identified = self.model.solution.identifies(self.combination)
        return total(self.combination * self.model.estimates) if is_identified else None

    def at(self, changes: Weights) -> "Shape":
        """With other weights on some dimensions. A control that comes to matter is put at its origin."""
        shape = Shape(self.model, {**self.weights, **changes})
        needed = [one for one in shape.controls if _meet(self.model, [one, *shape.moved])]
        return Shape(self.model, {**shape.weights, **{one: origin_of(self.model, one) for one in needed}})

    def on(self, model: Model) -> "Shape":
        return Shape(model, self.weights)

    def level(self, dimension: Dimension) -> int | None:
        """The one group at which a dimension is held."""
        weights = self.weights[dimension]
        index = int(weights.argmax())
        is_one = isinstance(dimension, Groups) and are_same(weights, one_level(dimension, index))
        return index if is_one else None

    def ends(self, dimension: Dimension) -> tuple[int, int] | None:
        """If it takes one group minus another, those two. A slope takes 1 minus 0."""
        weights = self.weights[dimension]
        plus, minus = int(weights.argmax()), int(weights.argmin())
        return (plus, minus) if plus != minus and are_same(weights, step(dimension, plus, minus)) else None


def one_level(dimension: Dimension, index: int) -> Vector:
    return np.eye(1, len(dimension) if isinstance(dimension, Groups) else 2, index).ravel()


def step(dimension: Dimension, plus: int, minus: int) -> Vector:
    return one_level(dimension, plus) - one_level(dimension, minus)


def average(groups: Groups, by_size: bool, among: Sequence[int] | None = None) -> Vector:
    shares = groups.sizes if by_size else np.ones(len(groups))
    shares = shares if among is None else shares * np.isin(np.arange(len(groups)), among)
    return np.asarray(shares / shares.sum())


def at_value(value: float) -> Vector:
    """The weights that hold a measure at a value."""
    return np.array([1 - value, value])


def origin_of(model: Model, dimension: Dimension) -> Vector:
    """Where a dimension's columns are all 0; its first group if there is no one such place."""
    if isinstance(dimension, Groups) and len(dimension.factors) == 1:
        implied = implied_weights(model, dimension.factors[0])
        if len(implied) == len(dimension):
            return np.asarray(implied[0])
    return one_level(dimension, 0)


def are_same(one: Matrix, other: Matrix) -> bool:
    """Whether two sets of weights differ by rounding error only."""
    return one.shape == other.shape and _is_zero(np.abs(one - other).max(), other)


def shape_of(quantity: Quantity) -> Shape | None:
    """None unless it is one product of weights. Observed means get a model that fits them all."""
    if not quantity.terms or quantity.constant or not (model := _home(quantity)):
        return None
    parts, target = [], np.zeros(len(model.names))
    for weight, reading in quantity.terms:
        if (found := _read(model, reading)) is None:
            return None
        target += weight * found[0]
        parts += [(weight * share, weights) for share, weights in found[1]]
    for weights in _proposals(model, parts, target) if target.any() else ():
        shape = Shape(model, weights)
        missed = zeroed(shape.combination - target, below=1e-9)
        is_whole = all(abs(weights[one].sum() - 1) < 1e-9 for one in shape.held)
        is_same = not missed.any() or (model.solution.fixes(missed) and not total(missed * model.estimates))
        if is_whole and is_same:
            return shape
    return None


def _home(quantity: Quantity) -> Model | None:
    model = quantity.models[0]
    means = [reading for _, reading in quantity.terms if isinstance(reading, Mean)]
    if len(quantity.models) > 1:
        return None
    own = [factor.name for factor in model.factors]
    named = list(dict.fromkeys(name for mean in means for name in mean.at)) or own
    if not means or (model.fits_every_mean and set(named) <= set(own) and len(own) in (1, len(named))):
        return model
    known = {factor.name: factor for factor in model.factors}
    cells = prod(len(known[name].levels) for name in named if name in known)
    if len(means) < len(quantity.terms) or cells > MOST_PARTS:
        return None
    own_terms = {name: replace(model.predictor(one), coding=TREATMENT).node for name, one in known.items()}
    crossed = (unparse(own_terms.get(name, Call(Name("C"), (Name(name),)))) for name in named)
    return on_same_rows(model, f"{unparse(model.formula.outcome)} ~ {' * '.join(crossed) or 1}")


def _read(model: Model, reading: Reading) -> tuple[Vector, _Parts] | None:
    """A reading's weights on the coefficients, and the products that it is a sum of, as far as known."""
    if isinstance(reading, Mean) and not reading.at and len(model.groupings) < 2:
        everyone: Weights = {groups: average(groups, by_size=True) for groups in model.groupings}
        return combination_of(model, everyone), [(1.0, everyone)]
    if isinstance(reading, Mean | Prediction):
        if isinstance(reading, Mean) and len(reading.at) < len(model.factors):
            return None
        point = _point(Prediction(model, reading.at))
        return None if point is None else (combination_of(model, point), [(1.0, point)])
    if (combination := reading.combination) is None or len(used := np.flatnonzero(combination)) > MOST_PARTS:
        return None
    found = [(float(combination[column]), comparison_of(model, int(column))) for column in used]
    return combination, [(share, comparison.weights) for share, comparison in found if comparison]


def _point(prediction: Prediction) -> Weights | None:
    model = prediction.model
    point = model.point(prediction.at, model.variables)
    weights: dict[Dimension, Vector] = {}
    for groups in model.groupings:
        if (group := groups.find([point[factor][0] for factor in groups.factors])) is None:
            return None
        weights[groups] = one_level(groups, group)
    return weights | {measure: at_value(float(point[measure][0])) for measure in model.measures}


def _proposals(model: Model, parts: _Parts, target: Vector) -> Iterator[Weights]:
    if len(parts) == 1 and parts[0][0] == 1:
        yield parts[0][1]
    if parts and (product := _as_product(model, parts)) is not None:
        yield product
    if len(model.groupings) == 1 and not model.measures:  # in the dummy trap, only the fit knows
        yield {model.groupings[0]: cell_weights(model, target).weights}


def _as_product(model: Model, parts: _Parts) -> Weights | None:
    """Find the fewest dimensions on which the sum has a margin, and read the others' weights beside them."""
    dimensions = dimensions_of(model)
    size = max(abs(share) for share, _ in parts)
    terms = [
        [one for one in dimensions if set(variables_of(one)) & set(b.variables)] for b in model.design.blocks
    ]
    alone = [[one] for one in dimensions]
    for moved in ([], *alone, *terms):
        if np.abs(margin := _margin(parts, moved)).max() > 1e-9 * size:
            break
    else:
        return None
    if not moved and abs(margin - 1) > 1e-9:
        return None
    peak = np.unravel_index(np.abs(margin).argmax(), margin.shape)
    weights = {
        one: np.moveaxis(margin, axis, -1)[peak[:axis] + peak[axis + 1 :]] for axis, one in enumerate(moved)
    }
    # The first difference carries the sign and the scale. The rest run upwards, by one.
    for axis, one in enumerate(moved[1:], 1):
        unit = np.abs(weights[one]).sum() / 2 * (1 if weights[one].argmax() > weights[one].argmin() else -1)
        weights[one] = weights[one] / unit
        weights[moved[0]] = weights[moved[0]] / weights[one][peak[axis]]
    for one in dimensions:
        if one not in moved and _meet(model, [one, *moved]):
            weights[one] = _margin(parts, [*moved, one])[peak] / margin[peak]
    return {one: cleaned(its) for one, its in weights.items()}


def _margin(parts: _Parts, along: Sequence[Dimension]) -> Matrix:
    """The weights on the predictions, summed over every other dimension."""

    def product(share: float, weights: Weights) -> Matrix:
        outside = prod(total(its) for one, its in weights.items() if one not in along)
        inside = (weights[one] if one in weights else one_level(one, 0) for one in along)
        return reduce(np.multiply.outer, inside, np.array(share * outside))

    return np.asarray(sum(product(*part) for part in parts))


def _meet(model: Model, dimensions: Sequence[Dimension]) -> bool:
    """Whether some term holds all these dimensions."""
    return any(
        all(not set(variables_of(one)).isdisjoint(block.variables) for one in dimensions)
        for block in model.design.blocks
    )


def _is_zero(number: float, beside: Matrix) -> bool:
    return bool(abs(number) <= 1e-10 * np.abs(beside).max())


def mean_of(model: Model, measure: Measure) -> float:
    frame, alone = model.frame, frozenset([measure])
    is_reduced = alone in frame.products
    return float(frame.cells.shift[frame.products.index(alone)] if is_reduced else measure.values.mean())
