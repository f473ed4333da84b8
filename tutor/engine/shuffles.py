"""The gaps that chance alone could make: two groups' labels, dealt to the rows at random or in every way."""

import math
from itertools import combinations

import numpy as np

from tutor.engine.frame import Frame
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.table import Mask, Vector
from tutor.engine.variables import Factor
from tutor.engine.work_limit import spend
from tutor.errors import TutorError
from tutor.values import frozen

MAX_DEALS = 20_000
MAX_ROWS = 200


@frozen(eq=False)
class Pool:
    """The outcomes of two groups, and which of them are the second's."""

    values: Vector
    is_second: Mask

    def dealt(self, number: int) -> Mask:
        """The labels after a shuffle. One number always gives one shuffle."""
        return np.random.default_rng(number).permutation(self.is_second)

    def gap(self, labels: Mask | None = None) -> float:
        """The second group's mean minus the first's, under the real labels or others.

        >>> Pool(np.array([4.0, 6, 8, 9, 11]), np.arange(5) > 2).gap()
        4.0
        """
        labels = self.is_second if labels is None else labels
        shifted = self.values - self.values[0]  # keeps the digits of data like 1000000.4
        return total([float(shifted[labels].mean()), -float(shifted[~labels].mean())])


def pool_of(frame: Frame, factor: Factor, first: int, second: int) -> Pool:
    rows = (factor.codes == first) | (factor.codes == second)
    return Pool(frame.outcome.values[rows], factor.codes[rows] == second)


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


def count_as_far(values: Vector, observed: float) -> int:
    """How many values are at least as far from zero as the observed one. A tie counts, rounding or not."""
    return int(np.count_nonzero(np.abs(values) >= abs(observed) * (1 - 1e-9)))
