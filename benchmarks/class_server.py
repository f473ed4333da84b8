"""The real `tutor serve` on a loopback port, for benchmarks and for the tests that need one."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import TUTOR

_ESCAPES = re.compile(rb"\x1b(\[[0-?]*[ -/]*[@-~]|\].*?(\a|\x1b\\))")


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[str]
    port: int
    log: Path


@contextmanager
def class_server(folder: Path) -> Iterator[Server]:
    log = folder.with_suffix(".log")
    command = [TUTOR, "serve", str(folder), "--port", "0"]
    with (
        log.open("a") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            assert process.stdout
            if not (ready := re.fullmatch(r"Listening on 127\.0\.0\.1:(\d+)\n", process.stdout.readline())):
                raise RuntimeError(f"the server did not start:\n{log.read_text()}")
            yield Server(process, int(ready[1]), log)
        finally:
            process.terminate()


def descendants(pid: int) -> list[int]:
    children: list[int] = []
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            children += map(int, (task / "children").read_text().split())
    return [one for child in children for one in (child, *descendants(child))]


def text_of(output: bytes) -> str:
    """What was written to a terminal, without its escape codes."""
    return _ESCAPES.sub(b"", output).decode(errors="replace")
