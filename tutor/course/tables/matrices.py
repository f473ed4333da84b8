"""The design matrix, a factor's codes, and the algebra of least squares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tutor.course import entries
from tutor.course.figure import Beside, Cell, Column, Figure, Grid, Note, Number, Rows, noted
from tutor.course.tables.data import ROW, shown_rows, variable_cell, variable_column
from tutor.engine import readings
from tutor.engine.algebra import normal_equations
from tutor.engine.comparison import implied_weights
from tutor.engine.design import INTERCEPT
from tutor.engine.model import Model
from tutor.engine.numbers import show_fraction
from tutor.engine.quantity import Reading
from tutor.engine.table import Matrix, Value, Vector
from tutor.engine.variables import Factor
from tutor.errors import TutorError

MOST_COLUMNS = 16
MOST_LEVELS = 24


def _fraction(value: float, reading: Reading | None = None) -> Number:
    """Zeros recede, so that the pattern of the rest shows."""
    return Number.of(value, reading, "plain" if value else "muted").written(show_fraction(float(value)))


def _columns(all_parts: Sequence[tuple[str, ...]]) -> list[Column]:
    """Where space is short, g[b]:h[v] is headed "b" over "× v", unless levels alone would be ambiguous."""
    briefs = [
        tuple(part.partition("[")[2].removesuffix("]") or part for part in parts) for parts in all_parts
    ]
    if len(set(briefs)) < len(briefs):
        briefs = list(all_parts)
    return [
        Column(":".join(parts), brief=(brief[0], *(f"× {part}" for part in brief[1:])))
        for parts, brief in zip(all_parts, briefs, strict=True)
    ]


def design(model: Model) -> Figure:
    factors = [factor for factor in model.factors if not factor.is_dummy]
    body: list[tuple[Cell, ...]] = []
    if model.measures:
        shown, in_all, plural = shown_rows(model.n), model.n, "rows"
        stub = [ROW, *map(variable_column, factors)]
        numbers = model.frame.row_numbers
        for row, values in zip(shown, model.design_rows(slice(len(shown))), strict=True):
            at = {f.name: f.levels[f.codes[row]] for f in model.factors}
            labels = (variable_cell(factor, row) for factor in factors)
            body.append((entries.muted(str(numbers[row])), *labels, *_design_row(model, values, at)))
    else:
        groups = model.groups
        shown, in_all, plural = range(min(len(groups), MOST_LEVELS)), len(groups), "kinds of row"
        stub = [*map(variable_column, factors), Column("rows")]
        for group, values in zip(
            shown, model.design.rows(groups.points(len(shown)), len(shown)), strict=True
        ):
            at = groups.where(group)
            size = Number.of(groups.sizes[group], readings.Count(model, at), "muted")
            count = replace(size, text=f"{size} ×", blank="? ×")
            body.append((*(at[f.name] for f in factors), count, *_design_row(model, values, at)))
    return noted(
        Grid(
            (*stub, *_columns(model.design.column_parts[:MOST_COLUMNS])),
            tuple(body),
            stub=len(stub),
            is_matrix=True,
        ),
        *entries.left_out(len(shown), in_all, plural),
        *entries.left_out(MOST_COLUMNS, len(model.names), "columns"),
        *entries.dependences(model),
    )


def _design_row(model: Model, values: Vector, at: Mapping[str, Value]) -> list[Number]:
    row = []
    for column, value in enumerate(values[:MOST_COLUMNS]):
        block = model.design.block_of(column)
        own = {one.name: at[one.name] for one in block.variables if isinstance(one, Factor)}
        code = readings.Code(model, model.names[column], own)
        row.append(Number.of(value) if block.product else _fraction(value, code))
    return row


def codes(model: Model, name: str, with_weights: bool) -> Figure:
    factor = model.factor(name)
    blocks = [block for block in model.design.blocks if factor in block.variables]
    part = blocks[0].parts[blocks[0].variables.index(factor)]
    names, levels = part.names[:MOST_COLUMNS], factor.levels[:MOST_LEVELS]
    body: Rows = tuple(
        (
            level,
            *(
                _fraction(value, _code(model, one, name, level))
                for one, value in zip(names, row, strict=False)
            ),
        )
        for level, row in zip(levels, part.codes, strict=False)
    )
    coding = model.design.codings.get(factor)
    is_in_full = part.is_in_full
    title = "a column for every level" if is_in_full else coding.title if coding else "a 0/1 column"
    grid = Grid(
        (variable_column(factor), *_columns([(one,) for one in names])),
        body,
        f"Codes: {title}",
        is_matrix=True,
    )
    figure: Figure = grid
    if with_weights:
        figure = Beside((grid, _weights(model, factor, part.names, is_in_full)))
    notes = entries.left_out(MOST_LEVELS, len(factor.levels), "levels")
    return noted(figure, *notes, *entries.left_out(MOST_COLUMNS, len(part.names), "columns"))


def _code(model: Model, column: str, factor: str, level: str) -> Reading | None:
    return readings.Code(model, column, {factor: level}) if column in model.names else None


def _weights(model: Model, factor: Factor, names: Sequence[str], is_in_full: bool) -> Figure:
    count = len(factor.levels)
    is_of_means = len(model.variables) == 1 and model.fits_every_mean
    if is_in_full:
        weights = np.eye(count)
    elif len(names) < count:
        weights, names = implied_weights(model, factor), (INTERCEPT, *names)
    else:
        return Note.of(
            "With an intercept these codes are singular, so they imply no weights.", tone="caution"
        )
    columns = (Column("coefficient", "names"), *map(Column, factor.levels[:MOST_LEVELS]))
    body: Rows = tuple(
        (name, *map(_fraction, row[:MOST_LEVELS]))
        for name, row in zip(names[:MOST_COLUMNS], weights, strict=False)
    )
    return Grid(
        columns,
        body,
        f"Weights on each level's {'mean' if is_of_means else 'prediction'}",
        is_matrix=True,
    )


def algebra(model: Model) -> Figure:
    if len(model.names) > MOST_COLUMNS:
        message = (
            f"the algebra is shown for up to {MOST_COLUMNS} columns, and this model has {len(model.names):,}"
        )
        raise TutorError(message, "Drop a term, or merge rare levels.")
    found = normal_equations(model)
    names = model.names
    crossed = _matrix("X'X", (_decimals if model.measures else _fractions)(found.xtx), names)
    totals = _matrix("X'y", _decimals(found.xty[:, None]))
    b = [[entries.estimate(model, column)] for column in range(len(names))]
    if found.inverse is None:
        singular = Note.of(
            "X'X is singular: it has no inverse, and many b fit equally well.", tone="caution", explains=True
        )
        return noted(Beside((crossed, totals)), singular, *entries.dependences(model))
    inverse = _matrix("(X'X)⁻¹", _fractions(found.inverse))
    solved = _matrix("b, constrained" if model.constraints else "b = (X'X)⁻¹X'y", b)
    return Beside((crossed, inverse, totals, solved))


def _fractions(values: Matrix) -> list[list[Number]]:
    """Fractions if every entry is a simple one, since a mixture is hard to read."""
    rows = [[_fraction(value) for value in row] for row in values]
    return _decimals(values) if any("." in number.text for row in rows for number in row) else rows


def _decimals(values: Matrix) -> list[list[Number]]:
    return [
        [entries.in_full(Number.of(value, tone="plain" if value else "muted")) for value in row]
        for row in values
    ]


def _matrix(title: str, rows: Sequence[Sequence[Number]], names: Sequence[str] = ()) -> Grid:
    stub = [Column("", "names")] * bool(names)
    body: Rows = tuple((*names[index : index + 1], *row) for index, row in enumerate(rows))
    return Grid((*stub, *[Column("")] * len(rows[0])), body, title, stub=len(stub), is_matrix=True)
