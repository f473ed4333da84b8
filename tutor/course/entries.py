"""The numbers of a model that several figures show, each knowing what it is."""

from dataclasses import replace

from tutor.course.figure import NOT_IDENTIFIED, Note, Number
from tutor.engine import readings
from tutor.engine.frame import Groups
from tutor.engine.model import Model
from tutor.engine.numbers import show
from tutor.engine.table import Value

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(model: Model, column: int) -> str:
    """b₀ is always the intercept."""
    return f"b{column + (not model.formula.intercept)}".translate(_SUBSCRIPTS)


def estimate(model: Model, column: int) -> Number:
    number = Number.of(model.estimates[column], readings.Coefficient(model, model.names[column]), "strong")
    return number if model.is_identified(column) else not_identified(number)


def not_identified(number: Number) -> Number:
    return replace(number, text=NOT_IDENTIFIED, tone="muted")


def signed(number: Number) -> Number:
    """A step up or down."""
    return number.written(f"+{number.text}") if number.value > 0 else number


def where(groups: Groups, group: int) -> dict[str, Value]:
    return {**groups.where(group)}


def group_mean(model: Model, groups: Groups, group: int) -> Number:
    return Number.of(groups.means[group], readings.Mean(model, where(groups, group)))


def prediction(model: Model, at: dict[str, Value]) -> Number:
    quantity = readings.Prediction(model, at).quantity
    number = Number(quantity, show(quantity.value))
    return number if quantity.is_identified else not_identified(number)


def squares(model: Model) -> Number:
    return Number.of(model.sse, readings.SumOfSquares(model), "strong")


def dependences(model: Model, most: int = 4) -> list[Note]:
    equations = model.dependencies
    notes = [Note.of(f"Dependence: {one}", tone="caution", explains=True) for one in equations[:most]]
    return notes + [replace(note, explains=True) for note in left_out(most, len(equations), "dependences")]


def left_out(shown: int, in_all: int, plural: str) -> list[Note]:
    return [Note.of(f"The first {shown} of {in_all:,} {plural}.", tone="muted")] if in_all > shown else []
