"""Working out a column from a formula's `log(x)`, `cut(x, [...])`, `I(x > 5)` and the like."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from tutor.engine.numbers import spell
from tutor.engine.syntax import Call, Items, Literal, Name, Node, Operation, unparse
from tutor.engine.table import Column, Labels, Numbers, Table, Vector
from tutor.errors import TutorError, pointing_at, suggest

_OPERATORS: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 1): np.positive,
    ("-", 1): np.negative,
    ("not", 1): np.logical_not,
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("^", 2): np.power,
    ("<", 2): np.less,
    ("<=", 2): np.less_equal,
    (">", 2): np.greater,
    (">=", 2): np.greater_equal,
    ("==", 2): np.equal,
    ("!=", 2): np.not_equal,
    ("and", 2): np.logical_and,
    ("or", 2): np.logical_or,
}
_FUNCTIONS: dict[str, Callable[[Vector], Vector]] = {
    "I": np.asarray,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
}
TRANSFORMS = (*_FUNCTIONS, "center", "cut", "lower")
_ONE_ROW = Table({"": Numbers(np.zeros(1))})


def evaluate(node: Node, table: Table, centres: dict[Node, float]) -> Column:
    """Work out a column on rows that have no missing value.

    `centres` remembers the mean that each `center(x)` took, so that a prediction subtracts the same one.
    """
    with pointing_at(node.span):
        match node:
            case Name(name):
                return table.column(name)
            case Literal(float(value)):
                return Numbers(np.full(len(table), value))
            case Call(Name("center"), (inner,), ()):
                values = numbers_of(inner, table, centres)
                return _apply(lambda x: x - centres.setdefault(inner, float(x.mean())), node, table, values)
            case Call(Name("cut"), (inner, Items() as breaks), ()):
                return _bins(numbers_of(inner, table, centres), sorted(set(constants(breaks))))
            case Call(Name("lower"), (inner,), ()):
                return _lowered(_labels_of(inner, table, centres))
            case Call(Name(name), (inner,), ()) if name in _FUNCTIONS:
                return _apply(_FUNCTIONS[name], node, table, numbers_of(inner, table, centres))
            case Call(function):
                raise _bad_call(function)
            case Operation("==" | "!=" as operator, (inner, Literal(str(level)) as typed)):
                labels = _labels_of(inner, table, centres)
                if level not in labels.levels and len(table) > 1:
                    remedy = suggest(level, labels.levels, "levels")
                    raise TutorError(f'there is no level "{level}"', remedy, span=typed.span)
                chosen = np.array([(name == level) == (operator == "==") for name in labels.levels])
                return Numbers(chosen[labels.codes].astype(float))
            case Operation(operator, operands) if (operator, len(operands)) in _OPERATORS:
                columns = (numbers_of(operand, table, centres) for operand in operands)
                return _apply(_OPERATORS[operator, len(operands)], node, table, *columns)
        raise TutorError(
            "this is not a column or a number", "Put a name with spaces in backticks, not quotes."
        )


def numbers_of(node: Node, table: Table, centres: dict[Node, float]) -> Vector:
    column = evaluate(node, table, centres)
    if isinstance(column, Numbers):
        return column.values
    example = column.levels[column.codes[0]]
    remedy = f'To count one level as 1 and the rest as 0, write I({unparse(node)} == "{example}").'
    raise column.doubt or TutorError(f"{unparse(node)} holds text, not numbers", remedy, span=node.span)


def constant(node: Node) -> float:
    """The value of arithmetic on plain numbers, such as `-2/3`."""
    try:
        return float(numbers_of(node, _ONE_ROW, {})[0])
    except TutorError:
        raise TutorError(
            "this is not a number", "Write one such as 1, -0.5 or 2/3.", span=node.span
        ) from None


def constants(node: Node) -> list[float]:
    if not isinstance(node, Items):
        raise TutorError("this is not a list of numbers", "Write one such as [-1, 1, 0].", span=node.span)
    return [constant(item) for item in node.items]


def _labels_of(node: Node, table: Table, centres: dict[Node, float]) -> Labels:
    column = evaluate(node, table, centres)
    if isinstance(column, Numbers):
        raise TutorError(f"{unparse(node)} holds numbers, not text", "Use it as a number.", span=node.span)
    if column.doubt:
        raise column.doubt
    return column


def _apply(function: Callable[..., Any], node: Node, table: Table, *columns: Vector) -> Numbers:
    with np.errstate(all="ignore"):
        values = np.asarray(function(*columns), dtype=np.float64)
    if not (finite := np.isfinite(values)).all():
        row = int(finite.argmin())
        given = " and ".join(spell(column[row]) for column in columns)
        message = f"{unparse(node)} has no value for {given}"
        raise table.error_at(row, message, "Correct or remove that row, or use another transform.")
    return Numbers(values)


def _bins(values: Vector, breaks: list[float]) -> Labels:
    """Bins include their upper end, as in R. The outer two are open, so that no row is lost."""
    if not breaks:
        raise TutorError("cut needs at least one break", "For example: cut(age, [30, 50]).")
    return Labels(np.searchsorted(breaks, values).astype(np.int32), bin_names(breaks), ordered=True)


def bin_names(breaks: list[float]) -> tuple[str, ...]:
    edges = [spell(edge) for edge in breaks]
    return f"up to {edges[0]}", *(f"{low} to {high}" for low, high in pairwise(edges)), f"over {edges[-1]}"


def _lowered(labels: Labels) -> Labels:
    merged = Labels.of(level.lower() for level in labels.levels)
    return replace(labels, codes=merged.codes[labels.codes], levels=merged.levels)


def _bad_call(function: Name) -> TutorError:
    name = function.name
    if name in ("C", "factor"):
        return TutorError(f"{name}(...) cannot go here", "It marks a predictor, outside any other function.")
    if name not in TRANSFORMS:
        remedy = suggest(name, ("C", "factor", *TRANSFORMS), "functions")
        return TutorError(f'there is no function "{name}"', remedy, span=function.span)
    usage = "cut(x, [30, 50])" if name == "cut" else f"{name}(x)"
    return TutorError(f"{name} cannot take these arguments", f"Write it as {usage}.")
