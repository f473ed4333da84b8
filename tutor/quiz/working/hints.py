"""A step as hints: the idea, which numbers to use, and the expression, but never the result."""

import re

from tutor.engine.numbers import listed, same
from tutor.quiz.working.rounding import FURTHEST_SHARE, redone
from tutor.quiz.working.step import Step
from tutor.quiz.working.writing import in_numbers, in_words, value_of, written

_LONGEST_ARITHMETIC = 60
_MOST_NAMED = 6


def hints_of(step: Step) -> list[str]:
    return [hint for hint in (step.idea, _numbers_to_use(step), _expression(step.unaliased)) if hint]


def _numbers_to_use(step: Step) -> str:
    needed = list(dict.fromkeys(part for part in step.parts if part.name))
    if step.detail or not needed:
        return step.detail
    if step.is_alias:
        return (
            _numbers_to_use(needed[0]) if needed[0].name in step.idea else f"Here that is {needed[0].name}."
        )
    if len(step.parts) == 1 and needed[0].formula and not needed[0].is_alias:
        return f"First find {needed[0].name}. {_numbers_to_use(needed[0])}".strip()
    if len(needed) > _MOST_NAMED:
        return f"You need {needed[0].name}, {needed[1].name}, and so on."
    sources = {part.source for part in needed}
    where = f", from {source}" if len(sources) == 1 and (source := sources.pop()) else ""
    return f"You need {listed([part.name for part in needed])}{where}."


def _expression(step: Step) -> str:
    if not step.formula:
        return f"Look for {step.name} in {step.source}." if step.source else ""
    if _is_fit_to_show(arithmetic := _spelt_out(step), step):
        return f"Work out {arithmetic}."
    if step.formula == "-{}" and step.parts[0].name:
        return f"Change the sign of {step.parts[0].name}."
    if all(part.name for part in step.parts) and len(step.parts) <= _MOST_NAMED:
        return f"Work out: {in_words(step)}."
    if re.fullmatch(r"\(\{}(?: \+ \{})+\) / \d+", step.formula):
        return f"For {step.name}, add up the values and divide by how many there are."
    return ""


def _is_fit_to_show(arithmetic: str, step: Step) -> bool:
    """Whether it is short, gives what the marker accepts, and does not hold the answer by coincidence."""
    if len(arithmetic) > _LONGEST_ARITHMETIC:
        return False
    result, accepted, size = value_of(arithmetic), redone(step), abs(step.value)
    if result is None or accepted is None or not same(result, accepted):
        return False
    numbers = map(float, re.findall(r"[\d.]+(?:e[-+]\d+)?", arithmetic))
    gives_away = any(abs(number - size) <= max(0.0051 * min(1, size), 1e-4 * size) for number in numbers)
    return abs(result - step.value) <= FURTHEST_SHARE * size + 1e-9 and not gives_away


def _spelt_out(step: Step) -> str:
    """The arithmetic, with that of earlier steps in place of their results."""
    can_run_on = not re.search("/ {}|{}²", step.formula)
    is_enclosed = len(step.parts) == 1 and "({})" in step.formula

    def inline(part: Step) -> str:
        part = part.unaliased
        if not part.formula:
            return written(part)
        is_one_term = not re.search("^-| [-+] ", re.sub(r"\([^()]*\)", "", part.formula))
        return _spelt_out(part) if is_enclosed or (can_run_on and is_one_term) else f"({_spelt_out(part)})"

    return in_numbers(step, inline)
