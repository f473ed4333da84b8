"""Textual's terminal driver, made to suit any terminal and to notice one that has gone."""

import os
import re
import select
import signal
from codecs import getincrementaldecoder
from contextlib import suppress
from typing import Any, NoReturn

from textual.drivers.linux_driver import LinuxDriver

from tutor.render.console import is_bare_console
from tutor.tui.keyboard import BACKGROUND_QUERY, Keyboard

# Mode queries, focus reports, kitty's keys and the pointer's shape. We use none, and some terminals print
# them: Apple's shows a "p", and over SSH nothing tells Textual that it is Apple's.
_UNWANTED = re.compile(r"\x1b(\[\?\d+\$p|\[\?1004[hl]|\[[<>]\d*u|\]22;\w*\a)")
_CLEAR = "\x1b[H\x1b[J"
_PADDING = re.compile(r"(?<! ) {6,}(?=\n)")  # half of a page's bytes; styled blanks would end in a reset


def _erase(blanks: re.Match[str]) -> str:
    return f"\x1b[{len(blanks[0])}X"


def hang_up() -> NoReturn:
    """With no terminal there is nothing to restore, and writing would block. Progress is already on disk."""
    os._exit(128 + signal.SIGHUP)


class SturdyDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._woken, self._wake = os.pipe()  # so that the reader can sleep, and still be told to stop

    @property
    def _is_reading(self) -> bool:
        return self._key_thread is not None and self._key_thread.is_alive()

    def write(self, data: str) -> None:
        if not _UNWANTED.fullmatch(data):
            super().write(data if is_bare_console() else _PADDING.sub(_erase, data))

    def start_application_mode(self) -> None:
        if self._is_reading:  # a SIGCONT that followed no suspension
            return
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if self._is_reading and not is_bare_console():
            self.write(BACKGROUND_QUERY)

    def stop_application_mode(self) -> None:
        if is_bare_console():  # it has no second screen, so the shell's prompt would land in our page
            self.write(_CLEAR)
        super().stop_application_mode()

    def suspend_job(self) -> None:
        """Stop until `fg`, unless there is no shell to type it in, as with `ssh -t host tutor`."""
        if os.getpgrp() != os.getsid(0):
            self.suspend_application_mode()
            self._must_signal_resume = True
            os.killpg(os.getpgrp(), signal.SIGSTOP)  # the shell also waits for a launcher such as `uv run`

    def run_input_thread(self) -> None:
        keyboard, decode = Keyboard(), getincrementaldecoder("utf-8")("replace").decode
        while True:
            ready, _, _ = select.select([self.fileno, self._woken], [], [], keyboard.patience)
            if self._woken in ready:
                os.read(self._woken, 1)
                return
            for event in keyboard.feed(decode(self._read())) if ready else keyboard.pause():
                self.process_message(event)

    def disable_input(self) -> None:
        if self._is_reading:
            os.write(self._wake, b".")
        super().disable_input()

    def _read(self) -> bytes:
        with suppress(OSError):
            if data := os.read(self.fileno, 4096):
                return data
        hang_up()
