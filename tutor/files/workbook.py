"""Find the table in an xlsx, xls or ods workbook."""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from io import BytesIO
from itertools import islice
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tutor.engine.work_limit import spend
from tutor.errors import TutorError
from tutor.files.cells import tidy
from tutor.files.layout import HEAD_ROWS, Grid, Row, find_header

MAX_UNPACKED_BYTES = 500_000_000
MAX_SHEET_CELLS = 20_000_000
_SAVE_AS_CSV = "Save the sheet that holds the data as CSV."


def read_workbook(content: bytes, wanted: Collection[str] | None) -> Grid:
    rows = _rows(_choose(_sheets(content), wanted or ()))
    head = list(islice(rows, HEAD_ROWS))
    header = find_header(head)
    batches = iter(lambda: list(islice(rows, header.block_rows)), [])
    return Grid.of(header, header.block(head), map(header.block, batches))


def rows_by_sheet(content: bytes) -> list[Iterator[Row]]:
    return [_rows(sheet) for sheet in _sheets(content)]


def _sheets(content: bytes) -> list[CalamineSheet]:
    try:
        if is_zipfile(BytesIO(content)):
            _check_size(content)
        with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
            sheets = [
                book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
    except PasswordError:
        raise TutorError("this workbook has a password", "Save a copy without one.") from None
    except (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise TutorError(
            "this file is damaged, or is not an xlsx, xls or ods workbook", _SAVE_AS_CSV
        ) from None
    return [sheet for sheet in sheets if sheet.start]


def _check_size(content: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell in a small file can take all memory."""
    with ZipFile(BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TutorError(f"this workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB", _SAVE_AS_CSV)
        for part in archive.infolist():
            span = _ods_span if part.filename == "content.xml" else _xlsx_span
            spend(part.file_size / 8)
            spend(cells := span(archive.read(part)))
            if cells > MAX_SHEET_CELLS:
                remedy = "Delete any stray cells far from the table, or save the sheet as CSV."
                raise TutorError(f"a sheet spans more than {MAX_SHEET_CELLS:,} cells", remedy)


def _xlsx_span(xml: bytes) -> int:
    """The cells from A1 to the last row and column in which an xlsx sheet has a value."""
    height, columns = 0, set()
    for cell in re.finditer(rb"""\sr=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""", xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    widths = (sum(letter % 32 * 26**place for place, letter in enumerate(name[::-1])) for name in columns)
    return height * max(widths, default=0)


def _ods_span(xml: bytes) -> int:
    """The same for the largest sheet of an ods file, which counts repeats instead of naming places."""
    largest = width = rows = columns = 0
    for tag in re.finditer(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?/?>", xml):
        repeats = re.search(rb"-repeated=.(\d+)", tag[0])
        times = int(repeats[1]) if repeats else 1
        if tag[1] == b"table":
            width = rows = 0
        elif tag[1] == b"table-row":
            rows, columns = rows + times, 0
        else:
            columns += times
            if b"value" in tag[0]:
                width = max(width, columns)
                largest = max(largest, rows * width)
    return largest


def _choose(sheets: list[CalamineSheet], wanted: Collection[str]) -> CalamineSheet:
    """The one sheet that has numbers and, if several do, the wanted columns."""
    if not sheets:
        raise TutorError("this workbook is empty", "Put column names in a row, with the data below them.")
    heads = {sheet.name: list(islice(_rows(sheet), HEAD_ROWS)) for sheet in sheets}

    def promise(sheet: CalamineSheet) -> tuple[bool, int]:
        head = heads[sheet.name]
        names = {tidy(cell) for row in head for cell in row.cells}
        return sum(any(row.values) for row in head) > 1, len(names.intersection(wanted))

    most = max(map(promise, sheets))
    best = [sheet for sheet in sheets if promise(sheet) == most]
    if len(best) > 1:
        names = ", ".join(f'"{sheet.name}"' for sheet in best)
        raise TutorError(f"the data could be on any of the sheets {names}", _SAVE_AS_CSV)
    return best[0]


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for line, cells in enumerate(rows, 1):
        row = Row(line, [_text(cell) for cell in cells])
        spend(sum(map(len, row.cells)) / 4)  # one stored text may fill any number of cells
        if row.filled:
            yield row


def _text(cell: object) -> str:
    """Spell a cell as a CSV file would, so that both are interpreted alike."""
    match cell:
        case bool():
            return str(cell).upper()
        case float():
            text = repr(cell).removesuffix(".0")
            return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is not 1234
        case CellError():
            return cell.value
    return str(cell).replace("\0", "")
