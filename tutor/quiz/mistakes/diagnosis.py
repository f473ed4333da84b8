"""The table of known mistakes, the values that they give for a key, and the feedback on a match."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tutor.engine.design import INTERCEPT
from tutor.engine.quantity import Quantity
from tutor.engine.readings import Coefficient, Mean


@dataclass(frozen=True)
class WrongValue:
    """`equals` is a noun phrase for the value; `pointer` points the way, and never gives the key."""

    name: str
    value: float
    equals: str
    pointer: str


def _overall_mean(key: Coefficient) -> Iterator[tuple[float, str, str]]:
    if key.label == INTERCEPT and key.model.variables:
        yield Mean(key.model, {}).value, "the mean of everyone", "For whom is every other column 0?"


def _sign_reversed(key: Coefficient) -> Iterator[tuple[float, str, str]]:
    if key.label != INTERCEPT:
        yield -key.value, "the gap measured from its other end", "Which group is subtracted from which?"


def _wrong_baseline(key: Coefficient) -> Iterator[tuple[float, str, str]]:
    if key.label == INTERCEPT and key.model.origin:
        yield key.on(key.model.origin).value, "the intercept before the swap", "Which group is coded 0 now?"


def _level_for_gap(key: Coefficient) -> Iterator[tuple[float, str, str]]:
    if key.label != INTERCEPT and key.model.formula.intercept:
        yield key.value + key.model.estimates[0], "the group's own mean", "A coefficient is a distance."


RULES: Mapping[str, Callable[[Coefficient], Iterator[tuple[float, str, str]]]] = {
    "wrong-baseline": _wrong_baseline,
    "intercept-is-overall-mean": _overall_mean,
    "sign-reversed": _sign_reversed,
    "level-for-gap": _level_for_gap,
}


def wrong_values(key: Quantity, roles: Mapping[str, str]) -> tuple[WrongValue, ...]:
    """Every value that a known mistake would give for this key, most specific first."""
    if not isinstance(reading := key.reading, Coefficient):
        return ()
    return tuple(WrongValue(name, *found) for name, rule in RULES.items() for found in rule(reading))


def explain(reply: str, matches: Sequence[WrongValue]) -> str:
    """The feedback on a reply that equals some wrong values."""
    return f"{reply} is {matches[0].equals}. {matches[0].pointer}"
