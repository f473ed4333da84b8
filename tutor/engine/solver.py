"""Least squares by QR: the one solver behind every fit."""

from collections.abc import Iterator

import numpy as np

from tutor.engine.cells import triangle_of
from tutor.engine.design import Design
from tutor.engine.frame import Frame
from tutor.engine.table import Indices, Mask, Matrix, Vector, zeroed
from tutor.engine.work_limit import spend
from tutor.values import frozen

TOLERANCE = 1e-7  # R's: a column goes when less than this share of its norm is left after the earlier ones

_ROUNDING = 1e-13
_ROWS_AT_ONCE = 4096


@frozen(eq=False)
class Problem:
    """A regression turned so that it has no more rows than columns. Lengths and angles are as in the data.

    The outcome is `y + y_shift * constant`.
    """

    constant: Vector
    x: Matrix
    y: Vector
    y_shift: float

    @property
    def whole_y(self) -> Vector:
        return self.y + self.y_shift * self.constant


@frozen(eq=False)
class Basis:
    """An orthonormal basis for the columns of x: `x @ root == q`, so `root @ root.T` inverts x'x."""

    kept: Mask
    q: Matrix
    root: Matrix
    null: Matrix  # a row for each omitted column: weights on the columns that give zero

    def coefficients(self, y: Vector) -> Vector:
        found = self.root @ (self.q.T @ y)
        noise = _ROUNDING * np.linalg.norm(y) * np.linalg.norm(self.root, axis=1)
        return zeroed(found, below=noise)

    def residual(self, y: Vector) -> Vector:
        return y - self.q @ (self.q.T @ y)

    def spans(self, y: Vector) -> bool:
        return bool(np.linalg.norm(self.residual(y)) <= TOLERANCE * np.linalg.norm(y))


@frozen(eq=False)
class Solution:
    """`estimates` has 0 for an omitted column. Adding any row of `null` to it fits equally well."""

    estimates: Vector
    omitted: Mask
    root: Matrix  # the estimates' covariance is σ² root @ root.T
    null: Matrix
    dependencies: Matrix  # as `null`, but before any constraint
    sse: float
    has_constant: bool

    @property
    def rank(self) -> int:
        return int(self.root.shape[1])

    def identifies(self, combination: Vector) -> bool:
        """Whether every equally good fit gives these weights on the coefficients the same value."""
        shifts = np.abs(self.null @ combination)
        return bool(np.all(shifts <= TOLERANCE * (np.abs(self.null) @ np.abs(combination))))

    def fixes(self, combination: Vector) -> bool:
        """Whether the constraints alone decide the value of these weights on the coefficients."""
        used = np.flatnonzero(combination)
        moves = np.abs(combination[used] @ self.root[used])
        limit = 1e-9 * np.abs(combination[used]) @ np.linalg.norm(self.root[used], axis=1)
        return self.identifies(combination) and bool(np.all(moves <= limit))


@frozen(eq=False)
class Restriction:
    """The coefficients that meet some constraints: `start + directions @ anything`."""

    start: Vector
    directions: Matrix
    free: Mask


def make_problem(design: Design, frame: Frame) -> Problem:
    """Stack the cells' reduced rows under this design's codes, and fold them into one triangle."""
    cells = frame.cells
    # A column is its codes times a product of measures. One with no measure reads an added slot: 1 + 0.
    slots = design.slots(frame.products)
    shifts = np.append(cells.shift[:-1], 1.0)[slots]
    offsets = shifts * [len(b.product) == len(b.parts) for b in design.blocks for _ in b.columns]

    spend((len(cells.sizes) + len(cells.spread)) * len(slots) * (1 / 20 + len(slots) / 4000))
    triangle = _within_cells(design, frame, slots)
    for rows, codes in _coded(design, frame, cells.levels):
        roots = np.sqrt(cells.sizes[rows, None])
        means = cells.means[rows] * roots
        deviations = np.column_stack([means[:, :-1], np.zeros(len(means))])[:, slots]
        x = codes * deviations + roots * (codes * shifts - offsets)
        triangle = triangle_of(np.vstack([np.hstack([roots, x, means[:, -1:]]), triangle]))
    # The constant has one non-zero entry now, so putting the offsets back costs the other rows no digits.
    ones = triangle[:, 0]
    return Problem(ones, triangle[:, 1:-1] + np.outer(ones, offsets), triangle[:, -1], float(cells.shift[-1]))


