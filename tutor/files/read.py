"""Read a data file, or a lesson's inline table, into a table."""

import csv
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tutor.engine.table import Table, Value

MISSING = ("NA", "N/A", "#N/A", "NaN", ".")


def read_table(
    path: Path,
    *,
    missing: Sequence[str] | None = None,
    wanted: Collection[str] | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Table:
    return parse_table(path.read_text("utf-8-sig"), file=str(path), missing=missing)


def parse_table(text: str, *, file: str, first_line: int = 1, missing: Sequence[str] | None = None) -> Table:
    absent = {"", *(MISSING if missing is None else missing)}
    rows = enumerate(csv.reader(text.splitlines(), skipinitialspace=True), first_line)
    (_, header), *body = [(line, row) for line, row in rows if row]
    columns: dict[str, Sequence[Value | None]] = {}
    for place, name in enumerate(header):
        cells = [None if row[place].strip() in absent else row[place].strip() for _, row in body]
        try:
            columns[name.strip()] = [None if cell is None else float(cell) for cell in cells]
        except ValueError:
            columns[name.strip()] = cells
    return replace(Table.of(columns), file=file, lines=np.array([line for line, _ in body]))
