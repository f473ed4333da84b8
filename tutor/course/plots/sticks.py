"""Residuals as sticks from a prediction: a model's, or any that a learner tries."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tutor.course import entries
from tutor.course.figure import Figure, Note, Number, Part
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.summaries import rows_by_group, squares_about
from tutor.values import frozen

MOST_STICKS = 12


@frozen(eq=False)
class Stick(Part):
    row: int
    group: int
    outcome: float
    prediction: Number
    residual: Number
    square: Number


@frozen(eq=False)
class StickPlot(Figure):
    """`names` are the groups'. `selected` is the group whose prediction is being moved."""

    outcome: str
    names: tuple[str, ...]
    sticks: tuple[Stick, ...]
    total: Number
    notes: tuple[Note, ...]
    selected: int | None = None

    @property
    def marked_values(self) -> list[float]:
        return [value for stick in self.sticks for value in (stick.outcome, stick.prediction.value)]


def residual_sticks(model: Model) -> StickPlot:
    chosen = rows_by_group(model.frame, model.factors, MOST_STICKS)
    sticks = (_stick(row, group, model, *entries.row_parts(model, row)) for row, group in chosen)
    return _plot(model, tuple(sticks), entries.squares(model))


def sticks_from(model: Model, predictions: Sequence[float], selected: int | None = None) -> StickPlot:
    """The sticks if each of `model.groups` were given its one of these predictions."""
    sticks = []
    for row, group in rows_by_group(model.frame, model.factors, MOST_STICKS):
        residual = Number.of(total([float(model.outcome.values[row]), -predictions[group]]))
        sticks.append(
            _stick(row, group, model, Number.of(predictions[group]), residual, Number.of(residual.value**2))
        )
    squares = squares_about(model.frame, model.groups, np.array(predictions, dtype=float))
    return replace(_plot(model, tuple(sticks), Number.of(squares, tone="strong")), selected=selected)


def _stick(row: int, group: int, model: Model, prediction: Number, residual: Number, square: Number) -> Stick:
    number = int(model.frame.row_numbers[row])
    return Stick(
        number, group, float(model.outcome.values[row]), prediction, entries.signed(residual), square
    )


def _plot(model: Model, sticks: tuple[Stick, ...], squares: Number) -> StickPlot:
    names = tuple(model.groups.label(group) for group in range(sticks[-1].group + 1))
    thinned = entries.muted(f"{len(sticks)} of the {model.n:,} rows are drawn. The sum is over them all.")
    return StickPlot(model.outcome.name, names, sticks, squares, (thinned,) if len(sticks) < model.n else ())
