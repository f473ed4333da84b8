"""What every game can do. Each says what it calls those things, and leaves out the ones it has no use for."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Self

from tutor.course.figure import Figure, Note
from tutor.engine.frame import MAGNITUDES
from tutor.engine.model import Model
from tutor.engine.numbers import same
from tutor.engine.variables import Factor
from tutor.errors import TutorError
from tutor.values import frozen

MOST_GROUPS = 12


@frozen(eq=False)
class Game(ABC):
    """`group` is the one that is being moved."""

    CONTROLS: ClassVar[Mapping[str, str]]  # from the word of a control to what it does here

    model: Model
    group: int

    @classmethod
    @abstractmethod
    def start(cls, model: Model, factor: Factor | None) -> Self: ...

    @property
    @abstractmethod
    def task(self) -> str: ...

    @abstractmethod
    def status(self) -> Note:
        """How things stand, in a sentence or two."""

    @abstractmethod
    def figure(self) -> Figure: ...

    def aside(self) -> Figure | None:
        """More to see, where there is room."""
        return None

    @abstractmethod
    def nudge(self, by: int) -> Self:
        """One step up, or down."""

    @abstractmethod
    def set(self, value: float) -> Self: ...

    @abstractmethod
    def finish(self) -> Self:
        """Go straight to the point of the game."""

    @property
    def shown(self) -> Model:
        """The model to name above the game."""
        return self.model

    @property
    def labels(self) -> Sequence[str]:
        """The groups to choose among."""
        return ()


def needed(factor: Factor | None) -> Factor:
    if factor is None:
        raise TutorError("this game needs a factor", "Add one to the model.")
    return factor


def check_few(groups: int) -> None:
    if groups > MOST_GROUPS:
        message = f"this game takes up to {MOST_GROUPS} groups, and there are {groups:,}"
        raise TutorError(message, "Choose a factor with fewer levels.")


def check_size(value: float) -> float:
    if value and not MAGNITUDES[0] < abs(value) < MAGNITUDES[1]:
        raise TutorError("this number is too large or too small", "Try one nearer to the data.")
    return value


def whole(value: float, most: int) -> int:
    if not (1 <= value <= most and value.is_integer()):
        raise TutorError("this is not a count that the game can take", f"Give one from 1 to {most:,}.")
    return int(value)


def stepped(value: float, step: float, by: int, stops: Iterable[float] = ()) -> float:
    """The next multiple of `step`, up or down, unless one of the `stops` comes first.

    >>> stepped(4, 2, 1), stepped(4.5, 2, -1), stepped(4, 2, 1, stops=[4.25])
    (6.0, 4.0, 4.25)
    """
    count = by * (math.floor(by * value / step + 1e-6) + 1)
    ahead = [stop for stop in stops if by * stop > by * value and not same(stop, value)]
    return min([*ahead, float(f"{count * step:.15g}") + 0.0], key=lambda place: by * place)
