"""Grow one group, to see the sample mean follow it while the mean of group means stays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from tutor.course.figure import Figure, Note, Number, Stack
from tutor.engine.frame import Groups
from tutor.engine.model import Model
from tutor.engine.numbers import round_step, same
from tutor.engine.summaries import two_averages
from tutor.engine.variables import Factor
from tutor.lab.games.game import Game, check_few, needed, stepped, whole
from tutor.values import frozen

LARGEST = 1_000_000_000

_INTERCEPTS = Note.of(
    "With this factor alone, the intercept is the mean of group means under effect coding,",
    " and the sample mean under weighted effect coding.",
    tone="muted",
)


@frozen(eq=False)
class GrowPlot(Figure):
    outcome: str
    labels: tuple[str, ...]
    means: tuple[Number, ...]
    sizes: tuple[int, ...]
    selected: int
    sample_mean: Number
    mean_of_means: Number


@frozen(eq=False)
class Grow(Game):
    """New rows are like the old, so each group keeps its mean."""

    CONTROLS: ClassVar = {
        "less": "fewer",
        "more": "more rows",
        "group": "group",
        "set": "type a size",
        "solve": "equal sizes",
    }

    groups: Groups
    sizes: tuple[int, ...]

    @classmethod
    def start(cls, model: Model, factor: Factor | None) -> Self:
        factor = needed(factor)
        groups = next(one for one in model.groupings if factor in one.factors)
        check_few(len(groups))
        return cls(model, 0, groups, tuple(map(int, groups.sizes)))

    @property
    def task(self) -> str:
        return "Give one group more rows like its own. Which average follows it?"

    @property
    def labels(self) -> Sequence[str]:
        return self.groups.labels

    @property
    def _averages(self) -> tuple[float, float]:
        return two_averages(self.groups.means, np.array(self.sizes, dtype=float))

    def status(self) -> Note:
        by_size, plain = self._averages
        if same(by_size, plain):
            why = ", since the groups are of one size" * (len(set(self.sizes)) == 1)
            return Note.of(f"The two averages agree{why}.")
        side = "above" if by_size > plain else "below"
        gap = Number.of(abs(by_size - plain), tone="strong")
        return Note.of("The sample mean is ", gap, f" {side} the mean of group means.")

    def figure(self) -> Figure:
        means = tuple(map(Number.of, self.groups.means))
        name, labels = self.model.outcome.name, self.groups.labels
        plot = GrowPlot(name, labels, means, self.sizes, self.group, *map(Number.of, self._averages))
        return Stack((plot, _INTERCEPTS), spaced=True)

    def nudge(self, by: int) -> Self:
        size = self.sizes[self.group]
        stops = [*self.sizes, float(self.groups.sizes[self.group])]
        step = max(round_step(size / 8), 1)
        return self.set(float(np.clip(stepped(size, step, by, stops), 1, LARGEST)))

    def set(self, value: float) -> Self:
        sizes = list(self.sizes)
        sizes[self.group] = whole(value, LARGEST)
        return replace(self, sizes=tuple(sizes))

    def finish(self) -> Self:
        return replace(self, sizes=(max(self.sizes),) * len(self.sizes))
