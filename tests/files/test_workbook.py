from datetime import date, datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from tutor.errors import TutorError
from tutor.files import workbook
from tutor.files.read import read_table

DATA = [["g", "y"], ["a", 1], ["b", 2]]


@pytest.fixture
def saved(tmp_path):
    def save(**sheets):
        book = Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return save


def ods(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_cells_keep_their_values_and_rows_their_numbers(saved):
    rows = [
        [],
        [None, "Survey"],
        [],
        [None, "code", "y", "day", "ok"],
        [None, "007", 1.234, date(2024, 1, 2), True],
        [],
        [None, 12, "2.5", datetime(2024, 1, 2, 9, 30), False],
        [None, 12, "#N/A", None, False],
    ]
    table = read_table(saved(Data=rows))
    assert table.lines.tolist() == [5, 7, 8]
    assert [table.row(row) for row in range(3)] == [
        {"code": "007", "y": 1.234, "day": "2024-01-02", "ok": "TRUE"},
        {"code": "12", "y": 2.5, "day": "2024-01-02 09:30:00", "ok": "FALSE"},
        {"code": "12", "y": None, "day": None, "ok": "FALSE"},
    ]


@pytest.mark.parametrize("cell", ["#DIV/0!", "2,5"])
def test_an_error_or_a_stray_comma_casts_doubt_on_real_numbers(saved, cell):
    table = read_table(saved(Data=[["g", "y"], ["a", 1.234], ["b", cell], ["c", 2.345]]))
    assert (table.column("y").doubt.line, cell in table.column("y").doubt.message) == (3, True)


def test_a_long_sheet_is_read_to_its_end(saved):
    table = read_table(saved(Data=[["g", "y"], *(["a", row] for row in range(200))]))
    assert table.column("y").values.tolist() == list(range(200))


def test_a_sheet_of_notes_is_passed_over(saved):
    notes = [["column", "meaning"], ["g", "group"], ["y", "score"]]
    assert read_table(saved(Notes=notes, Data=DATA), wanted=["g", "y"]).row(1) == {"g": "b", "y": 2}


def test_wanted_columns_choose_between_sheets_and_nothing_else_does(saved):
    path = saved(One=DATA, Two=[["g", "z"], ["a", 3], ["b", 4]])
    assert read_table(path, wanted=["g", "z"]).row(0) == {"g": "a", "z": 3}
    with pytest.raises(TutorError, match='sheets "One", "Two"'):
        read_table(path)


def test_ods_is_read(tmp_path):
    name = '<table:table-cell office:value-type="string"><text:p>y</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="2.5"/>'
    rows = f"<table:table-row>{name}</table:table-row>"
    rows += f'<table:table-row table:number-rows-repeated="2">{number}</table:table-row>'
    assert read_table(ods(tmp_path / "data.ods", rows)).column("y").values.tolist() == [2.5, 2.5]


def test_a_small_ods_that_repeats_a_cell_without_end_is_refused(tmp_path):
    cell = '<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
    rows = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    with pytest.raises(TutorError, match="spans more than"):
        read_table(ods(tmp_path / "data.ods", rows))


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "data.xlsx")
    with pytest.raises(TutorError, match="spans more than"):
        read_table(tmp_path / "data.xlsx")


def test_a_workbook_that_unpacks_too_far_is_refused(saved, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(TutorError, match="unpacks"):
        read_table(saved(Data=DATA))


def test_empty_and_damaged_workbooks_are_refused(saved):
    path = saved()
    with pytest.raises(TutorError, match="empty"):
        read_table(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(TutorError, match="damaged"):
        read_table(path)
