"""The tree that formulas, constraints, lesson expressions and typed arithmetic share, and its spelling."""

import re
from collections.abc import Iterator
from dataclasses import field
from typing import TypeAlias

from tutor.engine.numbers import spell
from tutor.errors import Span
from tutor.values import frozen

NAME = r"(?:[^\W\d]|\.(?!\d))[\w.\u0300-\u036f]*"
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
KEYWORDS = frozenset({"if", "else", "and", "or", "not"})
COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})

# Python's order, with R's ~ and : where R has them.
BINARY = {"~": 1, "=": 1, "if": 2, "or": 3, "and": 4, **dict.fromkeys(COMPARISONS, 6)}
BINARY |= {"+": 7, "-": 7, "*": 8, "/": 8, ":": 9, "^": 11}
UNARY = {"not": 5, "+": 10, "-": 10}

NOWHERE = Span("", 0, 0)


@frozen
class Literal:
    value: float | str
    span: Span = field(default=NOWHERE, compare=False)


@frozen
class Name:
    name: str
    span: Span = field(default=NOWHERE, compare=False)


@frozen
class Items:
    items: tuple["Node", ...]
    span: Span = field(default=NOWHERE, compare=False)


@frozen
class Call:
    function: Name
    arguments: tuple["Node", ...] = ()
    keywords: tuple[tuple[Name, "Node"], ...] = ()
    span: Span = field(default=NOWHERE, compare=False)


@frozen
class Operation:
    """An operator on one operand or two; `a if c else b` is "if" on a, c and b."""

    operator: str
    operands: tuple["Node", ...]
    span: Span = field(default=NOWHERE, compare=False)


Node: TypeAlias = Literal | Name | Items | Call | Operation


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Items(items):
            return items
        case Call(_, arguments, keywords):
            return (*arguments, *(value for _, value in keywords))
        case Operation(_, operands):
            return operands
    return ()


def descend(node: Node) -> Iterator[Node]:
    """A node and all those below it, from left to right."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def names_in(node: Node) -> list[str]:
    """The names that a tree reads. Those of functions and their keywords are not among them."""
    return list(dict.fromkeys(part.name for part in descend(node) if isinstance(part, Name)))


def quote(text: str, mark: str = '"') -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def unparse(node: Node, above: int = 0) -> str:
    """Spell a tree with R's spacing, and with brackets only where they are needed."""
    match node:
        case Literal(value):
            return quote(value) if isinstance(value, str) else spell(value)
        case Name(name):
            return name if re.fullmatch(NAME, name) and name not in KEYWORDS else quote(name, "`")
        case Items(items):
            return f"[{', '.join(map(unparse, items))}]"
        case Call(function, arguments, keywords):
            named = (f"{unparse(key)}={unparse(value)}" for key, value in keywords)
            return f"{function.name}({', '.join([*map(unparse, arguments), *named])})"
    operator = node.operator
    rank = (UNARY if len(node.operands) == 1 else BINARY)[operator]
    match node.operands:
        case (operand,):
            text = f"{'not ' if operator == 'not' else operator}{unparse(operand, rank)}"
        case (left, right):
            gap = "" if operator in ":^/" else " "
            groups_left = operator != "^" and operator not in COMPARISONS
            text = f"{unparse(left, rank + (not groups_left))}{gap}{operator}{gap}{unparse(right, rank + 1)}"
        case operands:
            text = "{} if {} else {}".format(*(unparse(operand, rank + 1) for operand in operands))
    return f"({text})" if rank < above else text
