"""The constant as a line that slides, with an arrow from it to each group's prediction."""

from rich.cells import cell_len
from rich.segment import Segment

from tutor.lab.games.slide import SlidePlot
from tutor.render import styles
from tutor.render.canvas import Canvas, group_style, title_width
from tutor.render.lines import Line, Space, gap, width_of
from tutor.render.scale import Scale

_MOST_SPACED = 6


def draw(plot: SlidePlot, space: Space) -> list[Line]:
    pitch = 2 if len(plot.reaches) <= _MOST_SPACED else 1
    bottom = pitch * len(plot.reaches) + pitch
    canvas = Canvas(space, bottom + 2)
    names = [space.cut(reach.label, canvas.width // 5) for reach in plot.reaches]
    corner = max(map(cell_len, names)) + 1
    steps = [space.styled(reach.step, group_style(index)) for index, reach in enumerate(plot.reaches)]
    # The axis keeps its length while the numbers beside it change theirs.
    last = max(corner + 8, canvas.width - max(title_width(plot.outcome, space) + 4, 16))
    scale = Scale.over([*plot.ends, plot.constant.value], corner + 2, last)
    start = scale(plot.constant.value)

    canvas.down(corner, 1, bottom, "│", styles.MUTED)
    canvas.x_axis(scale, corner, bottom, plot.outcome)
    canvas.down(start, 1, bottom - 1, "┃", styles.CHANGED)
    label = [Segment(space.text(f"b₀ = {plot.constant}"), styles.CHANGED)]
    canvas.write(start - width_of(label) // 2, 0, label)
    for index, (name, reach, step) in enumerate(zip(names, plot.reaches, steps, strict=True)):
        y, end, style = pitch * (index + 1), scale(reach.prediction.value), group_style(index)
        canvas.name_row(corner, y, name, style)
        if abs(end - start) > 1:
            way = 1 if start < end else -1
            canvas.across(start + way, end, y, "─", style)
            canvas.put(end - way, y, "▶" if way > 0 else "◀", style)
        canvas.put(end, y, "●", style)
        if pitch > 1:
            value = space.styled(reach.prediction, styles.STRONG)
            canvas.label([(end + 2 if end >= start else end - 1 - width_of(value), y)], value)
        canvas.write(last + 2, y, [gap(1), *step])
    return canvas.lines()


def describe(plot: SlidePlot) -> str:
    reaches = (f"{reach.step} reaches {reach.prediction} for {reach.label}" for reach in plot.reaches)
    return f"From the constant, {plot.constant}: {'; '.join(reaches)}."
