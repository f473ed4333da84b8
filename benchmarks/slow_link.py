"""What the app adds to the round trip, through OpenSSH and a slow link. The floor is `cat` echoing a key.

uv run python -m benchmarks.slow_link
"""

import tempfile
from collections import defaultdict
from dataclasses import replace
from statistics import median

from benchmarks.interface import walk_to_the_summary
from benchmarks.measure import TUTOR, machine, print_table
from benchmarks.pty_program import Program, Response
from benchmarks.relay import BITS_PER_SECOND, ROUND_TRIP, Relay
from benchmarks.sshd import Sshd, sshd
from tutor.course.catalog import open_course

LESSONS = 3
ECHOES = 20
QUIET = 0.2  # seconds of silence that end a response; a packet takes 46 ms


def echoes(server: Sshd) -> list[Response]:
    with (
        Relay(server.port) as relay,
        Program(replace(server, port=relay.port).ssh(["sh", "-c", "echo ready; cat"])) as program,
    ):
        program.wait_for("ready")
        return [program.press("7", QUIET, patience=10) for _ in range(ECHOES)]


def take_lesson(server: Sshd, lesson: str, seen: dict[str, list[Response]]) -> None:
    with tempfile.TemporaryDirectory() as home, Relay(server.port) as relay:
        env = {"XDG_DATA_HOME": home, "LANG": "C.UTF-8"}
        with Program(replace(server, port=relay.port).ssh([TUTOR, "learn", lesson], env)) as program:
            program.wait_for("back")
            program.press("", quiet=1)

            def press(keys: str, action: str) -> None:
                seen[action].append(program.press(keys, QUIET, patience=10))

            walk_to_the_summary(program, press)


def row(action: str, made: list[Response]) -> list[str]:
    beyond = sorted((one.seconds - ROUND_TRIP) * 1000 for one in made)
    times = (f"{one:.0f} ms" for one in (median(beyond), beyond[int(0.95 * len(beyond))], beyond[-1]))
    return [action, str(len(made)), *times, f"{median(one.bytes for one in made):,.0f}"]


if __name__ == "__main__":
    print(machine(), "\n")
    with sshd() as server:
        seen = defaultdict(list, {"Floor: an echo": echoes(server)})
        for entry in open_course().entries[:LESSONS]:
            take_lesson(server, entry.id, seen)
    print_table(
        f"Last byte, beyond a {ROUND_TRIP * 1000:.0f} ms round trip at {BITS_PER_SECOND // 1000} kbit/s",
        ["", "Count", "Median", "95%", "Slowest", "Median bytes"],
        [row(action, made) for action, made in seen.items()],
    )
