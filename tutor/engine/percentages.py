"""A gap restated: as a percentage of a log outcome, in percentage points, or relative to where it starts."""

import math
from abc import abstractmethod
from dataclasses import replace
from typing import Self

from tutor.engine.model import Model
from tutor.engine.numbers import same
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.syntax import Call, Name
from tutor.errors import TutorError
from tutor.values import frozen

_LARGEST_LOG = 700  # past this, exp leaves the range of a float


def is_logged(model: Model) -> bool:
    match model.outcome.source:
        case Call(Name("log"), (_,)):
            return True
    return False


def is_proportion(model: Model) -> bool:
    """Whether the outcome is 0 or 1: nothing else with a range of 1 has the variance p(1 - p)."""
    share = model.problem.y_shift
    return model.frame.outcome_range == 1 and same(model.frame.total_squares, model.n * share * (1 - share))


def percent_from_log(gap: float) -> float:
    """The percentage by which one geometric mean exceeds another, from the gap between their logs.

    >>> round(percent_from_log(math.log(1.25)), 9), round(percent_from_log(-math.log(1.25)), 9)
    (25.0, -20.0)
    """
    if gap > _LARGEST_LOG:
        raise TutorError("this gap in logs is too large to write as a percentage", "Report the gap itself.")
    return 100 * math.expm1(gap)


@frozen(eq=False)
class Restated(Reading):
    gap: Quantity

    @abstractmethod
    def restate(self, gap: float) -> float:
        """Any gap, on this reading's scale."""

    @property
    def value(self) -> float:
        return self.restate(_decided(self.gap))

    def on(self, model: Model) -> Self:
        return replace(self, model=model, gap=self.gap.on(model))


class LogPercent(Restated):
    def restate(self, gap: float) -> float:
        if not is_logged(self.model):
            remedy = "Fit log(...) of it, or use points(...) or percent_of(...)."
            raise TutorError(f"the outcome {self.model.outcome.name} is not a natural log", remedy)
        return percent_from_log(gap)

    @property
    def name(self) -> str:
        return f"{self.gap.name}, as a percentage"


class Points(Restated):
    def restate(self, gap: float) -> float:
        return 100 * gap

    @property
    def name(self) -> str:
        return f"{self.gap.name}, in percentage points"


@frozen(eq=False)
class RelativePercent(Restated):
    base: Quantity

    def restate(self, gap: float) -> float:
        if not _decided(self.base):
            raise TutorError(f"{self.base.name} is 0, so nothing is a percentage of it", "Use points(...).")
        return 100 * gap / self.base.value

    @property
    def name(self) -> str:
        return f"{self.gap.name}, as a percentage of {self.base.name}"

    def on(self, model: Model) -> Self:
        return replace(super().on(model), base=self.base.on(model))


def _decided(number: Quantity) -> float:
    if not number.is_identified:
        raise TutorError(f"{number.name} is not identified", "Neither is any percentage made from it.")
    return number.value
