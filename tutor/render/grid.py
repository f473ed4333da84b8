"""Grids, drawn to fit: prose wraps, headings break, a wide grid continues below and a tall one folds."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rich.segment import Segment

from tutor.course.figure import Cell, Column, Grid, is_changed
from tutor.render import styles
from tutor.render.lines import Line, Space, gap, on_the_point, padded, side_by_side, widest, wrapped
from tutor.values import frozen

_BETWEEN_FOLDS = 5
_NARROWEST_PROSE = 26
_UNFOLDED_ROWS = 6
_TALLEST_FOLD = 9
_BRACKETS = 4


@frozen
class _Strip:
    """One column, with every line as wide as the column."""

    heading: list[Line]
    cells: list[Line]
    width: int


@frozen
class _Sheet:
    """Some of a grid's columns, with so many spaces between them."""

    grid: Grid
    space: Space
    strips: Sequence[_Strip]
    between: int

    @property
    def width(self) -> int:
        gaps = self.between * (len(self.strips) - 1)
        return sum(strip.width for strip in self.strips) + gaps + _BRACKETS * self.grid.is_matrix

    @property
    def headings(self) -> list[Line]:
        height = max(len(strip.heading) for strip in self.strips)
        stacks = [[[gap(one.width)]] * (height - len(one.heading)) + one.heading for one in self.strips]
        return [self._line(row, "  ") for row in zip(*stacks, strict=True)]

    def row(self, index: int) -> Line:
        last = len(self.grid.rows) - 1
        sides = "[]" if self.space.is_ascii or not last else {0: "⎡⎤", last: "⎣⎦"}.get(index, "⎢⎥")
        return self._line([strip.cells[index] for strip in self.strips], sides)

    def rule(self, width: int) -> Line:
        return [Segment(self.space.pick("─", "-") * width, styles.MUTED)]

    def _line(self, parts: Sequence[Line], sides: str) -> Line:
        if not self.grid.is_matrix:
            return self._joined(parts)
        left, right = Segment(f"{sides[0]} ", styles.MUTED), Segment(f" {sides[1]}", styles.MUTED)
        return self._joined([*parts[: self.grid.stub], [left, *self._joined(parts[self.grid.stub :]), right]])

    def _joined(self, parts: Sequence[Line]) -> Line:
        return [segment for part in parts for segment in (gap(self.between), *part)][1:]


def draw(grid: Grid, space: Space) -> list[Line]:
    first, *others = _continued(_fitted(grid, space))
    prose = next((index for index, column in enumerate(grid.columns) if column.holds == "prose"), None)
    lines = _folded(first) if prose is None else _with_prose(first, prose)
    for sheet in others:
        lines += [[], *_folded(sheet)]
    if grid.has_legend:
        lines.append([Segment(f"{_mark(space)} changed", styles.MUTED)])
    # A bare matrix has its title over its bracket.
    indent = 0 if first.headings else sum(strip.width + first.between for strip in first.strips[: grid.stub])
    title = wrapped(space.styled(grid.title, styles.ACCENT), space.width - indent)
    return [[gap(indent), *line] for line in title] + lines


def fits(grid: Grid, space: Space) -> bool:
    """Whether it can be drawn in one piece."""
    return _fitted(grid, space).width <= space.width


def _fitted(grid: Grid, space: Space) -> _Sheet:
    """The roomiest layout that is narrow enough; failing that, a tight one that still has its gaps."""
    columns = [
        (one, [row[i] for row in grid.rows]) for i, one in enumerate(grid.columns) if one.holds != "prose"
    ]
    aligned = len(grid.rows) - (0 if grid.sums else grid.totals)
    for is_tight in (False, True):
        sheet = _Sheet(
            grid, space, [_strip(column, cells, aligned, space, is_tight) for column, cells in columns], 2
        )
        if sheet.width <= space.width:
            return sheet
    return packed if (packed := replace(sheet, between=1)).width <= space.width else sheet


