"""A lesson file as typed objects."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from tutor.course.catalog import Entry, FrontMatter
from tutor.course.definitions import Data, Definition, Let, checked_name
from tutor.course.expression import Expression, Template
from tutor.course.outline import Piece, pieces, read_source, split_front_matter
from tutor.course.question import Question
from tutor.course.simulation import Simulation
from tutor.course.source import Source
from tutor.errors import TutorError, suggest

_STATEMENT = re.compile(
    r"^[^\s#].*(?:\n(?: +|[)\]]).*)*", re.MULTILINE
)  # a line, and those indented below it


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    items: tuple[Template | Question, ...]


@dataclass(frozen=True, eq=False)
class Lesson:
    entry: Entry
    front: FrontMatter
    pages: tuple[Page, ...]
    definitions: tuple[Definition, ...]

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return tuple(item for page in self.pages for item in page.items if isinstance(item, Question))

    def definition(self, name: str, line: int) -> Definition | None:
        """What a name means on a line: its latest definition above it."""
        return next((one for one in reversed(self._by_name.get(name, [])) if one.source.line < line), None)

    def behind(self, expressions: Iterable[Expression]) -> list[Definition]:
        """Every definition that some expressions rest on, from the top of the file down."""
        found: dict[Definition, None] = {}
        waiting = list(expressions)
        while waiting:
            expression = waiting.pop()
            for name in expression.names:
                if (definition := self.definition(name, expression.source.line)) and definition not in found:
                    found[definition] = None
                    waiting += definition.expressions
        return sorted(found, key=lambda definition: definition.source.line)

    def simulations_behind(self, expressions: Iterable[Expression]) -> list[Simulation]:
        return [one for one in self.behind(expressions) if isinstance(one, Simulation)]

    @cached_property
    def _by_name(self) -> dict[str, list[Definition]]:
        by_name: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            by_name.setdefault(definition.name, []).append(definition)
        return by_name


def load_lesson(entry: Entry) -> Lesson:
    lesson, problems = read_lesson(entry)
    if problems:
        raise problems[0]
    return lesson


def read_lesson(entry: Entry) -> tuple[Lesson, list[TutorError]]:
    """As much of a lesson as can be read, and every problem with the rest."""
    reader = _Reader(entry)
    with reader.noting():
        front, body = split_front_matter(read_source(entry.path, entry.file))
        with reader.noting():
            reader.front = FrontMatter.parse(front)
        for piece in pieces(body):
            with reader.noting():
                reader.add(piece)
        if not reader.problems and not any(items for _, items in reader.pages):
            raise front.error("this lesson is empty", 'Add a page: a line "## Its title", then some text.')
    pages = tuple(Page(title, tuple(items)) for title, items in reader.pages if items)
    return Lesson(entry, reader.front, pages, tuple(reader.definitions)), reader.problems


class _Reader:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._questions: dict[str, Question] = {}
        self.front = FrontMatter(entry.id)
        self.pages: list[tuple[str, list[Template | Question]]] = [("", [])]
        self.definitions: list[Definition] = []
        self.problems: list[TutorError] = []

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except TutorError as error:
            self.problems.append(error)

    def add(self, piece: Piece) -> None:
        kind, name, head, body = piece
        if kind in ("let", "question") and name:
            raise head.error(
                f"a {kind} block takes nothing on its first line", "Move it inside the block.", name
            )
        match kind:
            case "heading":
                self.pages.append((name, []))
            case "prose":
                self.pages[-1][1].append(Template.parse(body))
            case "question":
                self._add_question(Question.parse(body))
            case "data":
                self.definitions.append(Data(checked_name(name, head), body, self._entry.path.parent))
            case "simulate":
                self._add_simulation(checked_name(name, head), head, body)
            case "let":
                body = body._replace(text=textwrap.dedent(body.text))
                for found in _STATEMENT.finditer(body.text):
                    with self.noting():
                        self.definitions.append(Let.parse(body.part(*found.span())))

    def _add_simulation(self, name: str, head: Source, body: Source) -> None:
        if any(isinstance(one, Simulation) and one.name == name for one in self.definitions):
            raise head.error(
                f'"{name}" is already simulated above', "Draws are stored by name: use another.", name
            )
        self.definitions.append(Simulation.parse(name, body))

    def _add_question(self, question: Question) -> None:
        if twin := self._questions.get(question.id):
            message = f'the id "{question.id}" is already used on line {twin.keys["id"].line}'
            raise question.keys["id"].error(
                message, "Progress is stored by id, so give each question its own."
            )
        if question.after and question.after not in self._questions:
            remedy = suggest(question.after, self._questions, "earlier questions")
            raise question.keys["after"].error(f'there is no question "{question.after}" above', remedy)
        self._questions[question.id] = question
        self.pages[-1][1].append(question)
