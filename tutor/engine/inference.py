"""Standard errors, t and F tests, intervals, and sums of squares."""

import math
from functools import cached_property

import numpy as np

from tutor.engine.changes import same_data
from tutor.engine.design import Block
from tutor.engine.distributions import critical_t, f_tail, t_tails
from tutor.engine.model import Model, fit_frame
from tutor.engine.numbers import total
from tutor.engine.sandwich import LEVERAGE_POWERS, clustered_middle, in_basis_of, robust_middle
from tutor.engine.solver import TOLERANCE, factorise
from tutor.engine.table import Indices, Labels, Matrix, Vector
from tutor.errors import TutorError
from tutor.values import frozen

CLASSICAL = "classical"
CLUSTER = "cluster:"


@frozen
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
        return None if self.t is None else t_tails(self.t, self.df)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        reach = critical_t(level, self.df) * self.se
        return self.estimate - reach, self.estimate + reach


@frozen
class FTest:
    """`squares` is what `columns` more columns take off the sum of squared residuals."""

    f: float | None
    columns: int
    df: int
    squares: float

    @property
    def p(self) -> float | None:
        return None if self.f is None else f_tail(self.f, self.columns, self.df)


@frozen(eq=False)
class Covariance:
    """The estimates' covariance, as `root @ middle @ root.T`."""

    model: Model
    kind: str
    middle: Matrix
    df: int

    def test(self, combination: Vector, constant: float = 0.0) -> TTest:
        """Test weights on the coefficients, plus a constant, against zero."""
        used = np.flatnonzero(combination)
        reach = combination[used] @ self.model.solution.root[used]
        variance = float(reach @ self.middle @ reach)
        is_noise = variance <= self._noise * (reach @ reach) or self.model.solution.fixes(combination)
        estimate = total([*(combination * self.model.estimates)[used], constant])
        return TTest(estimate, 0.0 if is_noise else math.sqrt(variance), self.df)

    def wald(self, directions: Matrix, effects: Vector) -> float | None:
        """F for the outcome's `effects` along orthonormal directions. None if one of them has no variance."""
        variances, axes = np.linalg.eigh(directions.T @ self.middle @ directions)
        if not len(effects) or variances.min() <= self._noise:
            return None
        return float(np.mean((effects @ axes) ** 2 / variances))

    @cached_property
    def _noise(self) -> float:
        """A variance that rounding alone could leave. Clusters that a factor absorbs leave nothing else."""
        return 1e-14 * max(float(np.abs(self.middle).max(initial=0)), self.model.residual_variance)


def covariance(model: Model, kind: str = CLASSICAL) -> Covariance:
    """`kind` is classical, HC0 to HC3, or `cluster:COLUMN` (with Stata's small-sample correction)."""
    kind = se_kind(kind)
    require_residual_df(model)
    if kind == CLASSICAL:
        return Covariance(model, kind, np.eye(model.rank) * model.sse / model.df, model.df)
    if kind in LEVERAGE_POWERS:
        return Covariance(model, kind, robust_middle(model, kind), model.df)
    return _clustered(model, kind)


def se_kind(typed: str) -> str:
    """The proper spelling of a kind of standard error.

    >>> se_kind("hc1"), se_kind("Cluster: Firm")
    ('HC1', 'cluster:Firm')
    """
    if typed.lower().startswith(CLUSTER):
        return CLUSTER + typed[len(CLUSTER) :].strip()
    for kind in (CLASSICAL, *LEVERAGE_POWERS):
        if kind.lower() == typed.lower():
            return kind
    remedy = f"Choose {CLASSICAL}, {', '.join(LEVERAGE_POWERS)} or {CLUSTER}COLUMN."
    raise TutorError(f'there is no kind of standard error called "{typed}"', remedy)


def require_residual_df(model: Model) -> None:
    if model.df < 1:
        raise TutorError(
            "there are no residual degrees of freedom, so no standard errors or tests",
            f"The model spends all {model.n} rows on its coefficients. Add rows, or drop a term.",
        )


