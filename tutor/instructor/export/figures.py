"""Any figure or passage as HTML."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import groupby

from tutor.course.figure import Beside, Figure, Grid, Note, Stack, Verbatim
from tutor.course.invitation import Invitation
from tutor.course.passage import Passage
from tutor.course.scope import Content
from tutor.instructor.export.drawing import Drawing
from tutor.instructor.export.markup import Markup, joined, tag
from tutor.instructor.export.medium import Medium
from tutor.instructor.export.prose import prose
from tutor.instructor.export.tables import beside, grid, styled
from tutor.render.figures import describe


def content(parts: Iterable[Content], medium: Medium) -> Markup:
    """An invitation to the lab is left out, since there is no lab to go to."""
    return joined(
        prose(part, medium)
        if isinstance(part, Passage)
        else tag("div", _figure(part, medium), class_="figure")
        for part in parts
        if not isinstance(part, Invitation)
    )


def _figure(figure: Figure, medium: Medium) -> Markup:
    match figure:
        case Verbatim():
            return joined(_stacked([figure], medium))
        case Note():
            return tag("div", styled(figure, medium)) if str(figure) else joined()
        case Grid():
            return grid(figure, medium)
        case Stack(figures):
            return joined(_stacked(figures, medium))
        case Beside(figures):
            return beside([_figure(one, medium) for one in figures])
    drawing: Drawing = import_module(f"tutor.instructor.export.plots.{figure.kind}").draw(figure)
    description = describe(figure)
    return joined(medium.picture(drawing.svg(description), description), _stacked(drawing.notes, medium))


def _stacked(figures: Iterable[Figure], medium: Medium) -> Iterator[Markup]:
    """The lines of a program's printout make one block."""
    for is_printout, run in groupby(figures, lambda figure: isinstance(figure, Verbatim)):
        if is_printout:
            yield tag("pre", medium.text("\n".join(str(line).rstrip() for line in run)))
        else:
            yield from (_figure(figure, medium) for figure in run)
