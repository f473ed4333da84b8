"""Terminals, locales and colour."""

import re
import shutil
import subprocess

import pytest
from rich.color import Color

from benchmarks.measure import TUTOR
from benchmarks.pty_program import CTRL_C, ENTER, ESCAPE
from tutor.tui.keyboard import BACKGROUND_QUERY

SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\].*?(?:\a|\x1b\\)|.)")
# The cursor, erasing, styles, and DEC's switches, which a terminal that lacks them passes over.
UNIVERSAL = re.compile(r"\x1b\[([\d;]*[HJm]|\?\d+[hl])")
AT_THE_NUMBER = ENTER * 2


def colours(program):
    codes = re.findall(r"\x1b\[([\d;]*)m", program.output.decode())
    return {one for code in codes for one in re.findall(r"\b(?:[34]8;5;\d+|(?:3|4|9|10)[0-8])\b", code)}


@pytest.mark.parametrize("term", ["xterm-256color", "xterm", "screen", "tmux-256color", "linux", "vt100"])
def test_a_lesson_can_be_finished_on(term, login, lesson, finish):
    program = login("learn", lesson, term=term)
    finish(program)
    program.send(CTRL_C)
    assert program.wait() == 0

    is_bare = term in ("linux", "vt100")
    unusual = {one for one in SEQUENCE.findall(program.output.decode()) if not UNIVERSAL.fullmatch(one)}
    xterms_own = {BACKGROUND_QUERY, *(f"\x1b[{cells}X" for cells in range(81))}
    assert unusual <= (set() if is_bare else xterms_own)
    assert program.output.isascii() == is_bare
    assert bool(colours(program)) == (term != "vt100")
    assert all(len(code) == 2 for code in colours(program)), "only the eight colours that all of them have"
    if is_bare:
        assert not program.screen.strip(), "with no second screen, the page must be wiped for the shell"


@pytest.mark.parametrize(
    ("term", "f2", "home", "end", "backspace"),
    [
        ("xterm", "\x1bOQ", "\x1b[H", "\x1b[F", "\x7f"),
        ("linux", "\x1b[[B", "\x1b[1~", "\x1b[4~", "\x7f"),
        ("vt100", "\x1bOQ", "\x01", "\x05", "\x08"),
    ],
    ids=["xterm", "linux", "vt100"],
)
def test_each_terminals_own_keys_work(term, f2, home, end, backspace, login, lesson, store):
    program = login("learn", lesson, term=term)
    program.send(f"{AT_THE_NUMBER}{f2}+{home}20{end}27{backspace}{ENTER}")
    program.wait_for("Correct")
    assert [(attempt.reply, attempt.hints) for attempt in store.attempts()] == [("20+2", 1)]


