"""The summary of a whole model, by R's conventions."""

import math
from dataclasses import dataclass

from tutor.engine.inference import FTest, require_residual_df
from tutor.engine.model import Model


@dataclass(frozen=True)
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
