"""A real program on a real pseudo-terminal, for benchmarks and for the tests that need one."""

import contextlib
import fcntl
import os
import select
import signal
import struct
import subprocess
import termios
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import pyte

ENTER, ESCAPE, DOWN, CTRL_C = "\r", "\x1b", "\x1b[B", "\x03"
F = {1: "\x1bOP", 2: "\x1bOQ", 3: "\x1bOR", 4: "\x1bOS", 5: "\x1b[15~", 6: "\x1b[17~", 9: "\x1b[20~"}


class Response(NamedTuple):
    seconds: float  # until its last byte
    bytes: int


class Program:
    def __init__(
        self, command: Sequence[str], env: Mapping[str, str] = {}, size: tuple[int, int] = (80, 24)
    ) -> None:
        self.master, self.slave = os.openpty()
        self.output = b""
        self._screen = pyte.Screen(*size)
        self._stream, self._fed = pyte.ByteStream(self._screen), 0
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        self.started = time.perf_counter()
        # `setsid --ctty` makes the pty its controlling terminal, so that signals arrive as in a login.
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**os.environ, "TERM": "xterm-256color", "LANG": "C.UTF-8", **env},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    @property
    def screen(self) -> str:
        self._stream.feed(self.output[self._fed :])
        self._fed = len(self.output)
        return "\n".join(line.rstrip() for line in self._screen.display)

    @property
    def resident_bytes(self) -> int:
        return int(self._proc("statm").split()[1]) * os.sysconf("SC_PAGE_SIZE")

    @property
    def cpu_seconds(self) -> float:
        """By Linux's clock for the process, which also counts the threads that have ended."""
        return time.clock_gettime(~self.process.pid << 3 | 2)  # clock_getcpuclockid(3), which Python lacks

    def send(self, keys: str | bytes) -> None:
        data = keys.encode() if isinstance(keys, str) else keys
        os.set_blocking(self.master, False)
        while data:  # reading too, or a long paste would block on the program's own output
            readable, writable, _ = select.select([self.master], [self.master], [])
            data = data[os.write(self.master, data[:4096]) :] if writable else data
            self.output += os.read(self.master, 1 << 16) if readable else b""

    def read(self, timeout: float) -> bool:
        if not select.select([self.master], [], [], timeout)[0]:
            return False
        self.output += os.read(self.master, 1 << 16)
        return True

    def first_paint(self, text: str, timeout: float = 60) -> float:
        """Seconds from launch until `text` was written."""
        while text.encode() not in self.output:
            if not self.read(timeout):
                raise TimeoutError(f"{text!r} never came:\n{self.screen}")
        return time.perf_counter() - self.started

    def wait_for(self, text: str, timeout: float = 60) -> str:
        """The screen, once it shows `text`."""
        deadline = time.monotonic() + timeout
        while text not in self.screen:
            if not self.read(max(deadline - time.monotonic(), 0)):
                raise TimeoutError(f"{text!r} never came:\n{self.screen}")
        return self.screen

    def press(self, keys: str, quiet: float = 0.25, patience: float = 0) -> Response:
        """Send keys, and read until `quiet` seconds of silence. The first byte may take `patience` longer."""
        before, start = len(self.output), time.perf_counter()
        self.send(keys)
        last = start
        while self.read(quiet + patience * (len(self.output) == before)):
            last = time.perf_counter()
        return Response(last - start, len(self.output) - before)

    def wait(self, timeout: float = 30) -> int:
        """Its exit code, with all its output read."""
        deadline = time.monotonic() + timeout
        while self.read(0.05) or self.process.poll() is None:
            if time.monotonic() > deadline:
                raise TimeoutError(f"still running:\n{self.screen}")
        return self.process.returncode

    def resize(self, columns: int, rows: int) -> None:
        self._screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def hang_up(self) -> None:
        """Close the terminal under it."""
        for end in (self.master, self.slave):
            with contextlib.suppress(OSError):
                os.close(end)
        self.master = self.slave = -1

    def _proc(self, name: str) -> str:
        return Path(f"/proc/{self.process.pid}/{name}").read_text()
