"""Whether a generated question is fit to ask."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from typing import NamedTuple

from tutor.course.figure import Number, Part
from tutor.course.passage import Passage
from tutor.engine.numbers import same, show, spell
from tutor.quiz.kinds.number import NumberProblem
from tutor.quiz.precision import agrees
from tutor.quiz.problem import Problem
from tutor.quiz.working.step import Step
from tutor.quiz.working.writing import in_numbers, value_of


class _Shown(NamedTuple):
    """`value` is known in a figure, but not in a sentence."""

    written: float
    value: float | None = None

    def stands_for(self, value: float) -> bool:
        return float(show(value)) == self.written if self.value is None else same(self.value, value)


def is_sound(problem: Problem) -> bool:
    """No known mistake gives its key, and the screen is enough to work it out without showing it."""
    if isinstance(problem, NumberProblem) and problem.answer.is_identified:
        key, decimals = problem.answer.value, problem.question.decimals
        if any(agrees(number.written, key, decimals) for number in _on_screen(problem)):
            return False
        result = worked_from_screen(problem)
        # The screen's rounding may cost the last decimal, and no more.
        if result is None or not agrees(result, key, decimals - 1):
            return False
        if not all(problem.mark(reply).is_right for reply in (show(result, decimals), spell(result))):
            return False
    return not problem.collisions


def worked_from_screen(problem: NumberProblem) -> float | None:
    return _from_screen(problem.numbers[""].route, _on_screen(problem))


def _on_screen(problem: Problem) -> list[_Shown]:
    return list(_numbers((*problem.prompt.given, *problem.prompt.ask)))


def _from_screen(step: Step, shown: Sequence[_Shown]) -> float | None:
    """What the worked solution gives from the numbers as they are shown. None if it needs any other."""
    if step.is_exact or not (step.value or step.formula):
        return step.value
    if not step.formula:
        return next((number.written for number in shown if number.stands_for(step.value)), None)

    def number(part: Step) -> str:
        return "?" if (value := _from_screen(part, shown)) is None else spell(value)

    return value_of(in_numbers(step, number))


def _numbers(shown: object) -> Iterator[_Shown]:
    match shown:
        case Number():
            with suppress(ValueError):  # concealed, or written as a fraction or a word
                yield _Shown(float(shown.text), shown.value)
        case Passage():
            for text in shown.values:
                with suppress(ValueError):
                    yield _Shown(float(text))
        case Part():
            yield from _numbers(tuple(getattr(shown, field.name) for field in fields(shown)))
        case tuple():
            for part in shown:
                yield from _numbers(part)
