"""What figures need of the rows, made small once for each frame. A new baseline or coding reuses it."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from tutor.engine.cells import sort_into_groups
from tutor.engine.frame import Frame, Groups
from tutor.engine.fwl import Partialled
from tutor.engine.numbers import round_step, total
from tutor.engine.table import Indices, Vector
from tutor.engine.variables import Factor, Measure
from tutor.values import frozen

BINS = 600  # several to a column of the widest terminal
MOST_POINTS = 600
_STEPS_ALONG = 40
_FAR = 3  # standard deviations

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _per_frame(
    summarise: Callable[Concatenate[Frame, _Arguments], _Result],
) -> Callable[Concatenate[Frame, _Arguments], _Result]:
    """Remember results for as long as their frame lives, and no longer."""
    known: WeakKeyDictionary[Frame, dict[object, _Result]] = WeakKeyDictionary()

    @wraps(summarise)
    def remembered(frame: Frame, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        results, key = known.setdefault(frame, {}), (args, *kwargs.items())
        if key not in results:
            results[key] = summarise(frame, *args, **kwargs)
        return results[key]

    return remembered


@frozen(eq=False)
class Tally:
    """Values in order, each standing for `counts` rows."""

    values: Vector
    counts: Vector

    def count_outside(self, low: float, high: float) -> float:
        return float(self.counts[(self.values < low) | (self.values > high)].sum())


@frozen
class Extent:
    """The range of a column, less any long thin tail."""

    low: float
    high: float
    mean: float


def tally(values: Vector, extent: Extent | None = None) -> Tally:
    """Few values stay as they are. Many are gathered into narrow bins, each at the mean of its own.

    >>> tally(np.array([1.0, 5.0] * 1000)).counts.tolist()
    [1000.0, 1000.0]
    """
    if len(values) <= BINS:
        return Tally(np.sort(values), np.ones(len(values)))
    low, high = (extent.low, extent.high) if extent else (values.min(), values.max())
    # One more bin at each end gathers whatever lies outside the extent.
    bins = np.ceil(((values - low) / (high - low or 1) * BINS).clip(-1, BINS + 1)).astype(np.intp) + 1
    bins[values < low] = 0
    counts = np.bincount(bins).astype(float)
    used = counts > 0
    return Tally(low + np.bincount(bins, values - low)[used] / counts[used], counts[used])


def binned(
    pile: Tally, ends: tuple[float, float], most: int, keeps_whole: bool
) -> tuple[Vector, Vector, float]:
    """The centres, counts and width of at most so many bins. Round centres put whole numbers mid-bin.

    With `keeps_whole`, whole numbers get no bins narrower than 1.
    """
    (low, high), values = ends, pile.values
    step = round_step((high - low) / (most - 1) or abs(low) / 10 or 1)
    if keeps_whole and high - low >= 1 and step < 1 and len(values) and (values % 1 == 0).all():
        step = 1.0
    first, last = map(int, _bin_of(np.array([low, high]) / step))
    bins = _bin_of(values / step) - first
    inside = (bins >= 0) & (bins <= last - first)
    counts = np.bincount(bins[inside].astype(np.intp), pile.counts[inside], last - first + 1)
    return (first + np.arange(last - first + 1.0)) * step, counts.astype(float), step


def _bin_of(steps: Vector) -> Vector:
    """Halves go away from zero, so that a symmetric pile stays symmetric."""
    return np.asarray(np.trunc(steps + np.copysign(0.5001, steps)))


@_per_frame
def extent_of(frame: Frame, measure: Measure) -> Extent:
    values = measure.values
    low, high, mean = float(values.min()), float(values.max()), float(values.mean())
    reach = _FAR * float(values.std())
    near = values[np.abs(values - mean) <= reach]
    has_tail = len(values) > BINS and len(near) and 0 < np.ptp(near) < (high - low) / 2
    return Extent(float(near.min()), float(near.max()), mean) if has_tail else Extent(low, high, mean)


@_per_frame
def group_tallies(frame: Frame, by: tuple[Factor, ...], most: int) -> list[Tally]:
    """The outcome within each of the first groups of `frame.groups(by)`."""
    extent = extent_of(frame, frame.outcome)
    return [tally(frame.outcome.values[rows], extent) for rows in _members(frame, by, most)]


@_per_frame
def rows_along(frame: Frame, by: tuple[Factor, ...], measure: Measure, most: int) -> list[Indices]:
    """For each of the first groups, a few of its rows, evenly spaced from its least value to its greatest."""
    found = []
    for rows in _members(frame, by, most):
        rows = rows[np.argsort(measure.values[rows])]
        values = measure.values[rows]
        places = np.searchsorted(values, np.linspace(values[0], values[-1], _STEPS_ALONG))
        found.append(rows[sorted(set(places.clip(max=len(rows) - 1).tolist()))])
    return found


@_per_frame
def rows_by_group(frame: Frame, by: tuple[Factor, ...], most: int) -> list[tuple[int, int]]:
    """Up to `most` rows, each with its group, in order of group. Large groups are thinned alike."""
    members = _members(frame, by, most)
    each = most if len(frame.table) <= most else most // len(members)
    return [
        (int(row), group) for group, rows in enumerate(members) for row in rows[sample_rows(len(rows), each)]
    ]


def two_averages(means: Vector, sizes: Vector) -> tuple[float, float]:
    """The sample mean, and the mean of the group means.

    >>> two_averages(np.array([2.0, 4.0]), np.array([3.0, 1.0]))
    (2.5, 3.0)
    """
    return total(means * sizes) / float(sizes.sum()), total(means) / len(means)


def squares_about(frame: Frame, groups: Groups, predictions: Vector) -> float:
    """The sum of squared residuals, if each group were given this prediction."""
    cells = frame.cells
    misses = cells.means[:, -1] - (predictions - cells.shift[-1])[groups.of_cell]
    squares = float(cells.sizes @ misses**2 + cells.spread[:, -1] @ cells.spread[:, -1])
    return squares if squares > 1e-24 * frame.total_squares else 0.0


def partial_residuals(found: Partialled, rows: Indices) -> tuple[Vector, Vector]:
    """What the controls leave of the column and of the outcome, in just these rows."""
    design = found.model.design_rows(rows)
    outcomes = found.model.outcome.values[rows]
    return design[:, found.column] - design @ found.x_on_others, outcomes - design @ found.y_on_others


def sample_rows(count: int, most: int = MOST_POINTS) -> Indices:
    """All the rows, or an even spread of them. Golden-ratio steps avoid any cycle in the data."""
    if count <= most:
        return np.arange(count)
    edges = np.arange(most + 1) * count // most
    offsets = np.arange(1, most + 1) * 0.6180339887 % 1
    return np.asarray(edges[:-1] + (offsets * np.diff(edges)).astype(np.intp))


def _members(frame: Frame, by: tuple[Factor, ...], most: int) -> list[Indices]:
    order, starts = sort_into_groups([factor.codes for factor in by], len(frame.table))
    return np.split(order, starts[1 : most + 1])[:most]
