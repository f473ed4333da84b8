"""Any figure as a Rich renderable, and any plot as a sentence."""

from importlib import import_module
from typing import Protocol, cast

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.measure import Measurement
from rich.segment import Segment

from tutor.course.figure import Beside, Figure, Grid, Note, Stack, Verbatim
from tutor.errors import printable
from tutor.render import grid
from tutor.render.lines import Line, Space, compacted, side_by_side, widest, wrapped

_BETWEEN = 4
_NARROWEST = 24  # below this a figure is cropped instead of squeezed


class _PlotKind(Protocol):
    def draw(self, plot: Figure, space: Space) -> list[Line]: ...
    def describe(self, plot: Figure) -> str: ...


def draw(figure: Figure) -> RenderableType:
    """The figure, laid out when it is rendered, for the width and the characters that there are then."""
    return _Drawing(figure)


def describe(figure: Figure) -> str:
    """What a plot shows, for those who cannot see it. A table speaks for itself, and gives ""."""
    match figure:
        case Stack(figures) | Beside(figures):
            return " ".join(filter(None, map(describe, figures)))
        case Grid() | Note():
            return ""
    return printable(_kind_of(figure).describe(figure))


def fits(figure: Figure, width: int) -> bool:
    """False if a table must go on below itself, or a printout's line must wrap. Plots take any width."""
    space = Space(width, False)
    match figure:
        case Stack(figures) | Beside(figures):
            return all(fits(one, width) for one in figures)
        case Grid():
            return grid.fits(figure, space)
        case Verbatim():
            return widest([space.styled(figure)]) <= width
    return True


class _Drawing:
    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._drawn: tuple[Space, list[Line]] | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self._fitting(options):
            yield from Segment.adjust_line_length(line, options.max_width, pad=False)
            yield Segment.line()

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        width = widest(self._fitting(options))
        return Measurement(width, width)

    def _fitting(self, options: ConsoleOptions) -> list[Line]:
        space = Space(max(options.max_width, _NARROWEST), options.ascii_only)
        if self._drawn is None or self._drawn[0] != space:
            self._drawn = space, [compacted(line) for line in _lines(self._figure, space)]
        return self._drawn[1]


def _lines(figure: Figure, space: Space) -> list[Line]:
    match figure:
        case Verbatim() if widest([space.styled(figure)]) <= space.width:
            return [space.styled(figure)]
        case Note():
            return wrapped(space.styled(figure), space.width, indent=2)
        case Grid():
            return grid.draw(figure, space)
        case Stack(figures, spaced):
            return _stacked([_lines(one, space) for one in figures], spaced)
        case Beside(figures):
            return _flowed([_lines(one, space) for one in figures], space.width)
    return _kind_of(figure).draw(figure, space)


def _stacked(blocks: list[list[Line]], spaced: bool) -> list[Line]:
    lines: list[Line] = []
    for block in filter(None, blocks):
        lines += [[], *block] if spaced and lines else block
    return lines


def _flowed(blocks: list[list[Line]], width: int) -> list[Line]:
    rows: list[list[Line]] = []
    for block in filter(None, blocks):
        if rows and widest(joined := side_by_side([rows[-1], block], _BETWEEN)) <= width:
            rows[-1] = joined
        else:
            rows.append(block)
    return _stacked(rows, spaced=True)


def _kind_of(plot: Figure) -> _PlotKind:
    """Imported only now that it is needed."""
    return cast(_PlotKind, import_module(f"tutor.render.plots.{plot.kind}"))
