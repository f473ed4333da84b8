"""Textual's terminal driver, made to survive bad bytes and to notice a terminal that has gone."""

import os
import select
import signal
from codecs import getincrementaldecoder
from contextlib import suppress
from typing import Any, NoReturn

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_ESCAPE_POLL = 0.02  # seconds; a lone Esc is told from the start of a sequence by the pause after it
_POLLS_AFTER_INPUT = 15


def hang_up() -> NoReturn:
    """With no terminal there is nothing to restore, and writing would block. Progress is already on disk."""
    os._exit(128 + signal.SIGHUP)


class SturdyDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._woken, self._wake = os.pipe()  # so that the reader can sleep, and still be told to stop

    def run_input_thread(self) -> None:
        parser, decode = XTermParser(), getincrementaldecoder("utf-8")("replace").decode
        polls = 0
        while True:
            ready, _, _ = select.select([self.fileno, self._woken], [], [], _ESCAPE_POLL if polls else None)
            if self._woken in ready:
                return
            polls = _POLLS_AFTER_INPUT if ready else polls - 1
            text = decode(self._read()) if ready else ""
            for event in [*(parser.feed(text) if text else ()), *parser.tick()]:
                self.process_message(event)

    def disable_input(self) -> None:
        os.write(self._wake, b".")
        super().disable_input()

    def _read(self) -> bytes:
        with suppress(OSError):
            if data := os.read(self.fileno, 4096):
                return data
        hang_up()
