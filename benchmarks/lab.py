"""How fast the lab answers a key, on a real 80x24 terminal.

uv run python -m benchmarks.lab [--rows N] [--rounds N]
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median

from benchmarks.fit import FORMULA, write_data
from benchmarks.measure import TUTOR, machine, print_table
from benchmarks.pty_program import CTRL_C, ENTER, Program, Response

RIGHT, LEFT = "\x1b[C", "\x1b[D"

# For each action: the keys that lead up to it, and the keys that are timed, in turn.
ON_LESSON_DATA = {
    "next baseline": ("", ["b"]),
    "next coding": ("", ["c"]),
    "intercept on or off": ("", ["i"]),
    "interaction on or off": (f"asex{ENTER}2", ["x"]),
    "next view": ("", [RIGHT]),
    "a step in squares": (f"psquares{ENTER}", [LEFT, RIGHT]),
    "a step in slide": (f"pslide{ENTER}", [RIGHT, LEFT]),
    "one shuffle": (f"pshuffle{ENTER}", [RIGHT]),
}
ON_LARGE_DATA = {
    "next baseline": ("", ["b"]),
    "next coding": ("", ["c"]),
    "next baseline, on the plot": ("2", ["b"]),
}
HEADINGS = ("Key", "Median ms", "Slowest ms", "Median KB", "Most KB")


def settled(program: Program, keys: str) -> Response:
    """Until the last byte, however long the work takes."""
    start, before = time.perf_counter(), len(program.output)
    seconds = program.press(keys).seconds
    while "working..." in program.screen:
        program.read(60)
        seconds = time.perf_counter() - start + program.press("").seconds
    return Response(seconds, len(program.output) - before)


def timed(
    data: str, formula: str, actions: Mapping[str, tuple[str, list[str]]], rounds: int
) -> Iterator[list[str]]:
    for name, (before, keys) in actions.items():
        with Program([TUTOR, "lab", data, formula]) as program:
            program.wait_for("Fit:")
            settled(program, before)
            responses = [settled(program, keys[turn % len(keys)]) for turn in range(rounds)]
        times, sizes = [1000 * one.seconds for one in responses], [one.bytes / 1000 for one in responses]
        yield [name, f"{median(times):.0f}", f"{max(times):.0f}", f"{median(sizes):.1f}", f"{max(sizes):.1f}"]


def during_a_refit(data: str) -> Iterator[list[str]]:
    """Centring a column goes back to every row."""
    with Program([TUTOR, "lab", data, FORMULA]) as program:
        program.wait_for("Fit:")
        program.send("m" * 30)
        program.wait_for("working...")
        for name, keys, sign in (("open the formula", "e", "formula >"), ("type a letter", "Q", "Q")):
            start = time.perf_counter()
            program.send(keys)
            program.wait_for(sign)
            yield [name, f"{1000 * (time.perf_counter() - start):.0f}"]
        start = time.perf_counter()
        program.send(CTRL_C)
        program.wait()
        yield ["quit", f"{1000 * (time.perf_counter() - start):.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    print(machine(), "\n")
    print_table("Penguins", HEADINGS, timed("penguins", "mass ~ species", ON_LESSON_DATA, options.rounds))
    with tempfile.TemporaryDirectory() as folder:
        data = str(write_data(Path(folder) / "large.csv", options.rows))
        title = f"{options.rows:,} rows: {FORMULA}"
        print_table(title, HEADINGS, timed(data, FORMULA, ON_LARGE_DATA, options.rounds))
        print_table("While a refit is running", ("Action", "ms"), during_a_refit(data))


if __name__ == "__main__":
    main()