def compare_nested(small: Model, large: Model, kind: str = CLASSICAL) -> FTest:
    """The F test of what `large` adds to `small`. With robust errors it is a Wald test, using `large`'s."""
    if not same_data(small, large):
        remedy = "Fit both to one outcome, with the rows that either would drop left out."
        raise TutorError("these two models are fitted to different rows or outcomes", remedy)
    if small.rank > large.rank:
        small, large = large, small
    if not _is_inside(small, large):
        raise TutorError("neither of these models contains the other", "An F test needs nested models.")
    require_residual_df(large)
    columns, squares = large.rank - small.rank, max(0.0, total([small.sse, -large.sse]))
    if se_kind(kind) != CLASSICAL:
        spread = covariance(large, kind)
        inside, gain = in_basis_of(large, small)
        added = np.linalg.svd(inside)[0][:, small.rank :]
        return FTest(spread.wald(added, gain @ added), columns, spread.df, squares)
    f = squares / columns / large.residual_variance if columns and large.sse else None
    return FTest(f, columns, large.df, squares)


def term_test(model: Model, block: Block, spread: Covariance | None = None) -> FTest:
    """Test a whole term, after every term that does not contain it (Type II), so that no coding matters."""
    spread = spread or covariance(model)
    if model.constraints:
        raise TutorError("a constrained model has no test for a whole term", "Compare two models instead.")
    # So that `0 + g` asks what `g` asks, the constant comes first wherever the columns can make it.
    problem, after_constant = model.problem, bool(block.term) and model.solution.has_constant
    directions, y = _added_by(model, block, after_constant), problem.y if after_constant else problem.whole_y
    effects = (y @ problem.x @ model.solution.root) @ directions
    effects[np.abs(effects) < 1e-13 * np.linalg.norm(y)] = 0
    return FTest(spread.wald(directions, effects), len(effects), spread.df, float(effects @ effects))


def _added_by(model: Model, block: Block, after_constant: bool) -> Matrix:
    """Orthonormal directions, in the model's basis, that a term adds to those that do not contain it."""
    x, root, own = model.problem.x, model.solution.root, list(block.columns)
    above = [c for other in model.design.blocks if set(block.term) < set(other.term) for c in other.columns]
    if model.formula.intercept and not model.solution.omitted.any():
        # A column's row of `root` is at right angles to all other columns, so those need no work.
        return np.asarray(np.linalg.qr(root[above + own].T)[0][:, len(above) :])
    rest = np.delete(x, above + own, axis=1)
    if after_constant:
        rest = np.column_stack([model.problem.constant, rest])
    basis = factorise(np.hstack([rest, x[:, own]]))
    return np.asarray(root.T @ (x.T @ basis.q[:, basis.kept[: rest.shape[1]].sum() :]))


def _clustered(model: Model, kind: str) -> Covariance:
    cluster_of = _clusters(model, kind.removeprefix(CLUSTER))
    count = int(cluster_of.max()) + 1
    if count < 2:
        raise TutorError("clustered standard errors need at least two clusters", "Cluster on another column.")
    correction = count / (count - 1) * (model.n - 1) / model.df
    return Covariance(model, kind, clustered_middle(model, cluster_of) * correction, count - 1)


def _clusters(model: Model, name: str) -> Indices:
    table = model.frame.table
    column = table.column(name)
    if column.missing.any():
        message = f"this row has no {name}, so it is in no cluster"
        raise table.error_at(int(column.missing.argmax()), message, "Fill it in, or remove the row.")
    return np.unique(column.codes if isinstance(column, Labels) else column.values, return_inverse=True)[1]


def _is_inside(small: Model, large: Model) -> bool:
    """Whether the large model can make any fit that the small one can. A random fit stands for all."""
    size = math.sqrt(small.sst) or 1.0
    step = small.solution.root @ np.random.default_rng(0).normal(scale=size, size=small.rank)
    frame = large.frame.with_outcome(small.times(small.estimates + step))
    noise = 1e-14 * np.linalg.norm(frame.outcome.values)
    return bool(math.sqrt(fit_frame(large.formula, frame, large.constraints).sse) <= TOLERANCE * size + noise)
