"""Working from coefficients that are on the screen."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tutor.engine import readings
from tutor.engine.model import Model
from tutor.engine.numbers import show_fraction
from tutor.engine.table import Vector
from tutor.engine.translation import translate
from tutor.quiz.working.screen import COEFFICIENTS, Screen
from tutor.quiz.working.step import MOST_TERMS, Step, weighted
from tutor.quiz.working.writing import value_of

_ANY_FIT = "Equally good fits differ in their coefficients but agree on this total, so R's will do."


def printed(model: Model, column: int, screen: Screen) -> Step:
    figures = COEFFICIENTS if not screen.models or model in screen.models else ()
    if model.is_identified(column):
        return screen.look_up(readings.Coefficient(model, model.names[column]), *figures)
    step = screen.look_up(readings.Printed(model, model.names[column]), *figures)
    return replace(step, name=f"R's {model.names[column]}", facts=(_ANY_FIT,))


def from_printed(
    name: str, model: Model, row: Vector, others: Sequence[Model], screen: Screen
) -> Step | None:
    """Weights on a model's coefficients, from those of the first of the `others` that has the same fit."""
    for other in others:
        found = (row, 0.0) if other is model else translate(model, row, other)
        if found is None or len(used := np.flatnonzero(found[0]).tolist()) > MOST_TERMS:
            continue
        steps = [printed(other, column, screen) for column in used]
        if other is not model:
            steps = [replace(step, name=re.sub("^the ", "the old ", step.name)) for step in steps]
        weights = found[0][used].tolist()
        if screen.rounds_codes and (other is model or model.measures):
            weights = [value_of(show_fraction(weight)) for weight in weights]
        return weighted(name, zip(weights, steps, strict=True), found[1])
    return None
