"""Each coefficient with its 95% interval."""

from tutor.course import entries
from tutor.course.figure import Figure, Note, Number, Part
from tutor.engine.inference import CLASSICAL, covariance
from tutor.engine.model import Model
from tutor.values import frozen

MOST_INTERVALS = 60


@frozen(eq=False)
class Interval(Part):
    """A coefficient that is not identified has no `ends`."""

    name: str
    estimate: Number
    ends: tuple[Number, Number] | None


@frozen(eq=False)
class IntervalPlot(Figure):
    intervals: tuple[Interval, ...]
    notes: tuple[Note, ...]

    @property
    def marked_values(self) -> list[float]:
        return [0, *(end.value for interval in self.intervals for end in interval.ends or ())]


def interval_plot(model: Model, kind: str) -> IntervalPlot:
    spread = covariance(model, kind)
    # The intercept is a level, not a difference, and would squeeze the others into a corner.
    first = 1 if model.formula.intercept and len(model.names) > 1 else 0
    columns = range(first, len(model.names))
    intervals = tuple(
        Interval(
            model.names[column],
            entries.estimate(model, column),
            entries.interval(spread, column) if model.is_identified(column) else None,
        )
        for column in columns[:MOST_INTERVALS]
    )
    notes = [] if spread.kind == CLASSICAL else [entries.muted(f"From {spread.kind} standard errors.")]
    return IntervalPlot(intervals, (*notes, *entries.left_out(MOST_INTERVALS, len(columns), "coefficients")))
