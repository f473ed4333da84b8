"""Arithmetic."""

import math
from collections.abc import Callable

from tutor.engine.numbers import rounded
from tutor.engine.quantity import Quantity
from tutor.errors import TutorError
from tutor.values import frozen


@frozen(eq=False)
class Exact(Quantity):
    decimals: int = 2


def exact(x: Quantity, decimals: int) -> Quantity:
    """The same number, shown to so many decimals: `exact(r2(m), 3)`."""
    return Exact(x.value, x.terms, _places(decimals))


def round_(x: float, decimals: int = 0) -> Quantity:
    """A rounded number: `round(x)`, `round(x, 1)`."""
    return Quantity(rounded(x, _places(decimals)))


def abs_(x: Quantity) -> Quantity:
    """A number without its sign."""
    return x * -1 if x.value < 0 else x


def sqrt(x: float) -> Quantity:
    """The square root."""
    return _defined(math.sqrt, x)


def exp(x: float) -> Quantity:
    """e to the power x."""
    return _defined(math.exp, x)


def log(x: float) -> Quantity:
    """The natural logarithm."""
    return _defined(math.log, x)


def sum_(numbers: list[Quantity]) -> Quantity:
    """The sum of a list: `sum(column(m, "g[b]"))`."""
    return sum(numbers, Quantity(0.0))


def min_(first: Quantity, *others: Quantity) -> Quantity:
    """The smallest of some numbers: `min(a, b, c)`."""
    return min(first, first, *others, key=float)


def max_(first: Quantity, *others: Quantity) -> Quantity:
    """The largest of some numbers: `max(a, b, c)`."""
    return max(first, first, *others, key=float)


def _places(decimals: int) -> int:
    if not 0 <= decimals <= 12:
        raise TutorError("decimals must be from 0 to 12", "Give a whole number in that range.")
    return decimals


def _defined(function: Callable[[float], float], x: float) -> Quantity:
    try:
        return Quantity(function(x))
    except (ValueError, OverflowError):
        raise TutorError(f"{function.__name__} has no value for {x:g}", "Check its argument.") from None
