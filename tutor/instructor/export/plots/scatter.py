"""A scatter in which each group has its own mark, and its line is named in the margin."""

from collections import Counter

from tutor.course.plots.scatter import MOST_TOLD_APART, ScatterPlot
from tutor.instructor.export.drawing import (
    GREY,
    LINE,
    WIDTH,
    Axis,
    Drawing,
    colour,
    short,
    spread,
    text_width,
)

_TOP, _FLOOR = 26, 266
_GREY_GROUP = 5


def draw(plot: ScatterPlot) -> Drawing:
    traces = plot.traces
    xs, ys = plot.coordinates
    size = 0.6 if plot.is_dense else 1
    has_labels = len(traces) <= MOST_TOLD_APART
    names = [short(one.name) for one in traces]
    labels = [str(one.label) * has_labels for one in traces]
    right = WIDTH - min(text_width(*names, *labels), WIDTH / 3) - 36
    drawing = Drawing(_FLOOR + 44, plot.notes)
    up = Axis.over([ys.min(), ys.max()], _FLOOR, _TOP)
    along = Axis.over([xs.min(), xs.max()], drawing.y_axis(up, right, plot.y_title), right)
    drawing.x_axis(along, _FLOOR, plot.x_title)
    if xs.min() < 0 < xs.max():
        drawing.line((along(0), _TOP), (along(0), _FLOOR), ink=GREY, is_dashed=True)
    drawing.marks(((along(x), up(y)) for x, y in plot.rest.tolist()), _GREY_GROUP, 0.4)
    for index, one in enumerate(traces):
        drawing.marks(
            zip(map(along, one.x), map(up, one.y), strict=True), index, size, is_open=not plot.is_dense
        )
    if not plot.is_dense:
        piles = Counter(
            (round(along(x)), round(up(y))) for one in traces for x, y in zip(one.x, one.y, strict=True)
        )
        for (across, down), count in piles.items():
            drawing.text(across + 7, down - 8, f"×{count}" * (count > 1), ink=GREY)
    ends = [up(one.line_y[-1]) if len(one.line_y) else _TOP for one in traces]
    lines = 1 + (any(names) and any(labels))
    heights = spread(ends, LINE * lines + 3, _FLOOR - LINE * (lines - 1))
    for index, (one, end, y) in enumerate(zip(traces, ends, heights, strict=True)):
        ink = colour(index)
        drawing.line(*zip(map(along, one.line_x), map(up, one.line_y), strict=True), ink=ink, width=2.2)
        if len(one.line_x):
            drawing.line(
                (along(one.line_x[-1]) + 5, end),
                (right, end),
                (right + 12, y),
                ink=GREY,
                width=0.5,
                is_dashed=True,
            )
        drawing.marks([(right + 20, y)] if names[index] else [], index)
        drawing.text(right + 30, y, names[index], ink=ink, is_bold=True)
        drawing.text(right + 30, y + LINE * bool(names[index]), labels[index], ink=ink)
    return drawing
