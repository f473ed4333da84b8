"""Upright bars on bins of a round width, with a line at the marked value."""

import math

from rich.segment import Segment

from tutor.course.entries import beyond_axis
from tutor.course.plots.histogram import Histogram
from tutor.engine.numbers import round_step, show
from tutor.render import styles
from tutor.render.canvas import Canvas, plot_height, title_width
from tutor.render.lines import Line, Space, width_of
from tutor.render.scale import Scale

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_DESCRIBED_BINS = 10


def draw(plot: Histogram, space: Space) -> list[Line]:
    height = plot_height(space) - 4
    canvas = Canvas(space, height + 3)
    corner = len(f"{int(plot.tally.counts.sum()):,}") + 1
    room = max(8, canvas.width - corner - title_width(plot.title, space) - 5)
    centres, counts, step = plot.bins(min(room // 2, max(20, room // 3)))
    size = max(2, min(room // len(centres), 9))
    first = corner + 2
    # A bin covers `size` whole cells. The scale runs from the middle of the first cell to that of the last.
    half, last = step / 2 * (1 - 1 / size), first + size * len(centres) - 1
    scale = Scale(centres[0] - half, centres[-1] + half, first, last, round_step(max(step, 7 * step / size)))
    tallest = max(counts.max(), height if plot.has_tails else 1)  # a young pile grows a row at a time

    canvas.down(corner, 1, height, "│", styles.MUTED)
    canvas.put(corner, 1, "┤", styles.MUTED)
    canvas.name_row(corner, 1, f"{int(tallest):,}", styles.MUTED)
    canvas.x_axis(scale, corner, height + 1, plot.title)
    x, mirror = (min(max(scale(sign * plot.mark.value), first), last) for sign in (1, -1))
    if plot.has_tails:
        canvas.down(mirror, 1, height, "┊", styles.MUTED)
    for column in range(first, last + 1):
        is_tail = plot.has_tails and not min(x, mirror) < column < max(x, mirror)
        eighths = math.ceil(counts[(column - first) // size] / tallest * 8 * height)
        for level in range(math.ceil(eighths / 8)):
            canvas.put(column, height - level, _EIGHTHS[min(8, eighths - 8 * level)], styles.GROUPS[is_tail])
    canvas.down(x, 1, height, "┃", styles.STRONG)
    label = [Segment(f"{plot.mark_name} "), *space.styled(plot.mark, styles.STRONG)]
    canvas.write(max(0, x - width_of(label) // 2), 0, label)
    canvas.label([(1, 0)], [Segment(space.text(plot.plural), styles.MUTED)])
    return canvas.lines(*plot.notes, *beyond_axis(plot.tally.counts.sum() - counts.sum(), plot.plural))


def describe(plot: Histogram) -> str:
    centres, counts, _ = plot.bins(_DESCRIBED_BINS)
    bars = [
        f"{int(count):,} near {show(centre)}"
        for centre, count in zip(centres.tolist(), counts, strict=True)
        if count
    ]
    pile = f"Histogram of {plot.title} over {int(plot.tally.counts.sum()):,} {plot.plural}"
    mark = f"A line marks the {plot.mark_name} value, {plot.mark}."
    return " ".join([f"{pile}: {'; '.join(bars)}." if bars else f"{pile}.", mark, *map(str, plot.notes)])
