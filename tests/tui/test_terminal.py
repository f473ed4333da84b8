"""The real program on a real terminal."""

import re
import signal
import termios

import pytest

from benchmarks.measure import TUTOR
from benchmarks.pty_program import CTRL_C, ENTER, Program

RIGHT = "\x1b[C"


@pytest.fixture
def at_a_number(example):
    with Program([TUTOR, "learn", str(example)]) as program:
        program.wait_for("Swapping the labels")
        program.send(f"{RIGHT}b{ENTER}{ENTER}")
        program.wait_for("labels are")
        yield program


@pytest.mark.parametrize("how", [CTRL_C, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_stopping_restores_the_terminal_and_keeps_progress(at_a_number, store, how):
    program = at_a_number
    program.send(how) if how == CTRL_C else program.process.send_signal(how)
    assert program.wait() == 0
    assert termios.tcgetattr(program.slave) == program.modes_before
    assert program.output.rindex(b"\x1b[?1049l") > program.output.rindex(b"\x1b[?1049h")
    assert program.output.rindex(b"\x1b[?25h") > program.output.rindex(b"\x1b[?25l")
    assert [attempt.verdict for attempt in store.attempts()] == ["correct"]


def test_the_terminal_is_never_switched_to_kitty_keys_which_we_cannot_read(at_a_number):
    assert not re.search(rb"\x1b\[>\d*u", at_a_number.output)


def test_a_closed_terminal_ends_the_program(at_a_number, store):
    at_a_number.hang_up()
    at_a_number.process.wait(timeout=20)
    assert len(store.attempts()) == 1


@pytest.mark.parametrize(
    "keys", [b"\xe9\xff", b"\x1b[200~" + b"7" * 200_000 + b"\x1b[201~", b"\x1b[200~\n\x1b[201~x"], ids=len
)
def test_any_bytes_in_the_answer_box_are_safe(at_a_number, store, keys):
    at_a_number.send(keys + ENTER.encode())
    at_a_number.wait_for("Not marked")
    assert len(store.attempts()) == 1


def test_no_key_typed_ahead_is_lost_or_reordered(example, store):
    with Program([TUTOR, "learn", str(example.parent)]) as program:
        program.wait_for("Swapping the labels")
        program.send(f"{ENTER}{RIGHT}b{ENTER}{ENTER}1009\x7f1{ENTER}1002{ENTER}skip{ENTER}")
        program.wait_for("coefficient on the dummy?")
    assert [attempt.reply for attempt in store.attempts()] == ["b", "1001", "1002", ""]


def test_an_idle_screen_sends_nothing(at_a_number):
    at_a_number.press("1", quiet=0.5)
    assert at_a_number.press("", quiet=1.2).bytes == 0


def test_the_c_locale_gets_ascii_only(example):
    with Program([TUTOR, "learn", str(example.parent)], {"LANG": "C"}) as program:
        program.wait_for("Swapping the labels")
        program.send(f"{ENTER}{RIGHT}a{ENTER}")
        program.wait_for("Not yet")
        assert program.output.isascii()
