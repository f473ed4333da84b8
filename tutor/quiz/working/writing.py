"""Steps as text, with just enough digits for every line's arithmetic to be true as printed."""

import math
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from tutor.engine.numbers import decimals_for, rounded, same, show, spell
from tutor.engine.parser import parse
from tutor.engine.transforms import constant
from tutor.errors import TutorError
from tutor.quiz.working.step import Step

WIDTH = 74

_MOST_DIGITS = 16
_MOST_WORDED = 5
_TIE = "\u00a0"  # a space at which no line breaks


def screen_places(value: float) -> int:
    """The decimals to which figures and prose print a number."""
    return max(2, decimals_for(value))


def written(step: Step, places: int | None = None) -> str:
    """A step's number: as it was typed if it is a short datum, and else as the screen shows it."""
    value = step.value
    if step.is_exact and math.isclose(round(value, 6), value, rel_tol=1e-13):
        return spell(round(value, 6))
    if places is None or places == screen_places(value):
        return show(value)
    text = show(value, places)
    return text.rstrip("0").rstrip(".") if places and "e" not in text and same(float(text), value) else text


def in_numbers(step: Step, write: Callable[[Step], str]) -> str:
    """A negative number is bracketed, unless it opens a sum."""
    texts = []
    for part, slot in zip(step.parts, re.finditer("{}", step.formula), strict=True):
        before, after = step.formula[: slot.start()], step.formula[slot.end() :]
        text, opens = write(part), before[-1:] in ("", "(") and not after.startswith("²")
        texts.append(f"({text})" if text.startswith("-") and not opens else text)
    return step.formula.format(*texts)


def in_words(step: Step) -> str:
    """Signs within a name are bracketed, so that they are not read as part of the sum."""

    def word(part: Step) -> str:
        name = re.sub("for (.* [=<>≤≥≠] .*)", r"for (\1)", part.name.removeprefix("the ")) or written(part)
        return f"({name})" if re.search("^-|^[^(]* [-+=×] ", name) else name

    return ("-({})" if step.formula == "-{}" else step.formula).format(*map(word, step.parts))


@lru_cache(maxsize=1024)
def value_of(arithmetic: str) -> float | None:
    """None where rounding has led to a division by zero, or the like."""
    try:
        return constant(parse(arithmetic.replace("²", "^2")))
    except TutorError:
        return None


def capitalised(name: str) -> str:
    """Only our own words change case: t, p and the data's names keep theirs."""
    return name if re.match(r"[tp]\b", name) else name[:1].upper() + name[1:]


def prose(text: str, indent: str = "") -> list[str]:
    lines = textwrap.wrap(text, WIDTH - len(indent), break_long_words=False, break_on_hyphens=False)
    return [indent + line for line in lines]


def lines_of(last: Step, decimals: int) -> Iterator[str]:
    steps = list(dict.fromkeys(last.in_order()))
    places = _places(steps, decimals)

    def write(step: Step) -> str:
        return written(step, places[step])

    aliased = {step.parts[0] for step in steps if step.is_alias}
    stated: set[str] = set()
    for step in steps:
        for fact in step.facts:
            yield from prose("" if fact in stated else fact)
            stated.add(fact)
        label = capitalised(step.name.removeprefix("the "))
        if step.is_alias:
            words = [in_words(step)] if step.parts[0].name else []
            yield from _equation(label, [*words, write(step)])
        elif step.formula:
            words = [in_words(step)] if _is_worth_wording(step) else []
            yield from _equation(label, [*words, *dict.fromkeys([in_numbers(step, write), write(step)])])
        elif step is last or (step.parts and step not in aliased):
            yield from _equation(label, [write(step)])
    if places[last] > decimals:
        yield f"That rounds to {show(last.value, decimals)}."


def _is_worth_wording(step: Step) -> bool:
    """Words help until they repeat themselves, as they would for each row of a sum."""
    names = [part.name for part in step.parts if part.name]
    return 0 < len(names) == len(set(names)) <= _MOST_WORDED and len(step.parts) <= 2 * len(names)


def _places(steps: Sequence[Step], decimals: int) -> dict[Step, int]:
    """Start from the screen's decimals, and give a line's parts one more until it comes out right."""
    last = steps[-1]
    places = {step: screen_places(step.value) for step in steps}
    # An exact tie is written in full, since rounded parts may fall on either side of it.
    if rounded(last.value, decimals) or not last.value:
        places[last] = decimals + _is_tie(last.value, decimals)
    while short := {part for step in steps for part in _too_short(step, places)}:
        for part in short:
            places[part] += 1
    return places


def _is_tie(value: float, places: int) -> bool:
    return abs(value - rounded(value, places)) > 0.4999 * 10.0**-places


def _too_short(step: Step, places: dict[Step, int]) -> list[Step]:
    """None of a step's parts if its line is true as printed, and else those whose rounding does most harm."""

    def result(in_full: Step | None = None) -> float:
        text = in_numbers(
            step, lambda part: spell(part.value) if part == in_full else written(part, places[part])
        )
        return math.inf if (value := value_of(text)) is None else value

    if not step.formula:
        return []
    printed, stated = result(), float(written(step, places[step]))
    half = 0.5001 if _is_tie(step.value, places[step]) else 0.4999
    if abs(printed - stated) < half * 10.0 ** -places[step]:
        return []
    harm = {
        part: abs(result(part) - printed)
        for part in dict.fromkeys(step.parts)
        if float(written(part, places[part])) != part.value
        and places[part] < decimals_for(part.value, _MOST_DIGITS)
    }
    return [part for part in harm if math.isinf(printed) or harm[part] >= max(harm.values()) / 10]


def _equation(label: str, sides: Sequence[str]) -> list[str]:
    """On one line if it fits. Otherwise lines break before an = or, failing that, before a + or -."""
    first, *rest = sides
    whole = f"{label}: {' = '.join(sides)}"
    if len(whole) <= WIDTH:
        return [whole]
    if len(sides) < 3 and len(one_line := f"  {' = '.join(sides)}") <= WIDTH:
        return [f"{label}:", one_line]
    tail = [f"= {side}" for side in rest]
    if len(sides) < 3:
        return [f"{label}:", *_broken(" ".join([first, *tail]), "  ")]
    head = [opening] if len(opening := f"{label}: {first}") <= WIDTH else [f"{label}:", *_broken(first, "  ")]
    return [*head, *_broken(" ".join(tail), "  ")]


def _broken(text: str, indent: str) -> list[str]:
    tied = re.sub(r"\([^()]{0,40}\)| (?![-+=/] )", lambda found: found[0].replace(" ", _TIE), text)
    return [line.replace(_TIE, " ") for line in prose(tied, indent)]
