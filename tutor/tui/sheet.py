"""The widget that shows a page's lines, and the scrolling windows that a page lays out on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tutor.render import styles

Lines: TypeAlias = Sequence[list[Segment]]

_BARE = Style()


class Placed(NamedTuple):
    x: int
    y: int
    lines: Lines


class Sheet(Widget):
    """Rich draws a page once and this shows the lines, which is ten times faster than a tree of widgets."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[Strip] = []

    def show(self, blocks: Sequence[Placed], height: int) -> None:
        """Repaint only what differs. On a slow link, that is what makes a page turn feel quick."""
        rows: list[list[Segment]] = [[] for _ in range(height)]
        for x, top, lines in sorted(blocks, key=lambda block: block.x):
            for y, line in zip(range(max(top, 0), height), lines, strict=False):
                if line:
                    styled = (Segment(text, style or _BARE) for text, style, _ in line)
                    rows[y] = [*Segment.adjust_line_length(rows[y], x, _BARE), *styled]
        before, self._rows = self._rows, [Strip(row) for row in rows]
        if len(before) != height:
            self.refresh()
            return
        for y, (old, new) in enumerate(zip(before, self._rows, strict=True)):
            if list(old) != list(new):
                self.refresh(Region(0, y, max(old.cell_length, new.cell_length), 1))

    def render_line(self, y: int) -> Strip:
        row = self._rows[y] if y < len(self._rows) else Strip([])
        return row.adjust_cell_length(self.size.width, _BARE).simplify()


@dataclass
class Window:
    """How far some lines are scrolled. When they do not all fit, the last row says what is hidden."""

    top: int = 0
    _height: int = 0
    _hidden: int = 0

    @property
    def has_more(self) -> bool:
        return self.top < self._hidden

    def scroll(self, lines: int = 0, pages: int = 0) -> None:
        self.top += lines + pages * max(self._height - 1, 1)

    def reveal(self, first: int, last: int, height: int) -> None:
        self.top = min(max(self.top, last + 2 - height), first)

    def view(self, lines: Lines, height: int, keys: str, is_ascii: bool) -> Lines:
        self._height = height - 1 if len(lines) > height else height
        self._hidden = max(len(lines) - self._height, 0)
        self.top = min(max(self.top, 0), self._hidden)
        if not self._hidden:
            return lines
        up, down = "^v" if is_ascii else "▲▼"
        below = self._hidden - self.top
        said = [f"{up} {self.top} above"] * bool(self.top) + [f"{down} {below} more below"] * bool(below)
        note = [
            Segment("  ".join(said), styles.CAUTION if below else styles.MUTED),
            Segment(f"  {keys}", styles.MUTED),
        ]
        return [*lines[self.top : self.top + self._height], note]
