"""Groups as rows along one axis: their data, their means, and the coefficients as arrows."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tutor.course.entries import beyond_axis, muted
from tutor.course.figure import Note
from tutor.course.plots.groups import Arrow, Group, GroupPlot, Reference
from tutor.engine.summaries import Tally
from tutor.render import styles
from tutor.render.canvas import (
    DIGIT_KEY,
    MOST_DESCRIBED,
    Canvas,
    dot,
    group_style,
    recited,
    side_table_width,
    title_width,
)
from tutor.render.lines import Line, Space, gap, padded, widest, width_of
from tutor.render.scale import Scale

_MOST_ROOMY = 5  # with more groups than this, each has one line for both its data and its arrow
_CROWDED = 0.3
_BINS = 18
_NOUNS = {"mean": "mean", "fitted": "fitted value"}
_BARS = "▁▂▃▄▅▆▇"


def draw(plot: GroupPlot, space: Space) -> list[Line]:
    groups, is_roomy = plot.groups, len(plot.groups) <= _MOST_ROOMY
    # A group's arrow runs on the line above its data. The first group may need no such line.
    top = 2 if is_roomy and groups[0].arrow else 1
    ys = [top + index * (2 if is_roomy else 1) for index in range(len(groups))]
    canvas = Canvas(space, ys[-1] + 3)
    names = [space.cut(group.label, canvas.width // 3) for group in groups]
    corner = max(map(cell_len, names)) + 1
    beside = _beside(plot, ys, space, with_labels=not is_roomy)
    margin = max(side_table_width(beside), title_width(plot.outcome, space) + 2)

    values, ends = plot.marked_values, [plot.extent.low, plot.extent.high]
    # Many means that are close together would leave no room for their arrows.
    is_zoomed = not is_roomy and 0 < max(values) - min(values) < (ends[1] - ends[0]) * _CROWDED
    last = max(corner + 6, canvas.width - margin - 2)
    scale = Scale.over(values if is_zoomed else values + ends, corner + 2, last)
    canvas.down(corner, 1, ys[-1], "│", styles.MUTED)
    canvas.x_axis(scale, corner, ys[-1] + 1, plot.outcome)
    canvas.side_table(beside)

    counts = [{} if is_zoomed else _column_counts(group.tally, scale) for group in groups]
    has_dots = is_roomy and plot.has_few_rows and all(count < 10 for row in counts for count in row.values())
    line = scale(plot.reference.value) if plot.reference else -1
    canvas.down(line, 1, ys[-1], "┊")
    if plot.reference:
        _label_reference(canvas, scale, plot.reference)
    for index, (group, name, y) in enumerate(zip(groups, names, ys, strict=True)):
        style = group_style(index if is_roomy else 0)
        canvas.name_row(corner, y, name, style if is_roomy else None)
        if is_roomy:
            # The intercept's line passes behind a dot, but cuts through bars, which would hide it altogether.
            bars = {x: bar for x, bar in _bars(counts[index], scale).items() if x != line}
            marks = {x: dot(count) for x, count in counts[index].items()} if has_dots else bars
            _draw_roomy(canvas, scale, y, group, marks, style)
        else:
            _draw_compact(canvas, scale, y, group, counts[index], style)
    zoomed = muted(f"The axis spans the {_NOUNS[plot.centres]}s. Rows are not drawn.")
    key = [zoomed] if is_zoomed else _key(plot, scale, counts, has_dots, space)
    return canvas.lines(*plot.notes, *key)


def _beside(plot: GroupPlot, ys: Sequence[int], space: Space, with_labels: bool) -> dict[str, list[Line]]:
    """Each group's centre on its row; and its arrow's label too, if there is no row for that."""
    at = dict(zip(ys, plot.groups, strict=True))
    columns = {plot.centres: [space.styled(at[y].centre) if y in at else [] for y in range(1, ys[-1] + 1)]}
    labels = [space.styled(group.arrow.label) if group.arrow else [] for group in plot.groups]
    if with_labels and (size := widest(labels)):
        columns[""] = [padded(label, size) for label in labels]
    return columns


def _key(
    plot: GroupPlot, scale: Scale, counts: Sequence[dict[int, int]], has_dots: bool, space: Space
) -> list[Note]:
    drawn = [count for row in counts for count in row.values()]
    beyond = sum(int(group.tally.counts.sum()) for group in plot.groups) - sum(drawn)
    if beyond or not has_dots:
        return beyond_axis(beyond)
    hits = [row.get(scale(group.centre.value)) for group, row in zip(plot.groups, counts, strict=True)]
    at_centre = f"{space.pick('◆', '@')} is a row at the {_NOUNS[plot.centres]}."
    return [muted(" ".join([at_centre] * (1 in hits) + [DIGIT_KEY] * (max(drawn) > 1)))]


def _label_reference(canvas: Canvas, scale: Scale, reference: Reference) -> None:
    """Centred over its line, with its meaning on whichever side has room."""
    label, meaning = canvas.space.styled(reference.label), str(reference.meaning)
    x = max(0, min(scale(reference.value) - width_of(label) // 2, scale.last + 2 - width_of(label)))
    canvas.write(x, 0, label)
    if not meaning:
        return
    if x + width_of(label) + len(meaning) + 6 <= scale.last + 2:
        canvas.write(x + width_of(label), 0, [Segment(f", the {meaning}", styles.MUTED)])
    elif len(meaning) + 2 <= x:
        canvas.write(x - len(meaning) - 2, 0, [Segment(f"{meaning}:", styles.MUTED)])


def _draw_roomy(
    canvas: Canvas, scale: Scale, y: int, group: Group, marks: dict[int, str], style: Style
) -> None:
    end = scale(group.centre.value)
    for x, mark in marks.items():
        canvas.put(x, y, mark, style)
    covered = marks.get(end, "")
    canvas.put(end, y, "◆" if covered == dot(1) else covered if covered.isdigit() else "┃", styles.STRONG)
    if group.arrow and str(group.arrow.label):
        start = end if group.arrow.start is None else scale(group.arrow.start)
        _draw_arrow(canvas, start, end, y - 1, group.arrow.is_implied, style)
        _label_arrow(canvas, scale, start, end, y - 1, group.arrow, style)


def _draw_compact(
    canvas: Canvas, scale: Scale, y: int, group: Group, counts: dict[int, int], style: Style
) -> None:
    end = scale(group.centre.value)
    for x in counts:
        canvas.put(x, y, "·", styles.MUTED)
    if group.arrow and group.arrow.start is not None and str(group.arrow.label):
        start = scale(group.arrow.start)
        head = end + (end < start) - (start < end)  # short of the mark, which shares the row
        _draw_arrow(canvas, start, head, y, group.arrow.is_implied, style)
    canvas.put(end, y, "┃", styles.STRONG)


def _column_counts(tally: Tally, scale: Scale) -> dict[int, int]:
    cells = scale.cells(tally.values)
    inside = (scale.first <= cells) & (cells <= scale.last)
    counts = np.bincount(cells[inside], tally.counts[inside])
    return {x: int(count) for x, count in enumerate(counts.tolist()) if count}


def _bars(counts: dict[int, int], scale: Scale) -> dict[int, str]:
    """A histogram one line high. Values that stand apart, as ratings do, keep a spike each."""
    stand_apart = not any(x + 1 in counts for x in counts)
    size = 1 if stand_apart else max(1, round((scale.last - scale.first) / _BINS))
    bins: Counter[int] = Counter()
    for x, count in counts.items():
        bins[x // size] += count
    tallest = max(bins.values(), default=1)
    return {
        x: _BARS[math.ceil(bins[x // size] / tallest * len(_BARS)) - 1]
        for x in range(min(counts, default=0), max(counts, default=-1) + 1)
        if bins[x // size]
    }


def _draw_arrow(canvas: Canvas, start: int, end: int, y: int, is_implied: bool, style: Style) -> None:
    if start != end:
        canvas.across(start, end, y, "╌" if is_implied else "─", style)
        canvas.put(start, y, "├" if start < end else "┤", style)
        canvas.put(end, y, "▶" if start < end else "◀", style)


def _label_arrow(
    canvas: Canvas, scale: Scale, start: int, end: int, y: int, arrow: Arrow, style: Style
) -> None:
    """On the shaft if it is long enough, and else beyond the head, or behind the tail."""
    label = canvas.space.styled(arrow.label, style)
    size, (left, right) = width_of(label), sorted((start, end))
    if arrow.start is None:
        canvas.write(max(scale.first, end - size // 2), y, label)
    elif right - left >= size + 5:
        canvas.write((left + right - size) // 2, y, [gap(1), *label, gap(1)])
    else:
        fits_left, fits_right = left - size - 1 >= scale.first, right + 2 + size <= canvas.width
        on_left = fits_left and (end < start or not fits_right)
        canvas.write(left - size - 1 if on_left else right + 2, y, label)


def describe(plot: GroupPlot) -> str:
    noun = _NOUNS[plot.centres]
    centres = recited([f"{group.label} {group.centre}" for group in plot.groups])
    sentences = [f"Plot of {plot.outcome}, with each group's {noun}: {centres}."]
    if plot.reference:
        sentences.append(f"A line marks {plot.reference}.")
    steps = [
        f"{g.arrow.label} " + (f"from {g.arrow.origin} to {g.label}" if g.arrow.origin else f"at {g.label}")
        for g in plot.groups[:MOST_DESCRIBED]
        if g.arrow and str(g.arrow.label)
    ]
    if steps:
        sentences.append(f"Coefficients: {'; '.join(steps)}.")
    return " ".join([*sentences, *map(str, plot.notes)])
