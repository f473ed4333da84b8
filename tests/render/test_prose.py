import io
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console, Group

from tutor.course.passage import Passage, slot
from tutor.render.prose import inline, prose


def printed(renderable, width=60, encoding="utf-8"):
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    Console(file=file, width=width, color_system=None).print(Group(renderable))
    file.seek(0)
    return [line.rstrip() for line in file]


def drawn(markdown, *values, **screen):
    return printed(prose(Passage(markdown, values)), **screen)


def test_blocks_are_one_blank_line_apart_with_none_around_them():
    assert drawn("\n\n### Title\nOne\ntwo.\n\n\n\n> Key\n\n") == ["Title", "", "One two.", "", "┃ Key"]


def test_markup_becomes_style():
    segments = Console().render(prose(Passage("### Head\n\n**bold** *slanted*")))
    found = {segment.text: segment.style for segment in segments}
    assert found["Head"].bold and found["bold"].bold and found["slanted"].italic
    assert not found["slanted"].bold


def test_list_items_hang_under_their_text():
    lines = drawn("9. one two three\n   - inner\n10. four", width=12)
    assert lines == [" 9. one two", "    three", "    – inner", "10. four"]


def test_code_is_verbatim():
    assert drawn("```r\nlm(y ~ a*b)   # $x$\n\n  [bold]\n```") == ["  lm(y ~ a*b)   # $x$", "", "    [bold]"]


def test_code_gives_up_its_margin_and_then_goes_on_below_a_mark():
    assert drawn("```\n0123456789\n```", width=10) == ["0123456789"]
    assert drawn("```\n0123456789ab\n```", width=10) == ["0123456789", "↪ ab"]


def test_a_table_keeps_its_alignment():
    assert drawn("| g | mean |\n|---|--:|\n| cat | $b_0$ |") == ["g     mean", "─" * 10, "cat     b₀"]


@pytest.mark.parametrize(
    ("markdown", "line"),
    [
        ("$50 and $60", "$50 and $60"),
        (r"\$x\$", "$x$"),
        ("<b>x</b> [red]y", "<b>x</b> [red]y"),
        ("[R](https://r-project.org)", "R (https://r-project.org)"),
        ("<https://r-project.org>", "https://r-project.org"),
        ("&#xE000;7&#57345;", "�7�"),
    ],
)
def test_text_is_shown_as_text(markdown, line):
    assert drawn(markdown) == [line]


@pytest.mark.parametrize("value", ["*a*", "$x$", "[bold]", "# a", "&amp;", "a|b"])
def test_a_value_is_never_markup(value):
    assert drawn(slot(0), value) == [value]


@pytest.mark.parametrize("where", ["@", "`@`", "$a@$", r"$$\bad @$$", "```\n@\n```", "[a](<b@>)", "|@|\n|-|"])
@pytest.mark.parametrize("escape", ["\x1b", "\x9b", "&#27;", "&#x202e;", slot(0)])
def test_no_escape_code_reaches_the_terminal(where, escape):
    assert all(line.isprintable() for line in drawn(where.replace("@", escape + "c"), "\x1b"))


@pytest.mark.parametrize("draw", [prose, inline])
def test_a_formula_that_fits_on_a_line_is_not_broken(draw):
    assert printed(draw(Passage("It is $a + b = c$.")), width=12) == ["It is", "a + b = c."]


def test_display_maths_needs_no_blank_lines_around_it():
    assert drawn("So\n$$a=b$$\nholds.") == ["So", "", "    a = b", "", "holds."]


@pytest.mark.parametrize("draw", [prose, inline])
def test_the_same_renderable_suits_each_terminal(draw):
    renderable = draw(Passage(r"So $\beta_0$ — yes"))
    assert printed(renderable) == ["So β₀ — yes"]
    assert printed(renderable, encoding="ascii") == ["So beta0 -- yes"]


def test_inline_text_can_be_edited_like_any_other():
    text = inline(Passage("$b_0$"))
    text.append(" stays")
    assert printed(text) == ["b₀ stays"]
    assert printed(text, encoding="ascii") == ["b0 stays"]


def test_prose_without_maths_does_not_load_the_maths_parser():
    script = (
        "import sys, rich, tutor.render.prose as p; rich.print(p.prose(p.Passage('```r\\nx\\n```')));"
        "sys.exit('pylatexenc' in sys.modules or 'pygments' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0


PIECES = [
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "# ",
    "```",
    "*",
    "**",
    "`",
    "$",
    "$$",
    "β₀ ",
    "word ",
    "---",
    "猫",
]
PIECES += ["|a|b|\n|-|-|\n", r"$$\frac{a+b}{c}$$", "[a](b)", "![a](b)", "    ", slot(0)]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=12), st.integers(30, 80), st.sampled_from(["utf-8", "ascii"])
)
def test_any_markdown_fits_the_screen_with_no_blank_line_around_it(pieces, width, encoding):
    passage = Passage("".join(pieces), ("Zoë",))
    console = Console(file=io.TextIOWrapper(io.BytesIO(), encoding=encoding), width=width)
    lines = "".join(segment.text for segment in console.render(prose(passage))).splitlines()
    assert all(cell_len(line) <= width for line in lines)
    assert all(line.strip() for line in lines[:1] + lines[-1:])
    assert encoding != "ascii" or "".join(lines + printed(inline(passage), width, encoding)).isascii()
