"""A parsed formula laid out in characters: on one line, or with stacked fractions and matrices."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise, zip_longest

from tutor.render.ascii import to_ascii
from tutor.render.boxes import Box, beside, bracket, stacked
from tutor.render.tex import Accented, Braced, Fraction, Grid, Group, Node, Row, Scripted
from tutor.render.tex_symbols import Role, Symbol
from tutor.values import frozen

_SMALL = {
    "_": dict(zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
    "^": dict(zip("0123456789+−=()ijkmntT*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏᵐⁿᵗᵀ*′", strict=True)),
}
_MARKS = {"bar": "\u0304", "hat": "\u0302", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308"}
_NEGATIVE = re.compile(r"^-(?=[0-9.])")
_RATIO = re.compile(r"[-−]?[0-9.]+/[0-9.]+")
_FACTORS = (Role.ORDINARY, Role.WORD, Role.VALUE)
_OPERANDS = (*_FACTORS, Role.CLOSE)
_PREFIXES = (Role.FUNCTION, Role.SUMMATION)


@frozen
class Term:
    """A laid-out node, with what its neighbours need to know about it."""

    box: Box
    role: Role = Role.ORDINARY
    negative: bool = False  # needs brackets after anything but a relation: 3 + (−4)
    ratio: bool = False  # needs brackets beside a factor: (1/2)x
    ragged: bool = False  # would run into a following letter: n_g y
    bracketed: bool = False

    @property
    def text(self) -> str:
        return self.box.lines[self.box.baseline]


@frozen
class Typesetter:
    tall: bool = False
    ascii_only: bool = False
    tight: bool = False  # no space around signs, as in a subscript

    def row(self, row: Row) -> Box:
        return beside(*(term.box for term in self.terms(row)))

    def terms(self, row: Row) -> list[Term]:
        """The terms of a row, each with the brackets that it needs and the space before it."""
        terms = _with_roles([self.term(node) for node in _ungrouped(row)])
        # A thin space leaves terms multiplied; a wide one parts them.
        solid = [
            index for index, term in enumerate(terms) if term.role is not Role.SPACE or len(term.text) > 1
        ]
        for place, index in enumerate(solid):
            before = terms[solid[place - 1]] if place else None
            after = terms[solid[place + 1]] if place + 1 < len(solid) else None
            if _is_ambiguous(before, terms[index], after):
                terms[index] = self.in_brackets(terms[index])
        return terms[:1] + [
            replace(term, box=beside(Box.of(" "), term.box)) if self.spaced(before, term) else term
            for before, term in pairwise(terms)
        ]

    def spaced(self, left: Term, right: Term) -> bool:
        roles = {left.role, right.role}
        has_space = Role.WORD in roles and (left.text.endswith(" ") or right.text.startswith(" "))
        if has_space or Role.SPACE in roles:
            return False
        if right.role in (Role.COMMA, Role.CLOSE) or left.role is Role.OPEN or right.text in ("′", "'", "."):
            return False
        if roles & {Role.OPERATOR, Role.RELATION, Role.COMMA}:
            return not self.tight or any(
                term.role is Role.RELATION and term.text.isalpha() for term in (left, right)
            )
        if "/" in (left.text, right.text) or ":" in (left.text, right.text) or not left.text:
            return False
        if left.box.height > 1 or right.box.height > 1 or right.role in _PREFIXES:
            return True
        if right.bracketed:
            return left.role is Role.SUMMATION or (left.ragged and left.role is Role.ORDINARY)
        if not right.text[:1].isalnum():
            return False
        spelt_out = self.ascii_only and max(len(left.text), len(right.text)) > 1
        two_numbers = left.text[-1].isdecimal() and right.text[0].isdecimal()
        return left.ragged or spelt_out or two_numbers or bool(roles & {Role.WORD, *_PREFIXES})

    def term(self, node: Node) -> Term:
        match node:
            case Symbol(text, Role.VALUE):
                text = _NEGATIVE.sub("−", text)
                role = Role.WORD if text[:1].isalpha() else Role.VALUE
                return Term(self.box(text), role, text.startswith("−"), bool(_RATIO.fullmatch(text)))
            case Symbol(text, role):
                # In ASCII a times sign must not look like the variable x.
                return Term(self.box("*" if self.ascii_only and text == "×" else text), role)
            case Group(body, left, right):
                return self.group(body, left, right)
            case Scripted():
                return self.scripted(node)
            case Fraction():
                return self.fraction(node)
            case Accented(body, accent):
                return self.accented(body, accent)
            case Braced(body):
                return self.in_brackets(Term(self.row(body)))
            case Grid():
                return Term(self.grid(node))

    def box(self, text: str) -> Box:
        return self.spelt(Box.of(text))

    def spelt(self, box: Box) -> Box:
        return Box(tuple(map(to_ascii, box.lines)), box.baseline) if self.ascii_only else box

    def line(self, row: Row) -> str:
        return replace(self, tall=False).row(row).lines[0]

    def in_brackets(self, term: Term) -> Term:
        return self.fenced(term.box, "(", ")")

    def fenced(self, box: Box, left: str, right: str) -> Term:
        inside = box.padded(box.width + 2, "^") if box.height > 1 and left else box
        opening, closing = (self.spelt(bracket(side, box)) for side in (left, right))
        return Term(beside(opening, inside, closing), bracketed=left in ("(", "[", "{"))

    def group(self, body: Row, left: str, right: str) -> Term:
        if left == "√(" and len(body) == 1 and isinstance(body[0], Symbol) and not self.ascii_only:
            term = self.term(body[0])
            if not term.negative and not term.ratio:
                return Term(beside(Box.of("√"), term.box), ragged=True)
        if left == "√(":
            return Term(beside(self.box("√"), self.fenced(self.row(body), "(", ")").box))
        box = self.row(body)
        return self.fenced(box, left, "}" if left == "{" and box.height == 1 else right)

    def scripted(self, node: Scripted) -> Term:
        if isinstance(node.base, Braced) and self.tall and not node.above:
            body = self.row(node.base.body)
            brace = self.box("└" + "─" * max(0, body.width - 2) + "┘")
            return Term(stacked([body, brace, Box.of(self.line(node.below))], "^", body.baseline))
        base = self.term(node.base)
        if (
            base.negative
            or base.ratio
            or (isinstance(node.base, Group) and _has_sign(_ungrouped((node.base,))))
        ):
            base = self.in_brackets(base)
        below, above = self.script("_", node.below), self.script("^", node.above)
        scripts = above + below if above in ("′", "'") else below + above
        raised = Box((scripts,), base.box.baseline if above else base.box.baseline + 1 - base.box.height)
        ragged = base.ragged or "_" in scripts or "^" in scripts
        return replace(base, box=beside(base.box, raised), ragged=ragged)

    def script(self, sign: str, row: Row) -> str:
        text = replace(self, tight=True).line(row)
        # A word in small letters is hard to read, and few words could be written so.
        has_word = any(
            isinstance(node, Symbol) and len(node.text) > 1 and node.text.isalpha() for node in row
        )
        if not self.ascii_only and not has_word and set(text) <= _SMALL[sign].keys():
            return "".join(_SMALL[sign][character] for character in text)
        if text in ("", "'", "*") and (sign == "^" or not text):
            return text
        if self.ascii_only and text.lstrip("-").isdecimal():
            return text if sign == "_" and text.isdecimal() else sign + text
        return sign + text if len(text) == 1 else f"{sign}({text})"

    def fraction(self, node: Fraction) -> Term:
        top, bottom = _ungrouped(node.top), _ungrouped(node.bottom)
        if self.tall and not all(len(side) == 1 and _is_simple(side[0]) for side in (top, bottom)):
            over, under = self.row(top), self.row(bottom)
            rule = self.box("─" * (max(over.width, under.width) + 2 * self.ascii_only))
            return Term(stacked([over, rule, under], "^", over.height), ratio=True)
        upper, lower = self.terms(top), self.terms(bottom)
        over, under = (beside(*(term.box for term in side)) for side in (upper, lower))
        applied = any(term.role in _PREFIXES for term in upper) and not _is_call(upper)
        if _has_sign(top) or applied or any(term.ratio for term in upper):
            over = self.fenced(over, "(", ")").box
        if (len(lower) > 1 and not _is_call(lower)) or any(term.negative or term.ratio for term in lower):
            under = self.fenced(under, "(", ")").box
        return Term(beside(over, Box.of("/"), under), negative=over.lines[0][:1] in ("−", "-"), ratio=True)

    def accented(self, body: Row, accent: str) -> Term:
        if len(body) == 1 and isinstance(body[0], Scripted):
            return self.term(replace(body[0], base=Accented((body[0].base,), accent)))
        text = self.line(body)
        letter = len(body) == 1 and isinstance(body[0], Symbol) and len(body[0].text) == 1
        if letter and self.ascii_only:
            return Term(Box.of(text + accent))
        if letter and accent in _MARKS:
            return Term(Box.of(unicodedata.normalize("NFC", text + _MARKS[accent])))
        return Term(Box.of(f"{accent}({text})"), Role.WORD)

    def grid(self, grid: Grid) -> Box:
        if not self.tall:
            between = " " if grid.layout == "aligned" else ", "
            return Box.of(
                "; ".join(between.join(self.line(cell) for cell in row if cell) for row in grid.rows)
            )
        if grid.layout == "aligned":
            # An empty term after each & gives a sign there the space that it has in mid-formula.
            cells = [
                [self.row((Symbol(""),) * (index % 2) + cell) for index, cell in enumerate(row)]
                for row in grid.rows
            ]
        else:
            cells = [[Box.of(self.line(cell)) for cell in row] for row in grid.rows]
        widths = [max(box.width for box in column) for column in zip_longest(*cells, fillvalue=Box.of(""))]
        lines = [beside(*_placed(row, widths, grid.layout)) for row in cells]
        # Two rows have no middle line for the rest of the formula to sit on.
        if any(line.height > 1 for line in lines) or (len(lines) == 2 and grid.layout != "aligned"):
            lines = [box for line in lines for box in (Box.of(""), line)][1:]
        return stacked(lines, "<")


def _placed(cells: list[Box], widths: list[int], layout: str) -> list[Box]:
    placed = []
    for index, (cell, width) in enumerate(zip(cells, widths, strict=False)):
        if layout == "aligned":
            align, gap = ("<", 0) if index % 2 or len(widths) == 1 else (">", 3)
        else:
            align, gap = (">", 2) if layout == "matrix" else ("<", 3)
        placed += [Box.of(" " * gap if index else ""), cell.padded(width, align)]
    return placed


def _ungrouped(row: Row) -> Row:
    """Open up TeX's invisible braces."""
    return tuple(
        inner
        for node in row
        for inner in (
            _ungrouped(node.body) if isinstance(node, Group) and not node.left + node.right else [node]
        )
    )


