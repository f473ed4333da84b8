"""Hints and a worked solution for any quantity."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from tutor.engine.model import Model
from tutor.engine.numbers import listed, rounded, same, show, spell
from tutor.engine.quantity import Quantity
from tutor.quiz.working import unidentified
from tutor.quiz.working.kinds import step_of
from tutor.quiz.working.screen import WITH_NUMBERS, Screen
from tutor.quiz.working.step import Step
from tutor.quiz.working.writing import in_numbers, in_words, lines_of, prose, screen_places, value_of, written

# Rounding can be magnified without limit. Past both of these, a result is no longer the key's.
FURTHEST_SHARE, FURTHEST_UNITS = 0.05, 5

_LONGEST_HINTED = 60
_MOST_NAMED = 6


@dataclass(frozen=True)
class Working:
    """`from_rounded` has what right methods give from numbers as the screen rounds them."""

    lines: tuple[str, ...]
    from_rounded: tuple[float, ...]


def hints_for(key: Quantity, shown: Collection[str], models: Sequence[Model] = ()) -> list[str]:
    """The idea, then which numbers to use, then the expression.

    `shown` names the question's figures. `models` are those that they are of; by default, the key's own
    model, or the one from which it was made.
    """
    if not key.terms:
        return []
    if not key.is_identified:
        return unidentified.hints(key)
    step = step_of(key, Screen(frozenset(shown), tuple(models), key.reading))
    return [hint for hint in (step.idea, _numbers_to_use(step), _expression(step.unaliased)) if hint]


def work_out(key: Quantity, shown: Collection[str], decimals: int, models: Sequence[Model] = ()) -> Working:
    """A solution with this draw's numbers. The arguments are as for `hints_for`."""
    if not key.terms:
        return Working((f"The answer is {show(key.value, decimals)}.",), ())
    if not key.is_identified:
        return Working(tuple(unidentified.lines(key)), ())
    screen = Screen(frozenset(shown), tuple(models), key.reading)
    step = replace(step_of(key, screen), value=key.value)
    lines = [*prose(step.idea), *prose(step.detail), *lines_of(step, decimals)]

    reach = max(FURTHEST_SHARE * abs(key.value), FURTHEST_UNITS * 10.0**-decimals)
    routes = dict.fromkeys([step, *(step_of(key, other) for other in _other_screens(screen))])
    results = (result for route in routes for result in _from_rounded(route, decimals))
    near = {one: None for one in results if abs(one - key.value) <= reach and not same(one, key.value)}
    own = next(_from_rounded(step, decimals), None)
    if own in near and own is not None and (text := show(own, decimals)) != show(key.value, decimals):
        lines += prose(f"Numbers rounded as on the screen give {text}, which also counts.")
    return Working(tuple(lines), tuple(near))


def _other_screens(screen: Screen) -> list[Screen]:
    """Each figure may offer a route of its own, and a question's words may hold means or coefficients."""
    figures = ["cells", "coefficients"] if screen.is_in_words else sorted(screen.figures & WITH_NUMBERS)
    return [replace(screen, figures=frozenset([figure])) for figure in figures if {figure} != screen.figures]


def _from_rounded(step: Step, decimals: int) -> Iterator[float]:
    """The result with only the screen's rounding, and then with each step rounded on the way as well."""
    step = step.unaliased
    if not step.formula:
        return

    def as_learner_would(value: float) -> float:
        return rounded(value, max(decimals, screen_places(value)))

    for on_the_way in (float, as_learner_would):
        if (result := _redone(step, on_the_way)) is not None:
            yield result


def _redone(step: Step, on_the_way: Callable[[float], float]) -> float | None:
    def number(part: Step) -> str:
        if part.is_exact:
            return spell(part.value)
        if not part.formula:
            return show(part.value)
        result = _redone(part, on_the_way)
        return "?" if result is None else spell(on_the_way(result))

    return value_of(in_numbers(step, number))


def _numbers_to_use(step: Step) -> str:
    if step.detail:
        return step.detail
    needed = list(dict.fromkeys(part for part in step.parts if part.name))
    if not needed:
        return ""
    if step.is_alias:
        return f"Here that is {needed[0].name}."
    if len(needed) > _MOST_NAMED:
        return f"You need {needed[0].name}, {needed[1].name}, and so on."
    sources = {part.source for part in needed}
    where = f", from {source}" if len(sources) == 1 and (source := sources.pop()) else ""
    return f"You need {listed([part.name for part in needed])}{where}."


def _expression(step: Step) -> str:
    """In numbers, unless they are many or one of them is the answer."""
    if not step.formula:
        return f"Look for {step.name} in {step.source}." if step.source else ""
    arithmetic = _spelt_out(step)
    result = value_of(arithmetic)
    is_near = result is not None and abs(result - step.value) <= FURTHEST_SHARE * abs(step.value)
    numbers = map(float, re.findall(r"[\d.]+(?:e[-+]\d+)?", arithmetic))
    gives_away = any(abs(number - abs(step.value)) <= 0.005 * min(1, abs(step.value)) for number in numbers)
    if is_near and not gives_away and len(arithmetic) <= _LONGEST_HINTED:
        return f"Work out {arithmetic}."
    if all(part.name for part in step.parts) and len(step.parts) <= _MOST_NAMED:
        return f"Work out: {in_words(step)}."
    if step.formula.startswith("({} + ") and not any(part.name for part in step.parts):
        return f"Add up the values for {step.name}, and divide by how many there are."
    return ""


def _spelt_out(step: Step) -> str:
    def inline(part: Step) -> str:
        part = part.unaliased
        if not part.formula:
            return written(part)
        is_quotient = re.fullmatch(r"\([^()]*\) / \d+", part.formula) and re.fullmatch(
            r"[-+{} ]*", step.formula
        )
        return _spelt_out(part) if is_quotient else f"({_spelt_out(part)})"

    return in_numbers(step, inline)
