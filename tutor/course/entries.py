"""The numbers of a model that several figures show, each knowing what it is."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from tutor.course.figure import NOT_IDENTIFIED, TIE, Note, Number, Tone
from tutor.engine import readings
from tutor.engine.frame import Groups
from tutor.engine.inference import Covariance
from tutor.engine.model import Model
from tutor.engine.numbers import rounded, same, show, spell, total
from tutor.engine.quantity import Quantity
from tutor.engine.table import Value, Vector

MOST_TERMS = 24
MOST_DEPENDENCES = 4
_MOST_DECIMALS = 4

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(model: Model, column: int) -> str:
    """b₀ is always the intercept."""
    return f"b{column + (not model.formula.intercept)}".translate(_SUBSCRIPTS)


def estimate(model: Model, column: int) -> Number:
    number = Number.of(model.estimates[column], readings.Coefficient(model, model.names[column]), "strong")
    return number if model.is_identified(column) else not_identified(number)


def printed(model: Model, column: int, tone: Tone) -> Number:
    """R's number for a coefficient, identified or not."""
    number = Number.of(model.estimates[column], readings.Printed(model, model.names[column]), tone)
    return number.written("NA") if model.solution.omitted[column] else number


def not_identified(number: Number) -> Number:
    return replace(number, text=NOT_IDENTIFIED, tone="muted")


def signed(number: Number) -> Number:
    """A step up or down."""
    return number.written(f"+{number.text}") if number.value > 0 else number


def in_full(number: Number) -> Number:
    """A step in a hand calculation keeps its last decimals if they are few, so that the steps add up."""
    short = rounded(number.value, _MOST_DECIMALS)
    return number.written(spell(short)) if abs(short) < 1e4 and not total([short, -number.value]) else number


def group_mean(model: Model, groups: Groups, group: int) -> Number:
    return Number.of(groups.means[group], readings.Mean(model, groups.where(group)))


def prediction(model: Model, at: Mapping[str, Value], row: Vector) -> Number:
    """`row` is the design's row at that point."""
    number = Number.of(total(row * model.estimates), readings.Prediction(model, at))
    return number if model.solution.identifies(row) else not_identified(number)


def also(number: Number, *others: Number) -> Number:
    """The number, to be concealed whenever one of the others is asked for."""
    return replace(number, reveals=(*number.reveals, *(other.quantity for other in others)))


def row_parts(model: Model, row: int) -> tuple[Number, Number, Number]:
    """A fitted row's prediction, residual and squared residual."""
    at: dict[str, Value] = {factor.name: factor.levels[factor.codes[row]] for factor in model.factors}
    at |= {measure.name: float(measure.values[row]) for measure in model.measures}
    predicted = prediction(model, at, model.design_rows(slice(row, row + 1))[0])
    miss = total([float(model.outcome.values[row]), -predicted.value]) if model.sse else 0.0
    residual = Number.of(miss, readings.Residual(model, int(model.frame.row_numbers[row])))
    return predicted, residual, also(in_full(Number.of(miss**2)), residual)


def interval(spread: Covariance, column: int) -> tuple[Number, Number]:
    model = spread.model
    low, high = spread.test(model.unit(column)).interval()
    lower = readings.Bound(model, estimate(model, column).quantity, spread.kind)
    return Number.of(low, lower), Number.of(high, replace(lower, is_upper=True))


def squares(model: Model) -> Number:
    return Number.of(model.sse, readings.SumOfSquares(model), "strong")


def combined(model: Model, weights: Vector) -> Number:
    """Some weights on the coefficients."""
    parts = (
        estimate(model, column).quantity * float(weights[column]) for column in weights.nonzero()[0].tolist()
    )
    quantity = sum(parts, Quantity(0.0))
    number = Number(quantity, show(quantity.value))
    return number if model.solution.identifies(weights) else not_identified(number)


def named(model: Model, column: int, is_step: bool = False) -> Note:
    """A coefficient as a plot labels it: b₁ = +4."""
    number = estimate(model, column)
    return Note.of(f"{symbol(model, column)}{TIE}={TIE}", signed(number) if is_step else number)


def step(model: Model, weights: Vector) -> Note:
    """A difference between predictions, under its coefficient's symbol if it is just one."""
    columns = weights.nonzero()[0].tolist()
    if len(columns) == 1 and same(float(weights[columns[0]]), 1):
        return named(model, columns[0], is_step=True)
    return Note.of(signed(combined(model, weights)))


def linear(model: Model, multipliers: Mapping[int, Number]) -> list[str | Number]:
    """Numbers times their columns, as a sum that wraps between its terms."""
    pieces: list[str | Number] = []
    for column, number in islice(multipliers.items(), MOST_TERMS):
        pieces.append(added(number) if pieces else number)
        if model.design.block_of(column).parts:
            pieces += [tied(f" × {part}") for part in model.design.column_parts[column]]
    if len(multipliers) > MOST_TERMS:
        pieces.append(" " + tied(f"+ {len(multipliers) - MOST_TERMS:,} more terms"))
    return pieces or ["0"]


def added(number: Number) -> Number:
    """A later term of a sum. The sign belongs to the number, so that it is concealed with it."""
    sign = "-" if number.value < 0 else "+"
    return replace(number, text=f" {sign}{TIE}{number.text.removeprefix('-')}", blank=f" +{TIE}?")


def tied(text: str) -> str:
    return text.replace(" ", TIE)


def muted(*pieces: str | Number) -> Note:
    return Note.of(*pieces, tone="muted")


def dependences(model: Model, most: int = MOST_DEPENDENCES) -> list[Note]:
    equations = model.dependencies
    notes = [Note.of(f"Dependence: {one}", tone="caution", explains=True) for one in equations[:most]]
    return notes + [replace(note, explains=True) for note in left_out(most, len(equations), "dependences")]


def left_out(shown: int, in_all: int, plural: str) -> list[Note]:
    return [muted(f"The first {shown} of {in_all:,} {plural}.")] if in_all > shown else []


def beyond_axis(count: float, plural: str = "rows") -> list[Note]:
    return [muted(f"{int(count):,} far-out {plural} lie beyond the axis.")] if count else []
