"""Start-up and response of the real program on a pty, beside the floor: a Textual app with one widget.

uv run python -m benchmarks.interface
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import median, quantiles

from benchmarks.measure import TUTOR, machine, print_table
from benchmarks.pty_program import ENTER, ESCAPE, F, Program, Response
from tutor.course.catalog import Entry, open_course
from tutor.course.lesson import load_lesson

ROUNDS = 3
IDLE_SECONDS = 3
FLOOR = """
from textual.app import App
from textual.widgets import Static

class Floor(App):
    def compose(self):
        yield Static("The floor")

Floor().run()
"""


def launch(command: Sequence[str], marker: str) -> tuple[float, float]:
    """Seconds until `marker` is written, and resident megabytes then, for a learner who is new."""
    with tempfile.TemporaryDirectory() as home, Program(command, {"XDG_DATA_HOME": home}) as program:
        return program.first_paint(marker), program.resident_bytes / 1e6


def start_up(entries: Sequence[Entry]) -> None:
    """Every lesson's first page is timed, each right after a floor of its own."""
    seconds, megabytes, times, weights = (defaultdict(list) for _ in range(4))
    for entry in list(entries) * ROUNDS:
        floor = launch([sys.executable, "-c", FLOOR], "The floor")
        runs = {
            "Floor": floor,
            "Home screen": launch([TUTOR], "quit"),
            "A lesson's first page": launch([TUTOR, "learn", entry.id], "back"),
            "Plain mode's first page": launch([TUTOR, "learn", entry.id, "--plain"], plain_prompt(entry)),
        }
        for name, (took, weighed) in runs.items():
            seconds[name].append(took)
            megabytes[name].append(weighed)
            times[name, entry].append(took / floor[0])
            weights[name].append(weighed / floor[1])
    rows = []
    for name in seconds:
        by_lesson = [median(times[name, entry]) for entry in entries]
        time = f"{median(seconds[name]) * 1000:.0f} ms", f"{median(by_lesson):.2f}", f"{max(by_lesson):.2f}"
        rows.append([name, *time, f"{median(megabytes[name]):.0f} MB", f"{median(weights[name]):.2f}"])
    print_table("Start-up", ["", "Time", "× floor", "Slowest lesson", "Memory", "× floor"], rows)


def plain_prompt(entry: Entry) -> str:
    first, *rest = load_lesson(entry).pages[0].items
    opening = next((item for item in (first, *rest) if hasattr(item, "given")), None)
    return "\n> " if opening is first or (opening and not opening.given) else "[Enter]"


def walk_to_the_summary(program: Program, press: Callable[[str, str], None]) -> None:
    """Give a wrong answer and ask for the solution at each question. `press` takes keys and their name."""
    while "Summary" not in program.screen.partition("\n")[0]:
        if "f2 hint" in program.screen:
            is_choice = "letter" in program.screen
            press(*(("a", "A choice") if is_choice else ("7", "One typed key")))
            press(ENTER, "Marked answer")
            if "f2 hint" in program.screen:
                press(F[3], "Solution")
        press(ENTER, "Page turn")


def responses(entries: Sequence[Entry]) -> None:
    """Walk every lesson to its end."""
    seen: dict[str, list[Response]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as home, Program([TUTOR], {"XDG_DATA_HOME": home}) as program:
        program.wait_for("quit")
        program.press("", quiet=1)

        def press(keys: str, action: str | None = None) -> None:
            seen[action or ""].append(program.press(keys, quiet=0.06, patience=5))

        for _ in entries:
            press(ENTER, "Opening a screen")
            walk_to_the_summary(program, press)
        press(ESCAPE)
        program.press("", quiet=1)
        before = program.cpu_seconds
        idle = program.press("", quiet=IDLE_SECONDS).bytes, (program.cpu_seconds - before) * 1000

    rows = []
    for action, made in seen.items():
        if action:
            took, sent = [one.seconds * 1000 for one in made], [one.bytes for one in made]
            tail = quantiles(took, n=20, method="inclusive")[-1] if len(took) > 1 else took[0]
            rows.append(
                [
                    action,
                    str(len(made)),
                    f"{median(took):.0f} ms",
                    f"{tail:.0f} ms",
                    f"{median(sent):,.0f}",
                    f"{max(sent):,}",
                ]
            )
    print_table("Response at 80x24", ["", "Count", "Median", "95%", "Median bytes", "Most bytes"], rows)
    print(f"Idle for {IDLE_SECONDS} s: {idle[0]} bytes, {idle[1]:.1f} ms of CPU.")


if __name__ == "__main__":
    print(machine(), "\n")
    start_up(open_course().entries)
    responses(open_course().entries)
