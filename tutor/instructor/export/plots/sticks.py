"""A line for each row: its prediction, a stick to its outcome, and the residual and its square."""

from tutor.course.plots.sticks import StickPlot
from tutor.instructor.export.drawing import GREY, WIDTH, Axis, Drawing, colour, short, text_width

_PITCH = 20


def draw(plot: StickPlot) -> Drawing:
    sticks = plot.sticks
    floor = _PITCH * (len(sticks) + 1) + 4
    drawing = Drawing(floor + 44, plot.notes)
    columns: dict[str, list[object]] = {
        "square": [*(stick.square for stick in sticks), f"sum {plot.total}"],
        "residual": [stick.residual for stick in sticks],
        "prediction": [stick.prediction for stick in sticks],
    }
    right: float = WIDTH
    for heading, cells in columns.items():
        drawing.text(right, 10, heading, "end", GREY)
        for row, cell in enumerate(cells, 1):
            is_sum = row > len(sticks)
            drawing.text(right, 10 + _PITCH * row + 4 * is_sum, cell, "end", is_bold=is_sum)
        right -= text_width(heading, *cells[: len(sticks)]) + 10
    names = [short(name, 20) for name in plot.names]
    axis = Axis.over(plot.marked_values, text_width(*names) + 14, right - 6)
    drawing.x_axis(axis, floor, plot.outcome)
    for row, stick in enumerate(sticks, 1):
        y, ink = 10 + _PITCH * row, colour(stick.group)
        if row == 1 or stick.group != sticks[row - 2].group:
            drawing.text(axis.first - 10, y, names[stick.group], "end", ink, is_bold=True)
        start, end = axis(stick.prediction.value), axis(stick.outcome)
        drawing.line((start, y), (end, y), ink=ink, width=1.6)
        drawing.line((start, y - _PITCH / 2), (start, y + _PITCH / 2), width=2)
        drawing.marks([(end, y)], stick.group)
    return drawing
