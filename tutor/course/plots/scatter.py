"""Points on two axes, with fitted lines: of the data, or of what the controls leave of them."""

from collections.abc import Mapping

import numpy as np

from tutor.course import entries
from tutor.course.figure import NOT_IDENTIFIED, Figure, Note, Number, Part
from tutor.engine.design import Points
from tutor.engine.fwl import partial_out
from tutor.engine.model import Model
from tutor.engine.numbers import listed
from tutor.engine.summaries import extent_of, partial_residuals, rows_along, sample_rows
from tutor.engine.syntax import names_in
from tutor.engine.table import Indices, Matrix, Value, Vector
from tutor.engine.variables import Measure
from tutor.values import frozen

MOST_LINES = 12
MOST_BOLD_POINTS = 40  # more than this are drawn faintly, so that the lines show through
MOST_TOLD_APART = 6  # past this many lines, there is no room for a mark and a number for each


@frozen(eq=False)
class Trace(Part):
    """A group's points, and its fitted line over their range. `ends` says where the line starts and stops."""

    name: str
    x: Vector
    y: Vector
    line_x: Vector
    line_y: Vector
    label: Note
    ends: Note


@frozen(eq=False)
class ScatterPlot(Figure):
    """`rest` are the points, as rows of x and y, of groups too many to have lines."""

    x_title: str
    y_title: str
    traces: tuple[Trace, ...]
    rest: Matrix
    notes: tuple[Note, ...]

    @property
    def coordinates(self) -> tuple[Vector, Vector]:
        """The x and the y of all that is drawn."""
        xs = [values for one in self.traces for values in (one.x, one.line_x)]
        ys = [values for one in self.traces for values in (one.y, one.line_y)]
        return np.concatenate([self.rest[:, 0], *xs]), np.concatenate([self.rest[:, 1], *ys])

    @property
    def is_dense(self) -> bool:
        return len(self.rest) + sum(len(trace.x) for trace in self.traces) > MOST_BOLD_POINTS


def scatter_plot(model: Model) -> ScatterPlot:
    """The first number runs along the axis. Any made from the same column follow it; the rest are held."""
    along, groups = model.measures[0], model.groups
    source = set(names_in(along.source))
    held = [one for one in model.measures if source.isdisjoint(names_in(one.source))]
    is_straight = len(held) == len(model.measures) - 1
    paths = rows_along(model.frame, model.factors, along, MOST_LINES)
    points = [_points(model, rows, held) for rows in paths]
    slopes = [_row_at(model, one, along, 1) - _row_at(model, one, along, 0) for one in points]
    are_parallel = len(paths) > 1 and is_straight and all(np.array_equal(slopes[0], one) for one in slopes)

    sample = sample_rows(model.n)
    x, y = along.values[sample], model.outcome.values[sample]
    levels = np.array([factor.codes[sample] for factor in model.factors]).reshape(-1, len(sample)).T
    traces, is_left = [], np.ones(len(sample), dtype=bool)
    for group, rows in enumerate(paths):
        is_own = (levels == groups.levels[group]).all(axis=1)
        is_left &= ~is_own
        design = model.design.rows(points[group], len(rows))
        if are_parallel:
            gap = _row_at(model, points[group], along, 0) - _row_at(model, points[0], along, 0)
            label = entries.step(model, gap) if gap.any() and model.solution.identifies(gap) else Note(())
        else:
            label = Note.of("slope ", entries.combined(model, slopes[group])) if is_straight else Note(())
        known = [model.solution.identifies(row) for row in design]
        line_x = along.values[rows][known]
        ends = _ends(model, groups.where(group), along, line_x, design[known])
        name = groups.label(group) if model.factors else ""
        traces.append(Trace(name, x[is_own], y[is_own], line_x, design[known] @ model.estimates, label, ends))

    notes = [_shared_slope(model, slopes[0], traces)] if are_parallel else []
    if held:
        notes.append(
            entries.muted(f"Lines are drawn at the average {listed([one.name for one in held[:4]])}.")
        )
    notes += entries.left_out(len(paths), len(groups), "lines") + _thinned(len(sample), model.n)
    rest = np.column_stack([x[is_left], y[is_left]])
    return ScatterPlot(along.name, model.outcome.name, tuple(traces), rest, tuple(notes))


def _points(model: Model, rows: Indices, held: list[Measure]) -> Points:
    return {
        **{factor: factor.codes[rows] for factor in model.factors},
        **{measure: measure.values[rows] for measure in model.measures},
        **{measure: np.full(len(rows), extent_of(model.frame, measure).mean) for measure in held},
    }


def _row_at(model: Model, points: Points, along: Measure, value: float) -> Vector:
    first = {variable: values[:1] for variable, values in points.items()}
    return np.asarray(model.design.rows({**first, along: np.array([float(value)])}, 1)[0])


def _ends(model: Model, at: Mapping[str, Value], along: Measure, xs: Vector, design: Matrix) -> Note:
    pieces: list[str | Number] = []
    for word, end in (("from ", 0), (" to ", -1))[: len(xs)]:
        fitted = entries.prediction(model, {**at, along.name: float(xs[end])}, design[end])
        pieces += [word, fitted, f" at {along.name} = ", Number.of(xs[end])]
    return Note.of(*pieces)


def _shared_slope(model: Model, weights: Vector, traces: list[Trace]) -> Note:
    slope = entries.step(model, weights)
    if NOT_IDENTIFIED in str(slope):
        return Note.of("The slope is not identified.", tone="caution")
    gaps = f" Gaps are from {traces[0].name}." if len(traces) <= MOST_TOLD_APART else ""
    return Note.of("Parallel lines of slope ", *slope.pieces, f".{gaps}")


def _thinned(shown: int, in_all: int) -> list[Note]:
    return [entries.muted(f"{shown} of the {in_all:,} rows are drawn.")] if shown < in_all else []


def partial_plot(model: Model, name: str) -> ScatterPlot:
    found = partial_out(model, model.design.find(name))
    sample = sample_rows(model.n)
    x, y = partial_residuals(found, sample)
    ends = np.array([min(x.min(), 0), max(x.max(), 0)])
    label = Note.of("slope ", entries.estimate(model, found.column))
    trace = Trace("", x, y, ends, ends * found.slope, label, Note.of("through the origin"))
    notes = tuple(_thinned(len(sample), model.n))
    return ScatterPlot(
        f"{found.name} residual", f"{model.outcome.name} residual", (trace,), np.empty((0, 2)), notes
    )
