"""A class on `tutor serve`, beside OpenSSH starting a fresh `tutor` for each login. All on loopback.

    uv run python -m benchmarks.classroom [--soak SECONDS]

One process plays every student, on the same cores as the server, so its own work is in the times.
"""

import argparse
import asyncio
import getpass
import os
import re
import shlex
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median, quantiles

import asyncssh

from benchmarks.class_server import class_server, descendants, text_of
from benchmarks.measure import TUTOR, machine, print_table
from benchmarks.pty_program import DOWN, ENTER, F
from benchmarks.sshd import LOOPBACK, sshd
from tutor.course.catalog import open_course
from tutor.instructor.classwork import read_class
from tutor.quiz.records import Verdict
from tutor.server.enrol import enrol

BURST, CROWD, SOAK_SECONDS = 40, 100, 300
MID_LESSON_ACTIONS = 16
THINKING_SECONDS = (2, 4)
PATIENCE_SECONDS = 120
MEMORY_SAMPLES = 5
FIRST_LESSONS = len(open_course().entries) - 4  # from these, no one reaches the final quiz in five minutes

_KEY_LINE = re.compile(r"f2 hint|enter (?:next|more|finish|start|continue|open)")


class Student(asyncssh.SSHClientSession[bytes]):
    """Reads pages, answers each question once and mostly wrongly, and then reads its solution."""

    def __init__(self, number: int) -> None:
        self.number, self.marked = number, 0
        self.responses: list[float] = []
        self._output, self._heard_at = b"", 0.0
        self._heard = asyncio.Event()
        self._is_asked = self._has_answered = self._is_choice = False

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._output += data
        self._heard_at = time.perf_counter()
        self._heard.set()

    async def sign_in(self, port: int, user: str, command: str | None = None, **proof: object) -> None:
        """Until the home screen's last line has come."""
        self.connection = await asyncssh.connect(
            LOOPBACK, port, username=user, known_hosts=None, config=None, agent_path=None, **proof
        )
        self._channel, _ = await self.connection.create_session(
            lambda: self, command, term_type="xterm-256color", term_size=(80, 24), encoding=None
        )
        while b"quit" not in self._output:
            await self._hear()

    async def open_lesson(self, pause: float) -> None:
        await self._press(DOWN * (self.number % FIRST_LESSONS) + ENTER, pause)

    async def act(self, pause: float) -> None:
        if not self._is_asked:
            self._has_answered = False
            await self._press(ENTER, pause)
        elif self._has_answered:
            await self._press(F[3], pause)
        else:
            self._has_answered = True
            said = await self._press(("a" if self._is_choice else "7") + ENTER, pause)
            self.marked += bool(re.search("[✓✗] (Correct|Not yet)", said))

    async def _press(self, keys: str, pause: float) -> str:
        """A response lasts until its last byte. The student reads it once `pause` has passed."""
        self._output, start = b"", time.perf_counter()
        self._channel.write(keys.encode())
        await self._hear()
        await asyncio.sleep(pause)
        self.responses.append(self._heard_at - start)
        said = text_of(self._output)
        if key_lines := _KEY_LINE.findall(said):  # the line is sent only when it changes
            self._is_asked = key_lines[-1] == "f2 hint"
        self._is_choice = "letter" in said
        return said

    async def _hear(self) -> None:
        self._heard.clear()
        await asyncio.wait_for(self._heard.wait(), PATIENCE_SECONDS)


SignIn = Callable[[Student], Awaitable[None]]


@dataclass(frozen=True)
class Burst:
    refused: int
    first_paints: Sequence[float]
    megabytes_each: float


def megabytes(pids: Iterable[int]) -> float:
    """Proportional set size: a page that n processes share counts as 1/n for each."""
    kilobytes = 0
    for pid in pids:
        with suppress(OSError):
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            kilobytes += sum(map(int, re.findall(r"^Pss: +(\d+)", rollup, re.MULTILINE)))
    return kilobytes * 1024 / 1e6


async def burst(sign_in: SignIn, server: int) -> Burst:
    """Memory is that of the server and all below it, once everyone is some way into a lesson."""

    async def arrive(student: Student) -> float | None:
        try:
            await sign_in(student)
        except (OSError, asyncssh.Error):
            return None
        return time.perf_counter() - start

    async def work(student: Student) -> None:
        await student.open_lesson(3)
        for _ in range(MID_LESSON_ACTIONS):
            await student.act(1)

    students, start = [Student(number) for number in range(BURST)], time.perf_counter()
    paints = dict(zip(students, await asyncio.gather(*map(arrive, students)), strict=True))
    present = {student: paint for student, paint in paints.items() if paint is not None}
    await asyncio.gather(*map(work, present))
    weight = megabytes([server, *descendants(server)])
    for student in present:
        student.connection.abort()
    return Burst(BURST - len(present), list(present.values()), weight / len(present))