@pytest.mark.parametrize("enter", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_enter_may_be_sent_as(enter, login, lesson, finish, store):
    finish(login("learn", lesson), enter)
    assert {attempt.verdict for attempt in store.attempts()} == {"correct"}


def test_words_do_all_that_the_function_keys_do(login, example, store):
    program = login("learn", example)
    program.wait_for("Swapping the labels")
    for typed, awaited in [
        ("\x1b[Cskip\r", "labels are"),
        ("?", "type the word"),
        ("qhint\r", "Hint"),
        ("lab\r", "Lab"),
        ("qsolution\r", "┃"),
        ("again\rskip\r", "coefficient on the dummy?"),
        ("back\r", "labels are"),
        ("home\r", "quit"),
    ]:
        program.send(typed)
        program.wait_for(awaited)
    assert [attempt.verdict for attempt in store.attempts()] == ["skipped", "shown", "skipped"]


@pytest.mark.parametrize("env", [{"LANG": "C"}, {}, {"LANG": "C.UTF-8", "LC_ALL": "POSIX"}], ids=str)
def test_without_a_utf8_locale_a_lesson_is_ascii(env, login, lesson, finish):
    program = login("learn", lesson, env=env)
    assert "At the cafe, yhat_i = beta0 + beta1 x_i" in finish(program)[0]
    assert program.output.isascii()


def test_a_utf8_locale_that_the_server_lacks_still_gets_unicode(login, lesson):
    login("learn", lesson, env={"LANG": "xx_XX.UTF-8"}).wait_for("café")


def test_in_the_c_locale_every_screen_is_ascii(login):
    program = login(env={"LANG": "C"})
    program.wait_for("quit")
    for typed, awaited in [
        ("?", "Help"),
        ("qm", "Progress"),
        ("qg", "Glossary"),
        ("\x1b/dummy", "Search"),
        ("\x1bl", "Lab"),
        ("\r\r\r", "rows"),
        *[("\x1b[C", "rows")] * 9,
        ("?", "Help"),
        ("qe ~ é≠\r", "^"),
    ]:
        program.press(typed, quiet=0.05, patience=30)
        program.wait_for(awaited)
    assert program.output.isascii()


def test_in_the_c_locale_practice_and_the_reply_box_are_ascii(login, tmp_path):
    data = tmp_path / "café.csv"
    data.write_text("größe,thé\n1,Zoë\n3,Zoë\n6,Åsa\n8,Åsa\n", encoding="utf-8")
    program = login("practice", data, "größe ~ thé", "--seed", 1, env={"LANG": "C"})
    program.wait_for("f2 hint")
    program.send("é−猫.")
    program.wait_for("> ????.")
    program.send(ENTER)
    program.wait_for("Not marked")
    assert program.output.isascii()


@pytest.mark.parametrize(
    "arguments",
    [["progress"], ["fit", "né.csv", "y ~ x"], ["lab", "penguins", "mass ~ é"], ["--help"]],
    ids=str,
)
def test_in_the_c_locale_reports_and_errors_are_ascii(arguments, login):
    program = login(*arguments, env={"LANG": "C"})
    program.wait()
    assert program.output.strip() and program.output.isascii() and b"Traceback" not in program.output


@pytest.mark.parametrize("mode", [[], ["--plain"]], ids=str)
def test_no_color_leaves_bold_but_no_colour(mode, login, lesson):
    program = login("learn", lesson, *mode, env={"LANG": "C.UTF-8", "NO_COLOR": "1"})
    program.wait_for("is the baseline")
    program.send(f"{AT_THE_NUMBER}1{ENTER}")
    program.wait_for("Not yet")
    assert not colours(program) and b"\x1b[1m" in program.output


def test_a_lesson_can_be_finished_with_no_colour(login, lesson, finish):
    program = login("learn", lesson, env={"LANG": "C.UTF-8", "NO_COLOR": "1"})
    finish(program)
    assert not colours(program)


def contrast_with_white(code):
    """WCAG's ratio, for a colour of xterm's default palette."""
    number = int(code.rpartition(";")[2]) if ";" in code else int(code) - 30
    channels = Color.from_ansi(number).get_truecolor().normalized
    if number < 8:  # xterm's are brighter than Rich's
        channels = [0xCD / 255 * bool(one) for one in channels]
    red, green, blue = (((one + 0.055) / 1.055) ** 2.4 if one > 0.04045 else one / 12.92 for one in channels)
    return 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)


@pytest.mark.parametrize(("background", "is_light"), [("ffff/ffff/ffff", True), ("1e1e/1e1e/1e1e", False)])
def test_colours_darken_only_on_a_light_background(background, is_light, login, lesson, finish):
    program = login("learn", lesson, term="xterm")
    program.wait_for("is the baseline")
    program.send(f"\x1b]11;rgb:{background}\x1b\\?")
    program.wait_for("Help")
    help_ends = len(program.output)
    program.send(ESCAPE)
    finish(program)
    program.output = program.output[help_ends:]
    assert (min(map(contrast_with_white, colours(program))) >= 4.5) == is_light


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_a_lesson_can_be_finished_inside_tmux(login, lesson, finish, server):
    tmux = ["tmux", "-f", "/dev/null", "-S", server.folder / "tmux"]
    try:
        program = login(command=[*tmux, "new", TUTOR, "learn", lesson], size=(80, 25))
        assert "café" in finish(program)[0]
        program.send(CTRL_C)
        assert program.wait() == 0
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True)
