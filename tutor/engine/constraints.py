"""Linear constraints on coefficients, such as `Intercept = 3` or `0.6*male + 0.4*female = 0`."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from tutor.engine.design import Design
from tutor.engine.formula import label_of
from tutor.engine.frame import MAGNITUDES
from tutor.engine.numbers import same, show_exactly, show_sum, total
from tutor.engine.parser import parse
from tutor.engine.solver import Restriction, factorise
from tutor.engine.syntax import Call, Literal, Name, Node, Operation
from tutor.engine.table import Vector
from tutor.engine.transforms import constant
from tutor.errors import Span, TutorError, pointing_at
from tutor.values import frozen

MAX_CONSTRAINTS = 100

Lookup: TypeAlias = Callable[[Node], float | None]  # the value of a name or call that is no coefficient


@frozen
class Constraint:
    """The weighted coefficients sum to `value`."""

    weights: tuple[tuple[float, str], ...]
    value: float

    def __str__(self) -> str:
        return f"{self.left} = {show_exactly(self.value)}"

    @property
    def left(self) -> str:
        return show_sum(self.weights, "*", show_exactly)

    def row(self, design: Design) -> Vector:
        row = np.zeros(len(design.names))
        for weight, name in self.weights:
            row[design.find(name)] = weight
        return row


def parse_constraint(text: str, design: Design, lookup: Lookup | None = None) -> Constraint:
    match _parse(text, design):
        case Operation("=" | "==", (left, right)):
            *weights, offset = _linear(Operation("-", (left, right)), design, lookup).tolist()
        case _:
            raise TutorError("a constraint needs an =", "For example: Intercept = 3.", span=Span.whole(text))
    if not any(weights):
        remedy = f"Name one, as in {design.names[0]} = 0."
        raise TutorError("this constrains no coefficient", remedy, span=Span.whole(text))
    return Constraint(
        tuple(pair for pair in zip(weights, design.names, strict=True) if pair[0]), 0.0 - offset
    )


def parse_combination(text: str, design: Design) -> tuple[Vector, float]:
    """Weights on the coefficients, and a constant, from text such as `g[b] - g[c]`."""
    linear = _linear(_parse(text, design), design, None)
    return linear[:-1], float(linear[-1])


def restrict(constraints: Sequence[Constraint], design: Design) -> Restriction:
    """Solve the constraints for as many coefficients as they fix, the latest ones first."""
    if len(constraints) > MAX_CONSTRAINTS:
        raise TutorError(f"there are more than {MAX_CONSTRAINTS} constraints", "Use a coding instead.")
    rows = np.array([constraint.row(design) for constraint in constraints])
    values = np.array([constraint.value for constraint in constraints])
    repeats = factorise(rows.T)
    for weights, last in zip(repeats.null, np.flatnonzero(~repeats.kept).tolist(), strict=True):
        implied = -total(weights[:last] * values[:last])
        if not same(implied, values[last]):
            causes = " and ".join(f'"{constraints[index]}"' for index in weights[:last].nonzero()[0].tolist())
            left = constraints[last].left
            message = f'"{constraints[last]}" cannot hold: from {causes}, {left} is {show_exactly(implied)}'
            raise TutorError(message, "Remove or change one of these constraints.")
    scale = np.abs(rows).max(axis=1)
    basis = factorise((rows / scale[:, None])[:, ::-1])
    return Restriction(basis.coefficients(values / scale)[::-1], basis.null[::-1, ::-1].T, ~basis.kept[::-1])


def _parse(text: str, design: Design) -> Node:
    return parse(text, atoms={part for parts in design.column_parts for part in parts})


def _linear(node: Node, design: Design, lookup: Lookup | None) -> Vector:
    """Weights on the coefficients, followed by a constant."""
    result = np.zeros(len(design.names) + 1)
    with pointing_at(node.span), np.errstate(all="ignore"):
        match node:
            case Literal():
                result[-1] = constant(node)
            case Name() | Call() | Operation(":"):
                try:
                    result[design.find(_coefficient_name(node))] = 1
                except TutorError:
                    if lookup is None or (value := lookup(node)) is None:
                        raise
                    result[-1] = value
            case Operation(operator, operands):
                result = _combine(operator, [_linear(operand, design, lookup) for operand in operands])
            case _:
                raise _not_linear()
        sizes = np.abs(result[result != 0])
        if not ((MAGNITUDES[0] < sizes) & (sizes < MAGNITUDES[1])).all():
            raise TutorError("this has no value", "Look for a division by zero or a huge or tiny number.")
    return result


def _combine(operator: str, operands: list[Vector]) -> Vector:
    is_number = [not operand[:-1].any() for operand in operands]
    match operator, operands:
        case "+" | "-", [*left, right]:
            return sum(left, start=right if operator == "+" else -right)
        case "*", [left, right] if any(is_number):
            return float(left[-1]) * right if is_number[0] else left * float(right[-1])
        case "/", [left, right] if is_number[1]:
            return left / right[-1:]
    raise _not_linear()


def _coefficient_name(node: Node) -> str:
    if isinstance(node, Operation) and node.operator == ":":
        return ":".join(map(_coefficient_name, node.operands))
    return label_of(node)


def _not_linear() -> TutorError:
    return TutorError(
        "this is not linear", "Add or subtract coefficients, and multiply them only by numbers."
    )
