"""A tabular figure with some of its numbers left for the learner to fill in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from tutor.course.figure import Beside, Cell, Figure, Grid, Note, Number, Stack
from tutor.engine import readings
from tutor.engine.numbers import same
from tutor.errors import TutorError, suggest
from tutor.values import frozen

MOST_BLANKS = 40

# With no `blanks`, a table asks for the first of these that it holds.
_WORTH_ASKING = ((readings.Prediction, readings.Residual), (readings.Mean,), (readings.Coefficient,))


class Blank(NamedTuple):
    """`line` is the grid and the row that it is in; `row` and `column` are their names."""

    number: Number
    line: tuple[int, int]
    position: int  # in its row
    row: str
    column: str

    @property
    def place(self) -> str:
        return f"{self.row}, {self.column}" if self.column else self.row


@frozen
class Form:
    """The grids that have blanks, each with the indices of its blank columns, below any `captions`."""

    captions: tuple[Note, ...]
    grids: tuple[tuple[Grid, tuple[int, ...]], ...]

    @classmethod
    def of(cls, figure: Figure, names: Sequence[str]) -> "Form":
        """`names` are headings of columns, or titles of whole grids."""
        parts = list(_parts(figure.concealing(None)))
        grids = [_without_totals(part) for part in parts if isinstance(part, Grid)]
        if not grids:
            raise TutorError("this figure is not a table", "Use design, codes, cells, rows or coefficients.")
        chosen = _named(grids, names) if names else [(grids[0], _by_default(grids[0]))]
        leading = parts[: next(index for index, part in enumerate(parts) if isinstance(part, Grid))]
        captions = (part for part in leading if isinstance(part, Note) and not _numbers(part.pieces))
        form = cls(tuple(captions), tuple(_without_clues(grid, blank) for grid, blank in chosen if blank))
        if not 0 < len(form.blanks) <= MOST_BLANKS:
            remedy = f'A table may have 1 to {MOST_BLANKS}. Name the columns to fill with "blanks: ...".'
            raise TutorError(f"this table has {len(form.blanks)} blanks", remedy)
        return form

    @cached_property
    def blanks(self) -> tuple[Blank, ...]:
        """In reading order. Where one column holds them all, their rows are enough to name them."""
        is_wide = sum(len(indices) for _, indices in self.grids) > 1
        return tuple(
            Blank(cell, (which, at), index, _row_name(grid, at), _column_name(grid, index) * is_wide)
            for which, (grid, indices) in enumerate(self.grids)
            for at, row in enumerate(grid.rows)
            for index in indices
            if isinstance(cell := row[index], Number)
        )

    def holding(self, entries: Sequence[Cell]) -> Figure:
        """The table with an entry in each blank."""
        placed: Mapping[tuple[int, ...], Cell] = {
            (*blank.line, blank.position): entry for blank, entry in zip(self.blanks, entries, strict=True)
        }
        grids = (
            replace(
                grid,
                rows=tuple(
                    tuple(placed.get((which, at, index), cell) for index, cell in enumerate(row))
                    for at, row in enumerate(grid.rows)
                ),
            )
            for which, (grid, _) in enumerate(self.grids)
        )
        return Stack((*self.captions, Beside(tuple(grids))))


def _parts(figure: Figure) -> Iterator[Figure]:
    if isinstance(figure, Stack | Beside):
        for part in figure.figures:
            yield from _parts(part)
    else:
        yield figure


def _without_totals(grid: Grid) -> Grid:
    """Nor is it folded, so that reading order is plain."""
    return replace(grid, rows=grid.rows[: len(grid.rows) - grid.totals], totals=0, folds=None)


def _numbers(cells: Sequence[Cell]) -> list[Number]:
    return [cell for cell in cells if isinstance(cell, Number)]


def _column(grid: Grid, index: int) -> list[Number]:
    return _numbers([row[index] for row in grid.rows])


def _fillable(grid: Grid) -> tuple[int, ...]:
    return tuple(index for index in range(grid.stub, len(grid.columns)) if _column(grid, index))


def _holds(grid: Grid, index: int, kinds: tuple[type, ...]) -> bool:
    return any(isinstance(number.quantity.reading, kinds) for number in _column(grid, index))


def _by_default(grid: Grid) -> tuple[int, ...]:
    if grid.is_matrix:
        return _fillable(grid)
    found = (tuple(i for i in _fillable(grid) if _holds(grid, i, kinds)) for kinds in _WORTH_ASKING)
    return next(filter(None, found), ())


def _named(grids: Sequence[Grid], names: Sequence[str]) -> list[tuple[Grid, tuple[int, ...]]]:
    known = [name for grid in grids for index in _fillable(grid) for name in _names_of(grid, index) if name]
    for name in names:
        if name not in known:
            remedy = suggest(name, dict.fromkeys(known), "columns")
            raise TutorError(f'this table has no column "{name}" to fill', remedy)
    return [(grid, tuple(i for i in _fillable(grid) if {*names} & {*_names_of(grid, i)})) for grid in grids]


def _names_of(grid: Grid, index: int) -> tuple[str, str]:
    return grid.columns[index].heading, grid.title


def _without_clues(grid: Grid, blank: tuple[int, ...]) -> tuple[Grid, tuple[int, ...]]:
    """Leave out the columns that are worked out from the blank ones, and those that repeat one."""

    def is_clue(index: int) -> bool:
        if grid.is_matrix or index < grid.stub or index in blank or _holds(grid, index, (readings.Count,)):
            return False
        is_follower = index > blank[0] and (index > blank[-1] or bool(_column(grid, index)))
        return is_follower or any(_repeats(grid, index, other) for other in blank)

    kept = [index for index in range(len(grid.columns)) if not is_clue(index)]
    rows = tuple(tuple(row[index] for index in kept) for row in grid.rows)
    narrower = replace(grid, columns=tuple(grid.columns[index] for index in kept), rows=rows)
    return narrower, tuple(map(kept.index, blank))


def _repeats(grid: Grid, index: int, other: int) -> bool:
    """As the observed means repeat the fitted values of a model that fits every mean."""
    pairs = [pair for row in grid.rows if len(pair := _numbers([row[index], row[other]])) == 2]
    return _holds(grid, index, (readings.Mean,)) and all(same(a.value, b.value) for a, b in pairs)


def _row_name(grid: Grid, at: int) -> str:
    stub = list(zip(grid.columns, grid.rows[at][: grid.stub], strict=False))
    names = [cell for column, cell in stub if column.holds == "names" and isinstance(cell, str)]
    is_numbered = any(column.heading == "row" for column, _ in stub)
    return " & ".join(names) if names and not is_numbered else f"row {at + 1}"


def _column_name(grid: Grid, index: int) -> str:
    return grid.columns[index].heading or f"column {index - grid.stub + 1} of {grid.title}"
