"""What tempting methods give, beside the right one: numbers to recognise, not to report."""

import math
from dataclasses import replace

import numpy as np

from tutor.engine.fwl import Partialled
from tutor.engine.model import Model, fit
from tutor.engine.table import Labels
from tutor.engine.variables import Factor


def slope_on_raw_column(partialled: Partialled) -> float:
    """The outcome's residuals on the column itself, with the controls still in it."""
    problem = partialled.model.problem
    x, ones = problem.x[:, partialled.column], problem.constant
    around_mean = x - ones * (ones @ x) / (ones @ ones)
    return partialled.cross_products / float(around_mean @ around_mean)


def se_with_raw_outcome(partialled: Partialled) -> float:
    """The standard error from the outcome itself on the column's residuals, with an intercept."""
    model = partialled.model
    left = max(0.0, model.frame.total_squares - partialled.slope * partialled.cross_products)
    return math.sqrt(left / (model.n - 2) / partialled.x_squares)


def se_with_intercept(partialled: Partialled) -> float:
    """The standard error from residuals on residuals, where software adds an intercept."""
    return math.sqrt(partialled.model.sse / (partialled.model.n - 2) / partialled.x_squares)


def with_missing_as(model: Model, factor: Factor, level: str) -> Model:
    """The fit if the rows with no label counted as one level, as they do in dummies made by hand."""
    table = model.frame.original
    column = table.column(factor.name)
    if isinstance(column, Labels):
        column = replace(column, codes=np.where(column.missing, column.levels.index(level), column.codes))
    else:
        column = replace(column, values=np.where(column.missing, float(level), column.values))
    return fit(str(model.formula), table.with_column(factor.name, column))


def without_level(model: Model, factor: Factor, level: str) -> Model:
    """The fit if one level were read as missing."""
    return fit(str(model.formula), model.frame.table.take(factor.codes != factor.levels.index(level)))
