"""Shuffle two groups' labels again and again, to see how big a gap chance alone can make."""

from collections.abc import Sequence
from dataclasses import field, replace
from typing import ClassVar, Self

from tutor.course import entries
from tutor.course.figure import Cell, Column, Figure, Grid, Note, Number
from tutor.course.plots.histogram import chance_histogram
from tutor.course.tables.data import datum
from tutor.engine.model import Model
from tutor.engine.shuffles import Pool, pool_of
from tutor.engine.variables import Factor
from tutor.errors import TutorError
from tutor.lab.games.game import Game, needed, whole
from tutor.values import frozen

MOST_SHUFFLES = 100_000
MANY = 1000
_MOST_ROWS_DEALT = 50_000_000  # in one go, so that big data gets fewer shuffles and no long wait
_MOST_ROWS_SHOWN = 10


@frozen(eq=False)
class Shuffle(Game):
    """The chosen group is compared with `base`. `gaps` has a pile for each group."""

    CONTROLS: ClassVar = {
        "more": "shuffle",
        "solve": f"{MANY:,} more",
        "less": "clear",
        "group": "group",
        "set": "type a count",
    }

    factor: Factor
    base: int
    gaps: dict[int, tuple[float, ...]] = field(default_factory=dict)

    @classmethod
    def start(cls, model: Model, factor: Factor | None) -> Self:
        factor = needed(factor)
        coding = model.design.codings.get(factor)
        return cls(model, 0, factor, coding.base or 0 if coding else 0)

    @property
    def task(self) -> str:
        return "If the labels meant nothing, any shuffle of them would be as likely."

    @property
    def labels(self) -> Sequence[str]:
        return [label for level, label in enumerate(self.factor.labels) if level != self.base]

    @property
    def pile(self) -> tuple[float, ...]:
        return self.gaps.get(self.group, ())

    def status(self) -> Note:
        gap = f"{self.labels[self.group]} minus {self.factor.labels[self.base]} is "
        observed = Number.of(self._pool.gap(), tone="strong")
        if not self.pile:
            return Note.of(gap, observed, " in the data. Could chance do that?")
        last = Number.of(self.pile[-1], tone="strong")
        return Note.of(gap, observed, " in the data, and ", last, f" in shuffle {len(self.pile):,}.")

    def figure(self) -> Figure:
        return chance_histogram(self.pile, Number.of(self._pool.gap(), tone="strong"), "gap")

    def aside(self) -> Figure | None:
        pool = self._pool
        if len(pool.values) > _MOST_ROWS_SHOWN:
            return None
        names = (self.factor.levels[self.base], self.factor.levels[self._level])
        rows: list[tuple[Cell, ...]] = [
            (entries.muted("in the data"), *(names[side] for side in pool.is_second.tolist()))
        ]
        if self.pile:
            dealt = pool.dealt(len(self.pile) - 1)
            rows.append((entries.muted("shuffled"), *(names[side] for side in dealt.tolist())))
        values = (Column(str(datum(value)), "names") for value in pool.values.tolist())
        return Grid((Column(self.model.outcome.name, "names"), *values), tuple(rows))

    def nudge(self, by: int) -> Self:
        return self.set(1.0) if by > 0 else replace(self, gaps={**self.gaps, self.group: ()})

    def set(self, value: float) -> Self:
        done = len(self.pile)
        if done >= MOST_SHUFFLES:
            raise TutorError(f"the pile is full, at {MOST_SHUFFLES:,} shuffles", "Clear it to start again.")
        pool = self._pool
        count = whole(value, self._most)
        new = (pool.gap(pool.dealt(number)) for number in range(done, done + count))
        return replace(self, gaps={**self.gaps, self.group: (*self.pile, *new)})

    def finish(self) -> Self:
        return self.set(float(min(MANY, self._most)))

    @property
    def _most(self) -> int:
        return min(MOST_SHUFFLES - len(self.pile), max(_MOST_ROWS_DEALT // len(self._pool.values), 1))

    @property
    def _level(self) -> int:
        return self.group + (self.group >= self.base)

    @property
    def _pool(self) -> Pool:
        return pool_of(self.model.frame, self.factor, self.base, self._level)
