"""The normal equations, for show. No fit is computed from them."""

import numpy as np

from tutor.engine.model import Model
from tutor.engine.solver import factorise, without_noise
from tutor.engine.table import Matrix, Vector, zeroed
from tutor.values import frozen


@frozen(eq=False)
class NormalEquations:
    """X'X b = X'y. A singular X'X has no inverse."""

    xtx: Matrix
    xty: Vector
    inverse: Matrix | None


def normal_equations(model: Model) -> NormalEquations:
    problem = model.problem
    x, y = problem.x, problem.whole_y
    basis = factorise(x)
    inverse = _cross_products(basis.root.T) if basis.kept.all() else None
    return NormalEquations(_cross_products(x), without_noise(x.T, y), inverse)


def without_dust(model: Model, coefficients: Vector) -> Vector:
    """Exact zeros for coefficients that add only rounding error to a fit."""
    shares = np.abs(coefficients) * np.linalg.norm(model.problem.x, axis=0)
    return np.where(shares < 1e-12 * shares.max(), 0.0, coefficients)


def _cross_products(x: Matrix) -> Matrix:
    products = x.T @ x
    lengths = products.diagonal() ** 0.5
    return zeroed(products, below=1e-12 * lengths[:, None] * lengths)
