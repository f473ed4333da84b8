"""Whether other programs' readers would find in a file what ours did, and with which options."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from pathlib import Path

from tutor.engine.table import Column, Labels, Numbers, Table
from tutor.errors import TutorError
from tutor.files.cells import MISSING
from tutor.values import frozen

MOST_INLINE = 5000  # rows
MOST_CHECKED = 20_000  # rows of a file that are held against the table

_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_ENCODINGS = ("utf-8", "utf-16", "cp1252")
_NUMBER = re.compile(r" *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)? *")


@frozen
class Source:
    """`gaps` are the spellings of a missing value. `flipped` columns have had their 0s and 1s swapped."""

    file: str
    header: tuple[str, ...]
    gaps: tuple[str, ...] = ("", *MISSING)
    separator: str = ","
    decimal: str = "."
    encoding: str = "utf-8"
    is_padded: bool = False
    flipped: tuple[str, ...] = ()
    is_doubtful: bool = False  # our reader tidied it in ways that these options do not

    @property
    def is_workbook(self) -> bool:
        return self.file.lower().endswith(_WORKBOOKS)


@lru_cache(maxsize=4)
def find_source(table: Table, names: tuple[str, ...], file: str | None) -> Source | None:
    """None if the code should hold the data itself."""
    if file is None:
        if len(table) > MOST_INLINE:
            raise TutorError(f"code can hold at most {MOST_INLINE:,} rows", "Open the data from a file.")
        return None
    levels = {
        level for name in names if isinstance(one := table.column(name), Labels) for level in one.levels
    }
    usual = Source(file, tuple(table.columns), tuple(gap for gap in ("", *MISSING) if gap not in levels))
    path = next((Path(one) for one in (file, table.file) if one and Path(one).is_file()), None)
    if path is None:
        return usual
    for source, rows in _readings(path, usual):
        if (found := _matched(source, rows, table, names)) and levels.isdisjoint(found.gaps):
            return found
    return replace(usual, is_doubtful=True) if len(table) > MOST_INLINE else None


def _readings(path: Path, usual: Source) -> Iterator[tuple[Source, list[list[str]]]]:
    """The file's first rows, under each set of options that could be right."""
    if usual.is_workbook:
        yield from _sheet(path, usual)
        return
    for encoding in _ENCODINGS:
        with suppress(UnicodeError, OSError, csv.Error):
            with path.open(encoding=encoding, newline="") as file:
                lines = list(islice(file, MOST_CHECKED + 1))
            if lines and lines[0].startswith("\ufeff"):
                lines[0], encoding = lines[0][1:], "utf-8-sig"
            for separator, is_padded in product(",\t;|", (False, True)):
                if lines and separator in lines[0] and not _has_stray_quote("".join(lines), separator):
                    rows = [*filter(None, csv.reader(lines, delimiter=separator, skipinitialspace=is_padded))]
                    source = replace(usual, separator=separator, encoding=encoding, is_padded=is_padded)
                    for decimal in "." if separator == "," else ".,":
                        yield replace(source, decimal=decimal), rows
            return


def _sheet(path: Path, usual: Source) -> Iterator[tuple[Source, list[list[str]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    with suppress(CalamineError, OSError):
        with CalamineWorkbook.from_path(path) as book:
            rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python(False, MOST_CHECKED + 1)
        yield usual, [[str(cell) for cell in row] for row in rows]


def _has_stray_quote(text: str, separator: str) -> bool:
    """R takes the quote in 5'10" to open a field, and swallows the rows after it."""
    between = re.escape(separator)
    return '"' in re.sub(rf'(?<![^{between}\r\n]) *"(?:[^"]|"")*+"(?![^{between}\r\n])', "", text)


def _matched(source: Source, rows: Sequence[list[str]], table: Table, names: Sequence[str]) -> Source | None:
    header, *body = rows or [[]]
    is_whole = len(table) <= MOST_CHECKED
    if not {*names} <= {*header} or any(len(row) != len(header) for row in body):
        return None
    if len(body) > len(table) or (is_whole and len(body) < len(table)):
        return None
    gaps, flipped = {} if is_whole else dict.fromkeys(source.gaps), []
    for name in names:
        column, place = table.column(name), header.index(name)
        cells = [row[place] for row in body]
        gaps |= dict.fromkeys(cell for cell, is_gap in zip(cells, column.missing, strict=False) if is_gap)
        if not _holds(column, cells, source.decimal):
            opposite = Numbers(1 - column.values) if isinstance(column, Numbers) else None
            if opposite is None or not _holds(opposite, cells, source.decimal):
                return None
            flipped.append(name)
    return replace(source, header=tuple(header), gaps=tuple(gaps), flipped=tuple(flipped))


def _holds(column: Column, cells: Sequence[str], decimal: str) -> bool:
    if isinstance(column, Labels):
        pairs = zip(cells, column.codes[: len(cells)].tolist(), strict=True)
        return all(code < 0 or cell == column.levels[code] for cell, code in pairs)
    if decimal == ",":
        cells = [cell.replace(".", "?").replace(",", ".") for cell in cells]
    present = zip(cells, column.values[: len(cells)].tolist(), column.missing, strict=False)
    return all(
        is_gap or (_NUMBER.fullmatch(cell) and float(cell) == value) for cell, value, is_gap in present
    )
