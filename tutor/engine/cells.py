"""The rows, reduced once to a few for each cell. No later fit costs anything that grows with the rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from tutor.engine.table import Indices, Matrix, Vector
from tutor.engine.work_limit import spend
from tutor.values import frozen


@frozen(eq=False)
class Cells:
    """What least squares needs to know of some numeric columns, in each combination of levels that has rows.

    Everything is measured from `shift`, the columns' overall means, which keeps the digits of data like
    1000000.4. `spread` holds rows with the same cross-products as the deviations from a cell's own means:
    those for which `spread_cell` is that cell.
    """

    levels: Indices  # cell × factor
    sizes: Vector
    shift: Vector
    means: Matrix  # cell × column
    spread: Matrix
    spread_cell: Indices


def reduce_rows(factors: Sequence[Indices], columns: Sequence[Vector]) -> Cells:
    spend(len(columns[0]) * (len(factors) / 10 + len(columns) ** 2 / 1000))
    order, starts = sort_into_groups(factors, len(columns[0]))
    sizes = np.diff(starts, append=len(order))
    shift = np.array([column.mean() for column in columns])
    means = np.empty((len(starts), len(columns)))
    spreads, owners = [], []
    for cells, rows in stacks_of_equal_size(order, starts):
        block = np.stack(
            [column[rows] - centre for column, centre in zip(columns, shift, strict=True)], axis=1
        )
        means[cells] = block.mean(axis=2)
        block -= means[cells, :, None]
        deviations = block.swapaxes(1, 2)
        factor = triangle_of(deviations) if rows.shape[1] > 1 else deviations[:, :0]
        spreads.append(factor.reshape(-1, len(columns)))
        owners.append(np.repeat(cells, factor.shape[1]))
    levels = np.array([codes[order[starts]] for codes in factors], dtype=np.intp).reshape(-1, len(starts)).T
    return Cells(levels, sizes.astype(float), shift, means, np.vstack(spreads), np.concatenate(owners))


def stacks_of_equal_size(order: Indices, starts: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Groups of one size, and their rows. LAPACK takes a stack at once, so many small groups cost no more."""
    sizes = np.diff(starts, append=len(order))
    for size in sorted(set(sizes.tolist())):
        groups = np.flatnonzero(sizes == size)
        yield groups, order[starts[groups, None] + np.arange(size)]


def triangle_of(rows: Matrix) -> Matrix:
    """The R of a QR factorisation: as few rows as columns, with the same cross-products."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


def sort_into_groups(factors: Sequence[Indices], rows: int) -> tuple[Indices, Indices]:
    """An order of the rows that puts equal levels together, and where in it each group starts.

    >>> [part.tolist() for part in sort_into_groups([np.array([1, 0, 1])], 3)]
    [[1, 0, 2], [0, 1]]
    """
    order = np.lexsort(factors[::-1]) if len(factors) else np.arange(rows)
    is_first = np.zeros(rows, dtype=bool)
    is_first[0] = True
    for codes in factors:
        ordered = codes[order]
        is_first[1:] |= ordered[1:] != ordered[:-1]
    return order, np.flatnonzero(is_first)
