"""Data in memory: named columns of numbers or of labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tutor.engine.work_limit import spend
from tutor.errors import TutorError, suggest
from tutor.values import frozen

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]
Value: TypeAlias = str | float


def zeroed(values: Vector, below: float | np.floating | Vector) -> Vector:
    """Exact zeros for the entries that are so small as to be rounding error.

    >>> zeroed(np.array([1.0, -1e-17]), below=1e-12).tolist()
    [1.0, 0.0]
    """
    return np.where(np.abs(values) < below, 0.0, values)


@frozen(eq=False)
class Numbers:
    """A numeric column. NaN stands for a missing value; nothing is infinite."""

    values: Vector

    def __len__(self) -> int:
        return len(self.values)

    @property
    def missing(self) -> Mask:
        return np.isnan(self.values)

    def take(self, rows: Indices | Mask) -> "Numbers":
        return Numbers(self.values[rows])

    def cell(self, row: int) -> float | None:
        value = float(self.values[row])
        return None if np.isnan(value) else value


@frozen(eq=False)
class Labels:
    """A text column: row i holds `levels[codes[i]]`, and a code of -1 is a missing value.

    `doubt` is set where the text may not be labels at all, as when one typo spoils a column of numbers.
    It is raised only if a model uses the column. `ordered` says that the levels are in their author's order;
    otherwise a model sorts them.
    """

    codes: Indices
    levels: tuple[str, ...]
    doubt: TutorError | None = None
    ordered: bool = False

    @classmethod
    def of(cls, cells: Iterable[str | None]) -> "Labels":
        seen: dict[str, int] = {}
        codes = [-1 if cell is None else seen.setdefault(cell, len(seen)) for cell in cells]
        return cls(np.array(codes, dtype=np.int32), tuple(seen))

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def missing(self) -> Mask:
        return self.codes < 0

    def take(self, rows: Indices | Mask) -> "Labels":
        return replace(self, codes=self.codes[rows])

    def cell(self, row: int) -> str | None:
        return None if self.codes[row] < 0 else self.levels[int(self.codes[row])]


Column: TypeAlias = Numbers | Labels


@frozen(eq=False)
class Table:
    """Columns of equal length. `file` and `lines` (one for each row) let an error name its place."""

    columns: Mapping[str, Column]
    file: str | None = None
    lines: Indices | None = field(default=None, repr=False)

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[Value | None]]) -> "Table":
        """Build a table from lists, in which None is a missing value.

        >>> Table.of({"g": ["a", "b"], "y": [1, None]}).row(1)
        {'g': 'b', 'y': None}
        """
        return cls({name: _column_of(cells) for name, cells in columns.items()})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise TutorError(f'there is no column "{name}"', suggest(name, self.columns, "columns"))
        return self.columns[name]

    def row(self, row: int) -> dict[str, Value | None]:
        return {name: column.cell(row) for name, column in self.columns.items()}

    def take(self, rows: Indices | Mask) -> "Table":
        spend(len(self.columns) * (3 + len(rows) / 5))
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return Table(columns, self.file, None if self.lines is None else self.lines[rows])

    def keeping(self, name: str, values: Sequence[Value]) -> "Table":
        """The rows in which a column holds one of these values, each of which must occur.

        >>> Table.of({"g": ["a", "b", "c"]}).keeping("g", ["c", "a"]).row(1)
        {'g': 'c'}
        """
        return self.take(self._holding(name, values))

    def doubling(self, name: str, value: Value) -> "Table":
        """Each row in which a column holds this value is followed by a copy of itself."""
        return self.take(np.repeat(np.arange(len(self)), 1 + self._holding(name, [value])))

    def _holding(self, name: str, values: Sequence[Value]) -> Mask:
        column = self.column(name)
        spend(len(self) * (2 + len(values) / 10))
        cells = [column.cell(row) for row in range(len(self))]
        for value in values:
            if value not in cells:
                known = sorted({str(cell) for cell in cells if cell is not None})
                raise TutorError(f'no row has {name} = "{value}"', suggest(str(value), known, "values"))
        return np.array([cell in values for cell in cells], dtype=bool)

    def with_column(self, name: str, column: Column) -> "Table":
        return replace(self, columns={**self.columns, name: column})

    def error_at(self, row: int, message: str, remedy: str) -> TutorError:
        """An error about one row, placed at its line if the table came from a file."""
        if self.lines is None:
            return TutorError(f"row {row + 1}: {message}", remedy)
        return TutorError(message, remedy, file=self.file, line=int(self.lines[row]))


def _column_of(cells: Sequence[Value | None]) -> Column:
    if any(isinstance(cell, str) for cell in cells):
        return Labels.of(None if cell is None else str(cell) for cell in cells)
    return Numbers(np.array(cells, dtype=np.float64))
