"""What a right method gives from numbers as the screen rounds them."""

from collections.abc import Callable

from tutor.engine.numbers import rounded, show, spell
from tutor.quiz.working.step import Step
from tutor.quiz.working.writing import in_numbers, screen_places, value_of

# Rounding can be magnified without limit. Past both of these, a result is no longer the key's.
FURTHEST_SHARE, FURTHEST_UNITS = 0.05, 5


def is_near(result: float, key: float, decimals: int) -> bool:
    return abs(result - key) <= max(FURTHEST_SHARE * abs(key), FURTHEST_UNITS * 10.0**-decimals)


def from_rounded(step: Step, decimals: int) -> list[float]:
    """With only the screen's rounding; with every step rounded too; and with only the last one's parts."""
    step = step.unaliased
    if not step.formula:
        return []

    def noted_down(value: float) -> float:
        return rounded(value, max(decimals, screen_places(value)))

    def known(part: Step) -> str:
        if part.is_exact:
            return spell(part.value)
        return show(part.value) if part.source else spell(noted_down(part.value))

    results = (redone(step), redone(step, noted_down), value_of(in_numbers(step, known)))
    return [result for result in results if result is not None]


def redone(step: Step, on_the_way: Callable[[float], float] = float) -> float | None:
    """Repeat the working from the numbers on the screen. None if they lead to a division by zero."""

    def number(part: Step) -> str:
        if part.is_exact:
            return spell(part.value)
        if not part.formula:
            return show(part.value)
        result = redone(part, on_the_way)
        return "?" if result is None else spell(on_the_way(result))

    return value_of(in_numbers(step, number))
