"""The data as it might have been: with other group sizes, or with its labels shuffled."""

from dataclasses import dataclass

import numpy as np

from tutor.engine.frame import Frame
from tutor.engine.numbers import total
from tutor.engine.table import Mask, Vector
from tutor.engine.variables import Factor


def two_averages(means: Vector, sizes: Vector) -> tuple[float, float]:
    """The sample mean, and the mean of the group means.

    >>> two_averages(np.array([2.0, 4.0]), np.array([3.0, 1.0]))
    (2.5, 3.0)
    """
    return total(means * sizes) / float(sizes.sum()), total(means) / len(means)


@dataclass(frozen=True, eq=False)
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
