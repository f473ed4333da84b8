"""TeX to a tree of the few shapes that a terminal can draw.

pylatexenc only splits the source. No macro is ever expanded, so a formula cannot loop or read a file.
"""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias

from pylatexenc import latexwalker
from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec, MacroStandardArgsParser

from tutor.course.passage import SLOT, Passage
from tutor.errors import Span, TutorError, printable, suggest
from tutor.render.tex_symbols import CHARACTERS, COMMANDS, IGNORED, Role, Symbol
from tutor.values import frozen

MAX_LENGTH = 4000
MAX_NESTING = 20

Node: TypeAlias = "Symbol | Group | Scripted | Fraction | Accented | Braced | Grid"
Row: TypeAlias = tuple[Node, ...]


@frozen
class Group:
    body: Row
    left: str = ""
    right: str = ""


@frozen
class Scripted:
    base: Node
    below: Row = ()
    above: Row = ()


@frozen
class Fraction:
    top: Row
    bottom: Row


@frozen
class Accented:
    body: Row
    accent: str


@frozen
class Braced:
    """A term with a brace beneath it. Its subscript is the label."""

    body: Row


@frozen
class Grid:
    rows: tuple[tuple[Row, ...], ...]
    layout: str  # "matrix", "cases" or "aligned"


_ACCENTS = {"bar": "bar", "overline": "bar", "hat": "hat", "widehat": "hat"}
_ACCENTS |= {"tilde": "tilde", "widetilde": "tilde", "dot": "dot", "ddot": "ddot", "vec": "vec"}
_FRACTIONS = ("frac", "dfrac", "tfrac")
_TEXTS = ("text", "textrm", "textit", "textbf", "texttt", "textsf", "mbox", "operatorname")
_FONTS = ("mathrm", "mathit", "mathsf", "mathtt", "mathbf", "mathbb", "mathcal", "boldsymbol", "bm", "boxed")
_ARGUMENTS = dict.fromkeys((*_ACCENTS, *_TEXTS, *_FONTS, "sqrt", "underbrace"), "{")
_ARGUMENTS |= dict.fromkeys(_FRACTIONS, "{{")
_ENVIRONMENTS = {
    "matrix": ("matrix", "", ""),
    "array": ("matrix", "", ""),
    "pmatrix": ("matrix", "(", ")"),
    "bmatrix": ("matrix", "[", "]"),
    "vmatrix": ("matrix", "|", "|"),
    "cases": ("cases", "{", ""),
} | dict.fromkeys(("aligned", "align", "align*", "split", "gathered"), ("aligned", "", ""))

_CONTEXT = LatexContextDb()
_CONTEXT.add_context_category(
    "maths",
    macros=[
        *(MacroSpec(name, arguments) for name, arguments in _ARGUMENTS.items()),
        MacroSpec("\\", MacroStandardArgsParser("[", optional_arg_no_space=True)),
    ],
    environments=[EnvironmentSpec("array", "{")],
)
_CONTEXT.set_unknown_macro_spec(MacroSpec(""))
_CONTEXT.set_unknown_environment_spec(EnvironmentSpec(""))
_LEXEME = re.compile(r"[0-9]+(?:(?:\.|,(?=[0-9]{3}\b))[0-9]+)*|:=|\S")
_BALANCE = "Close every { and \\begin, and give each command its arguments."


def read_tex(source: str, passage: Passage) -> Row:
    """Parse a formula of `passage`. Each slot becomes one symbol, whatever its value holds."""
    return _Reader(printable(source), passage).read()


@frozen
class _Token:
    text: str  # characters, a command with its backslash, or nothing for a group or an environment
    start: int
    end: int
    node: Any = None


