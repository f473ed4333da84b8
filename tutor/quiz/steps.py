"""A lesson as the screens that a learner steps through, and what each one shows."""

from collections.abc import Iterator, Sequence
from enum import Enum

from tutor.course.catalog import Entry
from tutor.course.expression import Template
from tutor.course.question import Question
from tutor.course.scope import Content
from tutor.course.source import Source
from tutor.quiz.dealer import Dealer
from tutor.quiz.problem import Prompt
from tutor.quiz.records import Attempt, Verdict
from tutor.values import frozen


@frozen(eq=False)
class Step:
    """Text to read, a question, or both. `earlier` is the text that came before it on its page.

    `anchor` finds the step again, also after its lesson has been edited.
    """

    anchor: str
    heading: str
    dealer: Dealer
    text: tuple[Template, ...] = ()
    question: Question | None = None
    earlier: tuple[Template, ...] = ()
    name: str = ""  # for the summary, in place of the anchor

    @property
    def source(self) -> Source:
        """Of the last thing that it shows."""
        return (self.question or self.text[-1]).source

    def content(self, templates: Sequence[Template]) -> tuple[Content, ...]:
        return tuple(part for template in templates for part in self.dealer.scope.content(template))


class Outcome(Enum):
    """How a question has gone, over all its draws."""

    EARNED = "right first time"
    LATER = "right in the end"
    SHOWN = "solution shown"
    MISSED = "not yet right"
    SKIPPED = "skipped"
    UNTRIED = "not tried"

    @classmethod
    def of(cls, attempts: Sequence[Attempt]) -> "Outcome":
        verdicts = {attempt.verdict for attempt in attempts}
        return next((outcome for verdict, outcome in _BEST_FIRST.items() if verdict in verdicts), cls.UNTRIED)


_BEST_FIRST = {
    Verdict.CORRECT: Outcome.EARNED,
    Verdict.CORRECTED: Outcome.LATER,
    Verdict.SHOWN: Outcome.SHOWN,
    Verdict.WRONG: Outcome.MISSED,
    Verdict.SKIPPED: Outcome.SKIPPED,
}


@frozen
class View:
    """A step with this draw's numbers in it."""

    heading: str
    text: tuple[Content, ...]
    prompt: Prompt | None = None
    is_open: bool = False


@frozen
class Result:
    heading: str
    question: str
    outcome: Outcome


@frozen
class Summary:
    """The view after the last step. `mistakes` are the named ones that were made, the commonest first."""

    results: tuple[Result, ...]
    mistakes: tuple[tuple[str, int], ...]
    heading: str = "Summary"
    unit: str = "points"
    closing: str = ""

    @property
    def earned(self) -> int:
        return sum(result.outcome is Outcome.EARNED for result in self.results)


@frozen
class Finding:
    """One question of a quiz. `number` is its lesson's place in the course."""

    concept: str
    entry: Entry
    number: int
    is_right: bool


@frozen
class Report(Summary):
    """The summary of a quiz. `for_misses` heads the lessons in which something was missed."""

    heading: str = "Report"
    findings: tuple[Finding, ...] = ()
    conclusion: str = ""
    for_misses: str = ""


def find_anchor(anchors: Sequence[str], anchor: str, near: int) -> int:
    """Two pages may share a title, so the one nearest the old position is meant. With none, that position."""
    found = (position for position, one in enumerate(anchors) if one == anchor)
    return min(found, key=lambda position: abs(position - near), default=near)


def notice(markdown: str, dealer: Dealer) -> Step:
    """A step of our own words."""
    return Step("", "", dealer, (Template(markdown, (), Source(markdown, "", 1)),))


def lesson_steps(dealer: Dealer) -> Iterator[Step]:
    """A question is a step of its own, but one with no `given` keeps the text just above it in view."""
    for page in dealer.lesson.pages:
        earlier: tuple[Template, ...] = ()
        text: tuple[Template, ...] = ()
        for item in (*page.items, None):
            if isinstance(item, Template):
                text += (item,)
                continue
            if text and (item is None or item.given):
                yield Step(f"## {page.title} {len(earlier)}", page.title, dealer, text)
                earlier, text = earlier + text, ()
            if item:
                yield Step(item.id, page.title, dealer, text, item, earlier)
                earlier, text = earlier + text, ()
