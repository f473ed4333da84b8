"""Slide the constant of a model in the dummy trap, to find that the fit never notices."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Self

from tutor.course import entries
from tutor.course.figure import Figure, Note, Number
from tutor.engine import changes
from tutor.engine.constraints import Constraint
from tutor.engine.design import INTERCEPT
from tutor.engine.model import Model, fit_frame
from tutor.engine.numbers import round_step, same
from tutor.engine.summaries import two_averages
from tutor.engine.variables import Factor
from tutor.errors import TutorError
from tutor.lab.change import now_and_was
from tutor.lab.games.game import MOST_GROUPS, Game, check_size, needed, stepped
from tutor.values import frozen

_STEPS_ACROSS = 12


@frozen(eq=False)
class Reach:
    """The way from the constant to one group's prediction."""

    label: str
    prediction: Number
    step: Note


@frozen(eq=False)
class SlidePlot(Figure):
    """The axis covers `ends` wherever the constant is, so that the predictions are seen to stay put."""

    outcome: str
    ends: tuple[float, float]
    constant: Number
    reaches: tuple[Reach, ...]


@frozen(eq=False)
class Slide(Game):
    """`model` is the trapped one, with its constant still loose."""

    CONTROLS: ClassVar = {"less": "lower", "more": "higher", "set": "type a constant", "solve": "next coding"}

    constant: float
    before: float | None = None

    @classmethod
    def start(cls, model: Model, factor: Factor | None) -> Self:
        trap = fit_frame(model.formula, model.frame)
        if not trap.formula.intercept:
            trap = changes.with_terms(trap, trap.formula.terms)
        if trap.is_identified(0):
            trap = changes.recode(trap, needed(factor).name, "OneHot")
        if trap.is_identified(0):
            raise TutorError("the data decides this model's constant", "Give the factor a term of its own.")
        return cls(trap, 0, 0.0)

    @property
    def task(self) -> str:
        return "The data cannot choose the constant, since the columns repeat themselves."

    @cached_property
    def shown(self) -> Model:
        return self._pinned(self.constant)

    @cached_property
    def landmarks(self) -> dict[float, str]:
        """The constants that have names. Where two coincide, the later name is kept."""
        model, found = self.model, {0.0: "the model with no intercept"}
        if model.fits_every_mean and len(model.groupings) == 1 and len(model.groups) <= MOST_GROUPS:
            groups = model.groups
            for label, mean in zip(groups.labels, groups.means.tolist(), strict=True):
                found[mean] = f"dummy coding, with {label} as the baseline"
            by_size, plain = two_averages(groups.means, groups.sizes)
            found[by_size] = "weighted effect coding: the constant is the sample mean"
            found[plain] = "effect coding: the constant is the mean of group means"
        return found

    def status(self) -> Note:
        lead = "Same fit" if changes.same_fit(self.shown, self.model) else "New fit"
        names = [name for value, name in self.landmarks.items() if same(value, self.constant)]
        known = f" This is {names[-1]}." if names else ""
        return Note.of(f"{lead}.{known or ' No prediction moves.'}")

    def figure(self) -> Figure:
        model, groups = self.shown, self.model.groups
        if not self._is_drawn:
            return self._table()
        rows = model.design.rows({**dict(zip(groups.factors, groups.levels.T, strict=True))}, len(groups))
        reaches = (
            Reach(label, Number.of(fitted), entries.step(model, row - model.unit(0)))
            for label, fitted, row in zip(groups.labels, self.model.fitted_means(groups), rows, strict=True)
        )
        low, high = self._ends
        margin = (high - low) / 2
        ends = low - margin, high + margin
        return SlidePlot(model.outcome.name, ends, entries.estimate(model, 0), tuple(reaches))

    def aside(self) -> Figure | None:
        return self._table() if self._is_drawn else None

    def nudge(self, by: int) -> Self:
        low, high = self._ends
        return self.set(stepped(self.constant, round_step((high - low) / _STEPS_ACROSS), by, self.landmarks))

    def set(self, value: float) -> Self:
        return replace(self, constant=check_size(value), before=self.constant)

    def finish(self) -> Self:
        later = [one for one in self.landmarks if one > self.constant and not same(one, self.constant)]
        return self.set(min(later or self.landmarks))

    def _table(self) -> Figure:
        return now_and_was(
            self.shown, None if self.before is None else self._pinned(self.before), is_brief=True
        )

    @property
    def _is_drawn(self) -> bool:
        return not self.model.measures and len(self.model.groups) <= MOST_GROUPS

    def _pinned(self, constant: float) -> Model:
        return fit_frame(self.model.formula, self.model.frame, [Constraint(((1.0, INTERCEPT),), constant)])

    @property
    def _ends(self) -> tuple[float, float]:
        means = [0.0, *self.model.groups.means.tolist()]
        return (min(means), max(means)) if any(means) else (-1, 1)
