"""The tree of a formula as MathML, which browsers draw with no script."""

import re

from tutor.instructor.export.markup import Markup, tag
from tutor.render.tex import Accented, Braced, Fraction, Grid, Group, Node, Row, Scripted
from tutor.render.tex_symbols import Role, Symbol

NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*(e[-+]?[0-9]+)?")

_ACCENTS = {"bar": "‾", "hat": "^", "tilde": "~", "dot": "˙", "ddot": "¨", "vec": "→"}
_ALIGNMENTS = {"matrix": ("center", "center"), "cases": ("left", "left"), "aligned": ("right", "left")}
_PAD = {"matrix": "0.15em 0.4em", "cases": "0.15em 0.8em 0.15em 0", "aligned": "0.2em 0"}


def mathml(row: Row, is_display: bool) -> Markup:
    """
    >>> mathml((Scripted(Symbol("b"), below=(Symbol("0"),)),), is_display=False)
    '<math><mrow><msub><mi>b</mi><mrow><mn>0</mn></mrow></msub></mrow></math>'
    """
    return tag("math", _row(row), display="block" if is_display else None)


def _row(row: Row) -> Markup:
    terms = []
    for before, node in zip((None, *row), row, strict=False):
        is_sign = _plays(node, Role.OPERATOR) and _plays(before, Role.RELATION, Role.OPERATOR, Role.COMMA)
        terms.append(
            tag("mo", node.text, form="prefix") if is_sign and isinstance(node, Symbol) else _node(node)
        )
    return tag("mrow", terms)


def _plays(node: "Node | None", *roles: Role) -> bool:
    return isinstance(node, Symbol) and node.role in roles


def _node(node: Node) -> Markup:
    match node:
        case Symbol():
            return _symbol(node)
        case Group(body, "√(", _):
            return tag("msqrt", _row(body))
        case Group(body, left, right):
            stretchy = "true" if any(isinstance(one, Grid | Fraction) for one in body) else "false"
            opening, closing = (
                tag("mo", side, stretchy=stretchy) if side else None for side in (left, right)
            )
            return tag("mrow", opening, _row(body), closing)
        case Fraction(top, bottom):
            return tag("mfrac", _row(top), _row(bottom))
        case Accented(body, "bar"):
            # A rule, since few fonts can stretch the accent.
            return tag("mrow", _row(body), style="border-top:0.06em solid;padding-top:0.12em")
        case Accented(body, accent):
            return tag("mover", _row(body), tag("mo", _ACCENTS[accent]), accent="true")
        case Braced(body):
            return tag("munder", _row(body), tag("mo", "⏟", stretchy="true"))
        case Scripted():
            return _scripted(node)
        case Grid():
            return _grid(node)


def _symbol(symbol: Symbol) -> Markup:
    text, role = symbol.text, symbol.role
    if role is Role.SPACE:
        return tag("mspace", width=f"{len(text) / 3:.2f}em")
    if NUMBER.fullmatch(text):
        return tag("mn", text.replace("-", "−"))
    if role in (Role.WORD, Role.VALUE):
        return tag("mtext", text.replace(" ", "\N{NO-BREAK SPACE}"))
    if role is Role.FUNCTION:
        return tag("mo", text, lspace="0.1em", rspace="0.17em")
    if role is Role.ORDINARY and text not in "/′|‖":
        return tag("mi", text)
    space = "0" if role is Role.ORDINARY else None
    return tag("mo", text.replace("~", "∼"), stretchy="false", lspace=space, rspace=space)


def _scripted(node: Scripted) -> Markup:
    base = node.base
    is_stacked = isinstance(base, Braced) or _plays(base, Role.SUMMATION)
    under, over = ("under", "over") if is_stacked else ("sub", "sup")
    name = f"m{under * bool(node.below)}{over * bool(node.above)}"
    scripts = [_row(script) for script in (node.below, node.above) if script]
    return tag(name, _node(base), scripts) if scripts else _node(base)


def _grid(grid: Grid) -> Markup:
    def cell(index: int, row: Row) -> Markup:
        side = _ALIGNMENTS[grid.layout][index % 2]
        # An empty term before a leading "=" keeps the spaces around it.
        body = _row((Symbol(""), *row) if grid.layout == "aligned" and index % 2 else row)
        style = f"text-align:{side};text-align:-webkit-{side};padding:{_PAD[grid.layout]}"
        return tag("mtd", body, columnalign=side, style=style)

    rows = (tag("mtr", (cell(*pair) for pair in enumerate(row))) for row in grid.rows)
    return tag("mtable", rows, displaystyle="true" if grid.layout == "aligned" else None)
