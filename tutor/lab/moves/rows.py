"""Moves on small data: edit, append or delete a row. The file is never touched."""

import csv
import re
from collections.abc import Mapping
from dataclasses import replace
from io import StringIO

import numpy as np

from tutor.engine.model import fit, fit_frame
from tutor.engine.table import Column, Labels, Numbers, Table
from tutor.engine.variables import level_text
from tutor.errors import TutorError
from tutor.files.cells import MISSING, tidy
from tutor.files.numerals import read_numeral
from tutor.lab.command import Command, Prompt
from tutor.lab.state import Lab

MOST_ROWS = 5000

_NUMBERED = re.compile(r"([0-9]{1,9})\b[ :,]*(.*)", re.DOTALL)


def edit(lab: Lab, text: str) -> Lab:
    row, rest = _row_and_rest(lab, text)
    return _refitted(lab, _written(lab.table, row, _cells(lab, rest)), row, f"Edited row {row + 1}")


def append(lab: Lab, text: str) -> Lab:
    """Columns that are not named are copied from the chosen row."""
    _check_size(lab)
    count = len(lab.table)
    longer = lab.table.take(np.append(np.arange(count), lab.chosen_row))
    return _refitted(lab, _written(longer, count, _cells(lab, text)), count, f"Added row {count + 1}")


def delete(lab: Lab, text: str) -> Lab:
    row, rest = _row_and_rest(lab, text or str(lab.chosen_row + 1))
    if rest or len(lab.table) == 1:
        raise TutorError("delete takes one row, and must leave another", "For example: delete 3.")
    shorter = lab.table.take(np.arange(len(lab.table)) != row)
    return _refitted(lab, shorter, min(row, len(shorter) - 1), f"Deleted row {row + 1}")


def _check_size(lab: Lab) -> None:
    if len(lab.table) > MOST_ROWS:
        raise TutorError(f"rows can be changed only in data of up to {MOST_ROWS:,}", "Edit the file instead.")


def _row_and_rest(lab: Lab, text: str) -> tuple[int, str]:
    _check_size(lab)
    found = _NUMBERED.fullmatch(text)
    if not found or not 1 <= int(found[1]) <= len(lab.table):
        raise TutorError("which row?", f"Start with its number, from 1 to {len(lab.table):,}.")
    return int(found[1]) - 1, found[2]


def _written(table: Table, row: int, cells: Mapping[str, str]) -> Table:
    for name, cell in cells.items():
        table = table.with_column(name, _with_cell(table.column(name), row, cell, name))
    return table


def _cells(lab: Lab, text: str) -> Mapping[str, str]:
    """A value for every column that is shown, in order, or `name = value` for some."""
    cells = [tidy(cell) for cell in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))]
    named = {name.strip(" `"): value.strip() for name, _, value in (cell.partition("=") for cell in cells)}
    is_named = bool(cells) and all("=" in cell for cell in cells)
    if is_named and (len(cells) != len(lab.columns) or named.keys() <= lab.table.columns.keys()):
        return named
    if len(cells) != len(lab.columns):
        remedy = f"Give {', '.join(lab.columns[:12])}; or name some: COLUMN = VALUE."
        raise TutorError(f"a row has {len(lab.columns)} values, and this has {len(cells)}", remedy)
    return dict(zip(lab.columns, cells, strict=True))


def _with_cell(column: Column, row: int, cell: str, name: str) -> Column:
    is_missing = cell in ("", *MISSING)
    if isinstance(column, Labels):
        is_missing = is_missing and cell not in column.levels
        levels = column.levels if is_missing or cell in column.levels else (*column.levels, cell)
        codes = column.codes.astype(np.int32)
        codes[row] = -1 if is_missing else levels.index(cell)
        return replace(column, codes=codes, levels=levels)
    numeral = read_numeral(cell)
    value = np.nan if is_missing else numeral and numeral.with_point
    if value is None:
        raise TutorError(f'{name} holds numbers, and "{cell}" is not one', "Type a number, or NA.")
    values = column.values.copy()
    values[row] = value
    return Numbers(values)


def _refitted(lab: Lab, table: Table, row: int, did: str) -> Lab:
    model = fit(str(lab.model.formula), Table(table.columns))  # its rows are no longer the file's lines
    if lab.model.constraints and model.names == lab.model.names:
        model = fit_frame(model.formula, model.frame, lab.model.constraints)
    return replace(lab.moved(model, did), row=row)


def _as_typed(lab: Lab) -> str:
    _check_size(lab)
    cells = []
    for name in lab.columns:
        value = lab.table.column(name).cell(lab.chosen_row)
        cell = StringIO()
        csv.writer(cell, lineterminator="").writerow(["" if value is None else level_text(value)])
        cells.append(cell.getvalue())
    return ", ".join(cells)


def _columns(lab: Lab) -> str:
    return ", ".join(lab.columns)


def _is_small(lab: Lab) -> bool:
    return len(lab.table) <= MOST_ROWS


EDIT = Command(
    "edit", "r", "ROW VALUES", "Change a row: all its values, or COLUMN = VALUE.", edit,
    offer="rows", suits=_is_small, asks=True, view="data",
    prompt=lambda lab: Prompt({}, f"{lab.chosen_row + 1}: {_as_typed(lab)}", _columns(lab)),
)  # fmt: skip
APPEND = Command(
    "append", "n", "VALUES", "Add a row.", append,
    offer="rows", suits=_is_small, asks=True, view="data",
    prompt=lambda lab: Prompt({}, _as_typed(lab), _columns(lab)),
)  # fmt: skip
DELETE = Command("delete", "z", "ROW", "Delete a row.", delete, offer="rows", suits=_is_small, view="data")
