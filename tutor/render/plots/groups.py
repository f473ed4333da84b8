"""Groups as rows along one axis: their data, their means, and the coefficients as arrows."""

import math

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tutor.course.figure import Note
from tutor.course.plots.groups import Arrow, Group, GroupPlot, Reference
from tutor.engine.summaries import Tally
from tutor.render import styles
from tutor.render.canvas import Canvas, Scale, group_style
from tutor.render.lines import Line, Space, gap, widest, width_of, wrapped

_MOST_ROOMY = 5  # with more groups than this, each has one line for both its data and its arrow
_MOST_DOTS = 30
_MOST_DESCRIBED = 12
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
    margin = max(centres_width + (widest(labels) and widest(labels) + 2), min(12, cell_len(plot.outcome)))
    scale = Scale.over(_values(plot), corner + 2, max(corner + 6, canvas.width - margin - 4))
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
        beyond += _draw_group(canvas, scale, y, group, style, has_dots, is_roomy)
        canvas.write(centres_end - width_of(centres[index]), y, centres[index])
        canvas.write(centres_end + 2, y, labels[index])
    notes = [
        *plot.notes,
        Note.of(f"{beyond:,} far-out rows lie beyond the axis." if beyond else "", tone="muted"),
    ]
    return canvas.lines() + [line for note in notes for line in wrapped(space.styled(note), space.width)]


def _values(plot: GroupPlot) -> list[float]:
    starts = [g.arrow.start for g in plot.groups if g.arrow and g.arrow.start is not None]
    reference = [plot.reference.value] if plot.reference else []
    return [plot.extent.low, plot.extent.high, *(g.centre.value for g in plot.groups), *starts, *reference]


def _label_reference(canvas: Canvas, scale: Scale, reference: Reference) -> None:
    label = canvas.space.styled(reference.label)
    x = scale(reference.value) - width_of(label) // 2
    meaning = [Segment(f", the {reference.meaning}", styles.MUTED)]
    if str(reference.meaning) and width_of(label + meaning) <= scale.last:
        label += meaning
    canvas.write(min(x, scale.last + 2 - width_of(label)), 0, label)


def _draw_group(
    canvas: Canvas, scale: Scale, y: int, group: Group, style: Style, has_dots: bool, is_roomy: bool
) -> int:
    """Returns the number of rows that are off the scale."""
    counts = column_counts(group.tally, scale)
    end = scale(group.centre.value)
    for x, count in counts.items():
        if not is_roomy:
            canvas.put(x, y, "·", styles.MUTED)
        elif has_dots:
            canvas.put(x, y, dot(count), style)
        else:
            canvas.put(x, y, _BARS[math.ceil(count / max(counts.values()) * len(_BARS)) - 1], style)
    if group.arrow and (is_roomy or group.arrow.start is not None):
        _draw_arrow(canvas, scale, y - is_roomy, group.arrow, end, style, is_roomy)
    is_hit = is_roomy and has_dots and end in counts
    if not is_hit or counts[end] == 1:
        canvas.put(end, y, "◆" if is_hit else "┃", styles.STRONG + style if has_dots else styles.STRONG)
    return int(group.tally.counts.sum()) - sum(counts.values())


def column_counts(tally: Tally, scale: Scale) -> dict[int, int]:
    cells = scale.cells(tally.values)
    inside = (scale.first <= cells) & (cells <= scale.last)
    counts = np.bincount(cells[inside], tally.counts[inside])
    return {x: int(count) for x, count in enumerate(counts.tolist()) if count}


def dot(count: int) -> str:
    """Rows that share a cell are shown as their number."""
    return "●" if count == 1 else str(count) if count < 10 else "+"


def _draw_arrow(
    canvas: Canvas, scale: Scale, y: int, arrow: Arrow, end: int, style: Style, labelled: bool
) -> None:
    label = canvas.space.styled(arrow.label, styles.MUTED if arrow.is_implied else style)
    if not width_of(label):
        return
    start = end if arrow.start is None else scale(arrow.start)
    left, right = sorted((start, end))
    if start != end:
        canvas.across(start, end, y, "╌" if arrow.is_implied else "─", style)
        canvas.put(start, y, "├" if start < end else "┤", style)
        head = end if labelled else end + (1 if end < start else -1)
        canvas.put(head, y, "▶" if start < end else "◀", style)
    if not labelled:
        return
    size = width_of(label)
    if arrow.start is None:
        canvas.write(min(end - size // 2, scale.last + 2 - size), y, label)
    elif right - left >= size + 5:
        canvas.write((left + right - size) // 2, y, [gap(1), *label, gap(1)])
    else:
        fits_left, fits_right = left - size - 1 >= scale.first, right + 2 + size <= canvas.width
        on_left = fits_left and (end < start or not fits_right)
        canvas.write(left - size - 1 if on_left else right + 2, y, label)


def describe(plot: GroupPlot) -> str:
    noun = "mean" if plot.centres == "mean" else "fitted value"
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
