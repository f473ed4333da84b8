"""What a coefficient compares: its weights on cell means, found from the fit, never looked up by coding."""

import math
from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import TypeAlias

import numpy as np

from tutor.engine.codings import Coding
from tutor.engine.design import Block, Part
from tutor.engine.frame import Groups
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.solver import without_noise
from tutor.engine.table import Matrix, Vector, zeroed
from tutor.engine.variables import Factor, Measure, Variable
from tutor.values import frozen

# Something that can change while the rest stay put: a number, or one of a model's `groupings`.
Dimension: TypeAlias = Groups | Measure

_AT_ZERO, _SLOPE = np.array([1.0, 0.0]), np.array([-1.0, 1.0])


@frozen(eq=False)
class CellWeights:
    """An estimate as `weights` on the means of `model.groups`, plus what any constraints add."""

    weights: Vector
    constant: float


@frozen(eq=False)
class Comparison:
    """A coefficient as a weighted sum of predictions, plus what any constraints add.

    For each dimension that matters, `weights` are on its groups; for a number, on its values 0 and 1.
    The weight of a prediction is their product. The `controls` may be held at any value.
    """

    weights: Mapping[Dimension, Vector]
    controls: tuple[Dimension, ...]
    constant: float = 0.0


def cell_weights(model: Model, combination: Vector) -> CellWeights:
    """Least squares makes every estimate a weighted sum of the outcomes. These are its weights, by cell.

    They give the estimate from the observed means if the model has only factors.
    """
    weights = _weights_on(model.groups, model, combination)
    if not model.constraints or model.measures:
        return CellWeights(weights, 0.0)
    return CellWeights(weights, total([*(combination * model.estimates), *(-weights * model.groups.means)]))


def comparison_of(model: Model, column: int) -> Comparison | None:
    """Propose weights for one dimension at a time, and keep them only if the design bears them out."""
    block, unit = model.design.block_of(column), model.unit(column)
    dimensions = dimensions_of(model)
    home = _homes(dimensions)
    weights = {
        home[part.variable]: _isolating(model, unit, home[part.variable], part, index)
        for part, index in zip(block.parts, block.choice(column), strict=True)
    }
    # A difference along a dimension cancels every term that lacks it.
    moved = {one for one, its_weights in weights.items() if not total(its_weights)}
    live = [other for other in model.design.blocks if moved <= {home[v] for v in other.variables}]
    for other in [other for other in live if _applied(weights, home, other).any()]:
        # The rest of a term that is left must be set to zero, for which its numbers are enough.
        for variable in other.product - block.product or other.variables:
            if home[variable] not in weights:
                weights[home[variable]] = _origin(model, unit, home[variable])

    reached = np.zeros(len(unit))
    for other in live:
        reached[other.columns.start : other.columns.stop] = _applied(weights, home, other)
    missed = zeroed(unit - reached, below=1e-9)
    if missed.any() and not model.solution.fixes(missed):
        return None
    in_formula_order = (home[variable] for variable in model.variables)
    return Comparison(
        {one: weights[one] for one in in_formula_order if one in weights},
        tuple(one for one in dimensions if one not in weights),
        total(missed * model.estimates),
    )


def combination_of(model: Model, weights: Mapping[Dimension, Vector]) -> Vector:
    """The weights on the coefficients that make a comparison, even another model's on this frame."""
    home = _homes((*dimensions_of(model), *weights))
    return np.concatenate([_applied(weights, home, block) for block in model.design.blocks])


def is_of_observed_means(model: Model, comparison: Comparison) -> bool:
    """Whether every prediction that the comparison uses is the mean of a cell's own rows."""
    if not model.fits_every_mean or comparison.controls:
        return False
    used = {one: weights != 0 for one, weights in comparison.weights.items() if isinstance(one, Groups)}
    cells = np.unique(model.groups.of_cell, return_index=True)[1]
    observed = math.prod((is_used[one.of_cell[cells]] for one, is_used in used.items()), start=np.ones(1))
    return bool(observed.sum() == math.prod(int(is_used.sum()) for is_used in used.values()))


def implied_weights(model: Model, factor: Factor) -> Matrix:
    """A factor's codes, inverted: a row of weights on its levels for the intercept, then for each column."""
    if factor.is_dummy:
        return np.array([_AT_ZERO, _SLOPE])
    return _inverted(model.design.codings[factor])


def dimensions_of(model: Model) -> tuple[Dimension, ...]:
    return (*model.groupings, *model.measures)


def variables_of(dimension: Dimension) -> tuple[Variable, ...]:
    return dimension.factors if isinstance(dimension, Groups) else (dimension,)


def _homes(dimensions: tuple[Dimension, ...]) -> dict[Variable, Dimension]:
    return {variable: one for one in dimensions for variable in variables_of(one)}


def _isolating(model: Model, unit: Vector, dimension: Dimension, part: Part, index: int) -> Vector:
    """Weights that make one of a part's columns 1 and its other columns 0."""
    if isinstance(dimension, Measure):
        return _SLOPE
    if part.is_in_full:
        return np.asarray(part.codes[index])
    if (inverse := _inverse(model, dimension)) is None:
        return _weights_on(dimension, model, unit)
    return np.asarray(inverse[1 + index + dimension.factors.index(part.variable)])


def _origin(model: Model, unit: Vector, dimension: Dimension) -> Vector:
    """Weights that make all of a dimension's columns 0."""
    if isinstance(dimension, Measure):
        return _AT_ZERO
    inverse = _inverse(model, dimension)
    return _weights_on(dimension, model, unit) if inverse is None else np.asarray(inverse[0])


def _inverse(model: Model, groups: Groups) -> Matrix | None:
    """None unless there is one column for each group but one. Otherwise only the fit knows the weights."""
    if len(groups.factors) == 1:
        inverse = implied_weights(model, groups.factors[0])
        return inverse if len(inverse) == len(groups) else None
    return _inverted_dummies(groups) if len(groups) == len(groups.factors) + 1 else None


@lru_cache(maxsize=16)
def _inverted(coding: Coding) -> Matrix:
    return _invert(coding.codes)


@lru_cache(maxsize=2)
def _inverted_dummies(groups: Groups) -> Matrix:
    return _invert(groups.levels.astype(float))


def _invert(codes: Matrix) -> Matrix:
    return np.array([cleaned(row) for row in np.linalg.pinv(np.column_stack([np.ones(len(codes)), codes]))])


def _weights_on(groups: Groups, model: Model, combination: Vector) -> Vector:
    root = model.solution.root
    return cleaned(model.group_totals(groups, root @ (root.T @ combination)))


def _applied(weights: Mapping[Dimension, Vector], home: Mapping[Variable, Dimension], block: Block) -> Vector:
    """What the weights make of each column of a term. A dimension that has no weights is left free."""
    inside = [home[variable] for variable in block.variables]
    gains = []
    for dimension, (variable, names, codes, _) in zip(inside, block.parts, strict=True):
        if isinstance(dimension, Groups) and len(dimension.factors) > 1:
            codes = codes[dimension.levels[:, dimension.factors.index(variable)]]
        gains.append(
            without_noise(weights[dimension], codes) if dimension in weights else np.ones(len(names))
        )
    outside = math.prod(total(its_weights) for one, its_weights in weights.items() if one not in inside)
    return reduce(lambda so_far, gain: np.outer(gain, so_far).ravel(), gains, np.array([float(outside)]))


def cleaned(weights: Vector) -> Vector:
    """Without those that are only rounding error beside the largest."""
    return zeroed(weights, below=1e-10 * np.abs(weights).max())
