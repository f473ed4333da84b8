"""Intervals on one axis, against a line at zero."""

from rich.cells import cell_len

from tutor.course.plots.intervals import Interval, IntervalPlot
from tutor.render import styles
from tutor.render.canvas import Canvas, recited, side_table_width
from tutor.render.lines import Line, Space
from tutor.render.scale import Scale

_NARROWEST_AXIS = 20


def draw(plot: IntervalPlot, space: Space) -> list[Line]:
    intervals, bottom = plot.intervals, len(plot.intervals) + 1
    canvas = Canvas(space, bottom + 2)
    names = [space.cut(interval.name, canvas.width * 2 // 5) for interval in intervals]
    corner = max(map(cell_len, names)) + 1
    columns = {
        "estimate": [space.styled(one.estimate) if one.ends else [] for one in intervals],
        "95% from": [space.styled(one.ends[0]) if one.ends else [] for one in intervals],
        "to": [space.styled(one.ends[1]) if one.ends else [] for one in intervals],
    }
    if canvas.width - corner - side_table_width(columns) < _NARROWEST_AXIS:
        columns = {"estimate": columns["estimate"]}
    canvas.side_table(columns)

    last = max(corner + 6, canvas.width - side_table_width(columns) - 2)
    scale = Scale.over(plot.marked_values, corner + 2, last)
    canvas.down(corner, 1, bottom, "│", styles.MUTED)
    canvas.down(scale(0), 1, bottom - 1, "┊")
    canvas.put(scale(0), 0, "0")
    canvas.x_axis(scale, corner, bottom, "")
    for y, (name, interval) in enumerate(zip(names, intervals, strict=True), 1):
        canvas.name_row(corner, y, name)
        if interval.ends is None:
            canvas.write(scale.first, y, space.styled(interval.estimate))
            continue
        low, high = (_clear_of_zero(end.value, scale) for end in interval.ends)
        canvas.across(low, high, y, "─", styles.ACCENT)
        if low < scale(0) < high:
            canvas.put(scale(0), y, "┼", styles.ACCENT)
        canvas.put(low, y, "├", styles.ACCENT)
        canvas.put(high, y, "┤", styles.ACCENT)
        canvas.put(min(max(scale(interval.estimate.value), low), high), y, "●", styles.ACCENT)
    return canvas.lines(*plot.notes)


def _clear_of_zero(value: float, scale: Scale) -> int:
    """Which side of zero an end is on matters more than half a cell of accuracy."""
    return scale(value) if scale(value) != scale(0) else scale(0) + (value > 0) - (value < 0)


def describe(plot: IntervalPlot) -> str:
    intervals = recited([_said(interval) for interval in plot.intervals])
    return " ".join([f"95% intervals: {intervals}.", *map(str, plot.notes)])


def _said(interval: Interval) -> str:
    ends = f", from {interval.ends[0]} to {interval.ends[1]}" if interval.ends else ""
    return f"{interval.name} is {interval.estimate}{ends}"
