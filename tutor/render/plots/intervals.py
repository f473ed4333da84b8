"""Intervals on one axis, against a line at zero."""

from rich.cells import cell_len
from rich.segment import Segment

from tutor.course.plots.intervals import Interval, IntervalPlot
from tutor.render import styles
from tutor.render.canvas import Canvas, Scale
from tutor.render.lines import Line, Space, on_the_point, widest, width_of

_NARROWEST_AXIS = 20
_MOST_DESCRIBED = 12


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
    blocks = [[[Segment(heading, styles.MUTED)], *on_the_point(cells)] for heading, cells in columns.items()]
    if canvas.width - corner - sum(widest(block) + 2 for block in blocks) < _NARROWEST_AXIS:
        blocks = blocks[:1]
    edge = canvas.width
    for block in reversed(blocks):
        for y, line in enumerate(block):
            canvas.write(edge - width_of(line), y, line)
        edge -= widest(block) + 2

    ends = [end.value for interval in intervals for end in interval.ends or ()]
    scale = Scale.over([0, *ends], corner + 2, max(corner + 6, edge - 2))
    canvas.down(corner, 1, bottom, "│", styles.MUTED)
    canvas.down(scale(0), 1, bottom - 1, "┊")
    canvas.put(scale(0), 0, "0")
    canvas.x_axis(scale, corner, bottom, "")
    for y, (name, interval) in enumerate(zip(names, intervals, strict=True), 1):
        canvas.write(corner - 1 - cell_len(name), y, [Segment(name)])
        if interval.ends is None:
            canvas.write(scale.first, y, space.styled(interval.estimate))
            continue
        low, high = (scale(end.value) for end in interval.ends)
        canvas.across(low, high, y, "─", styles.ACCENT)
        if low < scale(0) < high:
            canvas.put(scale(0), y, "┼", styles.ACCENT)
        canvas.put(low, y, "├", styles.ACCENT)
        canvas.put(high, y, "┤", styles.ACCENT)
        canvas.put(scale(interval.estimate.value), y, "●", styles.ACCENT)
    return canvas.lines(*plot.notes)


def describe(plot: IntervalPlot) -> str:
    shown = plot.intervals[:_MOST_DESCRIBED]
    more = f"; and {len(plot.intervals) - len(shown)} more" if len(plot.intervals) > len(shown) else ""
    return " ".join([f"95% intervals: {'; '.join(map(_said, shown))}{more}.", *map(str, plot.notes)])


def _said(interval: Interval) -> str:
    ends = f", from {interval.ends[0]} to {interval.ends[1]}" if interval.ends else ""
    return f"{interval.name} is {interval.estimate}{ends}"
