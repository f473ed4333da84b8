"""Models."""

from tutor.engine import changes, model
from tutor.engine.constraints import Lookup
from tutor.engine.model import Model
from tutor.engine.table import Numbers, Table, Value
from tutor.errors import TutorError

_MOST_DOUBLED = 5000  # else a chain of calls could fill the memory


def fit(formula: str, data: Table) -> Model:
    """Fit a formula by least squares: `fit("y ~ g", data)`."""
    return model.fit(formula, data)


def subset(data: Table, /, **kept: Value | list[Value]) -> Table:
    """The rows that have these values: `subset(data, g="a")`, `subset(data, g=["a", "b"], year=2012)`."""
    for column, values in kept.items():
        data = data.keeping(column, values if isinstance(values, list) else [values])
    return data


def doubled(data: Table, /, **levels: Value) -> Table:
    """The data with a second copy of each row at a level: `doubled(data, g="b")`."""
    for column, level in levels.items():
        if len(data) > _MOST_DOUBLED:
            raise TutorError(f"doubled takes at most {_MOST_DOUBLED:,} rows", "Use a smaller table.")
        data = data.doubling(column, level)
    return data


def refit(m: Model, formula: str) -> Model:
    """Another formula, fitted to just the rows that a model used: `refit(m, "y ~ g")`."""
    return changes.on_same_rows(m, formula)


def residualise(m: Model, name: str, x: str, y: str) -> Table:
    """A model's rows with two more columns: what the controls leave of one column, and of the outcome.

    The last two arguments name them: `residualise(m, "d", "d_left", "y_left")`.
    """
    from tutor.engine.fwl import partial_out

    found = partial_out(m, m.design.find(name))
    return m.frame.table.with_column(x, Numbers(found.x_residuals)).with_column(y, Numbers(found.y_residuals))


def reverse(m: Model, factor: str) -> Model:
    """The model after a factor's two levels trade codes: `reverse(m, "g")`. A 0/1 column becomes 1/0."""
    return changes.reverse(m, factor)


def rebase(m: Model, /, **baselines: Value) -> Model:
    """The model with other baselines, or omitted levels: `rebase(m, g="b")`."""
    for factor, level in baselines.items():
        m = changes.rebase(m, factor, level)
    return m


def recode(m: Model, /, **codings: str) -> Model:
    """The model with other codings: `recode(m, g="Sum")`, `recode(m, g='Weighted("a")')`."""
    for factor, coding in codings.items():
        m = changes.recode(m, factor, coding)
    return m


def constrain(m: Model, equation: str, *, lookup: Lookup) -> Model:
    """The model under an equation, which may use the lesson's numbers: `constrain(m, "Intercept = 3")`."""
    return changes.constrain(m, equation, lookup)


def same_fit(m: Model, other: Model) -> bool:
    """Whether two models give every row the same fitted value: `same_fit(reply, m)`."""
    return changes.same_fit(m, other)


def formula(m: Model) -> str:
    """A model's formula, as text."""
    return str(m)
