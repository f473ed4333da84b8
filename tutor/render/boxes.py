"""Rectangles of characters that line up on a baseline, from which a formula is built."""

from collections.abc import Sequence

from rich.cells import cell_len

from tutor.values import frozen

# The top, side, middle and bottom of a bracket that is several lines tall.
_TALL = {"(": "⎛⎜⎜⎝", ")": "⎞⎟⎟⎠", "[": "⎡⎢⎢⎣", "]": "⎤⎥⎥⎦", "{": "⎧⎪⎨⎩", "}": "⎫⎪⎬⎭", "|": "││││"}


@frozen
class Box:
    lines: tuple[str, ...]  # all of one width
    baseline: int = 0

    @classmethod
    def of(cls, text: str) -> "Box":
        return cls((text,))

    @property
    def width(self) -> int:
        return cell_len(self.lines[0])

    @property
    def height(self) -> int:
        return len(self.lines)

    def padded(self, width: int, align: str) -> "Box":
        """Widen to `width`; `align` is `<`, `^` or `>`, as in a format string."""
        spare = width - self.width
        left = {"<": 0, "^": spare // 2, ">": spare}[align]
        return Box(tuple(" " * left + line + " " * (spare - left) for line in self.lines), self.baseline)


def beside(*boxes: Box) -> Box:
    """
    >>> beside(Box.of("x = "), Box(("a", "─", "b"), 1)).lines
    ('    a', 'x = ─', '    b')
    """
    above = max((box.baseline for box in boxes), default=0)
    below = max((box.height - box.baseline for box in boxes), default=1)
    columns = []
    for box in boxes:
        blank = (" " * box.width,)
        columns.append(
            blank * (above - box.baseline) + box.lines + blank * (below - box.height + box.baseline)
        )
    return Box(tuple(map("".join, zip(*columns, strict=True))) or ("",), above)


def stacked(boxes: Sequence[Box], align: str, baseline: int | None = None) -> Box:
    """One above another. The baseline is in the middle unless it is given."""
    width = max(box.width for box in boxes)
    lines = tuple(line for box in boxes for line in box.padded(width, align).lines)
    return Box(lines, (len(lines) - 1) // 2 if baseline is None else baseline)


def bracket(text: str, around: Box) -> Box:
    """A bracket as tall as the box that it stands beside."""
    if around.height == 1 or text not in _TALL:
        return Box.of(text)
    top, side, middle, bottom = tuple(_TALL[text])
    between = (middle if line == around.baseline else side for line in range(1, around.height - 1))
    return Box((top, *between, bottom), around.baseline)