def _is_simple(node: Node) -> bool:
    return isinstance(node.base if isinstance(node, Scripted) else node, Symbol | Accented)


def _is_call(terms: list[Term]) -> bool:
    """Is it a name with its bracketed argument, such as Var(x)?"""
    return len(terms) == 2 and terms[0].role in (Role.FUNCTION, Role.WORD) and terms[1].bracketed


def _has_sign(row: Row) -> bool:
    signs = (Role.OPERATOR, Role.RELATION, Role.SUMMATION)
    bases = (node.base if isinstance(node, Scripted) else node for node in row[1:])
    return any(isinstance(node, Symbol) and node.role in signs for node in bases)


def _with_roles(terms: list[Term]) -> list[Term]:
    """Tell a negative sign from a subtraction, and the bars of |x| from the bar of y | x."""
    bars = [index for index, term in enumerate(terms) if term.text == "|" and term.role is Role.ORDINARY]
    for count, index in enumerate(bars):
        role = Role.RELATION if len(bars) % 2 else (Role.OPEN, Role.CLOSE)[count % 2]
        terms[index] = replace(terms[index], role=role)
    previous = None
    for index, term in enumerate(terms):
        if term.role is Role.OPERATOR and previous not in _OPERANDS:
            terms[index] = replace(term, role=Role.OPEN)
        if term.role is not Role.SPACE:
            previous = term.role
    return terms


def _is_ambiguous(before: Term | None, term: Term, after: Term | None) -> bool:
    """Would the term be misread between these neighbours, without brackets?"""
    multiplied = before is not None and before.role in _OPERANDS and before.text != ""
    signed = before is not None and (before.role is Role.OPERATOR or before.text in ("−", "-", "+"))
    if term.negative and (signed or (multiplied and before is not None and not before.text.endswith(" "))):
        return True
    if not term.ratio or term.box.height > 1:
        return False
    divided = before is not None and before.text == "÷"
    multiplies = after is not None and after.role in (*_FACTORS, *_PREFIXES)
    return multiplied or divided or (multiplies and after is not None and after.text[:1] not in (" ", "."))
