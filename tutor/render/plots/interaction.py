"""Interaction lines, each named at its end, with the additive guess and its miss."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tutor.course.entries import muted
from tutor.course.figure import Note
from tutor.course.plots.interaction import InteractionPlot, Series, Stop
from tutor.render import styles
from tutor.render.canvas import Canvas, corner_for, group_style, plot_height, title_width
from tutor.render.lines import Line, Space, widest, width_of
from tutor.render.scale import Scale

_MOST_GUESSES_WORKED = 3


def draw(plot: InteractionPlot, space: Space) -> list[Line]:
    scale = Scale.upright(plot.marked_values, plot_height(space) - 1)
    canvas, corner = Canvas(space, scale.first + 3), corner_for(scale)
    canvas.y_axis(scale, corner, plot.title)

    # With few cells each has its value beside it: the first on its left, the last with the line's name.
    has_values = plot.has_few_stops and canvas.width >= 60
    styled = [(series, group_style(index)) for index, series in enumerate(plot.series)]
    names = [_name(series, style, space, has_values) for series, style in styled]
    misses = [space.styled(last.guess.miss) for one in plot.series if (last := one.stops[-1]).guess]
    first = (
        corner + 3 + (widest(space.styled(one.stops[0].fitted) for one in plot.series) if has_values else 2)
    )
    room = canvas.width - first - max(widest(names + misses), title_width(plot.factor, space)) - 3
    step = max(1, min(canvas.width // 2, room // (len(plot.levels) - 1)))
    xs = [first + step * index for index in range(len(plot.levels))]
    _draw_levels(canvas, plot, corner, xs, scale.first + 1)

    for series, style in styled:
        _draw_lines(canvas, scale, xs, series.stops, style)
    _draw_marks(canvas, scale, xs, styled)
    for series, name in zip(plot.series, names, strict=True):
        canvas.label(((xs[-1] + 2, y) for y in scale.cells_near(series.stops[-1].fitted.value)), name)
    for series, style in styled:
        _label_stops(canvas, scale, xs, series.stops, style, has_values)
    return canvas.lines(*_key(plot.stops, space))


def _name(series: Series, style: Style, space: Space, has_value: bool) -> Line:
    name = space.cut(series.label, space.width // 4)
    if has_value:
        return [Segment(f"{name}: ", style + styles.STRONG), *space.styled(series.stops[-1].fitted, style)]
    return [Segment(name, style + styles.STRONG)]


def _draw_levels(canvas: Canvas, plot: InteractionPlot, corner: int, xs: Sequence[int], y: int) -> None:
    canvas.ruler(corner, xs[-1], y, plot.factor)
    for x, level in zip(xs, plot.levels, strict=True):
        text = canvas.space.cut(level, max(1, min(xs[1] - xs[0] - 1, 2 * x)))
        canvas.put(x, y, "┬", styles.MUTED)
        canvas.write(x - cell_len(text) // 2, y + 1, [Segment(text)])


def _draw_lines(canvas: Canvas, scale: Scale, xs: Sequence[int], stops: Sequence[Stop], style: Style) -> None:
    places = list(zip(xs, stops, strict=True))
    # The guess's own line helps where it starts from a mean in a two-by-two. Elsewhere it only clutters.
    if len(stops) == 2 and bool(stops[0].guess) != bool(stops[1].guess):
        canvas.stroke(
            [(x, scale.exact((s.guess or s.fitted).value)) for x, s in places], style, is_dotted=True
        )
    canvas.stroke([(x, scale.exact(stop.fitted.value)) for x, stop in places], style)


def _draw_marks(
    canvas: Canvas, scale: Scale, xs: Sequence[int], styled: Sequence[tuple[Series, Style]]
) -> None:
    """In layers, so that no line's stem or guess hides another's point."""
    cells = [(x, stop, style) for one, style in styled for x, stop in zip(xs, one.stops, strict=True)]
    for x, stop, style in cells:
        if other := stop.guess or stop.mean:
            canvas.down(x, scale(stop.fitted.value), scale(other.value), "│", style)
    for x, stop, style in cells:
        if other := stop.guess or stop.mean:
            canvas.put(x, scale(other.value), "○" if stop.guess else "×", style)
    for x, stop, style in sorted(cells, key=lambda cell: not cell[1].is_empty):
        canvas.put(x, scale(stop.fitted.value), "◇" if stop.is_empty else "●", style)


def _label_stops(
    canvas: Canvas, scale: Scale, xs: Sequence[int], stops: Sequence[Stop], style: Style, has_values: bool
) -> None:
    """A label with no room close by is left off, since further away it would mislead."""
    for x, stop in zip(xs, stops, strict=True):
        y = scale(stop.fitted.value)
        if stop.guess:
            miss = canvas.space.styled(stop.guess.miss, style)
            rows = scale((stop.guess.value + stop.fitted.value) / 2), scale(stop.guess.value)
            canvas.label(((at, row) for row in rows for at in (x + 2, x - 1 - width_of(miss))), miss)
        if has_values and x != xs[-1]:
            value = canvas.space.styled(stop.fitted, style)
            left, middle = x - 1 - width_of(value), x - width_of(value) // 2
            rows = max(y - 1, scale.last), min(y + 1, scale.first)
            starts = (left,) if x == xs[0] else (middle, left, x + 2)
            canvas.label([(left, y), *((at, row) for at in starts for row in rows)], value)


def _key(stops: Sequence[Stop], space: Space) -> list[Note]:
    guess = space.pick("○", "O")
    worked = [stop.guess.worked for stop in stops if stop.guess and str(stop.guess.worked)]
    shown = worked if len(worked) <= _MOST_GUESSES_WORKED else worked[:1]
    notes = [Note.of(f"{guess} ", *note.pieces) for note in shown]
    marks = {
        f"{guess} additive guess": not notes and any(stop.guess for stop in stops),
        f"{space.pick('×', 'x')} observed mean": any(stop.mean for stop in stops),
        f"{space.pick('◇', '%')} fitted, with no rows": any(stop.is_empty for stop in stops),
    }
    return [*notes, muted(", ".join(text for text, is_used in marks.items() if is_used))]


def describe(plot: InteractionPlot) -> str:
    lines, guesses = [], []
    for series in plot.series:
        stops = list(zip(plot.levels, series.stops, strict=True))
        lines.append(f"For {series.label}: {'; '.join(f'{level} {_said(stop)}' for level, stop in stops)}.")
        guesses += [
            str(stop.guess.worked)
            or f"The additive guess for {level} & {series.label} is off by {stop.guess.miss}."
            for level, stop in stops
            if stop.guess
        ]
    return " ".join([f"Lines of {plot.title} across {plot.factor}.", *lines, *guesses])


def _said(stop: Stop) -> str:
    if stop.mean:
        return f"{stop.fitted} (observed {stop.mean})"
    return f"{stop.fitted} (no rows)" if stop.is_empty else str(stop.fitted)
