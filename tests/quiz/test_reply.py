import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.errors import TutorError, printable
from tutor.quiz.reply import MAX_NUMBER, read_number, read_numbers

SPELLINGS = {
    4: [
        "4",
        "+4",
        " 4\n",
        "４",
        "٤",
        "4.",
        "4?",
        "26 - 22",
        "26−22 = 4",
        "= 4",
        "4 points",
        "four",
        "2²",
        "2x2",
    ],
    22: ["b0 = 22", "b₀=22", "β0 ≈ 22", "Intercept: 22", "the intercept is 22", "mean(a) - mean(b) = 22"],
    -4: ["-4", "−4", "–4", "—4", "- 4", "－４", "minus 4", "Negative four", "-$4", "$-4", "(-4)", "-2^2"],
    6: ["(4+6+8)/3", "（4＋6＋8）÷3", "[4+6+8]/3", "2 × 3", "2 times 3", "12 divided by 2", "g[b] = 6"],
    0.5: [".5", "0,5", ",5", "½", "1/2", "5e-1", "2⁻¹", "R² = 0.5", "F(2, 330) = .5"],
    -1.5: ["-1 1/2", "-1½", "-1,5"],
    0.125: ["0,125"],
    1.234: ["1.234"],
    15.3: ["about 15.3", "~15.3", "approx. 15,3", "15.3...", "46/3 = 15.3"],
    37.8: ["37.8%", "37,8 %", "37.8 percent", "37.8 percentage points"],
    1000: ["1e3", "1E+3", "1 000", "1\u202f000", "1'000"],
    1234.5: ["$1,234.50", "1 234,5", "1.234,5 €"],
    3706: ["3706 g", "3706g", "3706 grams.", "3706 g/mm", "3706 g per mm"],
    1234567: ["1,234,567", "1.234.567"],
    46 / 3: ["46/3", "15 1/3"],
    math.sqrt(2): ["sqrt(2)", "√2", "2^.5", "2**0.5", "2^½"],
    math.exp(0.32): ["exp(0.32)", "e^0.32"],
    math.log(2): ["log(2)", "ln(2)"],
}
REFUSED = [
    *("", " ", "-", ".", "b0 =", "1,234", "-12,345", "1,234 + 1", "1,23,456", "1.2.3", "3·5", "(22,4)"),
    *(
        "4 thousand",
        "4k",
        "4 m",
        "4 million",
        "4 lower",
        "4 less",
        "4 squared",
        "2 thirds",
        "not 4",
        "4!",
        "4-",
    ),
    *("22 or 26", "22 26", "22, 26", "22; 26", "22 to 26", "22 = 26", "b0 = 22, b1 = 4", "b0=22 b1=4", "1:2"),
    *("±4", "+/-4", "+-4", "< 0.05", "p < 0.05", "b != 4", "over 4", "4 (0.5)", "log(8,2)", "2₁", "1$500"),
    *("4 cents", "3 3/2", "one 000", "50% + 1", "I don't know", "not not identified", "identified"),
    *("1/0", "log(0)", "sqrt(-1)", "9**9**9", "1e999", "nan", "inf", "(4", "(" * 200 + "4" + ")" * 200),
    *("[bold]", "\ud800", "\x1b[31m4", "4\x00", "__import__('os')", "9" * 1_000_000),
]
PIECES = [*"0123456789.,'+-*/^()=%$ ex:;√½²−", "000", "log", "sqrt", " is ", "minus", " g", "b1", "na", "one"]


@pytest.mark.parametrize(
    ("text", "value"), [(one, value) for value, some in SPELLINGS.items() for one in some]
)
def test_a_number_is_read_however_it_is_spelt(text, value):
    assert read_number(text).value == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: ascii(text[:20]))
def test_what_would_need_a_guess_is_refused_with_a_remedy(text):
    with pytest.raises(TutorError) as caught:
        read_number(text)
    assert caught.value.remedy.endswith(".")
    assert len(str(caught.value)) < 100


@pytest.mark.parametrize(
    "text",
    [
        "not identified",
        "Not Estimable.",
        "unidentified",
        "non-identifiable",
        "cannot tell",
        "can’t tell",
        "NA",
    ],
)
def test_not_identified_has_no_value(text):
    assert read_number(text).value is None
    assert read_number(f"b1 is {text}").value is None


@pytest.mark.parametrize(
    ("text", "decimals", "digits", "quoted"),
    [
        ("15.30", 2, 4, "15.30"),
        ("−0,05 g", 2, 1, "-0.05"),
        ("b0 = +22.", 0, 2, "22"),
        ("1.5e-2", 3, 2, "1.5e-2"),
        ("46/3", None, None, "46/3"),
        ("26 - 22", None, None, "4"),
    ],
)
def test_only_a_plain_number_has_a_precision(text, decimals, digits, quoted):
    reply = read_number(text)
    assert (reply.decimals, reply.digits, reply.text) == (decimals, digits, quoted)


def test_a_percent_sign_is_remembered():
    assert [read_number(text).is_percent for text in ("67%", "67")] == [True, False]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        *((row, [1, 0, -1]) for row in ("1 0 -1", "1, 0, -1", "1,0,-1", "1, 0,-1", "[1, 0, −1]", "1\t0\t-1")),
        ("1; 0; -2/3", [1, 0, -2 / 3]),
        ("3,5; 2", [3.5, 2]),
        ("3,5 2,5", [3.5, 2.5]),
        ("3,5, 2,5", [3.5, 2.5]),
        ("26 - 22, 3", [4, 3]),
        ("1,0,1,", [1, 0, 1]),
        ("2 not identified 4", [2, None, 4]),
        ("1 -½ 1½", [1, -0.5, 1.5]),
        ("7", [7]),
    ],
)
def test_a_row_is_split_into_its_numbers(text, values):
    assert [reply.value for reply in read_numbers(text)] == values


@pytest.mark.parametrize("text", ["", "1,,2", "1; ; 2", "1 - 1 0", "1,234 5", "1 or 2"])
def test_a_doubtful_row_is_refused(text):
    with pytest.raises(TutorError):
        read_numbers(text)


@settings(derandomize=True)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_is_read_back(value):
    assert read_number(repr(value)).value == value


@settings(derandomize=True, max_examples=600, deadline=None)
@given(
    st.text(st.characters(), max_size=MAX_NUMBER)
    | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
    | st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(
        lambda run: ("".join(run) * 500)[:498] + "=1"
    )
)
def test_any_text_is_read_or_refused(text):
    for read in (lambda: [read_number(text)], lambda: read_numbers(text)):
        try:
            replies = read()
        except TutorError as error:
            assert error.message == printable(error.message)
        else:
            assert all(reply.value is None or math.isfinite(reply.value) for reply in replies)
            assert all(reply.text.isascii() and reply.text.isprintable() for reply in replies)
