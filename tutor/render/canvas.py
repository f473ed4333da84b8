"""A grid of characters to draw plots on."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tutor.course.figure import Note
from tutor.render import styles
from tutor.render.ascii import to_ascii
from tutor.render.lines import Line, Space, on_the_point, widest, width_of, wrapped
from tutor.render.scale import Scale

WIDEST_PLOT = 132
MOST_DESCRIBED = 12
DIGIT_KEY = "A digit counts rows at the same spot."
_WIDEST_NAME = 18

# Where the nearest letter would not tell two marks apart.
_ASCII = dict(zip("●○◇◆·┊┈▁▂▃▄▅", "oO%@.:.__===", strict=True))
_BRAILLE = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # a cell's dots, by column and row
_BLANK = Segment(" ")


class Canvas:
    """Later marks cover earlier ones. Whatever falls outside is dropped."""

    def __init__(self, space: Space, height: int) -> None:
        self.space, self.width, self.height = space, min(space.width, WIDEST_PLOT), height
        self._cells = [[_BLANK] * self.width for _ in range(height)]
        self._inked: dict[tuple[int, int], int] = {}  # lines that share a cell both show in it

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
        for x, y in list(dots)[:: 4 if is_dotted else 1]:
            cell = x // 2, y // 4
            bits = self._inked[cell] = self._inked.get(cell, 0) | _BRAILLE[x % 2][y % 4]
            self._set(*cell, Segment(self._dots(bits, is_dotted), style))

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

    def is_free(self, x: int, y: int, width: int = 1) -> bool:
        is_inside = 0 <= y < self.height and x >= 0 and x + width <= self.width
        return is_inside and all(cell is _BLANK for cell in self._cells[y][x : x + width])

    def ruler(self, corner: int, last: int, y: int, title: str) -> None:
        """A bare horizontal axis that reaches the column `last`, with its title after it."""
        self.across(corner, last + 1, y, "─", styles.MUTED)
        self.put(corner, y, "└", styles.MUTED)
        self.write(last + 3, y, [Segment(self.space.cut(title, max(6, self.width - last - 3)), styles.MUTED)])

    def x_axis(self, scale: Scale, corner: int, y: int, title: str) -> None:
        """A ruler on row y, and its numbers on the next, as many as have room."""
        self.ruler(corner, scale.last, y, title)
        for x, text in scale.ticks:
            start = max(0, min(x - len(text) // 2, self.width - len(text)))
            if self.is_free(max(0, start - 1), y + 1, len(text)):
                self.put(x, y, "┬", styles.MUTED)
                self.write(start, y + 1, [Segment(text, styles.MUTED)])

    def name_row(
        self, corner: int, y: int, name: str, style: Style | None = None, is_selected: bool = False
    ) -> None:
        """A name that ends just left of the column `corner`."""
        if is_selected:
            name, style = self.space.pick("▶ ", "> ") + name, styles.STRONG + style
        self.write(corner - 1 - cell_len(name), y, [Segment(name, style)])

    def y_axis(self, scale: Scale, corner: int, title: str) -> None:
        """A ruler down the column `corner`, under its title."""
        self.write(0, 0, self.space.styled(self.space.cut(title, self.width), styles.MUTED))
        self.down(corner, scale.last, scale.first, "│", styles.MUTED)
        for y, text in scale.ticks:
            self.put(corner, y, "┤", styles.MUTED)
            self.name_row(corner, y, text, styles.MUTED)

    def side_table(self, columns: Mapping[str, list[Line]]) -> None:
        """Columns of numbers against the right edge, with their headings on the top row."""
        edge = self.width
        for block in reversed(_headed(columns)):
            for y, line in enumerate(block):
                self.write(edge - width_of(line), y, line)
            edge -= widest(block) + 2

    def lines(self, *notes: Note) -> list[Line]:
        """The finished plot, with notes beneath."""
        below = (line for note in notes for line in wrapped(self.space.styled(note), self.width, indent=2))
        return [*map(list, self._cells), *below]

    def _set(self, x: int, y: int, cell: Segment) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self._cells[y][x] = cell


def side_table_width(columns: Mapping[str, list[Line]]) -> int:
    return sum(widest(block) + 2 for block in _headed(columns))


def _headed(columns: Mapping[str, list[Line]]) -> list[list[Line]]:
    return [[[Segment(heading, styles.MUTED)], *on_the_point(cells)] for heading, cells in columns.items()]


def corner_for(scale: Scale) -> int:
    """The column of a vertical ruler, which leaves room for its numbers."""
    return max((len(text) for _, text in scale.ticks), default=0) + 1


def title_width(title: str, space: Space) -> int:
    """The room to leave for the title of a horizontal ruler."""
    return min(cell_len(space.text(title)), _WIDEST_NAME, space.width // 4)


def plot_height(space: Space) -> int:
    """The most rows of data in a plot with two axes: more in a wide pane, so that slopes keep their look."""
    return 11 if space.width < 100 else 16


def dot(count: int, mark: str = "●") -> str:
    """Rows that share a cell are shown as their number."""
    return mark if count == 1 else str(min(count, 9))


def group_style(index: int) -> Style:
    return styles.GROUPS[index % len(styles.GROUPS)]


def recited(clauses: Sequence[str]) -> str:
    """The first few, for a plot's description."""
    more = [f"and {len(clauses) - MOST_DESCRIBED} more"] if len(clauses) > MOST_DESCRIBED else []
    return "; ".join([*clauses[:MOST_DESCRIBED], *more])
