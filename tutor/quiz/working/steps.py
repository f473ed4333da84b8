"""Hints and a worked solution for any quantity."""

from collections.abc import Collection
from dataclasses import dataclass

from tutor.engine.numbers import show
from tutor.engine.quantity import Quantity


@dataclass(frozen=True)
class Working:
    lines: tuple[str, ...]
    from_rounded: tuple[float, ...]


def hints_for(key: Quantity, shown: Collection[str]) -> list[str]:
    return [f"You are looking for {key.name}."] if key.terms else []


def work_out(key: Quantity, shown: Collection[str], decimals: int) -> Working:
    if not key.is_identified:
        return Working((f"Equally good fits disagree on {key.name}, so it is not identified.",), ())
    return Working((f"{key.name if key.terms else 'The answer'} = {show(key.value, decimals)}",), ())
