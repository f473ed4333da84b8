"""Read a data file, or a lesson's inline table, into a table."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from io import BytesIO, StringIO, TextIOWrapper
from itertools import dropwhile, islice
from pathlib import Path

import numpy as np

from tutor.engine.table import Column, Labels, Numbers, Table
from tutor.engine.work_limit import spend
from tutor.errors import TutorError, located
from tutor.files.cells import Conventions, tidy
from tutor.files.columns import ColumnBuilder
from tutor.files.delimited import read_delimited, rows_by_header
from tutor.files.layout import Block, Grid, Header, Row

MAX_FILE_BYTES = 1_000_000_000
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_FORMATS = "Give a CSV, TSV, xlsx, xls or ods file."


def read_table(
    path: Path,
    *,
    missing: Sequence[str] | None = None,
    wanted: Collection[str] | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Table:
    """Read a CSV, TSV, xlsx, xls or ods file, whatever its name ends in.

    `missing` replaces the default spellings of a missing value; an empty cell is always missing.
    If the file has every `wanted` column, the others are left out. `on_progress` gets the fraction read.
    """
    report = on_progress or (lambda fraction: None)
    with located(str(path)):
        table = _table(_grid(_content(path), wanted, report), str(path), missing, wanted)
    report(1.0)
    return table


def parse_table(text: str, *, file: str, first_line: int = 1, missing: Sequence[str] | None = None) -> Table:
    r"""Read a table that starts at `first_line` of `file`.

    >>> parse_table("shift, units\nday, 18\nnight, NA", file="lesson.md").row(1)
    {'shift': 'night', 'units': None}
    """
    with located(file, first_line):
        return _table(read_delimited(StringIO(text, newline=None), first_line), file, missing, None)


def read_listing(path: Path, heading: Sequence[str], most: int) -> list[Row]:
    """A header and the rows below it, as they were typed: no cell is taken for a number or a gap.

    The header is the first row with one of the spellings in `heading`, in any case.
    """

    def is_header(row: Row) -> bool:
        return any(tidy(cell).lower() in heading for cell in row.cells)

    with located(str(path)):
        content = _content(path)
        if content.startswith(_WORKBOOK_SIGNATURES):
            from tutor.files.workbook import rows_by_sheet

            sheets = rows_by_sheet(content)
        else:
            sheets = [rows_by_header(_lines(_as_utf8(content)), is_header)]
        lists = (list(islice(dropwhile(lambda row: not is_header(row), rows), most + 2)) for rows in sheets)
        found = list(filter(None, lists))
        if any(len(rows) > most + 1 for rows in found):
            raise TutorError(f"this file has over {most:,} rows", "Split it.")
        if not found:
            remedy = f'Change the heading of the right column to "{heading[0]}", or add a row that says so.'
            raise TutorError(f'there is no column "{heading[0]}"', remedy)
        if len(found) > 1:
            raise TutorError(f'several sheets have a column "{heading[0]}"', "Save the right one as CSV.")
        return found[0]


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise TutorError("this is a folder", _FORMATS)
        spend(path.stat().st_size / 4)
        with path.open("rb") as file:
            # A pipe has no size, so the read has its own bound. A read reserves all that it asks for.
            size = path.stat().st_size if path.is_file() else MAX_FILE_BYTES
            if size <= MAX_FILE_BYTES >= len(content := file.read(size + 1)):
                return content
    except FileNotFoundError:
        raise TutorError("there is no such file", "Check its name and folder.") from None
    except OSError as error:
        raise TutorError(f"cannot read this file: {error.strerror}", _FORMATS) from None
    raise TutorError(f"this file is over {MAX_FILE_BYTES // 10**6:,} MB", "Keep fewer rows or columns.")


def _grid(content: bytes, wanted: Collection[str] | None, report: Callable[[float], None]) -> Grid:
    if content.startswith(_WORKBOOK_SIGNATURES):
        from tutor.files.workbook import read_workbook

        return read_workbook(content, wanted)

    content = _as_utf8(content)
    stream, size = _lines(content), len(content)
    grid = read_delimited(stream)

    def reporting() -> Iterator[Block]:
        with stream:
            for block in grid.blocks:
                yield block
                report(stream.buffer.tell() / size)

    return replace(grid, blocks=reporting())


def _lines(utf8: bytes) -> "TextIOWrapper[BytesIO]":
    return TextIOWrapper(BytesIO(utf8), "utf-8-sig")


def _as_utf8(content: bytes) -> bytes:
    if content.isascii():
        return content
    from charset_normalizer import from_bytes

    # The library scores text as prose, which a table is not, so the first encoding that fits is taken.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    if not matches:
        raise TutorError("this is not text in UTF-8, UTF-16 or Windows-1252", _FORMATS)
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding))).encode()


def _table(grid: Grid, file: str, missing: Sequence[str] | None, wanted: Collection[str] | None) -> Table:
    header, conventions = grid.header, Conventions(grid.habits, missing)
    names = [name or f"column {place}" for place, name in enumerate(header.names, 1)]
    kept = set(wanted) if wanted and set(wanted) <= set(names) else set(names)
    builders = {place: ColumnBuilder(name, conventions) for place, name in enumerate(names) if name in kept}
    numbering = []
    for block in grid.blocks:
        spend(len(block.cells) / 2 + 20 * len(builders))
        numbering.append(block.lines)
        for place, builder in builders.items():
            builder.add(block.cells[place :: header.width])
    if not numbering:
        remedy = "Put the rows of data below the column names."
        raise TutorError("there are column names but no rows", remedy, line=header.line)

    lines, uses = np.concatenate(numbering), Counter(names)
    columns: dict[str, Column] = {}
    for place in list(builders):
        name, builder = names[place], builders.pop(place)  # frees each column's text as it goes
        column = builder.column(lines) if uses[name] == 1 else _namesake(name, builder.text(), header)
        if isinstance(column, Labels) and column.doubt:
            column.doubt.file = file
        if header.names[place] or not _is_filler(column, place):
            columns.setdefault(name, column)
    return Table(columns, file, lines)


def _namesake(name: str, text: Labels, header: Header) -> Labels:
    message = f'more than one column is named "{name}"'
    return replace(text, doubt=TutorError(message, "Give each its own name.", line=header.line))


def _is_filler(column: Column, place: int) -> bool:
    """Whether a column with no name is empty, or the row numbers that R and pandas write first."""
    if column.missing.all():
        return True
    return place == 0 and isinstance(column, Numbers) and bool((column.values % 1 == 0).all())
