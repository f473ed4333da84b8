import csv
import io
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.errors import TutorError
from tutor.files import read
from tutor.files.read import parse_table, read_table

CLEAN = {"g": ["a", "b", "a"], "y": [1.5, 2.0, -3.25]}


def contents(table):
    return {name: [column.cell(row) for row in range(len(table))] for name, column in table.columns.items()}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


LAYOUTS = {
    "plain": "g,y\na,1.5\nb,2\na,-3.25\n",
    "windows": "g,y\r\na,1.5\r\nb,2\r\na,-3.25",
    "old mac": "g,y\ra,1.5\rb,2\ra,-3.25\r",
    "tabs": "g\ty\na\t1.5\nb\t2\na\t-3.25\n",
    "decimal commas": "g;y\na;1,5\nb;2\na;-3,25\n",
    "declared separator": "sep=:\ng:y\na:1.5\nb:2\na:-3.25\n",
    "padded": ' g , y \n"a" , "1.5"\nb\u00a0, 2 \n a,-3.25\n',
    "blank rows": "\ng,y\n\na,1.5\n,\n  \nb,2\na,-3.25\n,\n\n",
    "title": "Results\ng,y\na,1.5\nb,2\na,-3.25\n",
    "padded title": "Results,\n,\ng,y\na,1.5\nb,2\na,-3.25\n",
    "title with a comma": "Results, 2024\n\ng,y\na,1.5\nb,2\na,-3.25\n",
    "source note": "g,y\na,1.5\nb,2\na,-3.25\nSource: our survey,\n",
    "trailing separators": "g,y,\na,1.5,\nb,2\na,-3.25,,\n",
    "write.csv": '"","g","y"\n"1","a",1.5\n"2","b",2\n"3","a",-3.25\n',
    "write.table": '"g" "y"\n"1" "a" 1.5\n"2" "b" 2\n"3" "a" -3.25\n',
    "write.table with tabs": "g\ty\n1\ta\t1.5\n2\tb\t2\n7\ta\t-3.25\n",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_clean_table(saved, text):
    assert contents(read_table(saved(text))) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("level", ["Zoë", "ÉTÉ €", "µg – 5°"])
def test_accents_survive_every_encoding(saved, encoding, level):
    path = saved(f"größe,y\n{level},1\n".encode(encoding))
    assert contents(read_table(path)) == {"größe": [level], "y": [1]}


def test_utf8_that_looks_nothing_like_prose_is_still_utf8(saved):
    assert contents(read_table(saved("g,y\nMüller,−4\n№ ㎡,1\n"))) == {"g": ["Müller", "№ ㎡"], "y": [-4, 1]}


def test_rows_know_their_lines_past_blank_rows_and_cells_of_several_lines():
    table = parse_table('g, y\n\n"two\nlines", 1\nb, 2\n', file="lesson.md", first_line=10)
    assert (table.file, table.lines.tolist()) == ("lesson.md", [12, 14])
    assert contents(table)["g"] == ["two lines", "b"]


def test_unnamed_columns_with_data_are_named_by_their_place(saved):
    table = read_table(saved(",g,,y\nFiat,a,7,1\nFord,b,8,2\n"))
    assert table.row(1) == {"column 1": "Ford", "g": "b", "column 3": 8, "y": 2}


def test_years_may_name_columns(saved):
    table = read_table(saved("Output\nland,2019,2020\na,1,2\nb,3,4\n"))
    assert table.row(0) == {"land": "a", "2019": 1, "2020": 2}


def test_a_repeated_name_casts_doubt_on_that_column_alone(saved):
    table = read_table(saved("x,y,x\n1,2,3\n"))
    assert table.column("x").doubt.message == 'more than one column is named "x"'
    assert table.column("y").cell(0) == 2


def test_a_level_named_total_is_data_if_other_rows_have_it(saved):
    assert len(read_table(saved("cover,y\ntotal,1\npart,2\ntotal,3\n"))) == 3


REFUSED = [
    ("", None, "no table"),
    ("g,y\n", 1, "no rows"),
    ("a,1.5\nb,2\n", 1, "where the column names should be"),
    ("g,x,y\na,1,2\nb,3\nc,4,5\n", 3, "2 cells, but the header on line 1 has 3"),
    ("g,y\na,1\nb,2,5\nc,3\n", 3, "3 cells"),
    ("id,g,y\n1,a,2,5\n2,b,3,5\n", 2, "4 cells"),
    ("g,y,\na,1,\nb,2,5,\nc,3,\n", 3, "4 cells"),
    ('y,g\n1,a\n2,"b\n3,c\n4,d\n', 3, "quote"),
    ("g,y\na,1\nb,2\nTotal,3\n", 4, "total"),
    (b"g,y\na\0,1\n", 2, "not text"),
    (b"\x89PNG\r\n\x1a\n\x00\x81\x8d", None, "not text"),
    ("g,y\n" + "a" * 200_000 + ",1\n", 2, "longer than"),
    ("x," * 6_000 + "y\n", None, "too many"),
]


@pytest.mark.parametrize(("content", "line", "cause"), REFUSED, ids=[cause for *_, cause in REFUSED])
def test_a_refusal_names_its_cause_and_place(saved, content, line, cause):
    path = saved(content)
    with pytest.raises(TutorError, match=cause) as refusal:
        read_table(path)
    assert (refusal.value.file, refusal.value.line) == (str(path), line)
    assert refusal.value.remedy


def test_folders_absent_files_and_huge_files_are_refused(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(read, "MAX_FILE_BYTES", 5)
    for path, cause in [(tmp_path, "folder"), (tmp_path / "no", "no such file"), (saved("g,y\na,1"), "over")]:
        with pytest.raises(TutorError, match=cause):
            read_table(path)


def test_only_wanted_columns_are_read_unless_one_is_misspelt(saved):
    path = saved("g,x,y\na,1,2\n")
    assert list(read_table(path, wanted={"y", "g"}).columns) == ["g", "y"]
    assert list(read_table(path, wanted={"y", "gg"}).columns) == ["g", "x", "y"]


def test_progress_rises_to_one(saved):
    seen = []
    read_table(saved("g,y\n" + "a,1\n" * 20_000), on_progress=seen.append)
    assert seen == sorted(seen)
    assert seen[0] < 0.5
    assert seen[-1] == 1


def test_a_late_cell_changes_what_the_earlier_ones_mean(saved):
    table = read_table(saved("code,x,y\n" + "10,1.50,1\n" * 9_000 + "\n007,oops,NA\n"))
    assert table.column("code").levels == ("10", "007")
    assert (table.column("x").levels, table.column("x").doubt.line) == (("1.50", "oops"), 9_003)
    assert [table.column("y").cell(row) for row in (0, -1)] == [1, None]


@pytest.mark.parametrize("odd", ["", ",", "Note: revised,", '"a\nb",2'])
def test_odd_rows_deep_in_a_file_keep_the_lines_right(saved, odd):
    for before in (4_154, 4_155, 4_156):  # either side of a block's end
        table = read_table(saved("g,y\n" + "a,1\n" * before + f"{odd}\nz,3\n"))
        assert len(table) == before + 1 + odd.count("\n")
        assert (table.row(-1), table.lines[-1]) == ({"g": "z", "y": 3}, before + 3 + odd.count("\n"))


@pytest.mark.parametrize("before", [4_000, 4_155])
def test_a_stray_quote_deep_in_a_file_swallows_no_rows(saved, before):
    with pytest.raises(TutorError, match="quote") as refusal:
        read_table(saved("y,g\n" + "1,a\n" * before + '2,"b\n3,c\n4,"d"\n'))
    assert refusal.value.line == before + 2


def test_plain_text_needs_no_heavy_import(saved):
    script = "import sys; from tutor.files.read import *; read_table(Path(sys.argv[1])); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, saved("g,y\na,1\n")], text=True).split()
    assert {"charset_normalizer", "python_calamine"} & set(modules) == set()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    rows=st.lists(
        st.tuples(
            st.text('xyé,;"|', min_size=1, max_size=5).map("g{}".format),
            st.none() | st.floats(allow_nan=False, allow_infinity=False),
        ),
        min_size=1,
        max_size=8,
    ),
    copies=st.sampled_from([1, 30]),
    separator=st.sampled_from(",\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_csv_writes_is_read_back_exactly(rows, copies, separator, quoting):
    text, rows = io.StringIO(), [("first", 0.5), *rows * copies]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("g", "y"), *rows])
    table = contents(parse_table(text.getvalue(), file="f"))
    assert list(zip(table["g"], table["y"], strict=True)) == rows


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*',,;\t"\n\n\r 01.-%(e²', "NA", "sep=", "total", "1/2/2024"])).map("".join))
def test_any_text_gives_columns_of_equal_length_or_a_message(text):
    try:
        table = parse_table(text, file="f")
    except TutorError as error:
        assert error.file == "f"
    else:
        assert {len(column) for column in table.columns.values()} == {len(table.lines)}
