"""Split CSV and its relatives into cells."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice, product

import numpy as np

from tutor.errors import TutorError
from tutor.files.layout import HEAD_ROWS, Block, Grid, Header, Row, commonest, find_header

MAX_LINE_LENGTH = 131_072  # also the csv module's limit on a cell
_SEPARATORS = "\t;|,"  # in a tie the comma loses, since it may be a decimal mark


def read_delimited(stream: Iterator[str], first_line: int = 1) -> Grid:
    """Read lines that end in a plain newline, a block at a time."""
    source = _Lines(stream, first_line)
    first, lines = source.take(HEAD_ROWS)
    if lines and (declared := re.fullmatch(r'"?sep=([^"\n])"?[,;\s]*', lines[0])):
        separator, lines[0] = declared[1], "\n"
    else:
        separator = _separator(lines)
    head = source.rows(first, lines, separator)
    # With bare commas, an extra cell in every row is more likely half of a decimal than a row's name.
    header = find_header(head, row_names=separator != "," or "".join(lines).startswith('"'))
    return Grid.of(header, header.block(head), _blocks(source, header, separator), separator)


def rows_by_header(stream: Iterator[str], is_header: Callable[[Row], bool]) -> Iterator[Row]:
    """The rows that hold anything, split by the separator under which one of the first is the header."""
    source = _Lines(stream, 1)
    first, lines = source.take(HEAD_ROWS)
    for (number, line), separator in product(enumerate(lines, first), reversed(_SEPARATORS)):
        if is_header(Row(number, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))):
            while lines:
                yield from (row for row in source.rows(first, lines, separator) if row.filled)
                first, lines = source.take(HEAD_ROWS)
            return


def _separator(lines: list[str]) -> str:
    """The separator that splits the most lines into the same number of cells."""

    def agreement(separator: str) -> int:
        if not any(separator in line for line in lines):
            return 0
        split = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
        width, rows = commonest(len(cells) for cells in split if cells)
        return rows if width > 1 else 0

    best = max(_SEPARATORS, key=agreement)
    if agreement(best):
        return best
    present = [separator for separator in _SEPARATORS if lines and separator in lines[0]]
    return present[0] if present else " " if agreement(" ") else ","


class _Lines:
    """A stream of lines, counted and checked."""

    def __init__(self, stream: Iterator[str], first: int) -> None:
        self._stream, self._next = stream, first

    def take(self, most: int) -> tuple[int, list[str]]:
        """The number of the next line, and the lines from there."""
        first, lines = self._next, list(islice(self._stream, most))
        self._next += len(lines)
        text = "".join(lines)
        if "\0" in text or len(text) > MAX_LINE_LENGTH:
            for number, line in enumerate(lines, first):
                _check(line, number)
        return first, lines

    def rows(self, first: int, lines: list[str], separator: str) -> list[Row]:
        """Parse the lines just taken, and more if the last ends inside quotes."""

        def feed() -> Iterator[str]:
            yield from lines
            while more := self.take(1)[1]:
                lines.extend(more)
                yield from more

        reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True)
        rows, done = [], 0
        try:
            while done < len(lines):
                rows.append(Row(first + done, next(reader)))
                if reader.line_num > done + 1:
                    # A stray quote would swallow the rows below it, so a row of several lines must be exact.
                    whole = lines[done : reader.line_num]
                    next(csv.reader(whole, delimiter=separator, skipinitialspace=True, strict=True))
                done = reader.line_num
        except csv.Error:
            remedy = 'Close it. Inside a quoted value, write a quote as "".'
            raise TutorError(
                "a quote opens on this line and is not closed", remedy, line=first + done
            ) from None
        return rows


def _check(line: str, number: int) -> None:
    if "\0" in line:
        raise TutorError("this is not text: it holds a NUL byte", "Save the table as CSV UTF-8.", line=number)
    if len(line) > MAX_LINE_LENGTH:
        message = f"this line is longer than {MAX_LINE_LENGTH:,} characters"
        raise TutorError(message, "Remove the columns that hold long text.", line=number)


def _blocks(source: _Lines, header: Header, separator: str) -> Iterator[Block]:
    while True:
        first, lines = source.take(header.block_rows)
        if not lines:
            return
        if cells := _split_plain(lines, separator, header.width):
            yield Block(np.arange(first, first + len(lines), dtype=np.int32), cells)
        else:
            yield header.block(source.rows(first, lines, separator))


def _split_plain(lines: list[str], separator: str, width: int) -> list[str] | None:
    """Split a whole block at once, if each line is one ordinary row. Big files go this way."""
    # numpy would skip a blank line, and keep a quote that follows a space.
    if separator == " " or "\n" in lines or ' "' in "".join(lines):
        return None
    try:
        grid = np.loadtxt(lines, dtype=object, delimiter=separator, quotechar='"', comments=None, ndmin=2)
    except ValueError:
        return None
    cells: list[str] = grid.ravel().tolist()
    if grid.shape != (len(lines), width) or "\n" in cells[-1]:
        return None
    # One full column beyond the first shows that no row is blank or a note.
    return cells if any(all(map(str.strip, cells[place::width])) for place in range(1, width)) else None
