"""A line for each row: its prediction, a stick to its outcome, and the residual and its square."""

from rich.cells import cell_len
from rich.segment import Segment

from tutor.course.plots.sticks import StickPlot
from tutor.engine.numbers import show
from tutor.render import styles
from tutor.render.canvas import Canvas, group_style, side_table_width
from tutor.render.lines import Line, Space
from tutor.render.scale import Scale

_ROOM_TO_PLAY = 25


def draw(plot: StickPlot, space: Space) -> list[Line]:
    sticks, bottom = plot.sticks, len(plot.sticks) + 1
    canvas = Canvas(space, bottom + 2)
    names = [space.cut(name, canvas.width // 5) for name in plot.names]
    corner = max(map(cell_len, names)) + (1 if plot.selected is None else 3)
    predictions = [(stick.group, stick.prediction.text) for stick in sticks]
    columns = {
        "prediction": [
            [] if index and predictions[index] == predictions[index - 1] else space.styled(stick.prediction)
            for index, stick in enumerate(sticks)
        ],
        "residual": [space.styled(stick.residual) for stick in sticks],
        "square": [*(space.styled(stick.square) for stick in sticks), [], space.styled(plot.total)],
    }
    if canvas.width < 60:
        del columns["prediction"]
    columns["residual"] += [[], [Segment("sum", styles.MUTED)]]
    canvas.side_table(columns)

    beside = side_table_width(columns)
    if plot.selected is not None:  # room for any likely numbers, so that the data stays put as they change
        digits = len(show(max(abs(stick.outcome) for stick in sticks), 0))
        beside = max(beside, min(_ROOM_TO_PLAY + 3 * digits, canvas.width // 2))
    scale = Scale.over(plot.marked_values, corner + 2, max(corner + 6, canvas.width - beside - 2))
    canvas.down(corner, 1, bottom, "│", styles.MUTED)
    canvas.x_axis(scale, corner, bottom, plot.outcome)
    for y, stick in enumerate(sticks, 1):
        style = group_style(stick.group)
        if y == 1 or stick.group != sticks[y - 2].group:
            canvas.name_row(corner, y, names[stick.group], style, is_selected=stick.group == plot.selected)
        start, end = scale(stick.prediction.value), scale(stick.outcome)
        canvas.across(start, end, y, "─", style)
        canvas.put(start, y, "┃", styles.STRONG)
        canvas.put(end, y, "◆" if start == end else "●", style)
    return canvas.lines(*plot.notes)


def describe(plot: StickPlot) -> str:
    rows = (
        f"row {one.row} ({plot.names[one.group]}) is {show(one.outcome)}, "
        f"predicted {one.prediction}, residual {one.residual}"
        for one in plot.sticks
    )
    sentence = f"Residuals of {plot.outcome}: {'; '.join(rows)}. The sum of squares is {plot.total}."
    return " ".join([sentence, *map(str, plot.notes)])
