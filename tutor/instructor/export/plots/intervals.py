"""Intervals on one axis, against a line at zero."""

from tutor.course.plots.intervals import IntervalPlot
from tutor.instructor.export.drawing import GREY, WIDTH, Axis, Drawing, colour, short, text_width

_PITCH = 24


def draw(plot: IntervalPlot) -> Drawing:
    intervals = plot.intervals
    floor = _PITCH * (len(intervals) + 1) + 4
    drawing = Drawing(floor + 26, plot.notes)
    names = [short(one.name) for one in intervals]
    spans = [f"{one.ends[0]} to {one.ends[1]}" if one.ends else "" for one in intervals]
    estimates = WIDTH - text_width("95% interval", *spans) - 8
    right = estimates - text_width("estimate", *(one.estimate for one in intervals)) - 8
    axis = Axis.over(plot.marked_values, min(text_width(*names) + 14, right - 120), right)
    drawing.x_axis(axis, floor, "")
    drawing.line((axis(0), 16), (axis(0), floor), is_dashed=True)
    drawing.text(estimates, 10, "estimate", "end", GREY)
    drawing.text(WIDTH, 10, "95% interval", "end", GREY)
    for index, (one, name, span) in enumerate(zip(intervals, names, spans, strict=True), 1):
        y = 10 + _PITCH * index
        drawing.text(axis.first - 10, y, name, "end")
        drawing.text(estimates, y, one.estimate, "end")
        drawing.text(WIDTH, y, span, "end")
        if one.ends:
            low, high = (axis(end.value) for end in one.ends)
            drawing.line((low, y), (high, y), ink=colour(0), width=2)
            for x in (low, high):
                drawing.line((x, y - 5), (x, y + 5), ink=colour(0), width=1.5)
            drawing.marks([(axis(one.estimate.value), y)])
    return drawing
