"""A grid of characters to draw plots on, and the scales that place values on it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tutor.course.figure import Note
from tutor.engine.numbers import decimals_for, same, show
from tutor.engine.table import Indices, Vector
from tutor.render import styles
from tutor.render.ascii import to_ascii
from tutor.render.lines import Line, Space, width_of, wrapped

WIDEST_PLOT = 132
_WIDEST_NAME = 18

# Where the nearest letter would not tell two marks apart.
_ASCII = dict(zip("┃●○◇◆·┊┈▁▂▃▄", "#oO%@.:...::", strict=True))
_BRAILLE = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # a cell's dots, by column and row
_BLANK = Segment(" ")


@dataclass(frozen=True)
class Scale:
    """Puts `low` in the cell `first` and `high` in the cell `last`, which may be the smaller."""

    low: float
    high: float
    first: int
    last: int

    @classmethod
    def over(cls, values: Iterable[float], first: int, last: int) -> "Scale":
        values = list(values)
        low, high = min(values), max(values)
        margin = (abs(low) / 10 or 1) if same(low, high) else 0
        return cls(low - margin, high + margin, first, last)

    def exact(self, value: float) -> float:
        return self.first + (value - self.low) / (self.high - self.low) * (self.last - self.first)

    def __call__(self, value: float) -> int:
        # Rounding twice keeps values that differ by noise alone in one cell, even at its very edge.
        return math.floor(round(self.exact(value), 6) + 0.5)

    def cells(self, values: Vector) -> Indices:
        exact = self.first + (values - self.low) / (self.high - self.low) * (self.last - self.first)
        return np.floor(exact.clip(-1e6, 1e6).round(6) + 0.5).astype(np.intp)

    def ticks(self, apart: float) -> list[tuple[int, str]]:
        """Round values at least so many cells apart, each with its cell.

        >>> Scale(18, 31, 0, 52).ticks(10)
        [(8, '20'), (28, '25'), (48, '30')]
        """
        step = round_step((self.high - self.low) * apart / max(1, abs(self.last - self.first)))
        counts = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        if len(counts) < 2 and apart > 1:
            return self.ticks(apart * 0.7)
        return [(self(count * step), _tick_text(count * step, step)) for count in counts]


def round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten.

    >>> round_step(130), round_step(0.5)
    (200.0, 0.5)
    """
    power = 10.0 ** math.floor(math.log10(least))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= least * 0.999)


def _tick_text(value: float, step: float) -> str:
    if 1e-4 <= step < 1e6:
        return show(value, decimals_for(step * 1.001, 1))
    digits = 1 + math.floor(math.log10(abs(value) / step + 0.5)) if value else 0
    return f"{value:.{digits + 1}g}"


