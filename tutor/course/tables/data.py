"""The data: as rows, as cells, and as prediction plus residual."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from tutor.course import entries
from tutor.course.entries import muted
from tutor.course.figure import Cell, Column, Figure, Grid, Number, noted
from tutor.engine import readings
from tutor.engine.model import Model
from tutor.engine.numbers import show, spell
from tutor.engine.table import Labels, Table, Value
from tutor.engine.variables import Factor, Variable

MOST_ROWS = 36  # beyond this, only the first few are shown
FIRST_ROWS = 6
MOST_CELLS = 60
MOST_ACROSS = 8

ROW = Column("row")


def shown_rows(count: int) -> range:
    return range(count if count <= MOST_ROWS else FIRST_ROWS)


def table(data: Table, names: Sequence[str]) -> Figure:
    chosen = {name: data.column(name) for name in names or data.columns}
    shown = shown_rows(len(data))
    labels = [column for column in chosen.values() if isinstance(column, Labels)]
    groups = [[column.cell(row) for column in labels] for row in shown]
    grid = Grid(
        (ROW, *(Column(name, "names" if one in labels else "numbers") for name, one in chosen.items())),
        tuple(
            (muted(str(row + 1)), *(datum(column.cell(row)) for column in chosen.values())) for row in shown
        ),
        folds=tuple(row for row in shown[1:] if groups[row] != groups[row - 1]),
    )
    return noted(grid, *entries.left_out(len(shown), len(data), "rows"))


def datum(value: Value | None) -> Cell:
    """Data are shown as they were typed, since a learner computes from them; only a long tail is rounded."""
    if value is None or isinstance(value, str):
        return muted("NA") if value is None else value
    typed = spell(float(f"{value:.15g}"))
    return Number.of(value).written(typed if len(typed.partition(".")[2]) <= 6 else show(value))


def variable_column(variable: Variable) -> Column:
    return Column(variable.name, "names" if isinstance(variable, Factor) else "numbers")


def variable_cell(variable: Variable, row: int) -> Cell:
    if isinstance(variable, Factor):
        return variable.levels[int(variable.codes[row])]
    return datum(float(variable.values[row]))


def rows(model: Model) -> Figure:
    shown = shown_rows(model.n)
    body: list[tuple[Cell, ...]] = []
    for row, number in zip(shown, model.frame.row_numbers, strict=False):
        predicted, residual, square = entries.row_parts(model, row)
        predictors = (variable_cell(variable, row) for variable in model.variables)
        outcome = datum(float(model.outcome.values[row]))
        body.append((muted(str(number)), *predictors, outcome, "=", predicted, "+", residual, square))
    headings = (model.outcome.name, "=", "prediction", "+", "residual", "residual²")
    columns = (ROW, *map(variable_column, model.variables), *map(Column, headings))
    body.append((*[""] * (len(columns) - 2), muted("sum"), entries.squares(model)))
    notes = [muted(f"The first {len(shown)} of {model.n:,} rows. The sum is over them all.")]
    return noted(Grid(columns, tuple(body), totals=1), *(notes if len(shown) < model.n else []))


def cells(model: Model, with_fit: bool) -> Figure:
    factors = model.factors
    if len(factors) == 2 and not with_fit and len(factors[1].levels) <= MOST_ACROSS:
        return _two_way(model, *factors)
    groups, found = model.groups, _found(model, MOST_CELLS)
    fitted = model.fitted_means(groups)
    count = math.prod(len(factor.levels) for factor in factors)
    every = product(*(range(len(factor.levels)) for factor in factors)) if count <= MOST_CELLS else found
    body = []
    for levels in islice(every, MOST_CELLS):
        at: dict[str, Value] = {f.name: f.levels[level] for f, level in zip(factors, levels, strict=True)}
        group = found.get(levels)
        labels = [f.levels[level] for f, level in zip(factors, levels, strict=True)]  # two may share a name
        row = [*(labels or ["all rows"]), *_size_and_mean(model, at, group)]
        if with_fit and group is None:
            row += ["" if model.measures else entries.prediction(model, at, model.design_row(at)), ""]
        elif with_fit and group is not None:
            predicted = Number.of(fitted[group], readings.Prediction(model, at))
            miss = entries.group_mean(model, groups, group).quantity - predicted.quantity
            row += [predicted, entries.signed(Number(miss, show(miss.value)))]
        body.append(tuple(row))
    stub = [*map(variable_column, factors)] or [Column("", "names")]
    headings = ["n", f"mean {model.outcome.name}", *(["fitted", "mean - fitted"] if with_fit else [])]
    grid = Grid(
        (*stub, *map(Column, headings)), tuple(body), stub=len(stub), folds=() if count > 12 else None
    )
    return noted(grid, *entries.left_out(MOST_CELLS, len(groups), "cells"))


def _two_way(model: Model, down: Factor, across: Factor) -> Figure:
    found, body = _found(model, MOST_CELLS * MOST_ACROSS), []
    for i, level in enumerate(down.levels[:MOST_CELLS]):
        row: list[Cell] = [level]
        for j, other in enumerate(across.levels):
            size, mean = _size_and_mean(model, {down.name: level, across.name: other}, found.get((i, j)))
            row += [mean, replace(size, text=f"({size})", blank="(?)", tone="muted")]
        body.append(tuple(row))
    columns = [one for label in across.labels for one in (Column(label), Column("(n)"))]
    title = f"Mean {model.outcome.name} by {down.name} and {across.name}"
    grid = Grid((variable_column(down), *columns), tuple(body), title)
    return noted(grid, *entries.left_out(MOST_CELLS, len(down.levels), "levels"))


def _found(model: Model, most: int) -> dict[tuple[int, ...], int]:
    return {tuple(levels): group for group, levels in enumerate(model.groups.levels[:most].tolist())}


def _size_and_mean(model: Model, at: dict[str, Value], group: int | None) -> tuple[Number, Cell]:
    size = Number.of(0 if group is None else model.groups.sizes[group], readings.Count(model, at))
    if group is None:
        return size, muted("empty")
    return size, replace(entries.group_mean(model, model.groups, group), tone="strong")
