"""Whether a generated question is fit to ask."""

from collections.abc import Iterator
from dataclasses import fields

from tutor.course.figure import Number, Part
from tutor.course.passage import Passage
from tutor.engine.numbers import show, spell
from tutor.quiz.kinds.number import NumberProblem
from tutor.quiz.kinds.numeric import NumericKey
from tutor.quiz.precision import agrees
from tutor.quiz.problem import Problem
from tutor.quiz.working.step import Step
from tutor.quiz.working.writing import in_numbers, value_of


def is_sound(problem: Problem) -> bool:
    """No known mistake gives its key, and the screen is enough to work it out without showing it."""
    if isinstance(problem, NumberProblem) and problem.answer.is_identified:
        shown, decimals = (
            set(_numbers((*problem.prompt.given, *problem.prompt.ask))),
            problem.question.decimals,
        )
        result = _from_screen(NumericKey(problem.answer, problem.question, problem.scope).route, shown)
        is_shown = any(agrees(number, problem.answer.value, decimals) for number in shown)
        if is_shown or result is None or not problem.mark(show(result, decimals)).is_right:
            return False
    return not problem.collisions


def _from_screen(step: Step, shown: set[float]) -> float | None:
    """What the worked solution gives from the numbers as they are shown. None if it needs any other."""
    if step.is_exact:
        return step.value
    if not step.formula:
        return near if (near := float(show(step.value))) in shown or not near else None

    def number(part: Step) -> str:
        return "?" if (value := _from_screen(part, shown)) is None else spell(value)

    return value_of(in_numbers(step, number))


def _numbers(shown: object) -> Iterator[float]:
    match shown:
        case Number():
            if shown.text != shown.blank:
                yield float(show(shown.value))
        case Passage():
            yield from (value for text in shown.values if (value := _as_float(text)) is not None)
        case Part():
            yield from _numbers(tuple(getattr(shown, field.name) for field in fields(shown)))
        case tuple():
            for part in shown:
                yield from _numbers(part)


def _as_float(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
