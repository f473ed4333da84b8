"""A question posed on one draw. Each kind of question is a subclass, in `kinds`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from tutor.course.expression import Expression
from tutor.course.figure import Figure
from tutor.course.passage import Passage, slot
from tutor.course.question import Question
from tutor.course.scope import Content, Scope
from tutor.engine.quantity import Quantity
from tutor.errors import TutorError, suggest
from tutor.quiz.response import Response, Written
from tutor.values import frozen

if TYPE_CHECKING:
    from tutor.quiz.kinds.numeric import NumericKey


@frozen
class Prompt:
    """All that a front end shows of a question. Every kind is answered with a line of text."""

    given: tuple[Figure, ...]
    ask: tuple[Content, ...]
    instruction: str
    options: tuple[Passage, ...] = ()
    start: str = ""  # a reply to edit
    picks: Callable[[str], str] = lambda reply: ""  # the letters of the options that a reply picks
    is_multiple: bool = False  # several options may be picked
    form: Figure | None = None  # a table to fill in, with what has been entered so far

    @property
    def figures(self) -> tuple[Figure, ...]:
        return (*self.given, self.form) if self.form else self.given


@frozen
class Mark:
    """A kind that is answered in parts sets the last three fields."""

    is_right: bool
    message: Passage | None = None
    mistake: str | None = None
    rest: "Problem | None" = None  # the problem as this reply leaves it
    record: str = ""  # what to store in place of the reply: all the parts so far
    is_partial: bool = False  # right, but with more to come


class Miss(NamedTuple):
    """A wrong number that a learner gave for a quantity. `equals` says what it was, if that is known."""

    asked: Quantity
    value: float
    text: str
    equals: str | None = None


class UnmarkableError(TutorError):
    """A reply that is neither right nor wrong, and costs nothing."""


class Problem(ABC):
    KEY: ClassVar[str]  # the key whose presence in a block makes it a question of this kind
    NEEDS: ClassVar[tuple[str, ...]] = ()
    TAKES: ClassVar[tuple[str, ...]] = ()  # the other keys that only some kinds have

    def __init__(self, question: Question, scope: Scope) -> None:
        self.question, self.scope = question, scope

    @staticmethod
    def quiz_keys(question: Question) -> Sequence[Expression | None]:
        """What decides the right reply. A kind that gives none is never asked in a quiz."""
        return ()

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

    def resumed(self, reply: str) -> Self:
        """The problem as it stood when this reply was stored."""
        return self

    def misses(self, reply: str) -> Iterator[Miss]:
        """The numbers in a stored wrong reply, which a later question may have been worked from."""
        return iter(())

    def carried(self, reply: str, misses: Sequence[Miss]) -> Mark | None:
        """The mark for a wrong reply, if it is the right method applied to an earlier wrong number."""
        return None

    @property
    @abstractmethod
    def working(self) -> tuple[Content, ...]:
        """The solution, before the author's `explain`."""

    @property
    def solution(self) -> tuple[Content, ...]:
        return (*self.working, *self.explanation)

    @property
    def wrong_replies(self) -> Sequence[str]:
        """Those that may have feedback of their own, for an author's preview."""
        return ()

    @property
    def response(self) -> Response:
        """How it is exported."""
        return Written()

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

    def clash(self, name: str) -> Iterator[TutorError]:
        """The author's error in one of the `collisions`, unless `faults` has it already."""
        question = self.question
        source = question.keys["targets" if name in question.targets else "mistakes"]
        for mistake in question.mistakes:
            source = mistake.value.source if name == mistake.label else source
        remedy = "Change the data or the question, so that only the right method gives the right answer."
        marked = name if name in source.text else ""
        yield source.error(f"this question cannot tell {name} from its key", remedy, marked)

    @property
    def numbers(self) -> Mapping[str, "NumericKey"]:
        """The numbers that the learner must type, by their place in a table. A lone one has no place."""
        return {}

    def faults(self) -> Iterator[TutorError]:
        """What is wrong with the question on this draw, beyond what posing it raises."""
        from tutor.quiz.mistakes.catalogue import mistake_names

        question = self.question
        named = {
            "targets": question.targets,
            "choices": [choice.mistake for choice in question.choices],
            "mistakes": [mistake.name for mistake in question.mistakes],
        }
        for key, names in named.items():
            for name in names:
                if name and name not in mistake_names():
                    remedy = suggest(name, mistake_names(), "mistakes")
                    yield question.keys[key].error(f'there is no mistake "{name}"', remedy, name)

    @property
    def hints(self) -> tuple[Passage, ...]:
        return (*map(self.scope.passage, self.question.hints), *self.generated_hints)

    @property
    def explanation(self) -> tuple[Content, ...]:
        return self.scope.content(self.question.explain) if self.question.explain else ()

    def _prompt(
        self,
        instruction: str,
        asked: Sequence[Quantity] = (),
        options: Sequence[Passage] = (),
        start: str = "",
        picks: Callable[[str], str] = Prompt.picks,
        is_multiple: bool = False,
    ) -> Prompt:
        figures = (self.scope.figure(figure).concealing(None) for figure in self.question.given)
        given = tuple(reduce(lambda shown, key: shown.concealing(key), asked, one) for one in figures)
        ask = self.scope.content(self.question.ask)
        return Prompt(given, ask, instruction, tuple(options), start, picks, is_multiple)


def verbatim(*lines: str) -> Passage:
    """Our own words around the data's names, none of which is markup."""
    return Passage("\\\n".join(map(slot, range(len(lines)))), lines)
