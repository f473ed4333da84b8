"""`tutor fit`: read a file, fit a formula, and print what it found."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tutor.course.samples import read_data
from tutor.engine.analysis import Request, analyse
from tutor.engine.model import Model, fit
from tutor.engine.table import Table

QUIET_SECONDS = 0.3  # a shorter read shows no progress


def fit_file(data: str, request: Request, missing: Sequence[str], as_json: bool) -> None:
    analysis = analyse(request, _read_for(request, data, missing))
    # Each form is imported only when it is wanted: Rich takes longer to load than a small fit takes to run.
    if as_json:
        from tutor.plain.fit_json import to_json

        print(to_json(analysis))
    else:
        from tutor.render.console import Terminal
        from tutor.render.figures import draw
        from tutor.render.fit_report import fit_report

        Terminal().say(draw(fit_report(analysis)))


def read_and_fit(data: str, formula: str, missing: Sequence[str]) -> Model:
    """Built-in data that has no file goes by its name."""
    table = _read_for(Request(formula), data, missing)
    return fit(formula, replace(table, file=table.file or data))


def _read_for(request: Request, data: str, missing: Sequence[str]) -> Table:
    """Just the columns that a request needs."""
    with reading_progress() as report:
        return read_data(data, missing, request.columns, report)


@contextmanager
def reading_progress() -> Iterator[Callable[[float], None]]:
    """Show how much has been read on a terminal's stderr, and wipe it at the end."""
    is_terminal, due, shown = sys.stderr.isatty(), time.monotonic() + QUIET_SECONDS, ""

    def report(fraction: float) -> None:
        nonlocal shown
        if is_terminal and time.monotonic() >= due and (text := f"Reading {fraction:.0%}") != shown:
            shown = text
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
