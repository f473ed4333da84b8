"""Numbers read off a model."""

from tutor.engine import adjustment, percentages, readings
from tutor.engine.design import INTERCEPT
from tutor.engine.inference import CLASSICAL
from tutor.engine.model import Model
from tutor.engine.quantity import Quantity
from tutor.engine.table import Value
from tutor.engine.work_limit import spend
from tutor.errors import TutorError, suggest

_LONGEST_COLUMN = 1000


def intercept(m: Model) -> Quantity:
    """The intercept: `intercept(m)`."""
    return coef(m, INTERCEPT)


def coef(m: Model, name: str) -> Quantity:
    """A coefficient: `coef(m, "g[b]")`, `coef(m, "g[b]:x")`."""
    return readings.Coefficient(m, name).quantity


def printed(m: Model, name: str) -> Quantity:
    """R's number for a coefficient, identified or not; 0 if it is omitted: `printed(m, "g[b]")`."""
    return readings.Printed(m, name).quantity


def predict(m: Model, /, **at: Value) -> Quantity:
    """The prediction at a value of every predictor: `predict(m, g="b", x=2)`."""
    return readings.Prediction(m, at).quantity


def mean(m: Model, /, **at: Value) -> Quantity:
    """The observed mean of the outcome, in all rows or at some levels: `mean(m)`, `mean(m, g="b")`."""
    return readings.Mean(m, at).quantity


def count(m: Model, /, **at: Value) -> Quantity:
    """The number of rows used, in all or at some levels: `count(m)`, `count(m, g="b")`."""
    return readings.Count(m, at).quantity


def residual(m: Model, row: int) -> Quantity:
    """A row's residual. Rows count from 1: `residual(m, 3)`."""
    return readings.Residual(m, row).quantity


def sse(m: Model) -> Quantity:
    """The sum of squared residuals: `sse(m)`."""
    return readings.SumOfSquares(m).quantity


def r2(m: Model) -> Quantity:
    """R², centred whenever the columns can make a constant: `r2(m)`."""
    return readings.RSquared(m).quantity


def code(m: Model, name: str, /, **at: Value) -> Quantity:
    """One entry of the coding: `code(m, "g[b]", g="a")`."""
    return readings.Code(m, name, at).quantity


def partial(m: Model, name: str, of: str, row: int) -> Quantity:
    """A row's Frisch-Waugh-Lovell residual for a coefficient, of the outcome or of the column itself.

    `partial(m, "d", "y", 3)`, `partial(m, "d", "d", 3)`. The third argument is the outcome's or the
    coefficient's name; "y" and "x" will do for them too.
    """
    is_outcome = {"y": True, "x": False, "d": False, name: False, m.outcome.name: True}
    if of not in is_outcome:
        raise TutorError(
            f'"{of}" is neither the outcome nor {name}', suggest(of, [m.outcome.name, name], "two")
        )
    return readings.Partial(m, name, is_outcome[of], row).quantity


def column(m: Model, name: str) -> list[Quantity]:
    """A column of the design matrix, as a list: `column(m, "g[b]") == [0, 0, 1]`."""
    if m.n > _LONGEST_COLUMN:
        raise TutorError(
            f"a column may have at most {_LONGEST_COLUMN:,} rows", "Use code(...) for one entry."
        )
    spend(10 * m.n)
    return [Quantity(value) for value in m.times(m.unit(m.design.find(name))).tolist()]


def columns(m: Model, term: str | None = None) -> Quantity:
    """The number of columns, in all or for one term: `columns(m)`, `columns(m, "g:h")`."""
    return readings.ColumnCount(m, term).quantity


def rank(m: Model) -> Quantity:
    """The number of independent columns: `rank(m)`."""
    return readings.Rank(m).quantity


def df(m: Model) -> Quantity:
    """The residual degrees of freedom: `df(m)`."""
    return readings.ResidualDf(m).quantity


def se(m: Model, of: str | Quantity, kind: str = CLASSICAL) -> Quantity:
    """The standard error of a coefficient or a sum of them; `kind` is HC0 to HC3, or "cluster:COLUMN".

    `se(m, "g[b]")`, `se(m, coef(m, "g[b]") - coef(m, "g[c]"), "HC1")`.
    """
    return readings.StandardError(m, _estimate(m, of), kind).quantity