def _within_cells(design: Design, frame: Frame, slots: Indices) -> Matrix:
    """Only the outcome and the columns with a measure vary within a cell, so the rest are left out."""
    cells = frame.cells
    varying = [column for block in design.blocks if block.product for column in block.columns]
    narrow = np.empty((0, len(varying) + 1))
    for rows, codes in _coded(design, frame, cells.levels[cells.spread_cell]):
        spread = cells.spread[rows]
        x = codes[:, varying] * spread[:, slots[varying]]
        narrow = triangle_of(np.vstack([narrow, np.hstack([x, spread[:, -1:]])]))
    wide = np.zeros((len(narrow), len(slots) + 2))
    wide[:, [*(column + 1 for column in varying), -1]] = narrow
    return wide


def _coded(design: Design, frame: Frame, levels: Indices) -> Iterator[tuple[slice, Matrix]]:
    for start in range(0, len(levels), _ROWS_AT_ONCE):
        some = levels[rows := slice(start, start + _ROWS_AT_ONCE)]
        yield rows, design.rows(dict(zip(frame.factors, some.T, strict=True)), len(some))


def factorise(x: Matrix, norms: Vector | None = None) -> Basis:
    """QR that omits dependent columns in order. LAPACK cannot, so Gram-Schmidt takes over at the first.

    >>> factorise(np.array([[1.0, 1, 0], [1, 0, 1]])).null.round(9).tolist()
    [[-1.0, 1.0, 1.0]]
    """
    norms = np.linalg.norm(x, axis=0) if norms is None else norms
    width = x.shape[1]
    spend(300 + 30 * width + width**2 * (1 / 2 + len(x) / 1000))
    q, r = np.zeros((min(x.shape), len(x))), np.zeros((min(x.shape), width))
    kept = np.zeros(width, dtype=bool)
    lapack_q, lapack_r = np.linalg.qr(x)
    lengths = np.abs(np.diag(lapack_r))
    rank = int(np.logical_and.accumulate(lengths > TOLERANCE * norms[: len(lengths)]).sum())
    q[:rank], r[:rank, :rank], kept[:rank] = lapack_q.T[:rank], lapack_r[:rank, :rank], True
    for column in rank + np.flatnonzero(norms[rank:]):
        rest = x[:, column]
        for _ in range(2):  # a second pass takes off what rounding left of the first
            along = q[:rank] @ rest
            rest = rest - along @ q[:rank]
            r[:rank, column] += along
        if (length := np.linalg.norm(rest)) > TOLERANCE * norms[column]:
            q[rank], r[rank, column], kept[column] = rest / length, length, True
            rank += 1
    root = np.zeros((width, rank))
    root[kept] = np.linalg.inv(r[:rank, kept])
    null = np.eye(width)[~kept] - (root @ r[:rank, ~kept]).T
    null[np.abs(null) * norms < TOLERANCE * norms[~kept, None]] = 0
    return Basis(kept, q[:rank].T, root, null)


def solve(problem: Problem, restriction: Restriction | None = None) -> Solution:
    norms = np.linalg.norm(problem.x, axis=0)
    basis = unconstrained = factorise(problem.x, norms)
    y, start = problem.y, np.zeros(len(norms))
    omitted, root, null = ~basis.kept, basis.root, basis.null
    if restriction:
        start, directions = restriction.start, restriction.directions
        basis = factorise(problem.x @ directions, norms @ np.abs(directions))
        y = y - problem.x @ start
        omitted = np.zeros(len(norms), dtype=bool)
        omitted[restriction.free] = ~basis.kept
        root, null = directions @ basis.root, without_noise(basis.null, directions.T)

    # Where the columns can make a constant, the outcome's mean is fitted apart from its deviations.
    if has_constant := basis.spans(problem.constant):
        makes_one = root @ (basis.q.T @ problem.constant)
        # An empty column adds nothing to the fit, but a constraint may tie it to one that does.
        makes_one[(norms > 0) & (np.abs(makes_one) * norms < _ROUNDING * abs(problem.constant[0]))] = 0
        start = start + problem.y_shift * makes_one
    else:
        y = y + problem.y_shift * problem.constant
    size = np.linalg.norm(y)
    estimates = start + root @ (basis.q.T @ y)
    estimates[np.abs(estimates) < _ROUNDING * (np.abs(start) + size * np.linalg.norm(root, axis=1))] = 0
    left = float(np.linalg.norm(basis.residual(y)))
    noise = _ROUNDING * size + np.finfo(float).eps * abs(problem.y_shift * problem.constant[0])
    sse = left**2 if left > noise else 0.0
    return Solution(estimates, omitted, root, null, unconstrained.null, sse, has_constant)


def without_noise(a: Matrix, b: Matrix) -> Matrix:
    """The product `a @ b`, with exact zeros where its parts cancel."""
    result = a @ b
    return np.where(np.abs(result) <= 10 * _ROUNDING * (np.abs(a) @ np.abs(b)), 0.0, result)
