"""Hints and a worked solution for any quantity."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from tutor.engine.model import Model
from tutor.engine.numbers import same, show
from tutor.engine.quantity import Quantity
from tutor.quiz.working import (  # noqa: F401 (all but the last register their kinds with `step_for`)
    adjusted,
    columns,
    estimates,
    inference,
    observed,
    percentages,
    squares,
    unidentified,
)
from tutor.quiz.working.dispatch import step_of
from tutor.quiz.working.hints import hints_of
from tutor.quiz.working.rounding import from_rounded, is_near
from tutor.quiz.working.screen import WITH_NUMBERS, Screen
from tutor.quiz.working.writing import lines_of, prose
from tutor.values import frozen


@frozen
class Working:
    """`from_rounded` has what right methods give from numbers as the screen rounds them."""

    lines: tuple[str, ...]
    from_rounded: tuple[float, ...]


def hints_for(key: Quantity, shown: Collection[str], models: Sequence[Model] = ()) -> list[str]:
    """The idea, then which numbers to use, then the expression.

    `shown` names the question's figures, and `models` are those whose coefficients they print. By default
    that is the key's own model; but a lone coefficient of a changed model comes from the model before.
    """
    if not key.terms:
        return []
    if not key.is_identified:
        return unidentified.hints(key)
    return hints_of(step_of(key, Screen(frozenset(shown), tuple(models), key.reading)))


def work_out(key: Quantity, shown: Collection[str], decimals: int, models: Sequence[Model] = ()) -> Working:
    """A solution with this draw's numbers. `shown` and `models` are as for `hints_for`."""
    if not key.terms:
        return Working((f"The answer is {show(key.value, decimals)}.",), ())
    if not key.is_identified:
        return Working(tuple(unidentified.lines(key)), ())
    screen = Screen(frozenset(shown), tuple(models), key.reading)
    step = replace(step_of(key, screen), value=key.value)
    lines = [*prose(step.idea), *prose(step.detail), *lines_of(step, decimals)]
    own = from_rounded(step, decimals)
    if own and is_near(own[0], key.value, decimals) and abs(own[0] - key.value) > 0.51 * 10.0**-decimals:
        lines += prose(f"Working from rounded numbers gives {show(own[0], decimals)}, which also counts.")
    routes = dict.fromkeys(step_of(key, other) for other in _other_screens(screen, key))
    results = [*own, *(result for route in routes for result in from_rounded(route, decimals))]
    near = (one for one in results if is_near(one, key.value, decimals) and not same(one, key.value))
    return Working(tuple(lines), tuple(dict.fromkeys(near)))


def _other_screens(screen: Screen, key: Quantity) -> Iterator[Screen]:
    """Each figure may offer a route of its own, and a question's words may hold means or coefficients."""
    if screen.is_in_words:
        yield replace(screen, figures=frozenset(["cells"]))
    if len(figures := sorted(screen.figures & WITH_NUMBERS)) > 1:
        yield from map(screen.only, figures)
    if not screen.models and (origins := tuple(model.origin for model in key.models if model.origin)):
        yield replace(screen, models=origins)
    yield replace(screen, rounds_codes=True)
