"""Standard errors, t and F tests, intervals, and sums of squares."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tutor.engine.changes import same_data
from tutor.engine.design import Block
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.solver import TOLERANCE, factorise
from tutor.engine.table import Indices, Labels, Matrix, Vector
from tutor.errors import TutorError, suggest

CLASSICAL = "classical"
CLUSTER = "cluster:"

# What each robust kind multiplies a squared residual by, given the rows' leverages and n / df.
_ROBUST: dict[str, Callable[[Vector, float], Vector | float]] = {
    "HC0": lambda leverage, ratio: 1.0,
    "HC1": lambda leverage, ratio: ratio,
    "HC2": lambda leverage, ratio: 1 / (1 - leverage),
    "HC3": lambda leverage, ratio: 1 / (1 - leverage) ** 2,
}


@dataclass(frozen=True)
class TTest:
    """An estimate beside its standard error. With a standard error of zero there is no t or p."""

    estimate: float
    se: float
    df: int

    @property
    def t(self) -> float | None:
        return self.estimate / self.se if self.se else None

    @property
    def p(self) -> float | None:
        from scipy.special import stdtr  # slow to import, and most lessons never need it

        return None if self.t is None else float(2 * stdtr(self.df, -abs(self.t)))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        from scipy.special import stdtrit

        reach = float(stdtrit(self.df, (1 + level) / 2)) * self.se
        return self.estimate - reach, self.estimate + reach


@dataclass(frozen=True)
class FTest:
    """`squares` is what `columns` more columns take off the sum of squared residuals."""

    f: float | None
    columns: int
    df: int
    squares: float

    @property
    def p(self) -> float | None:
        from scipy.special import fdtrc

        return None if self.f is None else float(fdtrc(self.columns, self.df, self.f))


@dataclass(frozen=True, eq=False)
class Covariance:
    """The estimates' covariance, as `root @ middle @ root.T`."""

    model: Model
    kind: str
    middle: Matrix
    df: int

    def test(self, combination: Vector, constant: float = 0.0) -> TTest:
        """Test weights on the coefficients, plus a constant, against zero."""
        reach = combination @ self.model.solution.root
        variance = float(reach @ self.middle @ reach)
        is_noise = variance < 1e-14 * (reach @ reach) * np.abs(self.middle).max(initial=0)
        estimate = total([*(combination * self.model.estimates), constant])
        return TTest(estimate, 0.0 if is_noise else math.sqrt(variance), self.df)


def covariance(model: Model, kind: str = CLASSICAL) -> Covariance:
    """`kind` is classical, HC0 to HC3, or `cluster:COLUMN` (with Stata's small-sample correction)."""
    if kind.lower().startswith(CLUSTER):
        kind = CLUSTER + kind[len(CLUSTER) :].strip()
    elif (kind := kind.upper() if kind.upper() in _ROBUST else kind.lower()) not in (CLASSICAL, *_ROBUST):
        remedy = suggest(kind, [CLASSICAL, *_ROBUST, f"{CLUSTER}COLUMN"], "kinds")
        raise TutorError(f'there is no kind of standard error called "{kind}"', remedy)
    require_residual_df(model)
    if kind == CLASSICAL:
        return Covariance(model, kind, np.eye(model.rank) * model.sse / model.df, model.df)
    if kind in _ROBUST:
        return Covariance(model, kind, _robust_middle(model, kind), model.df)
    return _clustered(model, kind)


def require_residual_df(model: Model) -> None:
    if model.df < 1:
        raise TutorError(
            "there are no residual degrees of freedom, so no standard errors or tests",
            f"The model spends all {model.n} rows on its coefficients. Add rows, or drop a term.",
        )


def compare_nested(small: Model, large: Model) -> FTest:
    """The F test of what `large` adds to `small`."""
    if not same_data(small, large):
        remedy = "Fit both to one outcome, with the rows that either would drop left out."
        raise TutorError("these two models are fitted to different rows or outcomes", remedy)
    if small.rank > large.rank:
        small, large = large, small
    if not _is_inside(small, large):
        raise TutorError("neither of these models contains the other", "An F test needs nested models.")
    require_residual_df(large)
    columns, squares = large.rank - small.rank, max(0.0, total([small.sse, -large.sse]))
    f = squares / columns / (large.sse / large.df) if columns and large.sse else None
    return FTest(f, columns, large.df, squares)


