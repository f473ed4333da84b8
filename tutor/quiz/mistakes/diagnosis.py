"""The values that known mistakes give for a key, and the feedback on a match."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from tutor.engine.numbers import same
from tutor.engine.percentages import LogPercent, Points, RelativePercent, Restated, is_proportion
from tutor.engine.quantity import Quantity
from tutor.errors import TutorError
from tutor.quiz.mistakes.catalogue import Rule, rules
from tutor.values import frozen

if TYPE_CHECKING:
    from tutor.quiz.mistakes.key import Key

WIDTH, MOST_LINES = 76, 4
_VERDICT = "✗ Not yet. "  # shares the first line


@frozen
class WrongValue:
    """`equals` is a noun phrase for the value. `pointer` points the way, and never gives the key."""

    name: str
    value: float
    equals: str
    pointer: str


_SCALES = {LogPercent: "as a percentage", Points: "in points", RelativePercent: "as a percentage"}


def wrong_values(key: Quantity, roles: Mapping[str, str]) -> tuple[WrongValue, ...]:
    """Every value that a known mistake gives for this key on this data, the most specific first.

    A value that equals the key by chance is among them. One that would on any data is not.
    """
    from tutor.quiz.mistakes.key import Key

    if not key.terms:
        return ()
    if not key.is_identified:
        return tuple(_apply(rules()["number-for-unidentified"], Key(key, roles)))
    seen = Key(restated.quantity if (restated := _as_restated(key)) else key, roles)
    ranked = sorted(rules().values(), key=lambda rule: roles.keys().isdisjoint(rule.roles))
    found = [wrong for rule in ranked for wrong in _apply(rule, seen)]
    return (*found, *(_restate(restated, roles) if restated else ()))


def explain(reply: str, matches: Sequence[WrongValue]) -> str:
    """What follows "Not yet.": what the reply equals, by at most two descriptions, and the way on.

    >>> explain("22", [WrongValue("wrong-baseline", 22, "the old intercept", "Who is coded 0 now?")])
    '22 is the old intercept. Who is coded 0 now?'
    """
    first = matches[0]
    reply = reply if len(reply) <= WIDTH // 3 else "That"
    others = (one.equals for one in matches if one.name != first.name and one.equals != first.equals)
    drafts = [f"{reply} is {first.equals}, and also {other}. {first.pointer}" for other in others][:1]
    drafts += [f"{reply} is {first.equals}. {first.pointer}", f"{reply} is {first.equals}."]
    fitting = (draft for draft in drafts if len(textwrap.wrap(_VERDICT + draft, WIDTH)) <= MOST_LINES)
    return next(fitting, textwrap.shorten(drafts[-1], 2 * WIDTH, placeholder="..."))


def _apply(rule: Rule, key: "Key") -> Iterator[WrongValue]:
    given: list[float] = []
    # The engine refuses where a mistake cannot be made, as when a constrained model would need new codes.
    with suppress(TutorError):
        for value, equals, pointer in rule.function(key):
            if value is not None and math.isfinite(value) and not any(same(value, one) for one in given):
                given.append(value)
                yield WrongValue(rule.name, float(value), equals, pointer)


def _as_restated(key: Quantity) -> Restated | None:
    """100 times a gap between proportions is that gap in points, however it is spelt."""
    if isinstance(key.reading, Restated):
        return key.reading
    is_hundredfold = all(same(abs(weight), 100) for weight, _ in key.terms)
    return Points(key.models[0], key / 100) if is_hundredfold and is_proportion(key.models[0]) else None


def _restate(restated: Restated, roles: Mapping[str, str]) -> Iterator[WrongValue]:
    """A wrong gap, rightly turned into a percentage, is still one mistake."""
    for wrong in wrong_values(restated.gap, roles):
        is_no_gap = wrong.name == "level-for-gap" and not isinstance(restated, Points)
        if rules()[wrong.name].topic != "percentages" and not is_no_gap:
            with suppress(TutorError):
                equals = f"{wrong.equals}, {_SCALES[type(restated)]}"
                yield replace(wrong, value=restated.restate(wrong.value), equals=equals)