async def with_openssh(scratch: Path) -> Burst:
    with sshd() as server:
        key = asyncssh.read_private_key(server.folder / "user")

        def sign_in(student: Student) -> Awaitable[None]:
            home = f"XDG_DATA_HOME={scratch}/{student.number}"
            command = shlex.join(["exec", "env", "LANG=C.UTF-8", home, TUTOR])
            return student.sign_in(server.port, getpass.getuser(), command, client_keys=[key])

        return await burst(sign_in, server.pid)


def enrolled(folder: Path, count: int) -> Callable[[int], SignIn]:
    """A new class, whose students have passwords; and how they sign in at a port."""
    roster = folder.with_suffix(".csv")
    roster.write_text("user\n" + "".join(f"s{number}\n" for number in range(count)))
    passwords = enrol(folder, roster).passwords
    return lambda port: (
        lambda student: student.sign_in(
            port, f"s{student.number}", password=passwords[f"s{student.number}"], client_keys=None
        )
    )


async def with_class_server(folder: Path) -> Burst:
    sign_in_at = enrolled(folder, BURST)
    with class_server(folder) as server:
        return await burst(sign_in_at(server.port), server.process.pid)


async def soak(folder: Path, seconds: float) -> None:
    async def work(student: Student) -> None:
        random = Random(student.number)
        await asyncio.sleep(random.uniform(0, 2 * THINKING_SECONDS[1]))
        await student.open_lesson(random.uniform(*THINKING_SECONDS))
        while time.monotonic() < end:
            await student.act(random.uniform(*THINKING_SECONDS))

    async def weigh() -> list[list[str]]:
        rows = []
        for sample in range(1, MEMORY_SAMPLES + 1):
            await asyncio.sleep(end - seconds * (1 - sample / MEMORY_SAMPLES) - time.monotonic())
            own, forks = await asyncio.to_thread(weights, server.process.pid)
            rows.append(
                [f"{seconds * sample / MEMORY_SAMPLES:.0f} s", f"{own:.1f} MB", f"{forks / CROWD:.1f} MB"]
            )
        return rows

    def weights(pid: int) -> tuple[float, float]:
        nursery, *forks = descendants(pid)
        return megabytes([pid, nursery]), megabytes(forks)

    sign_in_at, students = enrolled(folder, CROWD), [Student(number) for number in range(CROWD)]
    with class_server(folder) as server:
        await asyncio.gather(*map(sign_in_at(server.port), students))
        end, (busy_before, all_before) = time.monotonic() + seconds, cpu_ticks()
        memory, *_ = await asyncio.gather(weigh(), *map(work, students))
        busy, every = cpu_ticks()
        answers = [one for work in read_class(folder, print) for one in work.attempts]
    took = [seconds * 1000 for student in students for seconds in student.responses]
    rows = {
        "Responses": f"{len(took):,}",
        "Median": f"{median(took):.0f} ms",
        "95%": f"{quantiles(took, n=20)[-1]:.0f} ms",
        "Slowest": f"{max(took):.0f} ms",
        "Within 100 ms (target: 95%)": f"{sum(one <= 100 for one in took) / len(took):.1%}",
        "Answers marked on screen": f"{sum(student.marked for student in students):,}",
        "Answers in the report": f"{sum(one.verdict is not Verdict.SHOWN for one in answers):,}",
        "The machine's cores were busy": f"{(busy - busy_before) / (every - all_before):.0%}",
    }
    print_table(f"{CROWD} students for {seconds:.0f} s", ["", "tutor serve"], rows.items())
    print_table("Memory meanwhile (PSS)", ["After", "Server and nursery", "Each student"], memory)


def cpu_ticks() -> tuple[int, int]:
    """The whole machine's busy time, and all its time."""
    user, nice, system, idle, waiting, *_ = map(int, Path("/proc/stat").read_text().split()[1:8])
    return user + nice + system, user + nice + system + idle + waiting


def compare(ours: Burst, theirs: Burst) -> None:
    def row(name: str, of: Callable[[Burst], float], form: str, target: str = "") -> list[str]:
        return [name, form.format(of(ours)), form.format(of(theirs)), f"{of(ours) / of(theirs):.2f}", target]

    rows = [
        ["Refused", str(ours.refused), str(theirs.refused), "", "none"],
        row("Median first paint", lambda one: median(one.first_paints), "{:.2f} s"),
        row("Slowest first paint", lambda one: max(one.first_paints), "{:.2f} s", "0.4"),
        row("Memory each in mid-lesson (PSS)", lambda one: one.megabytes_each, "{:.1f} MB", "0.6"),
    ]
    print_table(f"{BURST} logins at once", ["", "tutor serve", "OpenSSH", "Ratio", "Target"], rows)


async def main(soak_seconds: float) -> None:
    print(machine(), "\n")
    with tempfile.TemporaryDirectory() as name:
        compare(await with_class_server(Path(name, "burst")), await with_openssh(Path(name)))
        if soak_seconds:
            await soak(Path(name, "soak"), soak_seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the class server beside OpenSSH.")
    parser.add_argument(
        "--soak", type=float, default=SOAK_SECONDS, metavar="SECONDS", help="shorten it; 0 leaves it out"
    )
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    asyncio.run(main(min(parser.parse_args().soak, SOAK_SECONDS)))
