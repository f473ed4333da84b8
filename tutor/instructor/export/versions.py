"""A lesson dealt several times over, with everything about each question worked out."""

import zlib
from collections import defaultdict
from collections.abc import Iterator

from tutor.course.expression import Template
from tutor.course.lesson import Lesson
from tutor.course.passage import Passage
from tutor.course.question import Question
from tutor.course.scope import Content
from tutor.errors import located
from tutor.quiz.dealer import Dealer
from tutor.quiz.problem import Prompt, verbatim
from tutor.quiz.response import Numerical, Response, Tabular
from tutor.quiz.working.writing import WIDTH
from tutor.values import frozen


@frozen
class Item:
    """A question on one draw. It is unfair if a mistake that its author named gives the key."""

    id: str
    prompt: Prompt
    response: Response
    key: str
    working: tuple[Content, ...]
    explanation: tuple[Content, ...]
    hints: tuple[Passage, ...]
    is_drawn: bool
    is_fair: bool


@frozen
class Text:
    """Some of the lesson's own text. `heading` is that of the page which it opens."""

    heading: str
    content: tuple[Content, ...]


@frozen
class Version:
    number: int
    parts: tuple[Item | Text, ...]

    @property
    def items(self) -> list[Item]:
        return [part for part in self.parts if isinstance(part, Item)]


@frozen
class Paper:
    lesson: Lesson
    seed: int
    versions: tuple[Version, ...]

    @classmethod
    def deal(cls, lesson: Lesson, count: int, seed: int, with_text: bool = False) -> "Paper":
        deal = _whole_lessons if with_text else _questions_alone
        return cls(lesson, seed, tuple(deal(lesson, range(1, count + 1), seed)))


def _questions_alone(lesson: Lesson, numbers: range, seed: int) -> Iterator[Version]:
    """A sheet is all in view at once. Each question has its own draw, so that no other gives it away."""
    dealer = Dealer(lesson, seed)
    used: defaultdict[Question, set[str]] = defaultdict(set)
    for number in numbers:
        items: list[Item] = []
        for last, question in zip((None, *lesson.questions), lesson.questions, strict=False):
            if not _builds_on(last, question, dealer):
                dealer.redraw(question, lambda problem: problem.key in used[problem.question])
            items.append(item := _item(dealer, question))
            # Numbers should differ between versions. Choices that took turns would be easy to guess.
            if isinstance(item.response, Numerical | Tabular) and any(map(str.isdigit, item.key)):
                used[question].add(item.key)
        yield Version(number, tuple(items))


def _builds_on(last: Question | None, question: Question, dealer: Dealer) -> bool:
    return last is not None and question.after == last.id and dealer.blocks(question) == dealer.blocks(last)


def _whole_lessons(lesson: Lesson, numbers: range, seed: int) -> Iterator[Version]:
    """Text and questions speak of the same data, so they share a draw, as in the tutor."""
    for number in numbers:
        dealer = Dealer(lesson, seed if number == 1 else zlib.crc32(f"{seed}/{number}".encode()))
        parts: list[Item | Text] = []
        for page in lesson.pages:
            parts.append(Text(page.title, ()))
            for one in page.items:
                parts.append(
                    Text("", dealer.scope.content(one)) if isinstance(one, Template) else _item(dealer, one)
                )
        yield Version(number, tuple(parts))


def _item(dealer: Dealer, question: Question) -> Item:
    with located(question.source.file, question.source.line):
        problem = dealer.problem(question)
        return Item(
            question.id,
            problem.prompt,
            problem.response,
            problem.key,
            tuple(map(_unwrapped, problem.working)),
            problem.explanation,
            problem.hints,
            is_drawn=bool(dealer.blocks(question)),
            is_fair=not problem.collisions & problem.must_tell,
        )


def _unwrapped(part: Content) -> Content:
    """A solution's sentences come broken to a terminal's width. Its arithmetic keeps its lines."""
    if not isinstance(part, Passage) or part != verbatim(*part.values):
        return part
    lines: list[str] = []
    for above, line in zip(("", *part.values), part.values, strict=False):
        is_overflow = len(f"{above} {line.partition(' ')[0]}") > WIDTH and not line.startswith(" ")
        if lines and is_overflow and "=" not in above and not above.endswith((".", ":")):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return verbatim(*lines)
