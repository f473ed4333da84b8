"""What figures need of the rows, made small once for each frame. A new baseline or coding reuses it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from tutor.engine.cells import sort_into_groups
from tutor.engine.frame import Frame
from tutor.engine.table import Indices, Vector
from tutor.engine.variables import Factor, Measure

BINS = 600  # several to a column of the widest terminal
MOST_POINTS = 600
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


@dataclass(frozen=True, eq=False)
class Tally:
    """Values in order, each standing for `counts` rows."""

    values: Vector
    counts: Vector


@dataclass(frozen=True)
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
def group_ranges(
    frame: Frame, by: tuple[Factor, ...], measure: Measure, most: int
) -> list[tuple[float, float]]:
    """The least and greatest value of a measure within each of the first groups."""
    parts = (measure.values[rows] for rows in _members(frame, by, most))
    return [(float(values.min()), float(values.max())) for values in parts]


def sample_rows(count: int) -> Indices:
    """All the rows, or an even spread of them. Golden-ratio steps keep out of time with any cycle in the data."""
    if count <= MOST_POINTS:
        return np.arange(count)
    steps = np.arange(MOST_POINTS)
    edges = np.arange(MOST_POINTS + 1) * count // MOST_POINTS
    return np.asarray(edges[:-1] + (steps * 0.6180339887 % 1 * np.diff(edges)).astype(np.intp))


@_per_frame
def row_numbers(frame: Frame) -> Indices | range:
    """Each fitted row's number in the original table, counted from 1."""
    if not frame.missing:
        return range(1, len(frame.table) + 1)
    gaps = np.logical_or.reduce([frame.original.column(name).missing for name in frame.missing])
    return np.flatnonzero(~gaps) + 1


def _members(frame: Frame, by: tuple[Factor, ...], most: int) -> list[Indices]:
    order, starts = sort_into_groups([factor.codes for factor in by], len(frame.table))
    return np.split(order, starts[1 : most + 1])[:most]
