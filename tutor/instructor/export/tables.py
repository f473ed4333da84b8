"""Grids and notes as HTML. Their styles are inline, since Moodle takes no stylesheet."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tutor.course.figure import Cell, Grid, Note, Tone, is_changed
from tutor.instructor.export.markup import Markup, joined, tag
from tutor.instructor.export.medium import Medium

TABLE = "border-collapse:collapse;margin:0.4em 0;font-variant-numeric:tabular-nums"
CELL = "padding:0.1em 0.55em"
HEAD = f"{CELL};border-bottom:1px solid #444;font-weight:600;vertical-align:bottom;white-space:pre-line"

_RULE = "1px solid #444"
_TONES: dict[Tone, str] = {
    "muted": "color:#555",
    "strong": "font-weight:600",
    "accent": "font-weight:600",
    "caution": "font-style:italic",
}
_CHANGED = "◂"
_DECIMAL = re.compile(r"[-+<]?[0-9]+(\.[0-9]+)?")
_MINUS = re.compile(r"^-(?=[0-9])")
_TALLEST, _PAGE_WIDTH = 8, 88  # in rows, and in characters
_NARROWEST_PROSE = 16


def beside(parts: Sequence[Markup]) -> Markup:
    style = "display:flex;flex-wrap:wrap;gap:0 2.2em;align-items:flex-start"
    return tag("div", (tag("div", part) for part in parts), style=style)


def styled(cell: Cell, medium: Medium) -> Markup:
    if isinstance(cell, str):
        return medium.text(cell)
    if isinstance(cell, Note):
        return _toned(joined(styled(piece, medium) for piece in cell.pieces), cell.tone)
    if cell in medium.fields:
        return medium.fields[cell]
    return _toned(medium.text(signed(cell.text)), "strong" if cell.changed else cell.tone)


def signed(number: str) -> str:
    """With a true minus, since a hyphen is easily missed in print."""
    return _MINUS.sub("−", number)


def _toned(text: Markup, tone: Tone) -> Markup:
    return tag("span", text, style=_TONES[tone]) if tone in _TONES and text else text


def grid(figure: Grid, medium: Medium) -> Markup:
    tables = [
        _table(part, range(*edges), medium)
        for part in _continued(figure)
        for edges in pairwise(_fold_edges(part))
    ]
    legend = tag("div", _toned(joined(f"{_CHANGED} changed"), "muted")) if figure.has_legend else None
    title = tag("div", _toned(medium.text(figure.title), "strong"), style=CELL) if figure.title else None
    return joined(title, beside(tables) if tables[1:] else tables, legend)


def _widths(figure: Grid) -> list[int]:
    """In characters. Prose counts for little, since it wraps."""
    widths = []
    for index, column in enumerate(figure.columns):
        texts = (*column.heading.splitlines(), *(str(row[index]) for row in figure.rows))
        widths.append(_NARROWEST_PROSE if column.holds == "prose" else 2 + max(map(len, texts), default=0))
    return widths


def _continued(figure: Grid) -> Iterator[Grid]:
    """Paper does not scroll: a wide table takes its brief headings, and then goes on below."""
    if sum(_widths(figure)) > _PAGE_WIDTH:
        brief = (replace(one, heading="\n".join(one.brief) or one.heading) for one in figure.columns)
        figure = replace(figure, columns=tuple(brief))
    widths, stub = _widths(figure), list(range(figure.stub))
    parts = [stub.copy()]
    for index in range(figure.stub, len(widths)):
        if parts[-1] != stub and sum(widths[one] for one in (*parts[-1], index)) > _PAGE_WIDTH:
            parts.append(stub.copy())
        parts[-1].append(index)
    for part in parts:
        rows = tuple(tuple(row[index] for index in part) for row in figure.rows)
        yield replace(figure, columns=tuple(figure.columns[index] for index in part), rows=rows)


def _fold_edges(figure: Grid) -> list[int]:
    """A tall, narrow table is cut into pieces side by side: between groups, if a fold is near."""
    count = len(figure.rows)
    if figure.folds is None:
        return [0, count]
    pieces = max(1, min(_PAGE_WIDTH // (sum(_widths(figure)) + 4), math.ceil(count / _TALLEST)))
    cuts = {0, count}
    for even in (math.ceil(count * piece / pieces) for piece in range(1, pieces)):
        near = min(figure.folds, key=lambda fold: abs(fold - even), default=even)
        cuts.add(near if abs(near - even) <= 2 else even)
    return sorted(cuts)


def _table(figure: Grid, shown: range, medium: Medium) -> Markup:
    headings = [
        tag("th", medium.text(column.heading), scope="col", style=f"{HEAD};text-align:{_side(figure, index)}")
        for index, column in enumerate(figure.columns)
    ]
    columns = [_column(figure, index, shown, medium) for index in range(len(figure.columns))]
    rows = [list(cells) for cells in zip(*columns, strict=True)]
    if figure.is_matrix and rows:
        for index, open_side in ((len(columns), "left"), (figure.stub, "right")):
            style = f"border:{_RULE};border-{open_side}:0;padding:0 2px"
            rows[0].insert(index, tag("td", rowspan=len(rows), style=style))
            headings.insert(index, tag("td"))
    return tag(
        "table",
        tag("thead", tag("tr", headings)) if any(column.heading for column in figure.columns) else None,
        tag("tbody", (tag("tr", cells) for cells in rows)),
        style=TABLE + ";border-collapse:separate;border-spacing:0 2px" * figure.is_matrix,
    )


def _side(figure: Grid, index: int) -> str:
    return "right" if figure.columns[index].holds == "numbers" else "left"


def _column(figure: Grid, index: int, shown: range, medium: Medium) -> Iterator[Markup]:
    cells, holds = [row[index] for row in figure.rows], figure.columns[index].holds
    body = len(cells) - figure.totals
    aligned = cells if figure.sums else cells[:body]
    tails = [_tail(cell) for cell in aligned] if holds == "numbers" else []
    longest = 0 if any("/" in str(cell) for cell in aligned) else max(filter(None, tails), default=0)
    has_marks = any(map(is_changed, cells))
    for at in shown:
        styles = [CELL, f"text-align:{_side(figure, index)}", "white-space:nowrap" * (holds != "prose")]
        if at < len(tails) and (tail := tails[at]) is not None and tail < longest:
            styles.append(f"padding-right:calc(0.55em + {longest - tail:g}ch)")
        if at == body:
            styles.append(f"border-top:{_RULE}")
        mark = tag("span", _CHANGED * is_changed(cells[at]), style="display:inline-block;width:1em")
        yield tag(
            "td", styled(cells[at], medium), mark if has_marks else None, style=";".join(filter(None, styles))
        )


def _tail(cell: Cell) -> float | None:
    """The width, in digits, of a number's point and decimals."""
    found = _DECIMAL.fullmatch(str(cell))
    if not found:
        return None
    return len(found[1]) - 0.5 if found[1] else 0
