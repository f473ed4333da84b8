"""Groups as rows along one axis: their data, their centres, and the coefficients as arrows."""

from collections import Counter

import numpy as np

from tutor.course.entries import beyond_axis
from tutor.course.plots.groups import Arrow, GroupPlot
from tutor.engine.summaries import Tally
from tutor.instructor.export.drawing import GREY, WIDTH, Axis, Drawing, colour, short, text_width

_MOST_ROOMY, _BINS = 6, 40
_TOP, _HIGH = 28, 16


def draw(plot: GroupPlot) -> Drawing:
    groups = plot.groups
    pitch = 54 if len(groups) <= _MOST_ROOMY else 42
    floor = _TOP + pitch * len(groups) + 4
    drawing = Drawing(floor + 44, plot.notes)
    names = [short(group.label) for group in groups]
    values = [plot.extent.low, plot.extent.high, *plot.marked_values]
    right = WIDTH - text_width(plot.centres, *(group.centre for group in groups)) - 16
    axis = Axis.over(values, text_width(*names) + 14, right)
    drawing.x_axis(axis, floor, plot.outcome)
    drawing.text(WIDTH, _TOP, plot.centres, "end", GREY)
    if reference := plot.reference:
        x = axis(reference.value)
        drawing.line((x, 20), (x, floor), is_dashed=True)
        drawing.text(x, 9, reference, "middle")
    draw_rows = _dots if plot.has_few_rows else _bars
    for index, (group, name) in enumerate(zip(groups, names, strict=True)):
        y, x = _TOP + pitch * (index + 1) - 13, axis(group.centre.value)
        drawing.text(axis.first - 10, y, name, "end", colour(index), is_bold=True)
        drawing.text(WIDTH, y, group.centre, "end")
        draw_rows(drawing, axis, y, group.tally, index)
        drawing.line((x, y - 11), (x, y + 11), width=2.5)
        if group.arrow and str(group.arrow.label):
            _arrow(drawing, axis, x, y - 15, group.arrow, colour(index))
    beyond = sum(group.tally.count_outside(axis.low, axis.high) for group in groups)
    drawing.notes = (*plot.notes, *beyond_axis(beyond))
    return drawing


def _dots(drawing: Drawing, axis: Axis, y: float, tally: Tally, group: int) -> None:
    """Equal values pile up."""
    piles = Counter(value for value in np.repeat(tally.values, tally.counts.astype(int)) if axis.holds(value))
    points = (
        (axis(value), y + (place - (count - 1) / 2) * min(9, 20 / count))
        for value, count in piles.items()
        for place in range(count)
    )
    drawing.marks(points, group, is_open=True)


def _bars(drawing: Drawing, axis: Axis, y: float, tally: Tally, group: int) -> None:
    counts, edges = np.histogram(tally.values, _BINS, (axis.low, axis.high), weights=tally.counts)
    for index in np.flatnonzero(counts):
        height = _HIGH * counts[index] / counts.max()
        drawing.bar(axis(edges[index]), axis(edges[index + 1]), y + _HIGH / 2, height, colour(group), 0.3)


def _arrow(drawing: Drawing, axis: Axis, end: float, y: float, arrow: Arrow, ink: str) -> None:
    if arrow.start is None:
        drawing.text(end, y - 6, arrow.label, "middle", ink)
        return
    start = axis(arrow.start)
    drawing.arrow(start, end, y, ink, arrow.is_implied)
    if abs(end - start) >= text_width(arrow.label):
        drawing.text((start + end) / 2, y - 11, arrow.label, "middle", ink)
    else:  # clear of the line that it starts from
        side = 1 if end >= start else -1
        drawing.text(start + 5 * side, y - 11, arrow.label, "start" if side > 0 else "end", ink)
