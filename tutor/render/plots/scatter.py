"""A scatter in which each group has its own mark, and its line is named where it ends."""

from collections import Counter

import numpy as np
from rich.segment import Segment

from tutor.course.plots.scatter import ScatterPlot, Trace
from tutor.render import styles
from tutor.render.canvas import Canvas, Scale, corner_for, dot, group_style, plot_height, title_width
from tutor.render.lines import Line, Space, gap, width_of

_MOST_BOLD_POINTS = 40  # more than this are drawn faintly, so that the lines show through
_MARKS, _FAINT_MARKS = "●▲■◆▼×", "o+x^v*"


def draw(plot: ScatterPlot, space: Space) -> list[Line]:
    traces, height = plot.traces, plot_height(space)
    canvas = Canvas(space, height + 3)
    xs = np.concatenate([plot.rest[:, 0], *(values for one in traces for values in (one.x, one.line_x))])
    ys = np.concatenate([plot.rest[:, 1], *(values for one in traces for values in (one.y, one.line_y))])
    is_dense = len(plot.rest) + sum(len(trace.x) for trace in traces) > _MOST_BOLD_POINTS
    marks = _FAINT_MARKS if is_dense or space.is_ascii else _MARKS
    labels = [_label(trace, index, marks[index], space) for index, trace in enumerate(traces)]

    up = Scale.over([ys.min(), ys.max()], height, 1)
    corner = corner_for(up)
    margin = max(title_width(plot.x_title, space), *(width_of(line) for label in labels for line in label))
    along = Scale.over([xs.min(), xs.max()], corner + 2, max(corner + 6, canvas.width - margin - 4))
    canvas.y_axis(up, corner, plot.y_title)
    canvas.x_axis(along, corner, height + 1, plot.x_title)
    if along.low < 0 < along.high:
        canvas.down(along(0), 1, height, "┊", styles.MUTED)
        if up.low < 0 < up.high:
            canvas.across(along.first, along.last, up(0), "┈", styles.MUTED)

    for x, y in zip(along.cells(plot.rest[:, 0]).tolist(), up.cells(plot.rest[:, 1]).tolist(), strict=True):
        canvas.put(x, y, "·", styles.MUTED)
    # In a crowd the lines cover the points; otherwise the points cover the lines.
    for layer in (_draw_points, _draw_line) if is_dense else (_draw_line, _draw_points):
        for index, trace in enumerate(traces):
            layer(canvas, along, up, trace, index, marks[index], is_dense)
    for trace, label in zip(traces, labels, strict=True):
        x, y = (trace.line_x, trace.line_y) if len(trace.line_x) else (xs[-1:], ys[-1:])
        _place(canvas, along, up, along(x[-1]), up(y[-1]), label)
    return canvas.lines(*plot.notes)


def _label(trace: Trace, index: int, mark: str, space: Space) -> list[Line]:
    style = group_style(index)
    name = [Segment(f"{mark} {space.cut(trace.name, space.width // 4)}", style + styles.STRONG)]
    value = space.styled(trace.label, style)
    return [line for line in (name if trace.name else [], value) if line]


def _draw_points(
    canvas: Canvas, along: Scale, up: Scale, trace: Trace, index: int, mark: str, is_dense: bool
) -> None:
    style = group_style(index) + styles.MUTED if is_dense else group_style(index)
    cells = Counter(zip(along.cells(trace.x).tolist(), up.cells(trace.y).tolist(), strict=True))
    for (x, y), count in cells.items():
        canvas.put(x, y, mark if is_dense or count == 1 else dot(count), style)


def _draw_line(
    canvas: Canvas, along: Scale, up: Scale, trace: Trace, index: int, mark: str, is_dense: bool
) -> None:
    path = [
        (along.exact(x), up.exact(y))
        for x, y in zip(trace.line_x.tolist(), trace.line_y.tolist(), strict=True)
    ]
    canvas.stroke(path, group_style(index) + styles.STRONG)


def _place(canvas: Canvas, along: Scale, up: Scale, x: int, y: int, label: list[Line]) -> None:
    """As near the line's end as there is room: on one row, or else on two, or else the name alone."""
    places = [(at, row) for at in range(x + 2, along.last + 4) for row in canvas.rows_near(y, up)]
    places.sort(key=lambda place: place[0] - x + 5 * abs(place[1] - y))
    joined = [segment for line in label for segment in (gap(1), *line)][1:]
    for at, row in places if label else []:
        if canvas.label([(at, row)], joined):
            return
        below = row < up.first and len(label) == 2 and canvas.is_free(at - 1, row + 1, width_of(label[1]) + 1)
        if below and canvas.label([(at, row)], label[0]):
            canvas.write(at, row + 1, label[1])
            return
    if label:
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