def term_test(model: Model, block: Block, spread: Covariance | None = None) -> FTest:
    """Test a whole term, after every term that does not contain it (Type II), so that no coding matters."""
    spread = spread or covariance(model)
    if model.constraints:
        raise TutorError("a constrained model has no test for a whole term", "Compare two models instead.")
    problem, own = model.problem, list(block.columns)
    rest = [c for b in model.design.blocks if not set(block.term) <= set(b.term) for c in b.columns]
    basis = factorise(problem.x[:, rest + own])
    # The directions that only this term adds, in the coordinates of the model's own basis.
    directions = basis.q[:, basis.kept[: len(rest)].sum() :]
    added = (problem.x @ model.solution.root).T @ directions
    effects = directions.T @ problem.y + problem.y_shift * (directions.T @ problem.constant)
    inner = factorise(added.T @ spread.middle @ added)
    is_testable = 0 < len(effects) == inner.q.shape[1] and model.sse
    f = float(effects @ inner.coefficients(effects)) / len(effects) if is_testable else None
    return FTest(f, len(effects), spread.df, float(effects @ effects))


def _robust_middle(model: Model, kind: str) -> Matrix:
    middle = np.zeros((model.rank, model.rank))
    for rows, x in model.design_chunks():
        q = x @ model.solution.root
        leverage = np.einsum("ij,ij->i", q, q)
        if kind in ("HC2", "HC3") and leverage.max() > 1 - 1e-9:
            raise model.frame.table.error_at(
                rows.start + int(leverage.argmax()),
                f"{kind} is not defined here: the model fits this row exactly, whatever its outcome",
                "It may be alone in its group. Merge that group with another, or use HC1.",
            )
        scores = q * (model.residuals[rows] * np.sqrt(_ROBUST[kind](leverage, model.n / model.df)))[:, None]
        middle += scores.T @ scores
    return middle


def _clustered(model: Model, kind: str) -> Covariance:
    cluster_of = _clusters(model, kind.removeprefix(CLUSTER))
    count = int(cluster_of.max()) + 1
    if count < 2:
        raise TutorError("clustered standard errors need at least two clusters", "Cluster on another column.")
    middle, carried = np.zeros((model.rank, model.rank)), np.zeros(len(model.names))
    order = np.argsort(cluster_of, kind="stable")
    is_last = np.diff(cluster_of[order], append=count) > 0
    # In cluster order each cluster's score is finished in turn, so memory does not grow with their number.
    for rows, x in model.design_chunks(order):
        running = carried + np.cumsum(x * model.residuals[order[rows], None], axis=0)
        ends = np.vstack([np.zeros(len(carried)), running[is_last[rows]]])
        scores, carried = np.diff(ends, axis=0) @ model.solution.root, running[-1] - ends[-1]
        middle += scores.T @ scores
    return Covariance(model, kind, middle * count / (count - 1) * (model.n - 1) / model.df, count - 1)


def _clusters(model: Model, name: str) -> Indices:
    table = model.frame.table
    column = table.column(name)
    if column.missing.any():
        message = f"this row has no {name}, so it is in no cluster"
        raise table.error_at(int(column.missing.argmax()), message, "Fill it in, or remove the row.")
    return np.unique(column.codes if isinstance(column, Labels) else column.values, return_inverse=True)[1]


def _is_inside(small: Model, large: Model) -> bool:
    """Whether the large model's columns can make each of the small one's."""
    overlap = np.zeros((large.rank, small.rank))
    for rows, x in large.design_chunks():
        overlap += (x @ large.solution.root).T @ (small.design_rows(rows) @ small.solution.root)
    return bool(np.allclose(np.linalg.norm(overlap, axis=0), 1, rtol=0, atol=TOLERANCE))
