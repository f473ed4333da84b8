"""Groups as weights at their means, with the two averages as lines through them."""

import math

from rich.cells import cell_len
from rich.segment import Segment

from tutor.course.figure import Number
from tutor.lab.games.grow import GrowPlot
from tutor.render import styles
from tutor.render.canvas import Canvas, group_style
from tutor.render.lines import Line, Space, on_the_point, widest, width_of
from tutor.render.scale import Scale

_MOST_SPACED = 5
_COUNT_WIDTH = 7


def draw(plot: GrowPlot, space: Space) -> list[Line]:
    pitch = 2 if len(plot.labels) <= _MOST_SPACED else 1
    bottom = pitch * len(plot.labels) + pitch + 1
    canvas = Canvas(space, bottom + 2)
    names = [space.cut(label, canvas.width // 5) for label in plot.labels]
    corner, longest_bar = max(map(cell_len, names)) + 3, canvas.width // 6
    values = on_the_point([space.styled(mean) for mean in plot.means])
    bars = canvas.width - longest_bar - _COUNT_WIDTH
    last = max(corner + 8, bars - max(widest(values), len("mean")) - 5)
    scale = Scale.over([mean.value for mean in plot.means], corner + 2, last)

    canvas.down(corner, 2, bottom, "│", styles.MUTED)
    canvas.x_axis(scale, corner, bottom, plot.outcome)
    fixed, moving = scale(plot.mean_of_means.value), scale(plot.sample_mean.value)
    canvas.down(fixed, 1, bottom - 1, "┊", styles.STRONG)
    canvas.down(moving, 2, bottom - 1, "┃", styles.CHANGED)
    heading = _average("mean of group means", plot.mean_of_means, space)
    canvas.write(fixed - width_of(heading) // 2, 0, heading)
    heading = [Segment(text, styles.CHANGED) for text, *_ in _average("sample mean", plot.sample_mean, space)]
    canvas.write(moving - width_of(heading) + 1 if moving < fixed else moving, 1, heading)
    canvas.write(bars - 6, pitch, [Segment("mean  rows", styles.MUTED)])

    for index, (name, mean, size) in enumerate(zip(names, plot.means, plot.sizes, strict=True)):
        y, x, style = pitch * (index + 1) + 1, scale(mean.value), group_style(index)
        is_selected = index == plot.selected
        canvas.name_row(corner, y, name, style, is_selected)
        canvas.put(x, y, "●", style)
        canvas.write(bars - 2 - width_of(values[index]), y, values[index])
        bar = math.ceil(size / max(*plot.sizes, longest_bar) * longest_bar)
        canvas.across(bars, bars + bar - 1, y, "■", style)
        canvas.write(bars + bar + 1, y, [Segment(f"{size:,}", styles.STRONG if is_selected else None)])
    return canvas.lines()


def _average(name: str, value: Number, space: Space) -> Line:
    return [Segment(f"{name} "), *space.styled(value, styles.STRONG)]


def describe(plot: GrowPlot) -> str:
    groups = (
        f"{label} has n = {size:,} and mean {mean}"
        for label, size, mean in zip(plot.labels, plot.sizes, plot.means, strict=True)
    )
    averages = f"The sample mean is {plot.sample_mean}; the mean of group means is {plot.mean_of_means}."
    return f"{'; '.join(groups)}. {averages}"
