"""What the benchmarks share: running whole processes in turn, and printing a Markdown table."""

import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeAlias, TypeVar

Command: TypeAlias = Sequence[str | Path]
Key = TypeVar("Key")

TUTOR = str(Path(sys.executable).with_name("tutor"))

_MAXRSS_PER_MB = 10**6 if sys.platform == "darwin" else 10**6 / 1024


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run(command: Command, keep_output: bool = True) -> Run:
    """Wall time and peak resident memory. A child's peak starts at its parent's, so keep the caller small."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output) as child:
            _, status, usage = os.wait4(child.pid, 0)
            seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, command)
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / _MAXRSS_PER_MB, output.read() if keep_output else "")


def cpu_seconds(command: Command, env: Mapping[str, str] = {}, typed: str = "") -> float:
    """Unlike wall time, this barely moves when the machine is busy."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=typed.encode(), env={**os.environ, **env}, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def race(commands: Mapping[Key, Command], rounds: int, keep_output: bool = True) -> dict[Key, Run]:
    """Each command's median time and memory. They take turns, so that a busy spell slows them all."""
    laps = [[run(command, keep_output) for command in commands.values()] for _ in range(rounds)]
    return {
        key: Run(median(one.seconds for one in runs), median(one.megabytes for one in runs), runs[-1].output)
        for key, runs in zip(commands, zip(*laps, strict=True), strict=True)
    }


def machine() -> str:
    system = f"{platform.system()} {platform.machine()}"
    return f"{system}, {os.cpu_count()} cores, Python {platform.python_version()}"


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column holds names, and the others numbers."""
    rule = ["---", *["--:"] * (len(headings) - 1)]
    lines = (f"| {' | '.join(cells)} |" for cells in (headings, rule, *rows))
    print(f"### {title}\n", *lines, "", sep="\n", flush=True)
