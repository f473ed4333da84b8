"""Grids, drawn to fit: prose wraps, headings break, a wide grid continues below and a tall one folds."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rich.cells import cell_len
from rich.segment import Segment

from tutor.course.figure import Cell, Column, Grid, Number
from tutor.render import styles
from tutor.render.lines import Line, Space, gap, on_the_point, padded, side_by_side, widest, width_of, wrapped

_GAP = 2
_BETWEEN_FOLDS = 5
_NARROWEST_PROSE = 26
_UNFOLDED_ROWS = 6
_TALLEST_FOLD = 9
_HEADING_BREAK = re.compile(r"(?<=:)|(?=\[)|(?<= )")


@dataclass(frozen=True)
class _Strip:
    """One column, with every line as wide as the column."""

    heading: list[Line]
    cells: list[Line]
    width: int


def draw(grid: Grid, space: Space) -> list[Line]:
    fixed = [index for index, column in enumerate(grid.columns) if column.holds != "prose"]
    prose = next((index for index, column in enumerate(grid.columns) if column.holds == "prose"), None)
    room = space.width - (4 if grid.is_matrix else 0)
    for is_tight in (False, True):
        strips = [_strip(grid.columns[i], [row[i] for row in grid.rows], space, is_tight) for i in fixed]
        if _span(strips) <= room:
            break
    lines: list[Line] = []
    for page in _pages(strips, grid.stub, room):
        if lines:
            lines.append([])
        lines += _folded(grid, page, space) if prose is None else _with_prose(grid, page, prose, space)
        prose = None
    if any(isinstance(cell, Number) and cell.changed for row in grid.rows for cell in row):
        lines.append([Segment(f"{_mark(space)} changed", styles.MUTED)])
    indent = gap(
        _span(strips[: grid.stub]) + _GAP if grid.stub and not any(c.heading for c in grid.columns) else 0
    )
    title = wrapped(space.styled(grid.title, styles.ACCENT), space.width - len(indent.text))
    return [[indent, *line] for line in title] + lines


def _mark(space: Space) -> str:
    return space.pick("◂", "<")


def _span(strips: Sequence[_Strip]) -> int:
    return sum(strip.width + _GAP for strip in strips) - _GAP


def _strip(column: Column, cells: Sequence[Cell], space: Space, is_tight: bool) -> _Strip:
    longest = max(8, space.width // 3) if is_tight else space.width
    is_numeric = column.holds == "numbers"
    lines = [space.styled(space.cut(cell, longest) if isinstance(cell, str) else cell) for cell in cells]
    if is_numeric:
        lines = on_the_point(lines)
    parts = [part.strip() for part in _HEADING_BREAK.split(column.heading)] if is_tight else [column.heading]
    heading = [[Segment(space.cut(part, longest), styles.MUTED)] for part in parts if part]
    width = widest([*heading, *lines])
    heading, lines = ([padded(line, width, is_numeric) for line in part] for part in (heading, lines))
    changed = [isinstance(cell, Number) and cell.changed for cell in cells]
    if not any(changed):
        return _Strip(heading, lines, width)
    mark = Segment(f" {_mark(space)}", styles.CHANGED)
    lines = [[*line, mark if is_changed else gap(2)] for line, is_changed in zip(lines, changed, strict=True)]
    return _Strip([[*line, gap(2)] for line in heading], lines, width + 2)


def _pages(strips: list[_Strip], stub: int, room: int) -> list[list[_Strip]]:
    pages = [strips[: stub + 1]]
    for strip in strips[stub + 1 :]:
        if _span([*pages[-1], strip]) > room:
            pages.append(strips[:stub])
        pages[-1].append(strip)
    return pages


def _joined(parts: Sequence[Line]) -> Line:
    return [segment for part in parts for segment in (gap(_GAP), *part)][1:]


def _headings(strips: Sequence[_Strip]) -> list[list[Line]]:
    height = max(len(strip.heading) for strip in strips)
    stacks = [[[gap(strip.width)]] * (height - len(strip.heading)) + strip.heading for strip in strips]
    return [list(row) for row in zip(*stacks, strict=True)]


def _rule(width: int, space: Space) -> Line:
    return [Segment(space.pick("─", "-") * width, styles.MUTED)]


def _plain(grid: Grid, strips: Sequence[_Strip], rows: range, space: Space) -> list[Line]:
    if grid.is_matrix:
        return _bracketed(strips, grid.stub, rows, space)
    rule = _rule(_span(strips), space)
    body = [_joined([strip.cells[row] for strip in strips]) for row in rows]
    if grid.totals:
        body.insert(-grid.totals, rule)
    return [*map(_joined, _headings(strips)), rule, *body]


def _bracketed(strips: Sequence[_Strip], stub: int, rows: range, space: Space) -> list[Line]:
    def between(parts: Sequence[Line], sides: str) -> Line:
        left, right = Segment(f"{sides[0]} ", styles.MUTED), Segment(f" {sides[1]}", styles.MUTED)
        return _joined([*parts[:stub], [left, *_joined(parts[stub:]), right]])

    tall = ["⎡⎤", *["⎢⎥"] * (len(rows) - 2), "⎣⎦"]
    sides = ["[]"] * len(rows) if space.is_ascii or len(rows) == 1 else tall
    body = [
        between([strip.cells[row] for strip in strips], pair) for row, pair in zip(rows, sides, strict=False)
    ]
    return [between(row, "  ") for row in _headings(strips)] + body


def _folded(grid: Grid, strips: Sequence[_Strip], space: Space) -> list[Line]:
    count = len(grid.rows)
    most = (space.width + _BETWEEN_FOLDS) // (_span(strips) + _BETWEEN_FOLDS)
    is_whole = grid.folds is None or count <= _UNFOLDED_ROWS or most < 2
    edges = [0, count] if is_whole else _fold_edges(grid.folds or (), count, most)
    pieces = [_plain(grid, strips, range(start, stop), space) for start, stop in pairwise(edges)]
    return side_by_side(pieces, _BETWEEN_FOLDS)


def _fold_edges(folds: Sequence[int], count: int, most: int) -> list[int]:
    """Where to cut the rows into at most so many pieces: between groups, unless that leaves one too tall.

    >>> _fold_edges([3, 5, 9], 12, 2), _fold_edges([], 20, 4)
    ([0, 5, 12], [0, 7, 14, 20])
    """
    pieces = min(most, math.ceil(count / _TALLEST_FOLD))
    even = math.ceil(count / pieces)
    for height in range(3, max(even, _TALLEST_FOLD) + 1):
        edges = [0]
        for last, stop in pairwise([0, *folds, count]):
            if stop - edges[-1] > height and last > edges[-1]:
                edges.append(last)
        edges.append(count)
        if len(edges) - 1 <= most and all(stop - start <= height for start, stop in pairwise(edges)):
            return edges
    return [*range(0, count, even), count]


def _with_prose(grid: Grid, strips: Sequence[_Strip], prose: int, space: Space) -> list[Line]:
    """Prose wraps in the last column, or goes under its row if that column would be too narrow."""
    texts = [space.styled(row[prose]) for row in grid.rows]
    start = _span(strips) + _GAP + 1
    is_beside = space.width - start >= min(_NARROWEST_PROSE, widest(texts))
    start = start if is_beside else strips[0].width + _GAP
    headings, body = [*map(_joined, _headings(strips))], []
    for index, text in enumerate(texts):
        row = _joined([strip.cells[index] for strip in strips])
        if is_beside:
            first, *rest = wrapped(text, space.width - start) or [[]]
            body.append(padded(row, start) + first)
        else:
            rest = wrapped([Segment(one.text, styles.MUTED) for one in text], space.width - start)
            body.append(row)
        body += [[gap(start), *line] for line in rest]
    heading = grid.columns[prose].heading
    if is_beside and start + cell_len(heading) <= space.width:
        headings[-1] = [*padded(headings[-1], start), Segment(heading, styles.MUTED)]
    return [*headings, _rule(max(map(width_of, headings + body)), space), *body]
