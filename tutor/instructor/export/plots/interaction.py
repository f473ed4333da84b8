"""Interaction lines, each named at its end, with the additive guess and its miss."""

from collections.abc import Sequence

from tutor.course.entries import muted
from tutor.course.figure import Note
from tutor.course.plots.interaction import InteractionPlot, Stop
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

_TOP, _FLOOR = 26, 246


def draw(plot: InteractionPlot) -> Drawing:
    has_values = plot.has_few_stops
    names = [short(one.label) + f": {one.stops[-1].fitted}" * has_values for one in plot.series]
    drawing = Drawing(_FLOOR + 44, _key(plot))
    up = Axis.over(plot.marked_values, _FLOOR, _TOP, margin=0.1)
    right = WIDTH - max(text_width(*names), 90) - 20
    left = drawing.y_axis(up, right, plot.title)
    first = left + 20 + text_width(*(one.stops[0].fitted for one in plot.series))
    step = (right - first) / max(1, len(plot.levels) - 1)
    xs = [first + step * index for index in range(len(plot.levels))]
    drawing.line((left, _FLOOR), (right, _FLOOR), ink=GREY)
    drawing.text((first + right) / 2, _FLOOR + 33, plot.factor, "middle")
    for x, level in zip(xs, plot.levels, strict=True):
        drawing.line((x, _FLOOR), (x, _FLOOR + 5), ink=GREY)
        drawing.text(x, _FLOOR + 15, short(level, max(3, int(step / text_width("n")))), "middle", GREY)
    for index, series in enumerate(plot.series):
        _series(drawing, up, xs, series.stops, index)
    for at, x in enumerate(xs):
        column = [series.stops[at].fitted for series in plot.series]
        for index, y in enumerate(spread([up(one.value) for one in column], LINE, _FLOOR - 8)):
            if x == xs[-1]:
                drawing.text(x + 12, y, names[index], ink=colour(index), is_bold=True)
            elif has_values and not at:
                drawing.text(x - 9, y, column[index], "end", colour(index))
            elif has_values:  # of two lines, on the side away from the other
                is_upper = column[index] is max(column, key=lambda one: one.value)
                place = (x - 7, y - 13) if is_upper else (x + 7, y + 13)
                drawing.text(*place, column[index], "end" if is_upper else "start", colour(index))
    return drawing


def _series(drawing: Drawing, up: Axis, xs: Sequence[float], stops: Sequence[Stop], group: int) -> None:
    ink, places = colour(group), list(zip(xs, stops, strict=True))
    drawing.line(*((x, up(stop.fitted.value)) for x, stop in places), ink=ink, width=2)
    if len(stops) == 2 and bool(stops[0].guess) != bool(stops[1].guess):
        drawing.line(
            *((x, up((one.guess or one.fitted).value)) for x, one in places), ink=ink, is_dashed=True
        )
    for x, stop in places:
        y = up(stop.fitted.value)
        if other := stop.guess or stop.mean:
            drawing.line((x, y), (x, up(other.value)), ink=ink)
            drawing.marks([(x, up(other.value))], group, is_open=True)
        # Beside a short stem there is no room. The key below has every miss.
        if stop.guess and abs(up(stop.guess.value) - y) >= 1.5 * LINE:
            drawing.text(x + 10, (y + 2 * up(stop.guess.value)) / 3, stop.guess.miss, ink=ink)
        drawing.marks([(x, y)], group, size=0.9 if stop.is_empty else 1)


def _key(plot: InteractionPlot) -> list[Note]:
    stops = plot.stops
    marks = {
        "An open mark is the additive guess.": any(stop.guess for stop in stops),
        "An open mark is an observed mean.": any(stop.mean and not stop.guess for stop in stops),
        "A pale mark is fitted to a cell with no rows.": any(stop.is_empty for stop in stops),
    }
    misses = [
        guess.worked
        if str(guess.worked)
        else Note.of(f"For {level} & {series.label} it is off by ", *guess.miss.pieces, ".")
        for series in plot.series
        for level, stop in zip(plot.levels, series.stops, strict=True)
        if (guess := stop.guess)
    ]
    return [muted(" ".join(text for text, is_used in marks.items() if is_used)), *misses]
