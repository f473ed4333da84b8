"""Lines of styled text, and the space that they must fit: what grids and plots are both drawn as."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeAlias

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

from tutor.course.figure import TIE, Cell, Note, Number, Tone
from tutor.errors import printable
from tutor.render import styles
from tutor.render.ascii import to_ascii
from tutor.values import frozen

Line: TypeAlias = list[Segment]

_TONES: dict[Tone, Style | None] = {
    "plain": None,
    "muted": styles.MUTED,
    "strong": styles.STRONG,
    "accent": styles.ACCENT,
    "caution": styles.CAUTION,
}
_WHOLE_PART = re.compile(r"[-+<]?[0-9]+(?=$|\.|e)")
_WORD_OR_SPACE = re.compile(r" +|[^ ]+")


@frozen
class Space:
    width: int
    is_ascii: bool = False

    def pick(self, symbol: str, fallback: str) -> str:
        return fallback if self.is_ascii else symbol

    def text(self, text: str) -> str:
        """Text as it will appear, so that it can be measured."""
        text = printable(text).replace("\n", " ")
        if not self.is_ascii:
            return text
        return TIE.join(map(to_ascii, text.replace("×", "*").split(TIE)))  # an x would read as a variable

    def cut(self, text: str, width: int) -> str:
        """Shorten text in the middle, since names often differ only at their ends."""
        text = self.text(text)
        if cell_len(text) <= width:
            return text
        tail = set_cell_size(text[::-1], max(0, width - 1) // 2).rstrip()[::-1]
        head = set_cell_size(text, max(0, width - 1 - cell_len(tail))).rstrip()
        return head + self.pick("…", "~") + tail

    def styled(self, cell: Cell, base: Style | None = None) -> Line:
        if isinstance(cell, Note):
            return [one for piece in cell.pieces for one in self.styled(piece, _TONES[cell.tone] or base)]
        if isinstance(cell, Number):
            return [
                Segment(self.text(cell.text), styles.CHANGED if cell.changed else _TONES[cell.tone] or base)
            ]
        return [Segment(self.text(cell), base)]


def width_of(line: Line) -> int:
    return sum(cell_len(segment.text) for segment in line)


def widest(lines: Iterable[Line]) -> int:
    return max(map(width_of, lines), default=0)


def gap(width: int) -> Segment:
    return Segment(" " * width)


def padded(line: Line, width: int, on_left: bool = False) -> Line:
    fill = gap(width - width_of(line))
    return [fill, *line] if on_left else [*line, fill]


def on_the_point(lines: list[Line]) -> list[Line]:
    """Pad numbers on the right, so that their points line up. A column with fractions is left alone."""
    texts = ["".join(segment.text for segment in line) for line in lines]
    if any("/" in text for text in texts):
        return lines
    tails = [len(text) - whole.end() if (whole := _WHOLE_PART.match(text)) else None for text in texts]
    longest = max((tail or 0 for tail in tails), default=0)
    return [
        line if tail is None else [*line, gap(longest - tail)]
        for line, tail in zip(lines, tails, strict=True)
    ]


def wrapped(line: Line, width: int, indent: int = 0) -> list[Line]:
    """Break at spaces, and inside a word only if it is longer than a line."""
    words: list[Line] = [[]]
    for text, style, _ in line:
        for piece in _WORD_OR_SPACE.findall(text):
            if piece.startswith(" "):
                words.append([])
            elif cell_len(piece) <= width - indent:
                words[-1].append(Segment(piece, style))
            else:
                words += [[Segment(part, style)] for part in chop_cells(piece, max(2, width - indent))]
    lines: list[Line] = []
    used = 0
    for word in filter(None, words):
        size = width_of(word)
        if lines and used + 1 + size <= width:
            lines[-1] += [gap(1), *word]
            used += 1 + size
        elif size > width - indent and len(word) > 1:
            lines += wrapped([one for part in word for one in (part, gap(1))], width, indent)
            used = width
        else:
            lines.append([gap(indent if lines else 0), *word])
            used = width_of(lines[-1])
    return lines


def side_by_side(blocks: Sequence[list[Line]], between: int) -> list[Line]:
    widths = [widest(block) + between for block in blocks[:-1]] + [0]
    return [
        [segment for line, width in zip(row, widths, strict=True) for segment in padded(line or [], width)]
        for row in zip_longest(*blocks)
    ]


def compacted(line: Line) -> Line:
    """As few changes of style as show the same thing: a space takes the style of what comes before it."""
    result: Line = []
    for text, style, _ in line:
        text = text.replace(TIE, " ")
        if result and (style == result[-1].style or not text.strip()):
            result[-1] = Segment(result[-1].text + text, result[-1].style)
        elif text:
            result.append(Segment(text, style))
    if result:
        result[-1] = Segment(result[-1].text.rstrip(), result[-1].style)
    return result
