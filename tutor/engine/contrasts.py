"""Recognising the shape of a set of weights: one level, an average, or one side minus another."""

import numpy as np

from tutor.engine.codings import MAX_POLY_LEVELS, poly_codes, trend_name
from tutor.engine.frame import Groups
from tutor.engine.numbers import listed, show_sum, total
from tutor.engine.table import Vector
from tutor.values import frozen

MOST_NAMED = 6


@frozen
class Side:
    """An average of some levels, in which each counts equally or by its size."""

    groups: Groups
    levels: tuple[int, ...]
    by_size: bool

    @property
    def is_single(self) -> bool:
        return len(self.levels) == 1

    @property
    def is_everyone(self) -> bool:
        return len(self.levels) == len(self.groups)

    @property
    def members(self) -> str:
        count = len(self.levels)
        if count <= MOST_NAMED:
            return listed([self.groups.label(level) for level in self.levels])
        first, last = self.levels[0], self.levels[-1]
        if last - first == count - 1 and len(self.groups.factors) == 1:
            return f"{self.groups.label(first)} through {self.groups.label(last)}"
        return f"{count} of the {len(self.groups)} groups"

    def __str__(self) -> str:
        if self.is_single:
            return self.members
        average = "the size-weighted average" if self.by_size else "the average"
        return f"{average} over {self.groups.name}" if self.is_everyone else f"{average} of {self.members}"


@frozen
class Contrast:
    """`scale` times (`plus` minus `minus`)."""

    plus: Side
    minus: Side
    scale: float = 1.0


def as_side(weights: Vector, groups: Groups) -> Side | None:
    levels = np.flatnonzero(weights)
    for by_size, shares in ((False, np.ones(len(levels))), (True, groups.sizes[levels])):
        if len(levels) and np.allclose(weights[levels], shares / shares.sum(), rtol=1e-8, atol=0):
            return Side(groups, tuple(levels.tolist()), by_size)
    return None


def as_deviation(weights: Vector, groups: Groups) -> Contrast | None:
    """One level minus an average of them all."""
    top = np.eye(1, len(weights), int(weights.argmax()))[0]
    level, centre = as_side(top, groups), as_side(top - weights, groups)
    return Contrast(level, centre) if level and centre and centre.is_everyone else None


def as_contrast(weights: Vector, groups: Groups) -> Contrast | None:
    """One side minus another that shares no level with it."""
    scale = float(weights.clip(min=0).sum())
    if total(weights) or not scale:
        return None
    plus, minus = (as_side((sign * weights).clip(min=0) / scale, groups) for sign in (1, -1))
    return Contrast(plus, minus, scale) if plus and minus else None


def as_trend(weights: Vector, groups: Groups) -> str | None:
    if len(groups.factors) == 1 and 2 < len(weights) <= MAX_POLY_LEVELS:
        for degree, trend in enumerate(poly_codes(groups.sizes, 0).T, 1):
            if np.allclose(weights, trend, rtol=0, atol=1e-9):
                return f"{trend_name(degree)} trend from {groups.label(0)} to {groups.label(len(groups) - 1)}"
    return None


def as_sum(weights: Vector, groups: Groups, prefix: str = "") -> str | None:
    """The weights written out, if they are few."""
    used = np.flatnonzero(weights).tolist()
    if len(used) > MOST_NAMED:
        return None
    terms = [(float(weights[group]), prefix + groups.label(group)) for group in used]
    return show_sum(sorted(terms, key=lambda term: term[0] < 0))
