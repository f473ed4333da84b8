import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.engine.table import Labels, Numbers
from tutor.files.read import parse_table


def column(cells, *, separator=",", beside="1", missing=None):
    rows = "".join(f'"{beside}"{separator}"{cell}"\n' for cell in cells)
    return parse_table(f"other{separator}x\n{rows}", file="f", missing=missing).column("x")


def values(column):
    assert isinstance(column, Numbers) or column.doubt is None
    return [column.cell(row) for row in range(len(column))]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1e3", "+4", ".5", "5.", "0"], [1000, 4, 0.5, 5, 0]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1,234,567", "2,000"], [1234567, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["1\u202f234,5", "1'000"], [1234.5, 1000]),
        (["12,34,567"], [1234567]),
        (["$1,200.50", "-$3", "$-4", "($5)", "6"], [1200.5, -3, -4, -5, 6]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["−4", "4-", "１２．５"], [-4, -4, 12.5]),
        (["05.5", "06"], [5.5, 6]),
        (["1", "", "NA", "N/A", "#N/A", "NaN", ".", " NA ", "n/a", "nan"], [1, *[None] * 9]),
        (["007", "7", "NA"], ["007", "7", None]),
        (["None", "Na", "NA", "null"], ["None", "Na", None, "null"]),
        (["Zoe\u0308", "Zoë ", "Zoë\u200b"], ["Zoë"] * 3),
        (["1_0", "2_0"], ["1_0", "2_0"]),
        (["0", "low", "high"], ["0", "low", "high"]),
        (["1-2", "3-5", "May"], ["1-2", "3-5", "May"]),
    ],
)
def test_cells_are_read_as_their_writer_meant(cells, expected):
    assert values(column(cells)) == expected


@pytest.mark.parametrize(
    ("cells", "line", "cause"),
    [
        (["1", "n/a?", "3"], 3, '"n/a?" in column "x" is not a number'),
        (["1", "2", "inf"], 4, '"inf"'),
        (["1", "2", "1e999"], 4, '"1e999"'),
        (["1", "2", "12¹"], 4, "not a number"),
        (["1", "2", "3", *["?"] * 9], 5, "not a number"),
        (["5", "1,234"], 3, "could be 1234 or 1.234"),
        (["1.5", "2,5", "3.5"], 3, 'another decimal mark than "1.5"'),
        (["$1", "€2"], 3, "unit"),
        (["12%", "0.5"], 3, "unit"),
        (["EU", "NA", "AS"], 3, 'a code like "EU"'),
        (["red", "#REF!"], 3, "looks like a missing value"),
        (["red", "n/a"], 3, "looks like a missing value"),
        (["1/1/2024", "1/2/2024"], 3, "could be 2024-02-01 or 2024-01-02"),
        (["2024-01-31", "2024-02-30"], 3, "not a date"),
        (["31/1/2024", "30/1/2024", "1/29/2024"], 4, "not a date"),
    ],
)
def test_a_doubt_names_the_value_and_its_line(cells, line, cause):
    doubt = column(cells).doubt
    assert (doubt.file, doubt.line) == ("f", line)
    assert cause in doubt.message


@pytest.mark.parametrize(
    ("cell", "separator", "beside", "expected"),
    [
        ("1,234", ",", "2.5", 1234),
        ("1,234", ";", "2,5", 1.234),
        ("1.234", ";", "2,5", 1234),
        ("1.234", ";", "2.5", 1.234),
        ("1.234", ";", "2", None),
        ("1,234", ";", "2.5", None),
        ("1.234", ",", "2,5", None),
    ],
)
def test_other_columns_settle_a_mark_unless_the_separator_disagrees(cell, separator, beside, expected):
    read = column([cell], separator=separator, beside=beside)
    if expected is None:
        assert "could be" in read.doubt.message
    else:
        assert values(read) == [expected]


def test_a_list_of_missing_spellings_replaces_the_default():
    assert values(column(["EU", "NA", ""], missing=[""])) == ["EU", "NA", None]
    assert values(column(["EU", "NA"], missing=["NA"])) == ["EU", None]
    assert values(column(["1", "-99", "-99.0", "?"], missing=["-99", "?"])) == [1, None, None, None]
    assert isinstance(column(["1", "2", "NaN"], missing=["?"]), Labels)


def test_a_doubtful_na_is_kept_as_a_level_for_those_who_list_it():
    assert column(["EU", "NA"]).levels == ("EU", "NA")


@pytest.mark.parametrize(
    "cells",
    [
        ["31/01/2024", "02/03/2024"],
        ["1/31/24", "3/2/24"],
        ["31.01.2024", "2.3.2024"],
        ["2024/1/31", "2024-03-02T00:00:00"],
        ["31-Jan-24", "2nd March 2024"],
        ["January 31, 2024", "Mar. 2 2024 12:00 AM"],
    ],
)
def test_every_spelling_of_a_date_gives_iso_text(cells):
    assert values(column(cells)) == ["2024-01-31", "2024-03-02"]


@settings(derandomize=True, deadline=None)
@given(
    cents=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=6),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    separator=st.sampled_from(",;\t"),
)
def test_money_is_read_right_in_any_country(cents, marks, separator):
    cells = [f"{each / 100:,.2f}".translate(str.maketrans(",.", marks)) for each in cents]
    assert values(column(cells, separator=separator)) == [each / 100 for each in cents]


@settings(derandomize=True, max_examples=60)
@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=30),
    st.sampled_from(["({}{})", "-{}{}", "{}-{}", "{}{}-", "−{} {}"]),
    st.sampled_from(["$", "£", "US$"]),
    st.booleans(),
)
def test_amounts_that_look_alike_keep_their_own_values(cents, debt, unit, has_decimal_comma):
    marks = str.maketrans(",.", ".," if has_decimal_comma else ",.")
    cells = [
        (debt if one < 0 else "{}{}").format(unit, f"{abs(one) / 100:,.2f}").translate(marks) for one in cents
    ]
    assert values(column(cells)) == [one / 100 for one in cents]


def test_a_number_too_large_is_doubted_though_it_looks_like_the_others():
    assert values(column(["$1e111", "$2e-3"])) == [1e111, 0.002]
    doubt = column(["$1e111", "$2e999"]).doubt
    assert doubt.line == 3 and '"$2e999"' in doubt.message
