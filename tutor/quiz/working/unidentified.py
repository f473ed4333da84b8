"""Hints and working for a key that the data do not decide."""

import numpy as np

from tutor.engine.design import INTERCEPT
from tutor.engine.model import Model
from tutor.engine.numbers import listed, show, show_fraction, total
from tutor.engine.quantity import Quantity
from tutor.engine.solver import TOLERANCE
from tutor.engine.table import Vector
from tutor.quiz.working.writing import prose

_MOST_NAMED = 6


def hints(key: Quantity) -> list[str]:
    return [
        "Before you compute, ask whether all equally good fits would give the same number.",
        "Look for a cell with no rows, or for a column that other columns add up to.",
        *(
            f"{_dependence(model, move)} Could the coefficients change, yet fit as well?"
            for model, move, _ in _moves(key)[:1]
        ),
    ]


def lines(key: Quantity) -> list[str]:
    sentences = []
    for model, move, shift in _moves(key)[:1]:
        sentences += [
            _dependence(model, move),
            f"So {_change(model, move)}: no fitted value moves.",
            f"Yet {key.name} goes from {show(key.value)} to {show(total([key.value, shift]))}.",
        ]
    sentences.append("The data cannot choose between equally good fits, so it is not identified.")
    return [line for sentence in sentences for line in prose(sentence)]


def _moves(key: Quantity) -> list[tuple[Model, Vector, float]]:
    """Changes to the coefficients that leave the fit alone, with what each adds to the key."""
    found = []
    for model in key.models:
        own = [(w, one.combination) for w, one in key.terms if one.model is model]
        weights = sum((w * row for w, row in own if row is not None), np.zeros(len(model.names)))
        for null in model.solution.null:
            move = null * np.sign(null[np.flatnonzero(null)[0]])
            if abs(shift := float(move @ weights)) > TOLERANCE * (np.abs(move) @ np.abs(weights)):
                found.append((model, move, shift))
    return sorted(found, key=lambda one: np.count_nonzero(one[1]))


def _dependence(model: Model, move: Vector) -> str:
    used = np.flatnonzero(move).tolist()
    if len(used) == 1:
        return f"The column {model.names[used[0]]} is zero in every row."
    for weights, equation in zip(model.solution.dependencies, model.dependencies, strict=True):
        if len(used) <= _MOST_NAMED and np.flatnonzero(weights).tolist() == used:
            return f"In every row, {equation}."
    return f"The column {model.names[used[-1]]} can be made from other columns."


def _change(model: Model, move: Vector) -> str:
    used = np.flatnonzero(move).tolist()
    if len(used) > _MOST_NAMED:
        return "change its coefficient, and let theirs make up for it"
    names: dict[str, list[str]] = {}
    for column in used:
        verb = "add {} to" if move[column] > 0 else "take {} from"
        names.setdefault(verb.format(show_fraction(abs(float(move[column])))), []).append(model.names[column])
    return ", and ".join(f"{change} {_coefficients(some)}" for change, some in names.items())


def _coefficients(names: list[str]) -> str:
    if names == [INTERCEPT]:
        return "the intercept"
    return f"the coefficient{'s' if len(names) > 1 else ''} on {listed(names)}"
