"""Groups as rows along one axis: their data, their means, and the coefficients as arrows."""

import math
from collections import Counter

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tutor.course.entries import muted
from tutor.course.plots.groups import Arrow, Group, GroupPlot, Reference
from tutor.engine.summaries import Tally
from tutor.render import styles
from tutor.render.canvas import Canvas, Scale, dot, group_style, title_width
from tutor.render.lines import Line, Space, gap, widest, width_of

_MOST_ROOMY = 5  # with more groups than this, each has one line for both its data and its arrow
_MOST_DOTS = 30
_MOST_DESCRIBED = 12
_CROWDED = 0.3
_BAR_WIDTH = 3
_NOUNS = {"mean": "mean", "fitted": "fitted value"}
_BARS = "▁▂▃▄▅▆▇"


def draw(plot: GroupPlot, space: Space) -> list[Line]:
    groups, is_roomy = plot.groups, len(plot.groups) <= _MOST_ROOMY
    pitch = 2 if is_roomy and len(groups) > 1 else 1
    # A group's arrow runs on the line above its data. The first group may need no such line.
    top = 1 + (pitch == 2 and groups[0].arrow is not None)
    bottom = top + pitch * (len(groups) - 1) + 1
    canvas = Canvas(space, bottom + 2)

    names = [space.cut(group.label, canvas.width // 4) for group in groups]
    corner = max(map(cell_len, names)) + 1
    centres = [space.styled(group.centre) for group in groups]
    labels = [space.styled(g.arrow.label) if g.arrow and not is_roomy else [] for g in groups]
    centres_width = max(widest(centres), len(plot.centres))
    margin = max(centres_width + (widest(labels) and widest(labels) + 2), title_width(plot.outcome, space))
    values, ends = _marked_values(plot), [plot.extent.low, plot.extent.high]
    # Many means that are close together would leave no room for their arrows.
    is_zoomed = not is_roomy and 0 < max(values) - min(values) < (ends[1] - ends[0]) * _CROWDED
    scale = Scale.over(
        values if is_zoomed else values + ends, corner + 2, max(corner + 6, canvas.width - margin - 4)
    )
    centres_end = scale.last + 3 + centres_width

    canvas.down(corner, 1, bottom, "│", styles.MUTED)
    canvas.x_axis(scale, corner, bottom, plot.outcome)
    canvas.write(centres_end - len(plot.centres), 0, [Segment(plot.centres, styles.MUTED)])
    if plot.reference:
        canvas.down(scale(plot.reference.value), 1, bottom - 1, "┊")
        _label_reference(canvas, scale, plot.reference)
    has_dots = max(group.tally.counts.sum() for group in groups) <= _MOST_DOTS
    beyond = 0
    for index, group in enumerate(groups):
        y, style = top + pitch * index, group_style(index if is_roomy else 0)
        canvas.write(
            corner - 1 - cell_len(names[index]), y, [Segment(names[index], style if is_roomy else None)]
        )
        counts = {} if is_zoomed else _column_counts(group.tally, scale)
        beyond += int(group.tally.counts.sum()) - sum(counts.values())
        if is_roomy:
            _draw_roomy(canvas, scale, y, group, counts, style, has_dots)
        else:
            _draw_compact(canvas, scale, y, group, counts, style)
        canvas.write(centres_end - width_of(centres[index]), y, centres[index])
        canvas.write(centres_end + 2, y, labels[index])
    if is_zoomed:
        return canvas.lines(
            *plot.notes, muted(f"The axis spans the {_NOUNS[plot.centres]}s. Rows are not drawn.")
        )
    return canvas.lines(*plot.notes, muted(f"{beyond:,} far-out rows lie beyond the axis." if beyond else ""))


def _marked_values(plot: GroupPlot) -> list[float]:
    starts = [g.arrow.start for g in plot.groups if g.arrow and g.arrow.start is not None]
    reference = [plot.reference.value] if plot.reference else []
    return [*(group.centre.value for group in plot.groups), *starts, *reference]


def _label_reference(canvas: Canvas, scale: Scale, reference: Reference) -> None:
    label = canvas.space.styled(reference.label)
    x = scale(reference.value) - width_of(label) // 2
    meaning = [Segment(f", the {reference.meaning}", styles.MUTED)]
    if str(reference.meaning) and width_of(label + meaning) <= scale.last:
        label += meaning
    canvas.write(min(x, scale.last + 2 - width_of(label)), 0, label)


def _draw_roomy(
    canvas: Canvas, scale: Scale, y: int, group: Group, counts: dict[int, int], style: Style, has_dots: bool
) -> None:
    end = scale(group.centre.value)
    for x, mark in ({x: dot(count) for x, count in counts.items()} if has_dots else _bars(counts)).items():
        canvas.put(x, y, mark, style)
    if not has_dots or end not in counts:
        canvas.put(end, y, "┃", styles.STRONG)
    elif counts[end] == 1:
        canvas.put(end, y, "◆", styles.STRONG)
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
        _draw_arrow(canvas, start, end + (end < start) - (start < end), y, group.arrow.is_implied, style)
    canvas.put(end, y, "┃", styles.STRONG)


def _column_counts(tally: Tally, scale: Scale) -> dict[int, int]:
    cells = scale.cells(tally.values)
    inside = (scale.first <= cells) & (cells <= scale.last)
    counts = np.bincount(cells[inside], tally.counts[inside])
    return {x: int(count) for x, count in enumerate(counts.tolist()) if count}


def _bars(counts: dict[int, int]) -> dict[int, str]:
    """A histogram one line high. Values that stand apart, as ratings do, keep a spike each."""
    stand_apart = not any(x + 1 in counts for x in counts)
    size = 1 if stand_apart else _BAR_WIDTH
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
    shown = plot.groups[:_MOST_DESCRIBED]
    more = f"; and {len(plot.groups) - len(shown)} more" if len(plot.groups) > len(shown) else ""
    sentences = [f"Plot of {plot.outcome}, with each group's {noun}: {'; '.join(map(_said, shown))}{more}."]
    if reference := plot.reference:
        meaning = f", the {reference.meaning}" if str(reference.meaning) else ""
        sentences.append(f"A line marks {reference.label}{meaning}.")
    steps = [
        f"{g.arrow.label} " + (f"from {g.arrow.origin} to {g.label}" if g.arrow.origin else f"at {g.label}")
        for g in shown
        if g.arrow and str(g.arrow.label)
    ]
    if steps:
        sentences.append(f"Coefficients: {'; '.join(steps)}.")
    return " ".join(sentences)


def _said(group: Group) -> str:
    return f"{group.label} {group.centre}"
