"""A lesson's formulas as lines of text. One that cannot be drawn is shown as its source."""

from collections.abc import Iterator
from itertools import chain

from tutor.course.passage import Passage
from tutor.errors import TutorError, printable
from tutor.render.ascii import to_ascii
from tutor.render.boxes import Box, beside
from tutor.render.markdown import tokens
from tutor.render.tex import Grid, Row, read_tex
from tutor.render.tex_symbols import COMMANDS, Role
from tutor.render.typeset import Term, Typesetter

# Where a formula that is too wide may break, best first.
_BREAKS = (Role.SPACE, Role.RELATION, Role.OPERATOR)
_HANG = Box.of("  ")
_NO_VALUES = Passage("")


def inline_maths(tex: str, passage: Passage = _NO_VALUES, *, ascii_only: bool = False) -> str:
    r"""A formula on one line. `passage` has the values of its slots.

    >>> inline_maths(r"\bar y_1 = \frac{a + b}{2n}")
    'ȳ₁ = (a + b)/(2n)'
    """
    try:
        return Typesetter(ascii_only=ascii_only).line(read_tex(tex, passage)).strip()
    except TutorError:
        source = " ".join(printable(passage.fill(tex)).split())
        return to_ascii(source) if ascii_only else source


def display_maths(
    tex: str, width: int, passage: Passage = _NO_VALUES, *, ascii_only: bool = False
) -> list[str]:
    """A formula in two dimensions. A line is wider than `width` only if it can be wrapped like prose."""
    try:
        row = read_tex(tex, passage)
    except TutorError:
        return [inline_maths(tex, passage, ascii_only=ascii_only)]
    boxes = list(_fitted(row, width, Typesetter(tall=True, ascii_only=ascii_only)))
    if any(box.height > 1 for box in boxes):
        boxes = [piece for box in boxes for piece in (Box.of(""), box)][1:]
    return [line.rstrip() for box in boxes for line in box.lines]


def formulas_in(passage: Passage) -> Iterator[str]:
    for block in tokens(passage):
        yield from (token.content for token in block.children or [block] if token.type.startswith("math_"))


def _fitted(row: Row, width: int, typesetter: Typesetter) -> Iterator[Box]:
    whole = typesetter.row(row)
    if whole.width <= width:
        yield whole
    elif len(row) == 1 and isinstance(row[0], Grid) and row[0].layout == "aligned":
        for first, *rest in row[0].rows:
            notes = chain.from_iterable((COMMANDS["quad"], *cell) for cell in rest[1:] if cell)
            yield from _fitted((*first, *chain(*rest[:1]), *notes), width, typesetter)
    else:
        first_line, *others = _broken(typesetter.terms(row), width - _HANG.width, _BREAKS)
        if all(line.width + _HANG.width <= width for line in (first_line, *others)):
            yield first_line
            yield from (beside(_HANG, line) for line in others)
        else:
            yield Box.of(typesetter.line(row))


def _broken(terms: list[Term], width: int, breaks: tuple[Role, ...]) -> list[Box]:
    """Fill lines with the terms, using a worse kind of break only inside a piece that is too wide."""
    whole = beside(*(term.box for term in terms))
    if whole.width <= width or not breaks or not terms:
        return [whole]
    pieces: list[list[Term]] = [[]]
    for term in terms:
        if term.role is breaks[0] and pieces[-1] and term.text != " ":
            pieces.append([])
        pieces[-1].append(term)
    lines: list[Box] = []
    for piece in pieces:
        box = beside(*(term.box for term in piece))
        if lines and lines[-1].width + box.width <= width:
            lines[-1] = beside(lines[-1], box)
        else:
            lines += _broken(piece[1:] if piece[0].role is Role.SPACE else piece, width, breaks[1:])
    return lines
