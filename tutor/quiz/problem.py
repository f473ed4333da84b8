"""A question posed on one draw. Each kind of question is a subclass, in `kinds`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from tutor.course.figure import Figure
from tutor.course.passage import Passage, slot
from tutor.course.question import Question
from tutor.course.scope import Content, Scope
from tutor.engine.quantity import Quantity
from tutor.errors import TutorError


@dataclass(frozen=True)
class Prompt:
    """All that a front end shows of a question. Every kind is answered with a line of text."""

    given: tuple[Figure, ...]
    ask: tuple[Content, ...]
    instruction: str
    options: tuple[Passage, ...] = ()
    start: str = ""  # a reply to edit


@dataclass(frozen=True)
class Mark:
    is_right: bool
    message: Passage | None = None
    mistake: str | None = None


class UnmarkableError(TutorError):
    """A reply that is neither right nor wrong, and costs nothing."""


class Problem(ABC):
    KEY: ClassVar[str]  # the key whose presence in a block makes it a question of this kind
    NEEDS: ClassVar[tuple[str, ...]] = ()
    TAKES: ClassVar[tuple[str, ...]] = ()  # the other keys that only some kinds have

    def __init__(self, question: Question, scope: Scope) -> None:
        self.question, self.scope = question, scope

    @property
    @abstractmethod
    def prompt(self) -> Prompt: ...

    @property
    @abstractmethod
    def key(self) -> str:
        """A right reply. A redraw that leaves it unchanged gives no new first try."""

    @abstractmethod
    def mark(self, reply: str) -> Mark:
        """Raises UnmarkableError for a reply that cannot be judged."""

    @property
    @abstractmethod
    def working(self) -> tuple[Content, ...]:
        """The solution, before the author's `explain`."""

    @property
    def generated_hints(self) -> Sequence[Passage]:
        return ()

    @property
    def collisions(self) -> frozenset[str]:
        """The mistakes that this draw cannot tell from the key. Any of them makes it unfair."""
        return frozenset()

    @property
    def must_tell(self) -> frozenset[str]:
        """The mistakes that it is an author's error not to tell from the key."""
        return frozenset(self.question.targets)

    def faults(self) -> Iterator[TutorError]:
        """What is wrong with the question on this draw, beyond what posing it raises."""
        return iter(())

    @cached_property
    def hints(self) -> tuple[Passage, ...]:
        return (*map(self.scope.passage, self.question.hints), *self.generated_hints)

    @property
    def explanation(self) -> tuple[Content, ...]:
        return self.scope.content(self.question.explain) if self.question.explain else ()

    def _prompt(
        self,
        instruction: str,
        asked: Quantity | None = None,
        options: Sequence[Passage] = (),
        start: str = "",
    ) -> Prompt:
        given = tuple(self.scope.figure(figure).concealing(asked) for figure in self.question.given)
        return Prompt(given, self.scope.content(self.question.ask), instruction, tuple(options), start)


def verbatim(*lines: str) -> Passage:
    """Our own words around the data's names, none of which is markup."""
    return Passage("\\\n".join(map(slot, range(len(lines)))), lines)
