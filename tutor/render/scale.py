"""Where values fall among a terminal's cells."""

import math
from collections.abc import Iterable

import numpy as np

from tutor.engine.numbers import decimals_for, round_step, show
from tutor.engine.table import Indices, Vector
from tutor.values import frozen

_COLUMNS_APART = 7
_HALF = 0.5001  # so that values on the edge of a cell, which differ by rounding error alone, fall on one side


@frozen
class Scale:
    """Puts `low` in the cell `first` and `high` in the cell `last`, with a tick at each multiple of `step`.

    Rows count downwards, so on a vertical scale `first` is the larger.
    """

    low: float
    high: float
    first: int
    last: int
    step: float

    @classmethod
    def over(cls, values: Iterable[float], first: int, last: int) -> "Scale":
        """A scale across those columns, with a whole number of them from tick to tick.

        Equal distances then look equal, which on so coarse a grid they otherwise do not.

        >>> Scale.over([18, 31], 0, 52).ticks
        [(0, '18'), (8, '20'), (16, '22'), (24, '24'), (32, '26'), (40, '28'), (48, '30')]
        """
        (low, high), span = ends_of(values), last - first
        step = round_step((high - low) * min(_COLUMNS_APART / span, 0.4))
        unit = _unit(low, high, step, span)
        start = _nearest(low / unit)
        start -= (span - _nearest(high / unit) + start) // 2
        return cls(start * unit, (start + span) * unit, first, last, step)

    @classmethod
    def upright(cls, values: Iterable[float], most_rows: int) -> "Scale":
        """A scale that climbs to row 1 in as many rows as even ticks allow. `first` is their number."""
        (low, high), span = ends_of(values), most_rows - 1
        least = (high - low) * 1.5 / span
        # Rows are so few that steps of 4 are worth having too.
        wider = (round_step(1.5 * round_step(least)), 4 * 10.0 ** math.ceil(math.log10(least / 4)))
        steps = [round_step(least), *(step for step in wider if step <= (high - low) / 2)]
        unit, step = min((_unit(low, high, step, span), step) for step in steps)
        start, stop = _nearest(low / unit), _nearest(high / unit)
        return cls(start * unit, stop * unit, 1 + stop - start, 1, step)

    def exact(self, value: float) -> float:
        return self.first + self._direction * (value - self.low) / self._cell

    def __call__(self, value: float) -> int:
        return self.first + self._direction * _nearest((value - self.low) / self._cell)

    def cells(self, values: Vector) -> Indices:
        steps = np.floor(((values - self.low) / self._cell).clip(-1e6, 1e6) + _HALF)
        return np.asarray(self.first + self._direction * steps, dtype=np.intp)

    def cells_near(self, value: float) -> list[int]:
        """All its cells, nearest to the value first."""
        low, high = sorted((self.first, self.last))
        return sorted(range(low, high + 1), key=lambda cell: abs(cell - self.exact(value)))

    @property
    def ticks(self) -> list[tuple[int, str]]:
        return [(self(value), text) for value, text in ticks_between(self.low, self.high, self.step)]

    @property
    def _cell(self) -> float:
        return (self.high - self.low) / abs(self.last - self.first)

    @property
    def _direction(self) -> int:
        return 1 if self.first < self.last else -1


def ends_of(values: Iterable[float]) -> tuple[float, float]:
    values = list(values)
    low, high = float(min(values)), float(max(values))
    margin = (abs(low) / 10 or 1) if high - low <= 1e-13 * abs(high) else 0
    return low - margin, high + margin


def ticks_between(low: float, high: float, step: float) -> list[tuple[float, str]]:
    """The multiples of `step`, and how each is written."""
    counts = range(math.ceil(low / step - 1e-4), math.floor(high / step + 1e-4) + 1)
    return [(count * step, _tick_text(count * step, step)) for count in counts]


def _unit(low: float, high: float, step: float, span: int) -> float:
    """The least that one cell can stand for, if it divides the step and the range is to fit."""
    units = (step / cells for cells in range(math.ceil(step * (span + 1) / (high - low)), 0, -1))
    return next((unit for unit in units if _nearest(high / unit) - _nearest(low / unit) <= span), step)


def _nearest(cells: float) -> int:
    return math.floor(cells + _HALF)


def _tick_text(value: float, step: float) -> str:
    if 1e-4 <= step < 1e6:
        return show(value, decimals_for(step * 1.001, 1))
    digits = 1 + math.floor(math.log10(abs(value) / step + 0.5)) if value else 0
    return f"{value:.{digits + 1}g}"
