"""Move each group's prediction by hand, to find that nothing beats the group means."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from tutor.course.figure import Figure, Note, Number
from tutor.course.plots.sticks import sticks_from
from tutor.engine.model import Model
from tutor.engine.numbers import round_step, same
from tutor.engine.summaries import squares_about
from tutor.engine.variables import Factor
from tutor.lab.games.game import Game, check_few, check_size, stepped
from tutor.values import frozen

_STEPS_ACROSS = 30


@frozen(eq=False)
class Squares(Game):
    CONTROLS: ClassVar = {
        "less": "lower",
        "more": "higher",
        "group": "group",
        "set": "type a prediction",
        "solve": "show the best",
    }

    predictions: tuple[float, ...]
    before: float | None = None  # the sum of squares a move ago

    @classmethod
    def start(cls, model: Model, factor: Factor | None) -> Self:
        """From the sample mean; or from the least value, where the sample mean is the answer."""
        groups = model.groups
        check_few(len(groups))
        mean = float(model.frame.groups([]).means[0])
        is_answer = all(same(mean, one) for one in groups.means)
        return cls(model, 0, (float(model.outcome.values.min()) if is_answer else mean,) * len(groups))

    @property
    def task(self) -> str:
        return "Move the predictions to make the sum of squares as small as you can."

    @property
    def labels(self) -> Sequence[str]:
        return self.model.groups.labels

    @property
    def squares(self) -> float:
        return squares_about(self.model.frame, self.model.groups, np.array(self.predictions))

    def status(self) -> Note:
        total = ("Sum of squares ", Number.of(self.squares, tone="strong"))
        is_best = [same(*pair) for pair in zip(self.predictions, self.model.groups.means, strict=True)]
        if all(is_best):
            why = "each prediction is its group's mean" if is_best[1:] else "the prediction is the mean"
            return Note.of(*total, f". Nothing beats that: {why}.", tone="accent")
        if self.before is None or same(self.before, self.squares):
            return Note.of(*total, ". Can you beat it?")
        way = ", down from " if self.squares < self.before else ", up from "
        aside = f" That is the best for {self.labels[self.group]}: try another group." * is_best[self.group]
        return Note.of(*total, way, Number.of(self.before), f".{aside}")

    def figure(self) -> Figure:
        return sticks_from(self.model, self.predictions, self.group)

    def nudge(self, by: int) -> Self:
        step = round_step(self.model.frame.outcome_range / _STEPS_ACROSS or 1)
        mean = float(self.model.groups.means[self.group])
        return self.set(stepped(self.predictions[self.group], step, by, stops=[mean]))

    def set(self, value: float) -> Self:
        predictions = list(self.predictions)
        predictions[self.group] = check_size(value)
        return replace(self, predictions=tuple(predictions), before=self.squares)

    def finish(self) -> Self:
        return replace(self, predictions=tuple(self.model.groups.means.tolist()), before=self.squares)
