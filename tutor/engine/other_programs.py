"""What R and statsmodels print, where their conventions are not ours."""

import math

import numpy as np

from tutor.engine.inference import FTest, require_residual_df
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.table import Vector
from tutor.values import frozen


@frozen
class Overall:
    """The lines under R's table of coefficients."""

    sigma: float
    r2: float
    adjusted_r2: float
    test: FTest


def overall(model: Model) -> Overall:
    """R measures a formula with no intercept against zero, even if its columns can make a constant."""
    require_residual_df(model)
    spent = int(model.formula.intercept)
    whole = model.sst if spent else float(model.problem.whole_y @ model.problem.whole_y)
    variance, columns, squares = model.residual_variance, model.rank - spent, whole - model.sse
    test = FTest(squares / columns / variance if columns else None, columns, model.df, squares)
    return Overall(math.sqrt(variance), squares / whole, 1 - variance * (model.n - spent) / whole, test)


def uncentred_r2(model: Model) -> float:
    """R's R² for a formula with no intercept: against predicting zero, not the sample mean."""
    return 1 - model.sse / float(model.problem.whole_y @ model.problem.whole_y)


def minimum_norm(model: Model, combination: Vector) -> float:
    """A number under the shortest of the equally good sets of coefficients, which statsmodels prints."""
    return total(minimum_norm_weights(model, combination) * model.estimates)


def minimum_norm_weights(model: Model, combination: Vector) -> Vector:
    """Weights that give that number from any of the equally good sets, and so give its standard error."""
    free = np.linalg.qr(model.solution.null.T)[0]
    return np.asarray(combination - free @ (free.T @ combination))
