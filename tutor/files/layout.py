"""Where the table is among a file's rows: its header, and which rows are not data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tutor.engine.table import Indices
from tutor.errors import TutorError
from tutor.files.cells import MISSING, tidy
from tutor.files.numerals import Habits, habits_of, read_numeral
from tutor.values import frozen

MAX_COLUMNS = 5_000
HEAD_ROWS = 60  # the header, the separator and the decimal mark are judged from so many rows
_BLOCK_CELLS = 8_192  # few enough to stay in the processor's cache
_NOTE = re.compile(r"\s*(```|# |\*|(source|note)s?:)", re.IGNORECASE)
_TOTALS = ("total", "totals", "grand total", "sum")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))

    @property
    def values(self) -> list[bool]:
        """Which cells hold what no one would call a column: a number, or a missing value."""
        return [cell in MISSING or read_numeral(cell) is not None for cell in map(tidy, self.cells)]


class Block(NamedTuple):
    """Rows of equal width, with their cells end to end."""

    lines: Indices
    cells: list[str]


@frozen
class Header:
    """The names of the columns, of which any may be empty."""

    line: int
    names: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def block_rows(self) -> int:
        return max(HEAD_ROWS, _BLOCK_CELLS // self.width)

    def block(self, rows: Iterable[Row]) -> Block:
        """The data among `rows`: what lies under the header, less blank rows and notes."""
        lines, flat, width = [], [], self.width
        for line, cells in rows:
            if line <= self.line:
                continue
            if len(cells) != width or not cells[-1].strip():
                if not any(map(str.strip, cells[1:])) and _is_blank_or_note("".join(cells)):
                    continue
                cells = self._fitted(line, cells)
            lines.append(line)
            flat += cells
        return Block(np.array(lines, dtype=np.int32), flat)

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        # A short row is refused because nothing says which of its cells is the one left out.
        if any(self.names[len(cells) :]):
            remedy = "Give every column a cell. For a missing value, leave the cell empty or write NA."
        elif len(cells) > self.width and any(map(str.strip, cells[self.width - (not self.names[-1]) :])):
            remedy = 'Put quotes around a value that holds the separator, as in "1,5" or "Smith, Jo".'
        else:
            return (cells + [""] * self.width)[: self.width]
        counted = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        message = f"this row has {counted}, but the header on line {self.line} has {self.width}"
        raise TutorError(message, remedy, line=line)


@frozen
class Grid:
    """A table whose cells are still text."""

    header: Header
    habits: Habits
    blocks: Iterator[Block]

    @classmethod
    def of(cls, header: Header, first: Block, rest: Iterable[Block], separator: str = "") -> "Grid":
        habits = habits_of(map(tidy, first.cells), separator)
        return cls(header, habits, _without_totals(first, rest, header.width))


def find_header(head: Sequence[Row], *, row_names: bool = False) -> Header:
    """Find the column names among the first rows, below any title.

    `row_names` allows for R's `write.table`, whose header has no cell above the names of the rows.
    """
    rows = [row for row in head if row.filled]
    if not rows:
        raise TutorError("there is no table here", "A table has a row of column names, then rows of data.")
    if (widest := max(len(row.cells) for row in rows)) > MAX_COLUMNS:
        raise TutorError(f"{widest:,} columns are too many", f"Keep at most {MAX_COLUMNS:,}.")
    header, *body = rows[_header_index(rows) :]
    names = tuple(map(tidy, header.cells))
    if body and _is_data(header, body[0]):
        message = "this row holds data where the column names should be"
        raise TutorError(message, "Add a row of names above it.", line=header.line)
    if row_names and _have_row_names(body, len(names)):
        names = ("", *names)
    return Header(header.line, names)


def commonest(sizes: Iterable[int]) -> tuple[int, int]:
    """The size that occurs most often (of several, the largest), and how often."""
    return max(Counter(sizes).items(), key=lambda item: item[::-1], default=(0, 0))


def _header_index(rows: Sequence[Row]) -> int:
    usual, _ = commonest(row.filled for row in rows)
    full = next(index for index, row in enumerate(rows) if row.filled >= usual)
    if any(rows[full].values):
        # This is data already, so the header is a row with names left out.
        for index, row in reversed(list(enumerate(rows[:full]))):
            if row.filled >= usual / 2 and not any(row.values):
                return index
    # A title or a note on the export can be as wide as a narrow table. A blank row sets it apart.
    numbers = 0
    for index, (above, row) in enumerate(pairwise(rows[full:-1]), full + 1):
        numbers += any(above.values)
        if numbers > 1 or usual > 3:
            break
        if row.line > above.line + 1 and row.filled >= usual and not any(row.values):
            return index if any(rows[index + 1].values) else full
    return full


def _is_data(header: Row, below: Row) -> bool:
    if not any(header.values) or header.values != below.values:
        return False
    # Years, or the numbers of a survey's questions, do name columns.
    numbers = [tidy(cell) for cell, is_value in zip(header.cells, header.values, strict=True) if is_value]
    return len(numbers) < 2 or not all(map(str.isdecimal, numbers)) or numbers != sorted(set(numbers))


def _have_row_names(body: Sequence[Row], names: int) -> bool:
    return (
        all(len(row.cells) == names + 1 for row in body)
        and any(row.cells[-1].strip() for row in body)
        and len({row.cells[0] for row in body}) == len(body)
    )


def _is_blank_or_note(text: str) -> bool:
    return not text.strip() or bool(_NOTE.match(text))


def _without_totals(first: Block, rest: Iterable[Block], width: int) -> Iterator[Block]:
    """Pass on the blocks that hold rows, and refuse a last row that sums the others."""
    last = first
    if first.cells:
        yield first
    for block in rest:
        if block.cells:
            yield (last := block)
    label = next(filter(None, map(tidy, last.cells[-width:])), "")
    above = last.cells[:-width] + ([] if last is first else first.cells)
    if label.casefold().rstrip(":") in _TOTALS and label not in map(tidy, above):
        raise TutorError(
            f'the last row, "{label}", looks like a total of the others',
            "Delete it or, if it is an observation, move it up.",
            line=int(last.lines[-1]),
        )
