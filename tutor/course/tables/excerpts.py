"""A few rows of a long table: just the coefficients or cells that are named."""

from collections.abc import Mapping, Sequence
from itertools import islice, product

from tutor.course import entries
from tutor.course.entries import muted
from tutor.course.figure import Cell, Column, Figure, Grid, Note, Number, noted
from tutor.course.tables.data import MOST_CELLS, variable_column
from tutor.engine import readings
from tutor.engine.decimals import decimals_on_scale, decimals_to_predict
from tutor.engine.model import Model
from tutor.engine.numbers import show
from tutor.engine.table import Value


def some_coefficients(model: Model, names: Sequence[str]) -> Figure:
    columns = sorted({model.design.find(name) for name in names})
    is_decided = all(map(model.is_identified, columns))
    body = []
    for column in columns:
        number = entries.estimate(model, column) if is_decided else entries.printed(model, column, "strong")
        if not model.solution.omitted[column]:
            number = _to_work_from(number, decimals_to_predict(model, column))
        body.append((model.names[column], number))
    grid = Grid(
        (Column("coefficient", "names"), Column("estimate" if is_decided else "R prints")), tuple(body)
    )
    return noted(grid, *_part_of(len(columns), len(model.names), "coefficients"))


def some_cells(model: Model, levels: Mapping[str, Sequence[Value]]) -> Figure:
    """A factor that `levels` does not name keeps all of its own."""
    kept = {factor: list(range(len(factor.levels))) for factor in model.factors}
    for name, chosen in levels.items():
        factor = model.factor(name)
        kept[factor] = sorted(set(map(factor.find, chosen)))
    groups, decimals = model.groups, decimals_on_scale(model)
    body: list[tuple[Cell, ...]] = []
    for cell in islice(product(*kept.values()), MOST_CELLS):
        at: dict[str, Value] = {f.name: f.levels[level] for f, level in zip(kept, cell, strict=True)}
        group = groups.find(cell)
        size = Number.of(0 if group is None else groups.sizes[group], readings.Count(model, at))
        mean = None if group is None else _to_work_from(entries.group_mean(model, groups, group), decimals)
        body.append((*map(str, at.values()), size, mean or muted("empty")))
    columns = (*map(variable_column, kept), Column("n"), Column(f"mean {model.outcome.name}"))
    return noted(Grid(columns, tuple(body), stub=len(kept)), *_part_of(len(body), len(groups), "cells"))


def _to_work_from(number: Number, decimals: int) -> Number:
    """More decimals than usual, where those would hide what matters: latitudes are all 47.61."""
    if abs(float(number.text) - number.value) <= 0.5 * 10.0**-decimals:
        return number
    return number.written(show(number.value, decimals + 1))


def _part_of(shown: int, in_all: int, plural: str) -> list[Note]:
    return [muted(f"{shown} of {in_all:,} {plural}.")] if shown < in_all else []
