"""The middle of a robust covariance, in the coordinates of a model's orthonormal basis.

Within a cell, a row of the design is the cell's codes times a few numbers: 1 and each product of measures.
Those numbers are summed first, so that a factor with many levels does not multiply the work on the rows.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tutor.engine.cells import sort_into_groups, stacks_of_equal_size, triangle_of
from tutor.engine.model import Model
from tutor.engine.table import Indices, Matrix, Vector
from tutor.engine.variables import Factor

# A robust kind divides each squared residual by 1 - leverage, raised to this power.
LEVERAGE_POWERS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}

_NUMBERS_AT_ONCE = 500_000


def robust_middle(model: Model, kind: str) -> Matrix:
    numbers, root = _numbers(model), model.solution.root
    middle = np.zeros((model.rank, model.rank))
    for rows in _cell_stacks(model, numbers.shape[1]):
        # The basis rows of each cell are `left @ right`, where `left` is orthonormal and narrow.
        left, few = np.linalg.qr(numbers[rows])
        owners = np.repeat(rows[:, 0], few.shape[1])
        flat = _design_rows(model, owners, few.reshape(len(owners), -1)) @ root
        right = flat.reshape(*few.shape[:2], model.rank)
        weights = model.residuals[rows] ** 2
        if power := LEVERAGE_POWERS[kind]:
            leverage = ((left @ (right @ right.mT)) * left).sum(axis=2)
            _check_leverage(model, kind, rows, leverage)
            weights /= (1 - leverage) ** power
        weighted = (left.mT * weights[:, None, :]) @ left @ right
        middle += flat.T @ weighted.reshape(flat.shape)
    return middle * (model.n / model.df if kind == "HC1" else 1)


def clustered_middle(model: Model, cluster_of: Indices) -> Matrix:
    order, starts = sort_into_groups([cluster_of, *(factor.codes for factor in model.factors)], model.n)
    sums = np.add.reduceat((_numbers(model) * model.residuals[:, None])[order], starts)
    owners = order[starts]
    middle, unfinished, last = np.zeros((model.rank, model.rank)), np.zeros((1, model.rank)), -1
    # In cluster order each cluster's score is finished in turn, so memory does not grow with their number.
    step = _NUMBERS_AT_ONCE // len(model.names)
    for start in range(0, len(owners), step):
        rows = owners[start : start + step]
        firsts = np.flatnonzero(np.diff(cluster_of[rows], prepend=-1))
        scores = (
            np.add.reduceat(_design_rows(model, rows, sums[start : start + step]), firsts)
            @ model.solution.root
        )
        if cluster_of[rows[0]] == last:
            scores[0] += unfinished[0]
        else:
            middle += unfinished.T @ unfinished
        middle += scores[:-1].T @ scores[:-1]
        unfinished, last = scores[-1:], cluster_of[rows[-1]]
    return middle + unfinished.T @ unfinished


def in_basis_of(large: Model, small: Model) -> tuple[Matrix, Vector]:
    """In a model's basis: the basis of one that it contains, and the difference between their fits."""
    own, theirs = _numbers(large), _numbers(small)
    numbers = np.column_stack([own, theirs, small.residuals - large.residuals])
    found = np.zeros((large.rank, small.rank + 1))
    for rows in _cell_stacks(large, numbers.shape[1], small.factors):
        few = triangle_of(numbers[rows])
        owners = np.repeat(rows[:, 0], few.shape[1])
        of_large, of_small, gain = np.split(few.reshape(len(owners), -1), [own.shape[1], -1], axis=1)
        outer = _design_rows(large, owners, of_large) @ large.solution.root
        inner = _design_rows(small, owners, of_small) @ small.solution.root
        found += outer.T @ np.hstack([inner, gain])
    return found[:, :-1], found[:, -1]


def _numbers(model: Model) -> Matrix:
    return np.column_stack([*model.frame.product_values(), np.ones(model.n)])


def _design_rows(model: Model, owners: Indices, numbers: Matrix) -> Matrix:
    """The codes of some rows of the data, times other numbers than their own."""
    codes = model.design.rows({factor: factor.codes[owners] for factor in model.factors}, len(owners))
    codes *= numbers[:, model.design.slots(model.frame.products)]
    return codes


def _cell_stacks(model: Model, width: int, more: Sequence[Factor] = ()) -> Iterator[Indices]:
    order, starts = sort_into_groups([factor.codes for factor in (*model.factors, *more)], model.n)
    for _, rows in stacks_of_equal_size(order, starts):
        step = max(1, _NUMBERS_AT_ONCE // (min(width, rows.shape[1]) * len(model.names)))
        yield from (rows[start : start + step] for start in range(0, len(rows), step))


def _check_leverage(model: Model, kind: str, rows: Indices, leverage: Matrix) -> None:
    if len(exact := rows[leverage > 1 - 1e-9]):
        raise model.frame.table.error_at(
            int(exact.min()),
            f"{kind} is not defined here: the model fits this row exactly, whatever its outcome",
            "It may be alone in its group. Merge that group with another, or use HC1.",
        )
