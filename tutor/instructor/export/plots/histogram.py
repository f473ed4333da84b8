"""Upright bars, with a line at the marked value."""

from tutor.course.entries import beyond_axis
from tutor.course.plots.histogram import Histogram
from tutor.instructor.export.drawing import GREY, WIDTH, Axis, Drawing, colour

_TOP, _FLOOR = 40, 190


def draw(plot: Histogram) -> Drawing:
    centres, counts, step = plot.bins()
    notes = beyond_axis(plot.tally.counts.sum() - counts.sum(), plot.plural)
    drawing = Drawing(_FLOOR + 44, (*plot.notes, *notes))
    up = Axis(0, max(counts.max() * 1.05, 6), _FLOOR, _TOP)
    left = drawing.y_axis(up, WIDTH - 20, plot.plural)
    along = Axis.over([centres[0] - step, centres[-1] + step, plot.mark.value], left, WIDTH - 20, margin=0)
    for centre, count in zip(centres.tolist(), counts.tolist(), strict=True):
        is_tail = plot.has_tails and abs(centre) + step / 2 > abs(plot.mark.value)
        if count:
            edges = along(centre - step / 2), along(centre + step / 2)
            drawing.bar(*edges, _FLOOR, _FLOOR - up(count), colour(is_tail), 0.8 if is_tail else 0.3)
    drawing.x_axis(along, _FLOOR, plot.title)
    x, mirror = along(plot.mark.value), along(-plot.mark.value)
    drawing.line((x, 20), (x, _FLOOR), width=2)
    drawing.text(x, 9, f"{plot.mark_name} {plot.mark}", "middle", is_bold=True)
    if plot.has_tails:
        drawing.line((mirror, _TOP), (mirror, _FLOOR), ink=GREY, is_dashed=True)
    return drawing
