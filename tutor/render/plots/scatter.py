"""A scatter in which each group has its own mark, and its line is named where it ends."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

from rich.segment import Segment

from tutor.course.entries import muted
from tutor.course.plots.scatter import MOST_TOLD_APART, ScatterPlot, Trace
from tutor.engine.table import Vector
from tutor.render import styles
from tutor.render.canvas import (
    DIGIT_KEY,
    Canvas,
    corner_for,
    dot,
    group_style,
    plot_height,
    title_width,
)
from tutor.render.lines import Line, Space, gap, widest, width_of
from tutor.render.scale import Scale

_ROW_COST = 5  # a label would sooner move this many columns than one row
_CROWD = "·"
_MARKS, _FAINT_MARKS = "●▲■◆▼×", "o+x^v*"


def draw(plot: ScatterPlot, space: Space) -> list[Line]:
    traces = plot.traces
    xs, ys = plot.coordinates
    is_dense = plot.is_dense
    marks = _FAINT_MARKS if is_dense or space.is_ascii else _MARKS
    # Past a few groups, marks cannot be told apart. Each line is then named only if there is room at its end.
    is_crowded = len(traces) > MOST_TOLD_APART
    marks = _CROWD * len(traces) if is_crowded else marks
    labels = [_label(trace, index, marks[index], space) for index, trace in enumerate(traces)]

    up = Scale.upright([ys.min(), ys.max()], plot_height(space))
    height = up.first
    canvas = Canvas(space, height + 3)
    corner = corner_for(up)
    ends = [(one.line_x[-1], one.line_y[-1]) if len(one.line_x) else (xs.max(), up.high) for one in traces]
    # A label's second row would seem to belong to a line that ends just below.
    is_tight = any(lower - upper < 2 for upper, lower in pairwise(sorted(up(y) for _, y in ends)))
    if is_tight and widest(map(_joined, labels)) <= space.width // 3:
        labels = [[_joined(label)] if label else [] for label in labels]
    margin = max([title_width(plot.x_title, space), *map(widest, labels)])
    along = Scale.over([xs.min(), xs.max()], corner + 2, max(corner + 6, canvas.width - margin - 4))
    canvas.y_axis(up, corner, plot.y_title)
    canvas.x_axis(along, corner, height + 1, plot.x_title)
    if xs.min() < 0 < xs.max():
        canvas.down(along(0), 1, height, "┊", styles.MUTED)
        if ys.min() < 0 < ys.max():
            canvas.across(along.first, along.last, up(0), "┈", styles.MUTED)

    for x, y in _cells(along, up, plot.rest[:, 0], plot.rest[:, 1]):
        canvas.put(x, y, _CROWD, styles.MUTED)
    points = [_cells(along, up, trace.x, trace.y) for trace in traces]
    has_digits = not is_dense and any(count > 1 for cells in points for count in cells.values())
    # A few points cover the lines, but the lines cover a crowd.
    if not is_dense:
        _draw_lines(canvas, along, up, traces)
    for index, cells in enumerate(points):
        style = group_style(index) + styles.MUTED if is_dense else group_style(index)
        for (x, y), count in cells.items():
            canvas.put(x, y, marks[index] if is_dense else dot(count, marks[index]), style)
    if is_dense:
        _draw_lines(canvas, along, up, traces)
    # From the top down, so that where lines end close together their labels keep the same order.
    for (x_end, y_end), label in sorted(zip(ends, labels, strict=True), key=lambda pair: -pair[0][1]):
        columns = range(along(x_end) + 2, along(x_end) + 5 if is_crowded else along.last + 4)
        rows = up.cells_near(y_end)[: 2 if is_crowded else None]
        places = sorted(
            product(columns, rows), key=lambda place: place[0] + _ROW_COST * abs(place[1] - rows[0])
        )
        _place(canvas, places, label, up.first)
    return canvas.lines(*plot.notes, muted(DIGIT_KEY if has_digits else ""))


def _label(trace: Trace, index: int, mark: str, space: Space) -> list[Line]:
    style = group_style(index)
    name = [Segment(space.cut(trace.name, space.width // 4), style + styles.STRONG)]
    if mark == _CROWD:
        return [name]
    lines = [*name, Segment(f" ({mark})", style)] if trace.name else [], space.styled(trace.label, style)
    return [line for line in lines if line]


def _joined(label: list[Line]) -> Line:
    return [segment for line in label for segment in (gap(1), *line)][1:]


def _cells(along: Scale, up: Scale, x: Vector, y: Vector) -> Counter[tuple[int, int]]:
    return Counter(zip(along.cells(x).tolist(), up.cells(y).tolist(), strict=True))


def _draw_lines(canvas: Canvas, along: Scale, up: Scale, traces: Sequence[Trace]) -> None:
    for index, trace in enumerate(traces):
        path = zip(map(along.exact, trace.line_x.tolist()), map(up.exact, trace.line_y.tolist()), strict=True)
        canvas.stroke(list(path), group_style(index) + styles.STRONG)


def _place(canvas: Canvas, places: Sequence[tuple[int, int]], label: list[Line], floor: int) -> None:
    """At the first place with room for it on one row or on two; failing that, the name alone."""
    if not label:
        return
    joined = _joined(label)
    for x, y in places:
        if canvas.label([(x, y)], joined):
            return
        has_room_below = (
            y < floor and len(label) == 2 and canvas.is_free(x - 1, y + 1, width_of(label[1]) + 1)
        )
        if has_room_below and canvas.label([(x, y)], label[0]):
            canvas.write(x, y + 1, label[1])
            return
    canvas.label(places, label[0])


def describe(plot: ScatterPlot) -> str:
    sentences = [f"Scatter of {plot.y_title} against {plot.x_title}."]
    for trace in plot.traces:
        subject = f"The line for {trace.name}" if trace.name else "The line"
        label = f" ({trace.label})" if str(trace.label) else ""
        sentences.append(
            f"{subject}{label} runs {trace.ends}." if str(trace.ends) else f"{subject} is not identified."
        )
    return " ".join([*sentences, *map(str, plot.notes)])