def t(m: Model, of: str | Quantity, kind: str = CLASSICAL) -> Quantity:
    """The estimate over its standard error: `t(m, "g[b]")`."""
    return readings.TStatistic(m, _estimate(m, of), kind).quantity


def p(m: Model, of: str | Quantity, kind: str = CLASSICAL) -> Quantity:
    """The two-sided p-value of the t test against zero: `p(m, "g[b]")`."""
    return readings.PValue(m, _estimate(m, of), kind).quantity


def low(m: Model, of: str | Quantity, kind: str = CLASSICAL) -> Quantity:
    """The lower end of the 95% interval: `low(m, "g[b]")`."""
    return readings.Bound(m, _estimate(m, of), kind, is_upper=False).quantity


def high(m: Model, of: str | Quantity, kind: str = CLASSICAL) -> Quantity:
    """The upper end of the 95% interval: `high(m, "g[b]")`."""
    return readings.Bound(m, _estimate(m, of), kind, is_upper=True).quantity


def f(m: Model, against: str | Model) -> Quantity:
    """F for a whole term, or for what the model adds to a smaller one: `f(m, "g")`, `f(m, empty)`."""
    return readings.FStatistic(m, against).quantity


def f_p(m: Model, against: str | Model) -> Quantity:
    """The p-value of that F: `f_p(m, "g")`."""
    return readings.FPValue(m, against).quantity


def effect(m: Model, /, **at: Value) -> Quantity:
    """What a factor's columns add at one level, even the omitted one: `effect(m, g="c")`."""
    return readings.Effect(m, at).quantity


def fwl_slope(m: Model, name: str) -> Quantity:
    """A coefficient, as the slope of one Frisch-Waugh-Lovell residual on the other: `fwl_slope(m, "d")`."""
    return adjustment.FwlSlope(m, name).quantity


def fwl_sum(m: Model, name: str, of: str, by: str) -> Quantity:
    """The summed products of two Frisch-Waugh-Lovell residuals, "x" or "y": `fwl_sum(m, "d", "x", "y")`."""
    found = adjustment.FwlSlope(m, name).partialled
    sums = {"xx": found.x_squares, "xy": found.cross_products, "yy": found.y_squares}
    if (pair := "".join(sorted([of, by]))) not in sums:
        raise TutorError("these are not two residuals", 'Write "x" for the column, and "y" for the outcome.')
    return Quantity(sums[pair])


def raw_gap(m: Model, name: str) -> Quantity:
    """What a coefficient would be without its controls: `raw_gap(m, "d")`."""
    return adjustment.RawGap(m, name).quantity


def carried(m: Model, name: str, control: str | None = None) -> Quantity:
    """The part of a raw gap due to the controls, `carried(m, "d")`, or one: `carried(m, "d", "x")`."""
    return adjustment.Carried(m, name, control).quantity


def stratum_weight(m: Model, factor: str, /, **at: Value) -> Quantity:
    """The share of one stratum's gap in a two-level factor's coefficient: `stratum_weight(m, "d", g="a")`."""
    return adjustment.StratumWeight(m, at, factor).quantity


def percent(gap: Quantity) -> Quantity:
    """A gap in a log outcome as a percentage, 100(exp(gap) - 1): `percent(coef(m, "g[b]"))`."""
    return percentages.LogPercent(_model_of(gap), gap).quantity


def points(gap: Quantity) -> Quantity:
    """A gap between proportions in percentage points: `points(coef(m, "g[b]"))`."""
    return percentages.Points(_model_of(gap), gap).quantity


def percent_of(gap: Quantity, base: Quantity) -> Quantity:
    """A gap as a percentage of where it starts: `percent_of(coef(m, "g[b]"), intercept(m))`."""
    return percentages.RelativePercent(_model_of(gap), gap, base).quantity


def identified(x: Quantity) -> bool:
    """Whether all equally good fits agree on a number: `identified(coef(m, "g[b]"))`."""
    return x.is_identified


def _estimate(m: Model, of: str | Quantity) -> Quantity:
    return coef(m, of) if isinstance(of, str) else of


def _model_of(number: Quantity) -> Model:
    if not number.models:
        raise TutorError("this number is not read off a model", "Use coef(...), predict(...) or mean(...).")
    return number.models[0]
