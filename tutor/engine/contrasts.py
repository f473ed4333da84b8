"""Recognising the shape of a set of weights: one level, an average, or one side minus another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutor.engine.codings import MAX_POLY_LEVELS, poly_codes, trend_name
from tutor.engine.numbers import listed, show_sum, total
from tutor.engine.table import Vector

MOST_NAMED = 6


@dataclass(frozen=True)
class Axis:
    """The things that are weighted: a factor's levels, or a model's cells."""

    name: str
    labels: Sequence[str]
    sizes: Vector


@dataclass(frozen=True)
class Side:
    """An average of some levels, in which each counts equally or by its size."""

    axis: Axis
    levels: tuple[int, ...]
    by_size: bool

    @property
    def is_single(self) -> bool:
        return len(self.levels) == 1

    @property
    def is_everyone(self) -> bool:
        return len(self.levels) == len(self.axis.labels)

    @property
    def members(self) -> str:
        names = [self.axis.labels[level] for level in self.levels]
        is_run = self.levels[-1] - self.levels[0] == len(names) - 1
        if len(names) > MOST_NAMED:
            return f"{names[0]} to {names[-1]}" if is_run else f"{len(names)} levels of {self.axis.name}"
        return listed(names)

    def __str__(self) -> str:
        if self.is_single:
            return self.members
        average = "the size-weighted average" if self.by_size else "the average"
        return f"{average} over {self.axis.name}" if self.is_everyone else f"{average} of {self.members}"


@dataclass(frozen=True)
class Contrast:
    """`scale` times (`plus` minus `minus`)."""

    plus: Side
    minus: Side
    scale: float = 1.0


def as_side(weights: Vector, axis: Axis) -> Side | None:
    levels = np.flatnonzero(weights)
    for by_size, shares in ((False, np.ones(len(levels))), (True, axis.sizes[levels])):
        if len(levels) and np.allclose(weights[levels], shares / shares.sum(), rtol=1e-8, atol=0):
            return Side(axis, tuple(levels.tolist()), by_size)
    return None


def as_deviation(weights: Vector, axis: Axis) -> Contrast | None:
    """One level minus an average of them all."""
    top = np.eye(1, len(weights), int(weights.argmax()))[0]
    level, centre = as_side(top, axis), as_side(top - weights, axis)
    return Contrast(level, centre) if level and centre and centre.is_everyone else None


def as_contrast(weights: Vector, axis: Axis) -> Contrast | None:
    """One side minus another that shares no level with it."""
    scale = float(weights.clip(min=0).sum())
    if total(weights) or not scale:
        return None
    plus, minus = (as_side((sign * weights).clip(min=0) / scale, axis) for sign in (1, -1))
    return Contrast(plus, minus, scale) if plus and minus else None


def as_trend(weights: Vector, axis: Axis) -> str | None:
    if 2 < len(weights) <= MAX_POLY_LEVELS:
        for degree, trend in enumerate(poly_codes(axis.sizes, 0).T, 1):
            if np.allclose(weights, trend):
                return f"{trend_name(degree)} trend from {axis.labels[0]} to {axis.labels[-1]}"
    return None


def as_sum(weights: Vector, axis: Axis, prefix: str = "") -> str | None:
    """The weights written out, if they are few."""
    if np.count_nonzero(weights) > MOST_NAMED:
        return None
    terms = zip(weights.tolist(), (prefix + label for label in axis.labels), strict=True)
    return show_sum(sorted(terms, key=lambda term: term[0] < 0))
