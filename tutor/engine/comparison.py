"""What a coefficient compares: its weights on cell means, found from the fit, never looked up by coding."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from tutor.engine.codings import Coding
from tutor.engine.design import Block
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.solver import without_noise
from tutor.engine.table import Matrix, Vector
from tutor.engine.variables import Factor, Variable

_SLOPE, _AT_ZERO = np.array([-1.0, 1.0]), np.array([1.0, 0.0])


@dataclass(frozen=True, eq=False)
class CellWeights:
    """An estimate as `weights` on the means of `model.groups`, plus what any constraints add."""

    weights: Vector
    constant: float


@dataclass(frozen=True, eq=False)
class Comparison:
    """A coefficient as a comparison of predictions, one variable at a time.

    `weights` has, for each variable that matters, weights on its levels; for a number, on its values 0 and 1.
    The weight of a cell is their product. The `controls` may be held at any value.
    """

    weights: Mapping[Variable, Vector]
    controls: tuple[Variable, ...]


def cell_weights(model: Model, combination: Vector) -> CellWeights:
    """Least squares makes every estimate a weighted sum of the outcomes. These are its weights, by cell.

    They give the estimate from the observed means if the model has only factors. Otherwise they give it from
    the cell means with every measure's contribution taken out.
    """
    root = model.solution.root
    weights = _cleaned(model.group_totals(model.groups, root @ (root.T @ combination)))
    if not model.constraints or model.measures:
        return CellWeights(weights, 0.0)
    return CellWeights(
        weights, total([float(combination @ model.estimates), *(-weights * model.groups.means)])
    )


def comparison_of(model: Model, column: int) -> Comparison | None:
    """Invert each factor's codes to get weights, and keep them only if the design bears them out."""
    block = model.design.block_of(column)
    choice = np.unravel_index(column - block.columns.start, [len(p.names) for p in block.parts], order="F")
    own = {
        part.variable: _inverse(model, part.variable, part.codes)[index]
        for part, index in zip(block.parts, choice, strict=True)
    }
    weights = {variable: own.get(variable, _origin(model, variable)) for variable in model.variables}
    reached = np.concatenate([_applied(weights, other) for other in model.design.blocks])
    if not np.allclose(reached, model.unit(column), atol=1e-9):
        return None
    # A variable matters if it is in a term whose columns this coefficient's own weights do not cancel.
    tied = {v for other in model.design.blocks if _applied(own, other).any() for v in other.variables}
    controls = tuple(variable for variable in model.variables if variable not in tied)
    return Comparison({v: w for v, w in weights.items() if v in tied}, controls)


def is_of_observed_means(model: Model, comparison: Comparison, column: int) -> bool:
    """Whether the cell means that were observed, and no others, give the coefficient."""
    if not model.fits_every_mean or comparison.controls:
        return False
    actual = cell_weights(model, model.unit(column))
    by_factor = zip(model.factors, model.groups.levels.T, strict=True)
    claimed = math.prod((comparison.weights[f][levels] for f, levels in by_factor), start=np.ones(1))
    in_all = math.prod(np.abs(weights).sum() for weights in comparison.weights.values())
    return (
        not actual.constant
        and np.allclose(actual.weights, claimed)
        and np.isclose(np.abs(claimed).sum(), in_all)
    )


def implied_weights(model: Model, factor: Factor) -> Matrix:
    """A factor's codes, inverted: a row of weights on its levels for the intercept, then for each column."""
    if factor.is_dummy:
        return np.array([_AT_ZERO, _SLOPE])
    return _inverted(model.design.codings[factor])


@lru_cache(maxsize=16)
def _inverted(coding: Coding) -> Matrix:
    inverse = np.linalg.pinv(np.column_stack([np.ones(len(coding.codes)), coding.codes]))
    return np.array([_cleaned(row) for row in inverse])


def _inverse(model: Model, variable: Variable, codes: Matrix) -> Matrix:
    if not isinstance(variable, Factor):
        return np.array([_SLOPE])
    is_in_full = codes.shape[0] == codes.shape[1] and np.array_equal(codes, np.eye(len(codes)))
    return codes if is_in_full else implied_weights(model, variable)[1:]


def _origin(model: Model, variable: Variable) -> Vector:
    """Weights on a variable's levels at which all its columns are zero."""
    return implied_weights(model, variable)[0] if isinstance(variable, Factor) else _AT_ZERO


def _applied(weights: Mapping[Variable, Vector], block: Block) -> Vector:
    """What the weights make of each column of a term. A variable that has no weights is left free."""
    outside = math.prod(total(w) for variable, w in weights.items() if variable not in block.variables)
    inside = (
        without_noise(weights[part.variable], part.codes) if part.variable in weights else np.ones(1)
        for part in block.parts
    )
    return reduce(lambda so_far, gains: np.outer(gains, so_far).ravel(), inside, np.array([float(outside)]))


def _cleaned(weights: Vector) -> Vector:
    return np.where(np.abs(weights) < 1e-10 * np.abs(weights).max(), 0.0, weights)
