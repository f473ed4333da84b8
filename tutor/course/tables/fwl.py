"""Frisch-Waugh-Lovell, step by step."""

from dataclasses import replace

from tutor.course import entries
from tutor.course.entries import muted, tied
from tutor.course.figure import Cell, Column, Figure, Grid, Note, Number, Stack
from tutor.course.tables.data import ROW
from tutor.engine import readings
from tutor.engine.algebra import without_dust
from tutor.engine.fwl import Partialled, partial_out, split_gap
from tutor.engine.inference import Covariance
from tutor.engine.model import Model
from tutor.engine.table import Vector

MOST_ROWS = 12
MOST_CONTROLS_WRITTEN = 6


def fwl(model: Model, name: str, robust: Covariance | None = None) -> Figure:
    found = partial_out(model, model.design.find(name))
    x, y = found.name, model.outcome.name
    steps = (
        Note.of(f"1. Regress {x} on the controls", *_regression(found, x, found.x_on_others)),
        Note.of(f"2. Regress {y} on the controls", *_regression(found, y, found.y_on_others)),
        Note.of(
            "3. Regress residual on residual: ",
            tied("slope = "),
            Number.of(found.cross_products),
            tied(" / "),
            Number.of(found.x_squares),
            tied(" = "),
            entries.estimate(model, found.column),
        ),
    )
    by_row = [_residuals(found)] if model.n <= MOST_ROWS else []
    return Stack((Stack(steps), *by_row, Stack((*_errors(found, robust), *_gap(found)))), spaced=True)


def _regression(found: Partialled, outcome: str, coefficients: Vector) -> list[str | Number]:
    model = found.model
    controls = [c for c in range(len(model.names)) if c != found.column and not model.solution.omitted[c]]
    # Among singular controls the coefficients are arbitrary, though the residuals are not.
    if len(controls) > MOST_CONTROLS_WRITTEN or len(model.solution.null):
        return [", and keep the residuals."]
    coefficients = without_dust(model, coefficients)
    terms = entries.linear(model, {c: _of_side_model(model, c, coefficients[c]) for c in controls})
    return [": ", tied(f"{outcome} = "), *terms, " ", tied("+ residual")]


def _of_side_model(model: Model, column: int, value: float) -> Number:
    """A coefficient of a regression that was never made into a model, but which a question may ask for."""
    return entries.also(Number.of(value), Number.of(value, readings.Coefficient(model, model.names[column])))


def _residuals(found: Partialled) -> Grid:
    model, y = found.model, found.model.outcome.name
    body: list[tuple[Cell, ...]] = []
    for row, number in enumerate(map(int, model.frame.row_numbers)):
        x_left = Number.of(found.x_residuals[row], readings.Partial(model, found.name, False, number))
        y_left = Number.of(found.y_residuals[row], readings.Partial(model, found.name, True, number))
        product = entries.also(entries.in_full(Number.of(x_left.value * y_left.value)), x_left, y_left)
        square = entries.also(entries.in_full(Number.of(x_left.value**2)), x_left)
        data = (Number.of(found.x[row]), Number.of(model.outcome.values[row]))
        body.append((muted(str(number)), *data, x_left, y_left, product, square))
    sums = (Number.of(found.cross_products, tone="strong"), Number.of(found.x_squares, tone="strong"))
    body.append(("", "", "", "", muted("sum"), *sums))
    headings = (
        found.name,
        y,
        f"{found.name} residual",
        f"{y} residual",
        "product",
        f"{found.name} residual²",
    )
    return Grid((ROW, *map(Column, headings)), tuple(body), totals=1)


def _errors(found: Partialled, robust: Covariance | None) -> list[Note]:
    if robust:
        se = robust.test(found.model.unit(found.column)).se
        return [Note.of("The SE is ", Number.of(se, tone="strong"), ".")]
    if not found.se or found.naive_se is None:
        return []
    estimate = entries.estimate(found.model, found.column).quantity
    right = Number.of(found.se, readings.StandardError(found.model, estimate), "strong")
    naive = Number.of(found.naive_se)
    return [Note.of("The SE is ", right, ". Step 3 alone says ", naive, ", as if the controls cost no df.")]


def _gap(found: Partialled) -> list[Note]:
    model = found.model
    split = split_gap(model, found.column)
    if split is None or not split.routes:
        return []
    adjusted = entries.estimate(model, found.column)
    raw = _of_side_model(model, found.column, split.raw)
    carried = replace(Number.of(split.carried), reveals=(raw.reveals[0] - adjusted.quantity,))
    route: list[str | Number] = ["the controls"]
    if len(split.routes) == 1 and not len(model.solution.null):
        (only,) = split.routes
        its_own = entries.estimate(model, model.names.index(only.name))
        its_gap = _of_side_model(model, found.column, only.gap)
        route = [only.name, " (", replace(its_own, tone="plain"), tied(" × "), its_gap, ")"]
    noun = "slope" if model.design.block_of(found.column).product else "gap"
    return [
        Note.of(
            f"Raw {noun} ",
            raw,
            " = ",
            adjusted,
            " adjusted",
            entries.added(carried),
            " carried by ",
            *route,
            ".",
        )
    ]
