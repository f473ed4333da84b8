"""The lesson language: Python's syntax over a closed vocabulary, worked out by walking the tree."""

import math
from collections.abc import Callable, Mapping
from dataclasses import field

from tutor.course.definitions import UnknownNameError
from tutor.course.vocabulary import call, decided, find_function, kind_of
from tutor.engine.quantity import Quantity
from tutor.engine.syntax import COMPARISONS, Call, Items, Literal, Name, Node, Operation
from tutor.engine.work_limit import spend
from tutor.errors import TutorError, pointing_at
from tutor.values import frozen

LARGEST = 1e150

CONSTANTS = {"True": True, "False": False, "true": True, "false": False, "TRUE": True, "FALSE": False}


@frozen
class Evaluator:
    """`resolve` gives a name's value or raises UnknownNameError. `extra` adds functions, such as `noise`."""

    resolve: Callable[[str], object]
    extra: Mapping[str, Callable[..., object]] = field(default_factory=dict)

    def value(self, node: Node) -> object:
        with pointing_at(node.span):
            spend(8)
            match node:
                case Literal(value):
                    return value if isinstance(value, str) else Quantity(value)
                case Name(name):
                    return CONSTANTS[name] if name in CONSTANTS else self.resolve(name)
                case Items(items):
                    return _flat([self.value(item) for item in items])
                case Call():
                    return self._call(node)
                case Operation("if", (yes, condition, no)):
                    return self.value(yes if self.holds(condition) else no)
                case Operation("and" | "or" as operator, (left, right)):
                    first = self.holds(left)
                    return first if first == (operator == "or") else self.holds(right)
                case Operation("not", (operand,)):
                    return not self.holds(operand)
                case Operation(operator, (left, right)) if operator in COMPARISONS:
                    return _compare(operator, self.value(left), self.value(right))
                case Operation("+" | "-" | "*" | "/" | "^" as operator, operands):
                    return _calculate(operator, *(as_number(self.value(operand)) for operand in operands))
            remedy = (
                "To compare, write ==." if node.operator == "=" else 'A formula goes in quotes: "y ~ a:b".'
            )
            raise TutorError(f'"{node.operator}" cannot be used here', remedy)

    def holds(self, node: Node) -> bool:
        if not isinstance(value := self.value(node), bool):
            raise TutorError(
                f"this is {kind_of(value)}, not a condition", "Compare it: x > 0.", span=node.span
            )
        return value

    def _call(self, node: Call) -> object:
        with pointing_at(node.function.span):
            function = self.extra.get(node.function.name) or find_function(node.function.name)
        arguments = [self.value(argument) for argument in node.arguments]
        return call(
            function, arguments, {key.name: self.value(one) for key, one in node.keywords}, self._lookup
        )

    def _lookup(self, node: Node) -> float | None:
        """In a constraint's equation, a name that is no coefficient may be one of the lesson's numbers."""
        try:
            return decided(as_number(self.value(node))) if isinstance(node, Name | Call) else None
        except UnknownNameError:
            return None


def as_number(value: object) -> Quantity:
    if isinstance(value, bool):
        return Quantity(float(value))
    if not isinstance(value, Quantity):
        remedy = "Read one off a model: intercept(m)."
        if isinstance(value, str):
            remedy = f'A comparison counts as 1 or 0: (g == "{value[:40]}").'
        raise TutorError(f"this needs a number, not {kind_of(value)}", remedy)
    return value


def _flat(items: list[object]) -> list[object]:
    if any(isinstance(item, list) for item in items):
        raise TutorError("a list cannot hold a list", "Use one list at a time.")
    return items


def _calculate(operator: str, left: Quantity, right: Quantity | None = None) -> Quantity:
    """Sums and multiples of quantities are quantities; anything else is a bare number."""
    spend(5 * len(left.terms + (right.terms if right else ())))
    try:
        if right is None:
            result = left * -1 if operator == "-" else left
        elif operator in "+-":
            result = left + right if operator == "+" else left - right
        elif operator == "^":
            result = Quantity(math.pow(decided(left), decided(right)))
        elif not right.terms:
            result = left * right.value if operator == "*" else left / right.value
        elif operator == "*":
            result = Quantity(decided(left) * decided(right)) if left.terms else right * left.value
        else:
            result = Quantity(decided(left) / decided(right))
    except (ArithmeticError, ValueError):
        result = Quantity(math.nan)
    if not all(abs(number) < LARGEST for number in (result.value, *(weight for weight, _ in result.terms))):
        raise TutorError("this has no finite value", "Look for a division by zero, or a huge power.")
    return result


def _compare(operator: str, left: object, right: object) -> bool:
    if operator in ("==", "!="):
        return _equal(left, right) == (operator == "==")
    if _equal(as_number(left), as_number(right)):
        return "=" in operator
    return (as_number(left).value < as_number(right).value) == ("<" in operator)


def _equal(left: object, right: object) -> bool:
    spend(20)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_equal, left, right))
    if isinstance(left, Quantity | bool) and isinstance(right, Quantity | bool):
        return Quantity(decided(as_number(left))) == decided(as_number(right))
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    remedy = "Compare numbers with numbers and text with text. For models, use same_fit(a, b)."
    raise TutorError(f"{kind_of(left)} cannot be compared with {kind_of(right)}", remedy)