class Canvas:
    """Later marks cover earlier ones. Whatever falls outside is dropped."""

    def __init__(self, space: Space, height: int) -> None:
        self.space, self.width, self.height = space, min(space.width, WIDEST_PLOT), height
        self._cells = [[_BLANK] * self.width for _ in range(height)]

    def put(self, x: int, y: int, mark: str, style: Style | None = None) -> None:
        """One of the plot's own marks. Text goes through `write`."""
        self._set(x, y, Segment(_ASCII.get(mark) or to_ascii(mark) if self.space.is_ascii else mark, style))

    def across(self, start: int, stop: int, y: int, mark: str, style: Style | None = None) -> None:
        for x in range(min(start, stop), max(start, stop) + 1):
            self.put(x, y, mark, style)

    def down(self, x: int, start: int, stop: int, mark: str, style: Style | None = None) -> None:
        for y in range(min(start, stop), max(start, stop) + 1):
            self.put(x, y, mark, style)

    def stroke(self, path: Sequence[tuple[float, float]], style: Style, is_dotted: bool = False) -> None:
        """A line through fractional places, in braille dots, which are finer than cells."""
        dots: dict[tuple[int, int], None] = {}
        for (x0, y0), (x1, y1) in pairwise(path):
            steps = math.ceil(max(2 * abs(x1 - x0), 4 * abs(y1 - y0), 1))
            for step in range(steps + 1):
                x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
                dots[math.floor(2 * x + 1), math.floor(4 * y + 2)] = None
        cells: dict[tuple[int, int], int] = {}
        for x, y in list(dots)[:: 4 if is_dotted else 1]:
            cells[x // 2, y // 4] = cells.get((x // 2, y // 4), 0) | _BRAILLE[x % 2][y % 4]
        for (x, y), bits in cells.items():
            self._set(x, y, Segment(self._dots(bits, is_dotted), style))

    def _dots(self, bits: int, is_dotted: bool) -> str:
        if not self.space.is_ascii:
            return chr(0x2800 + bits)
        return "." if is_dotted else "-" if bits & 0x36 else "_" if bits & 0xC0 else "'"

    def label(self, places: Iterable[tuple[int, int]], line: Line) -> bool:
        """Write at the first of the places where the text covers nothing and touches nothing."""
        size = width_of(line)
        for x, y in places:
            if self.is_free(x - 1, y, min(size + 2, self.width - x + 1)) and x + size <= self.width:
                self.write(x, y, line)
                return True
        return False

    def write(self, x: int, y: int, line: Line) -> None:
        """Text that starts at x, or as near as keeps it on the canvas."""
        x = max(0, min(x, self.width - width_of(line)))
        for text, style, _ in line:
            for char in text:
                size = cell_len(char)
                if size == 0 and 0 < x <= self.width:  # an accent joins the letter before it
                    self._cells[y][x - 1] = Segment(self._cells[y][x - 1].text + char, style)
                for offset in range(size):
                    self._set(x + offset, y, Segment("" if offset else char, style))
                x += size

    @staticmethod
    def rows_near(y: int, scale: Scale) -> list[int]:
        """The rows of a vertical scale, nearest first."""
        return sorted(range(scale.last, scale.first + 1), key=lambda row: abs(row - y))

    def char_at(self, x: int, y: int) -> str:
        return self._cells[y][x].text if x < self.width else " "

    def is_free(self, x: int, y: int, width: int = 1) -> bool:
        is_inside = 0 <= y < self.height and x >= 0 and x + width <= self.width
        return is_inside and all(cell is _BLANK for cell in self._cells[y][x : x + width])

    def x_axis(self, scale: Scale, corner: int, y: int, title: str) -> None:
        """A ruler on row y, its numbers on the next, and its title after it."""
        name = self.space.styled(self.space.cut(title, max(6, self.width - scale.last - 3)), styles.MUTED)
        self.across(corner, scale.last + 1, y, "─", styles.MUTED)
        self.put(corner, y, "└", styles.MUTED)
        self.write(scale.last + 3, y, name)
        ticks = scale.ticks(8)
        longest = max((len(text) for _, text in ticks), default=0)
        for x, text in scale.ticks(longest + 3) if longest > 5 else ticks:
            start = max(0, min(x - len(text) // 2, self.width - len(text)))
            if self.is_free(max(0, start - 1), y + 1, len(text)):
                self.put(x, y, "┬", styles.MUTED)
                self.write(start, y + 1, [Segment(text, styles.MUTED)])

    def y_axis(self, scale: Scale, corner: int, title: str) -> None:
        """A ruler down the column `corner`, under its title."""
        self.write(0, 0, self.space.styled(self.space.cut(title, self.width), styles.MUTED))
        self.down(corner, scale.last, scale.first, "│", styles.MUTED)
        for y, text in scale.ticks(2):
            self.put(corner, y, "┤", styles.MUTED)
            self.write(corner - 1 - len(text), y, [Segment(text, styles.MUTED)])

    def lines(self, *notes: Note) -> list[Line]:
        """The finished plot, with notes beneath."""
        below = (line for note in notes for line in wrapped(self.space.styled(note), self.width, indent=2))
        return [*map(list, self._cells), *below]

    def _set(self, x: int, y: int, cell: Segment) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self._cells[y][x] = cell


def corner_for(scale: Scale) -> int:
    """The column of a vertical ruler, which leaves room for its numbers."""
    return max((len(text) for _, text in scale.ticks(2)), default=0) + 1


def title_width(title: str, space: Space) -> int:
    """The room to leave for the title of a horizontal ruler."""
    return min(cell_len(space.text(title)), _WIDEST_NAME, space.width // 4)


def plot_height(space: Space) -> int:
    """Rows of data in a plot with two axes: more in a wide pane, so that slopes keep their look."""
    return 10 if space.width < 100 else 14


def dot(count: int) -> str:
    """Rows that share a cell are shown as their number."""
    return "●" if count == 1 else str(count) if count < 10 else "+"


def group_style(index: int) -> Style:
    return styles.GROUPS[index % len(styles.GROUPS)]
