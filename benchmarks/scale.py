"""Each command and screen at the usual size and at ten times that, in CPU time.

uv run python -m benchmarks.scale [lessons | attempts | students | levels]...
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import TypeAlias

from benchmarks import scale_inputs as inputs
from benchmarks.measure import TUTOR, cpu_seconds, machine, print_table
from benchmarks.pty_program import DOWN, ENTER, ESCAPE, F, Program

Timings: TypeAlias = Iterator[tuple[str, float]]

_QUIET_SECONDS = 0.12  # longer than any timer that the app sets after a paint
_IDLE_CPU = 0.002


def command(folder: Path, *arguments: str | Path, typed: str = "") -> float:
    return cpu_seconds([TUTOR, *arguments], {"XDG_DATA_HOME": str(folder)}, typed)


def full_screen(folder: Path, *arguments: str | Path) -> Program:
    return Program([TUTOR, *map(str, arguments)], {"XDG_DATA_HOME": str(folder)})


def painted(program: Program, sign: str) -> float:
    """From launch until `sign` is written. What the app then does in the background is waited out."""
    program.first_paint(sign)
    seconds = program.cpu_seconds
    _settle(program)
    return seconds


def pressed(program: Program, keys: str, sign: str = "") -> float:
    """All the work that the keys cause. `sign` must then be on the screen."""
    before = program.cpu_seconds
    program.press(keys, quiet=0, patience=60)
    _settle(program)
    program.wait_for(sign)
    return program.cpu_seconds - before


def _settle(program: Program) -> None:
    before = -1.0
    while program.cpu_seconds - before > _IDLE_CPU:
        before = program.cpu_seconds
        program.press("", quiet=_QUIET_SECONDS)


def lessons(folder: Path, count: int) -> Timings:
    course = inputs.write_course(folder / "course", count)
    inputs.write_progress(folder, course, attempts=20 * count)
    with full_screen(folder, "learn", course.folder) as program:
        yield "home", painted(program, "quit")
        yield "a key at home", pressed(program, DOWN)
        yield "progress screen", pressed(program, "m", "Concepts")
        pressed(program, ESCAPE)
        yield "opening search", pressed(program, "/", "Search")
        yield "a search", pressed(program, "mean", "1 of")
        pressed(program, ESCAPE)
        yield "opening review", pressed(program, "p", "Review")
        yield "first answer", pressed(program, F[3], "Solution")
    yield "plain home", command(folder, "learn", course.folder)
    yield "plain search", command(folder, "learn", course.folder, typed="search mean\n")
    yield "plain review", command(folder, "practice", course.folder)
    yield "`progress`", command(folder, "progress", course.folder)
    yield "`check --draws 1`", command(folder, "check", course.folder, "--draws", "1")


def attempts(folder: Path, count: int) -> Timings:
    inputs.write_progress(folder, inputs.BUILT_IN, count)
    with full_screen(folder) as program:
        yield "home", painted(program, "quit")
        yield "opening a lesson", pressed(program, ENTER, "back")
        turns, answers = list[float](), list[float]()
        while len(answers) < 3:
            if ">  a number" in program.screen:
                pressed(program, "987654")
                answers.append(pressed(program, ENTER, "Not yet"))
            turns.append(pressed(program, F[6] if "f6 skip" in program.screen else ENTER))
        yield "a page turn", median(turns)
        yield "a marked answer", median(answers)
        yield "back home", pressed(program, F[9], "quit")
        yield "opening review", pressed(program, "p", "Review")
    yield "plain lesson, 9 replies", command(folder, "learn", "baselines", typed="987654\na\nsolution\n" * 3)
    yield "plain review", command(folder, "practice")
    yield "`progress`", command(folder, "progress")
    yield "`progress --json`", command(folder, "progress", "--json")
    yield "`handin`", command(folder, "handin", folder / "ada.json", "--name", "Ada")


def students(folder: Path, count: int) -> Timings:
    roster = inputs.write_roster(folder / "roster.csv", count)
    yield "`enrol`", command(folder, "enrol", folder / "class", roster)
    inputs.write_classwork(folder, folder / "class", folder / "handins")
    yield "`report` on hand-ins", command(folder, "report", folder / "handins")
    yield "`report` on a class", command(folder, "report", folder / "class")


def levels(folder: Path, count: int) -> Timings:
    model = inputs.write_stores(folder / "stores.csv", count), "sales ~ store + season + price"
    yield "`fit`", command(folder, "fit", *model)
    yield "`fit --json --se HC1`", command(folder, "fit", *model, "--json", "--se", "HC1")
    with full_screen(folder, "lab", *model) as program:
        yield "lab", painted(program, "Fit:")
        yield "lab: next baseline", pressed(program, "b", "Same fit")
        yield "lab: next coding", pressed(program, "c", "Same fit")
        yield "lab: scrolling", pressed(program, DOWN)
        views = [pressed(program, key) for key in "2345678RPS"]
        yield "lab: median view", median(views)
        yield "lab: slowest view", max(views)
    yield "plain lab, 2 moves", command(folder, "lab", *model, typed="baseline\ncoding\n")
    with full_screen(folder, "practice", *model, "--seed", "1") as program:
        yield "practice", painted(program, "hint")
        yield "practice: slowest of 5 questions", max(pressed(program, F[6]) for _ in range(5))
    yield (
        "plain practice, 5 solutions",
        command(folder, "practice", *model, "--seed", "1", typed="solution\n" * 5),
    )


USUAL: dict[Callable[[Path, int], Timings], int] = {lessons: 18, attempts: 10_000, students: 100, levels: 50}


def rows(timings: Callable[[Path, int], Timings], usual: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        small, large = dict(timings(Path(one), usual)), dict(timings(Path(other), 10 * usual))
    yield [f"**{timings.__name__.capitalize()}**", f"**{usual:,}**", f"**{10 * usual:,}**", ""]
    for name, seconds in small.items():
        yield [name, f"{1000 * seconds:,.0f}", f"{1000 * large[name]:,.0f}", f"{large[name] / seconds:.1f}"]


if __name__ == "__main__":
    print(machine(), "\n")
    chosen = [one for one in USUAL if one.__name__ in sys.argv[1:]] or list(USUAL)
    table = [row for one in chosen for row in rows(one, USUAL[one])]
    print_table("Ten times the usual size, in ms of CPU", ["", "Usual", "Tenfold", "Ratio"], table)
