"""Interaction lines, each named at its end, with the additive guess and its miss."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tutor.course.entries import muted
from tutor.course.figure import Note
from tutor.course.plots.interaction import InteractionPlot, Series, Stop
from tutor.render import styles
from tutor.render.canvas import Canvas, Scale, corner_for, group_style, plot_height
from tutor.render.lines import Line, Space, widest, width_of

_WIDEST_STEP = 44
_MOST_VALUES_WRITTEN = 8


def draw(plot: InteractionPlot, space: Space) -> list[Line]:
    stops = [stop for series in plot.series for stop in series.stops]
    height = plot_height(space)
    canvas = Canvas(space, height + 3)
    scale = Scale.over([value for stop in stops for value in _values(stop)], height, 1)
    corner = corner_for(scale)
    canvas.y_axis(scale, corner, plot.title)

    # With few cells each has its value beside it: the first on its left, the last with the line's name.
    has_values = len(stops) <= _MOST_VALUES_WRITTEN and canvas.width >= 60
    names = [_name(series, index, space, has_values) for index, series in enumerate(plot.series)]
    misses = [space.styled(last.guess.miss) for one in plot.series if (last := one.stops[-1]).guess]
    values = [space.styled(stop.fitted) for stop in stops if stop.fitted and has_values]
    first = corner + 3 + max(widest(values), 2)
    room = canvas.width - first - widest(names + misses) - 3
    step = max(1, min(_WIDEST_STEP, room // (len(plot.levels) - 1)))
    xs = [first + step * index for index in range(len(plot.levels))]
    _draw_levels(canvas, plot, corner, xs, height + 1)

    for index, series in enumerate(plot.series):
        _draw_lines(canvas, scale, xs, series.stops, group_style(index))
    for index, series in enumerate(plot.series):
        _draw_marks(canvas, scale, xs, series.stops, group_style(index))
    for series, name in zip(plot.series, names, strict=True):
        x, value = [(x, s.fitted.value) for x, s in zip(xs, series.stops, strict=True) if s.fitted][-1]
        canvas.label(
            ((at, y) for at in (x + 2, xs[-1] + 2) for y in canvas.rows_near(scale(value), scale)), name
        )
    for index, series in enumerate(plot.series):
        _label_stops(canvas, scale, xs, series.stops, group_style(index), has_values)
    return canvas.lines(*_key(stops, space))


def _values(stop: Stop) -> list[float]:
    return [one.value for one in (stop.fitted, stop.mean, stop.guess) if one]


def _name(series: Series, index: int, space: Space, has_value: bool) -> Line:
    name = [Segment(space.cut(series.label, space.width // 4), group_style(index) + styles.STRONG)]
    last = series.stops[-1].fitted
    return [*space.styled(last, group_style(index)), Segment(" "), *name] if has_value and last else name


def _draw_levels(canvas: Canvas, plot: InteractionPlot, corner: int, xs: Sequence[int], y: int) -> None:
    space = canvas.space
    canvas.across(corner, xs[-1] + 1, y, "─", styles.MUTED)
    canvas.put(corner, y, "└", styles.MUTED)
    canvas.write(xs[-1] + 3, y, [Segment(space.cut(plot.factor, canvas.width - xs[-1] - 3), styles.MUTED)])
    for x, level in zip(xs, plot.levels, strict=True):
        text = space.cut(level, max(1, xs[1] - xs[0] - 1))
        canvas.put(x, y, "┬", styles.MUTED)
        canvas.write(x - cell_len(text) // 2, y + 1, [Segment(text)])


def _draw_lines(canvas: Canvas, scale: Scale, xs: Sequence[int], stops: Sequence[Stop], style: Style) -> None:
    pairs = list(pairwise(zip(xs, stops, strict=True)))
    for (x0, one), (x1, other) in pairs:
        start, end = one.guess or one.fitted, other.guess or other.fitted
        if start and end and (one.guess or other.guess):
            canvas.stroke(
                [(x0, scale.exact(start.value)), (x1, scale.exact(end.value))], style, is_dotted=True
            )
    for (x0, one), (x1, other) in pairs:
        if one.fitted and other.fitted:
            canvas.stroke([(x0, scale.exact(one.fitted.value)), (x1, scale.exact(other.fitted.value))], style)


def _draw_marks(canvas: Canvas, scale: Scale, xs: Sequence[int], stops: Sequence[Stop], style: Style) -> None:
    for x, stop in zip(xs, stops, strict=True):
        if stop.fitted is None:
            continue
        y = scale(stop.fitted.value)
        if other := stop.guess or stop.mean:
            for between in range(min(y, scale(other.value)) + 1, max(y, scale(other.value))):
                if canvas.char_at(x, between) not in "●○o×x":
                    canvas.put(x, between, "│", style)
            canvas.put(x, scale(other.value), "○" if stop.guess else "×", style)
        canvas.put(x, y, "◇" if stop.is_empty else "●", style)


def _label_stops(
    canvas: Canvas, scale: Scale, xs: Sequence[int], stops: Sequence[Stop], style: Style, has_values: bool
) -> None:
    for x, stop in zip(xs, stops, strict=True):
        if stop.fitted is None:
            continue
        y = scale(stop.fitted.value)
        if stop.guess:
            miss = canvas.space.styled(stop.guess.miss, style)
            middle = round(scale.exact((stop.guess.value + stop.fitted.value) / 2))
            canvas.label(((x + 2, row) for row in (middle, scale(stop.guess.value))), miss)
        if has_values and x != xs[-1]:
            value = canvas.space.styled(stop.fitted, style)
            canvas.label(_around(x, y, width_of(value), x == xs[0], scale), value)


def _around(x: int, y: int, size: int, is_first: bool, scale: Scale) -> Iterator[tuple[int, int]]:
    if is_first:
        yield from ((x - size - 1, row) for row in (y, y - 1, y + 1) if scale.last <= row <= scale.first)
    for row in (y - 1, y + 1):
        yield from ((at, row) for at in (x - size // 2, x - size, x + 2) if row <= scale.first)


def _key(stops: Sequence[Stop], space: Space) -> list[Note]:
    marks = {
        f"{space.pick('○', 'O')} additive guess": any(stop.guess for stop in stops),
        "× observed mean": any(stop.mean for stop in stops),
        f"{space.pick('◇', '%')} fitted, with no rows": any(stop.is_empty and stop.fitted for stop in stops),
        "A gap is an empty cell: not identified": any(stop.fitted is None for stop in stops),
    }
    worked = [stop.guess.worked for stop in stops if stop.guess and str(stop.guess.worked)]
    if 0 < len(worked) <= 2:
        notes = [Note.of(space.pick("○ ", "O "), *note.pieces) for note in worked]
        return [*notes, muted(". ".join(text for text, is_used in list(marks.items())[1:] if is_used))]
    return [muted(". ".join(text for text, is_used in marks.items() if is_used))]


def describe(plot: InteractionPlot) -> str:
    sentences = [f"Lines of {plot.title} across {plot.factor}."]
    for series in plot.series:
        said = (f"{level} {_said(stop)}" for level, stop in zip(plot.levels, series.stops, strict=True))
        sentences.append(f"For {series.label}: {'; '.join(said)}.")
    for series in plot.series:
        for level, stop in zip(plot.levels, series.stops, strict=True):
            if guess := stop.guess:
                sentences.append(
                    str(guess.worked) or f"{level} & {series.label}: adding misses by {guess.miss}."
                )
    return " ".join(sentences)


def _said(stop: Stop) -> str:
    if stop.fitted is None:
        return "not identified"
    return (
        f"{stop.fitted}{f' (observed {stop.mean})' if stop.mean else ' (no rows)' if stop.is_empty else ''}"
    )