def _strip(column: Column, cells: Sequence[Cell], aligned: int, space: Space, is_tight: bool) -> _Strip:
    """The first `aligned` cells line up on their points, if they are numbers."""
    longest = max(8, space.width // 3) if is_tight else space.width
    is_numeric = column.holds == "numbers"
    lines = [space.styled(space.cut(cell, longest) if isinstance(cell, str) else cell) for cell in cells]
    if is_numeric:
        lines[:aligned] = on_the_point(lines[:aligned])
    parts = column.brief or column.heading.rsplit(" ", 1) if is_tight else [column.heading]
    heading = [[Segment(space.cut(part, longest), styles.MUTED)] for part in parts if part]
    width = widest([*heading, *lines])
    heading, lines = ([padded(line, width, is_numeric) for line in part] for part in (heading, lines))
    if not any(map(is_changed, cells)):
        return _Strip(heading, lines, width)
    mark = Segment(f" {_mark(space)}", styles.CHANGED)
    lines = [[*line, mark if is_changed(cell) else gap(2)] for line, cell in zip(lines, cells, strict=True)]
    return _Strip([[*line, gap(2)] for line in heading], lines, width + 2)


def _mark(space: Space) -> str:
    return space.pick("◂", "<")


def _continued(whole: _Sheet) -> list[_Sheet]:
    stub = whole.strips[: whole.grid.stub]
    sheets = [replace(whole, strips=whole.strips[: len(stub) + 1])]
    for strip in whole.strips[len(stub) + 1 :]:
        wider = replace(whole, strips=[*sheets[-1].strips, strip])
        if wider.width <= whole.space.width:
            sheets[-1] = wider
        else:
            sheets.append(replace(whole, strips=[*stub, strip]))
    return sheets


def _folded(sheet: _Sheet) -> list[Line]:
    grid, count = sheet.grid, len(sheet.grid.rows)
    most = (sheet.space.width + _BETWEEN_FOLDS) // (sheet.width + _BETWEEN_FOLDS)
    is_whole = grid.folds is None or count <= _UNFOLDED_ROWS or most < 2
    rule = [] if grid.is_matrix else [sheet.rule(sheet.width)]
    pieces = []
    for start, stop in pairwise([0, count] if is_whole else _fold_edges(grid.folds or (), count, most)):
        rows = [sheet.row(index) for index in range(start, stop)]
        if grid.totals:
            rows[-grid.totals : -grid.totals] = rule
        pieces.append([*sheet.headings, *rule, *rows])
    return side_by_side(pieces, _BETWEEN_FOLDS)


def _fold_edges(folds: Sequence[int], count: int, most: int) -> list[int]:
    """Where to cut the rows into at most so many pieces: between groups, unless that leaves one too tall.

    >>> _fold_edges([3, 5, 9], 12, 2), _fold_edges([], 20, 4)
    ([0, 5, 12], [0, 7, 14, 20])
    """
    even = math.ceil(count / min(most, math.ceil(count / _TALLEST_FOLD)))
    for height in range(3, max(even, _TALLEST_FOLD) + 1):
        edges = [0]
        for last, stop in pairwise([0, *folds, count]):
            if stop - edges[-1] > height and last > edges[-1]:
                edges.append(last)
        edges.append(count)
        if len(edges) - 1 <= most and all(stop - start <= height for start, stop in pairwise(edges)):
            return edges
    return [*range(0, count, even), count]


def _with_prose(sheet: _Sheet, prose: int) -> list[Line]:
    """Prose wraps in the last column, or goes under its row if that column would be too narrow."""
    space, headings = sheet.space, sheet.headings
    title = space.styled(sheet.grid.columns[prose].heading, styles.MUTED)
    texts = [space.styled(row[prose]) for row in sheet.grid.rows]
    start = sheet.width + 3
    body: list[Line] = []
    if space.width - start >= min(_NARROWEST_PROSE, widest([title, *texts])):
        headings[-1] = padded(headings[-1], start) + title
        for index, text in enumerate(texts):
            body += side_by_side([[sheet.row(index)], wrapped(text, space.width - start)], 3)
    else:
        indent = gap(sheet.strips[0].width + sheet.between + 2)
        for index, row in enumerate(sheet.grid.rows):
            below = wrapped(space.styled(row[prose], styles.MUTED), space.width - len(indent.text))
            body += [sheet.row(index), *([indent, *line] for line in below)]
    return [*headings, sheet.rule(widest(headings + body)), *body]