class _Reader:
    def __init__(self, source: str, passage: Passage) -> None:
        self.source, self.passage = source, passage

    def read(self) -> Row:
        if len(self.source) > MAX_LENGTH:
            raise self.error(f"this formula is over {MAX_LENGTH} characters long", "Split it up.", 0, 1)
        # Braces take the place of a slot's two marks, so positions stay as they were.
        braced = SLOT.sub(r"{\1}", self.source)
        try:
            nodes = latexwalker.LatexWalker(braced, _CONTEXT, tolerant_parsing=False).get_latex_nodes()[0]
        except latexwalker.LatexWalkerError as error:
            at = min(getattr(error, "pos", None) or 0, len(braced.rstrip()) - 1)
            raise self.error("this formula is incomplete", _BALANCE, at, at + 1) from None
        except RecursionError:
            raise self.too_deep(0) from None
        grid = self.grid(nodes, "aligned", 0)
        return grid.rows[0][0] if [len(row) for row in grid.rows] == [1] else (grid,)

    def error(self, message: str, remedy: str, start: int, end: int) -> TutorError:
        start, end = (len(self.passage.fill(self.source[:at])) for at in (start, end))
        return TutorError(message, remedy, span=Span(self.passage.fill(self.source), start, end))

    def too_deep(self, at: int) -> TutorError:
        return self.error(f"this formula is nested over {MAX_NESTING} deep", "Split it up.", at, at + 1)

    def tokens(self, nodes: Iterable[Any]) -> deque[_Token]:
        tokens: deque[_Token] = deque()
        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode):
                found = _LEXEME.finditer(node.chars)
                tokens += (_Token(m[0], node.pos + m.start(), node.pos + m.end()) for m in found)
            elif not isinstance(node, latexwalker.LatexMacroNode):
                tokens.append(_Token("", node.pos, node.pos + node.len, node))
            elif node.macroname not in IGNORED:
                tokens.append(
                    _Token(f"\\{node.macroname}", node.pos, node.pos + len(node.macroname) + 1, node)
                )
        return tokens

    def grid(self, nodes: Iterable[Any], layout: str, depth: int) -> Grid:
        rows: list[list[deque[_Token]]] = [[deque()]]
        for token in self.tokens(nodes):
            if token.text == "\\\\":
                rows.append([deque()])
            elif token.text == "&":
                rows[-1].append(deque())
            else:
                rows[-1][-1].append(token)
        cells = (tuple(self.row(cell, depth) for cell in row) for row in rows if any(row))
        return Grid(tuple(cells) or (((),),), layout)

    def row(self, tokens: deque[_Token], depth: int, *, bracketed: bool = False) -> Row:
        """Take terms from `tokens`: all of them, or as far as the closing bracket."""
        row: list[Node] = []
        while tokens and not (bracketed and _closes(tokens[0])):
            if tokens[0].text in ("_", "^"):
                row.append(self.script(row.pop() if row else Symbol(""), tokens, depth))
            elif isinstance(term := self.term(tokens, depth), Symbol) and term.role is Role.OPEN:
                body = self.row(tokens, depth + 1, bracketed=True)
                row.append(Group(body, term.text, self.symbol(tokens).text if tokens else ""))
            else:
                row.append(term)
        return tuple(row)

    def script(self, base: Node, tokens: deque[_Token], depth: int) -> Scripted:
        sign = tokens.popleft()
        scripted = base if isinstance(base, Scripted) else Scripted(base)
        if not tokens or (scripted.below if sign.text == "_" else scripted.above):
            remedy = f"Write one {sign.text} and put what belongs to it in braces: x{sign.text}{{ij}}."
            raise self.error(f"this {sign.text} is out of place", remedy, sign.start, sign.end)
        script = _terms(self.term(tokens, depth + 1))
        return replace(scripted, below=script) if sign.text == "_" else replace(scripted, above=script)

    def term(self, tokens: deque[_Token], depth: int) -> Node:
        token = tokens[0]
        if depth > MAX_NESTING:
            raise self.too_deep(token.start)
        if not token.text:
            return self.compound(tokens.popleft(), depth + 1)
        if token.node and token.node.macroname in _ARGUMENTS:
            return self.command(tokens.popleft(), depth + 1)
        return self.symbol(tokens)

    def symbol(self, tokens: deque[_Token]) -> Symbol:
        token = tokens.popleft()
        if token.text in ("\\left", "\\right"):
            if not tokens or not tokens[0].text or tokens[0].text in ("\\left", "\\right"):
                raise self.error(f"{token.text} has no bracket", "Put one after it.", token.start, token.end)
            bracket = self.symbol(tokens).text.strip(".")
            return Symbol(bracket, Role.OPEN if token.text == "\\left" else Role.CLOSE)
        if not token.node:
            return CHARACTERS.get(token.text, Symbol(token.text))
        if token.node.macroname not in COMMANDS:
            known = [f"\\{name}" for name in chain(_ARGUMENTS, COMMANDS)]
            remedy = suggest(token.text, known, "commands")
            raise self.error(f"{token.text} cannot be drawn here", remedy, token.start, token.end)
        return COMMANDS[token.node.macroname]

    def compound(self, token: _Token, depth: int) -> Node:
        node = token.node
        if SLOT.fullmatch(typed := self.source[token.start : token.end]):
            return Symbol(self.filled(typed), Role.VALUE)
        if isinstance(node, latexwalker.LatexCommentNode):
            remedy = "Write \\% for a per cent sign."
            raise self.error("% hides the rest of the line in TeX", remedy, token.start, token.start + 1)
        if isinstance(node, latexwalker.LatexEnvironmentNode):
            if node.environmentname not in _ENVIRONMENTS:
                remedy = suggest(node.environmentname, _ENVIRONMENTS, "environments")
                raise self.error("this environment cannot be drawn", remedy, token.start, token.end)
            layout, left, right = _ENVIRONMENTS[node.environmentname]
            grid = self.grid(node.nodelist, layout, depth)
            return Group((grid,), left, right) if left else grid
        body = self.row(self.tokens(node.nodelist), depth)
        return Symbol(",") if typed == "{,}" else body[0] if len(body) == 1 else Group(body)

    def command(self, token: _Token, depth: int) -> Node:
        name = token.node.macroname
        arguments = token.node.nodeargd.argnlist if token.node.nodeargd else []
        if not arguments or not all(argument and argument.len for argument in arguments):
            raise self.error(f"{token.text} lacks an argument", _BALANCE, token.start, token.end)
        typed = self.source[arguments[0].pos : arguments[0].pos + arguments[0].len]
        if name in _TEXTS or (name in _FONTS and re.fullmatch(r"\{[^\W_]{2,}\}", typed)):
            return Symbol(
                self.words(arguments, depth), Role.FUNCTION if name == "operatorname" else Role.WORD
            )
        if typed == "[":
            remedy = "Write a root other than the square root as a power: x^{1/3}."
            raise self.error(f"{token.text} takes no option here", remedy, token.start, token.end)
        rows = [self.row(self.tokens([argument]), depth) for argument in arguments]
        first, *rest = (_terms(row[0]) if row else () for row in rows)
        if name in _FRACTIONS:
            return Fraction(first, rest[0])
        if name in _ACCENTS:
            return Accented(first, _ACCENTS[name])
        if name == "sqrt":
            return Group(first, "√(", ")")
        return Braced(first) if name == "underbrace" else first[0] if len(first) == 1 else Group(first)

    def words(self, nodes: Iterable[Any], depth: int) -> str:
        """Text mode, in which spaces count and signs are only characters."""
        pieces = []
        for node in nodes:
            if SLOT.fullmatch(typed := self.source[node.pos : node.pos + node.len]):
                pieces.append(self.filled(typed))
            elif isinstance(node, latexwalker.LatexCharsNode):
                pieces.append(re.sub(r"[\s~]+", " ", node.chars))
            elif isinstance(node, latexwalker.LatexGroupNode):
                pieces.append(self.words(node.nodelist, depth))
            elif tokens := self.tokens([node]):
                if not isinstance(term := self.term(tokens, depth), Symbol):
                    remedy = "Close the \\text{...} before it."
                    raise self.error("maths cannot go inside text", remedy, node.pos, node.pos + node.len)
                pieces.append(term.text)
        return "".join(pieces)

    def filled(self, slot: str) -> str:
        return printable(self.passage.fill(slot)).replace("\n", " ")


def _closes(token: _Token) -> bool:
    symbol = COMMANDS.get(token.text[1:]) if token.node else CHARACTERS.get(token.text)
    return token.text == "\\right" or (symbol is not None and symbol.role is Role.CLOSE)


def _terms(node: Node) -> Row:
    """What is inside a pair of TeX's invisible braces."""
    return node.body if isinstance(node, Group) and not node.left and not node.right else (node,)
