"""The gaps that chance alone could make: two groups' labels, dealt to the rows in every possible way."""

import math
from itertools import combinations

import numpy as np

from tutor.engine.effort import spend
from tutor.engine.model import Model
from tutor.engine.table import Vector
from tutor.errors import TutorError

MAX_DEALS = 20_000
MAX_ROWS = 200


def every_gap(model: Model) -> Vector:
    """The second level's mean minus the first's, for each choice of the rows that make up the second."""
    if len(model.variables) != 1 or len(model.groups) != 2 or model.measures:
        raise TutorError("this needs a model of two groups and nothing else", 'Fit "y ~ g", with two levels.')
    y, (first, second) = model.outcome.values, model.groups.sizes.astype(int).tolist()
    if model.n > MAX_ROWS or math.comb(model.n, second) > MAX_DEALS:
        remedy = 'Use fewer rows, or let the lab shuffle at random: lab(m, "shuffle").'
        raise TutorError(f"{model.n:,} rows can be labelled in too many ways to try them all", remedy)
    spend(math.comb(model.n, second) * (2 + second / 5))
    sums = y[np.array([*combinations(range(model.n), second)])].sum(axis=1)
    return np.asarray(sums / second - (y.sum() - sums) / first)
