"""Text to a syntax tree, by precedence climbing. Nothing that is parsed here is ever executed."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tutor.engine.syntax import (
    BINARY,
    COMPARISONS,
    KEYWORDS,
    NAME,
    NUMBER,
    UNARY,
    Call,
    Items,
    Literal,
    Name,
    Node,
    Operation,
    children,
)
from tutor.errors import Span, TutorError

MAX_LENGTH = 10_000
MAX_NESTING = 40
MAX_CHAIN = 200

_SPELLINGS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "&": "and", "|": "or"}
_SPELLINGS |= {"≤": "<=", "≥": ">=", "≠": "!="}
_TOKEN = re.compile(
    rf"""(?P<number>{NUMBER})
    |(?P<word>{NAME})
    |(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[“”„][^“”"]*[“”"]|[‘’][^‘’']*[‘’'])
    |(?P<name>`(?:\\.|[^`\\])+`)
    |(?P<symbol>\*\*|[=!<>]=|[-+*/^:~=<>()\[\],−–×·÷&|≤≥≠])""",
    re.VERBOSE,
)


class _Token(NamedTuple):
    kind: str  # number, text, name, end, or the symbol itself
    value: str
    span: Span


def parse(text: str, atoms: Iterable[str] = ()) -> Node:
    """Parse one expression. Each of `atoms` is read as a name, whatever characters it holds.

    >>> from tutor.engine.syntax import unparse
    >>> unparse(parse("y~a*(b+c)**2"))
    'y ~ a * (b + c)^2'
    """
    parser = _Parser(text, atoms)
    return parser.finish(parser.expression())


def parse_several(text: str) -> tuple[Node, ...]:
    """Parse expressions that are separated by commas."""
    parser = _Parser(text, ())
    return tuple(parser.finish(node) for node in parser.sequence("end"))


def _tokens(text: str, atoms: Iterable[str]) -> Iterator[_Token]:
    known = [re.escape(atom) for atom in sorted(atoms, key=len, reverse=True)]
    # An unknown `name[level]` is one name too, so that the error is about the coefficient.
    atom = re.compile(rf"(?P<atom>(?:{'|'.join(known)})(?![\w.\[(])|{NAME}\[[^\]]*\])") if known else None
    at = 0
    while (at := len(text) - len(text[at:].lstrip())) < len(text):
        found = (atom and atom.match(text, at)) or _TOKEN.match(text, at)
        if not found:
            raise _stray(Span(text, at, at + 1))
        kind, value, at = str(found.lastgroup), found[0], found.end()
        if kind in ("text", "name"):
            value = re.sub(r"""\\([\\"'`])""", r"\1", value[1:-1])
        elif kind == "symbol" or (kind == "word" and value in KEYWORDS):
            kind = _SPELLINGS.get(value, value)
        elif kind != "number":
            kind = "name"
        yield _Token(kind, value, Span(text, found.start(), at))
    yield _Token("end", "", Span(text, len(text.rstrip()), len(text)))


def _stray(span: Span) -> TutorError:
    if span.marked in "\"'`“”‘’":
        return TutorError("this quote is never closed", f"Add the closing {span.marked}.", span=span)
    remedy = "Remove it. If it is part of a name, put the name in backticks: `body mass (g)`."
    return TutorError(f'"{span.marked}" has no meaning here', remedy, span=span)


class _Parser:
    def __init__(self, text: str, atoms: Iterable[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise TutorError(f"this is longer than {MAX_LENGTH:,} characters", "Shorten it.")
        self._ahead = list(_tokens(text, atoms))[::-1]
        self._nesting = 0

    def finish(self, node: Node) -> Node:
        self._expect("end")
        # Trees are walked by recursion, so their height and width are bounded here, once.
        level = [node]
        for _ in range(MAX_CHAIN):
            if not (level := [child for parent in level for child in children(parent)]):
                return node
            if len(level) > MAX_LENGTH:
                break
        raise TutorError(f"this has more than {MAX_CHAIN} operations in a row", "Shorten it.", span=node.span)

    def expression(self, above: int = 0) -> Node:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise TutorError(
                f"this is nested more than {MAX_NESTING} deep", "Use fewer brackets.", span=self._next.span
            )
        left = self._operand()
        while (rank := BINARY.get(self._next.kind, 0)) > above:
            left = self._comparisons(left) if self._next.kind in COMPARISONS else self._operation(left, rank)
        self._nesting -= 1
        return left

    def sequence(self, closer: str) -> list[Node]:
        nodes = []
        while self._next.kind != closer:
            nodes.append(self.expression())
            if self._next.kind != ",":
                break
            self._ahead.pop()
        return nodes

    def _operation(self, left: Node, rank: int) -> Node:
        operator = self._ahead.pop().kind
        operands = [left, self.expression(rank - 1 if operator == "^" else rank)]
        if operator == "if":
            self._expect("else")
            operands.append(self.expression(rank - 1))
        return _join(operator, *operands)

    def _comparisons(self, left: Node) -> Node:
        """`a < b < c` is `a < b and b < c`."""
        chain: Node | None = None
        while (operator := self._next.kind) in COMPARISONS:
            self._ahead.pop()
            right = self.expression(BINARY[operator])
            link = _join(operator, left, right)
            chain, left = _join("and", chain, link) if chain else link, right
        return chain or left

    def _operand(self) -> Node:
        kind, value, span = token = self._ahead.pop()
        if kind == "number":
            if math.isinf(number := float(value)):
                raise TutorError("this number is too large", "Use one below 1e308.", span=span)
            return Literal(number, span)
        if kind == "text":
            return Literal(value, span)
        if kind == "name":
            return self._call(Name(value, span)) if self._next.kind == "(" else Name(value, span)
        if kind in UNARY:
            operand = self.expression(UNARY[kind])
            return Operation(kind, (operand,), span.through(operand.span))
        if kind == "(":
            inner = self.expression()
            whole = span.through(self._expect(")", token))
            return replace(inner, span=whole) if isinstance(inner, Operation) else inner
        if kind == "[":
            items = tuple(self.sequence("]"))
            return Items(items, span.through(self._expect("]", token)))
        message = "this stops too soon" if kind == "end" else f'"{value}" is out of place'
        raise TutorError(message, "A name or a number should come here.", span=span)

    def _call(self, function: Name) -> Call:
        opener = self._ahead.pop()
        arguments: list[Node] = []
        keywords: dict[Name, Node] = {}
        for node in self.sequence(")"):
            match node:
                case Operation("=", (Name() as key, value)):
                    if key in keywords:
                        raise TutorError(f'"{key.name}" is given twice', "Remove one.", span=key.span)
                    keywords[key] = value
                case _:
                    arguments.append(node)
        span = function.span.through(self._expect(")", opener))
        return Call(function, tuple(arguments), tuple(keywords.items()), span)

    @property
    def _next(self) -> _Token:
        return self._ahead[-1]

    def _expect(self, kind: str, opener: _Token | None = None) -> Span:
        found = self._next
        if found.kind == kind:
            return found.span if kind == "end" else self._ahead.pop().span
        if found.kind == "end" and opener:
            raise TutorError("this bracket is never closed", f'Add a "{kind}".', span=opener.span)
        if kind == "else":
            raise TutorError('an "if" needs an "else"', "Write: a if condition else b.", span=found.span)
        remedy = "Remove it, or put an operator before it."
        if found.kind == "name":
            remedy = "Put an operator before it. A name with spaces goes in backticks: `body mass`."
        raise TutorError(f'"{found.span.marked}" is out of place', remedy, span=found.span)


def _join(operator: str, *operands: Node) -> Operation:
    return Operation(operator, operands, operands[0].span.through(operands[-1].span))
