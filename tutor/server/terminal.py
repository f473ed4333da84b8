"""A student's terminal: what is believed of the client's, and the pseudo-terminal that stands for it."""

import os
import re
import socket
import termios
from collections.abc import Mapping

IUTF8 = 0o40000  # so that Backspace takes a whole character; termios does not name it before Python 3.13
LOCALE_VARIABLES = ("LC_ALL", "LC_CTYPE", "LANG")
# Leave the other screen, show the cursor, wrap lines, unmark pastes, reset the colours, and go to the last
# row, where nothing is overwritten even if the student had gone over to plain mode.
RESTORE = b"\x1b[?1049l\x1b[?25h\x1b[?7h\x1b[?2004l\x1b[0m\x1b[999B"

_INPUT_FLAGS, _CHARACTERS = 0, 6


def vetted_environment(term: str | None, sent: Mapping[bytes, bytes]) -> dict[str, str]:
    """All that a client decides of its process's environment. `term` is None with no terminal.

    >>> vetted_environment("xterm", {b"LANG": b"de_DE.utf8", b"PYTHONPATH": b"/tmp", b"NO_COLOR": b"yes"})
    {'TERM': 'xterm', 'LANG': 'C.UTF-8', 'NO_COLOR': '1'}
    """
    term = term if term and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,39}", term) else "dumb"
    # Windows' ssh and PuTTY send no locale, and show UTF-8. A VT100 does not.
    usual = b"C" if re.match(r"vt\d", term) else b"UTF-8"
    locale = next(filter(None, (sent.get(name.encode()) for name in LOCALE_VARIABLES)), usual)
    environment = {"TERM": term, "LANG": "C.UTF-8" if re.search(rb"(?i)utf-?8", locale) else "C"}
    return environment | ({"NO_COLOR": "1"} if sent.get(b"NO_COLOR") else {})


def open_pty(erase: int | None) -> tuple[int, int]:
    """Our end and the student's. `erase` is what the client's Backspace sends."""
    ours, theirs = os.openpty()
    modes = termios.tcgetattr(theirs)
    modes[_INPUT_FLAGS] = modes[_INPUT_FLAGS] & ~termios.IXON | IUTF8
    for key in (termios.VSUSP, termios.VQUIT):  # there is no shell to come back to
        modes[_CHARACTERS][key] = bytes([os.fpathconf(theirs, "PC_VDISABLE")])
    if erase in (0x08, 0x7F):
        modes[_CHARACTERS][termios.VERASE] = bytes([erase])
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    return ours, theirs


def open_pipe() -> tuple[int, int]:
    ours, theirs = socket.socketpair()
    return ours.detach(), theirs.detach()


def end_input(ours: int) -> None:
    if os.isatty(ours):
        os.write(ours, b"\x04\x04")  # the first may only end an unfinished line
    else:
        with socket.socket(fileno=os.dup(ours)) as pipe:
            pipe.shutdown(socket.SHUT_WR)
