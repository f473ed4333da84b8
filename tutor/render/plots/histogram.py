"""Upright bars on bins of a round width, with a line at the marked value."""

import math

import numpy as np
from rich.segment import Segment

from tutor.course.entries import muted
from tutor.course.plots.histogram import Histogram
from tutor.engine.numbers import show
from tutor.engine.table import Vector
from tutor.render import styles
from tutor.render.canvas import Canvas, Scale, plot_height, round_step, title_width
from tutor.render.lines import Line, Space, width_of

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_MOST_BINS = 40
_DESCRIBED_BINS = 10


def draw(plot: Histogram, space: Space) -> list[Line]:
    height = plot_height(space) - 3
    canvas = Canvas(space, height + 3)
    corner = len(f"{int(plot.tally.counts.sum()):,}") + 1
    room = max(8, canvas.width - corner - title_width(plot.title, space) - 5)
    centres, counts, step = _binned(plot, min(_MOST_BINS, room // 2, max(20, room // 3)))
    size = max(1, min(room // len(centres), 9))
    first = corner + 2
    # A bin covers `size` whole cells, and the scale runs through the middles of the first and last of them all.
    half = step / 2 * (1 - 1 / size) if size * len(centres) > 1 else step
    scale = Scale(centres[0] - half, centres[-1] + half, first, first + size * len(centres) - 1)
    tallest = max(counts.max(), 1)

    canvas.down(corner, 1, height, "│", styles.MUTED)
    canvas.put(corner, 1, "┤", styles.MUTED)
    canvas.write(corner - 1 - len(top := f"{int(tallest):,}"), 1, [Segment(top, styles.MUTED)])
    canvas.x_axis(scale, corner, height + 1, plot.title)
    for index, (centre, count) in enumerate(zip(centres.tolist(), counts.tolist(), strict=True)):
        is_tail = plot.has_tails and abs(centre) + step / 2 > abs(plot.mark.value)
        eighths, left = math.ceil(count / tallest * 8 * height), first + index * size
        for level in range(math.ceil(eighths / 8)):
            bar = _EIGHTHS[min(8, eighths - 8 * level)]
            canvas.across(left, left + size - 1, height - level, bar, styles.GROUPS[is_tail])

    x = min(max(scale(plot.mark.value), scale.first), scale.last)
    canvas.down(x, 1, height, "┃", styles.STRONG)
    label = [Segment(f"{plot.mark_name} "), *space.styled(plot.mark, styles.STRONG)]
    canvas.write(max(0, x - width_of(label) // 2), 0, label)
    canvas.label([(1, 0)], [Segment(space.text(plot.plural), styles.MUTED)])
    beyond = int(plot.tally.counts.sum() - counts.sum())
    return canvas.lines(
        *plot.notes, muted(f"{beyond:,} far-out {plot.plural} lie beyond the axis." if beyond else "")
    )


def _binned(plot: Histogram, most: int) -> tuple[Vector, Vector, float]:
    """Centres, counts and width. Centres are round, so that whole numbers fall in the middle of a bin."""
    low, high = plot.ends
    values = plot.tally.values
    step = round_step((high - low) / (most - 1) or abs(low) / 10 or 1)
    if high - low >= 1 and step < 1 and len(values) and not plot.has_tails and (values % 1 == 0).all():
        step = 1.0
    first, last = math.floor(low / step + 0.5), math.floor(high / step + 0.5)
    bins = np.floor(values / step + 0.5) - first
    inside = (bins >= 0) & (bins <= last - first)
    counts = np.bincount(bins[inside].astype(np.intp), plot.tally.counts[inside], last - first + 1)
    return (first + np.arange(last - first + 1.0)) * step, counts.astype(float), step


def describe(plot: Histogram) -> str:
    centres, counts, _ = _binned(plot, _DESCRIBED_BINS)
    bars = [
        f"{int(count):,} near {show(centre)}"
        for centre, count in zip(centres.tolist(), counts, strict=True)
        if count
    ]
    pile = f"Histogram of {plot.title} over {int(plot.tally.counts.sum()):,} {plot.plural}"
    mark = f"A line marks the {plot.mark_name} value, {plot.mark}."
    return " ".join([f"{pile}: {'; '.join(bars)}." if bars else f"{pile}.", mark, *map(str, plot.notes)])
