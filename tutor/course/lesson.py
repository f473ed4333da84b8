"""A lesson file as typed objects."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import islice

from tutor.course.catalog import Entry, FrontMatter
from tutor.course.definitions import Broken, Data, Definition, Let, UnknownNameError, checked_name
from tutor.course.expression import Expression, Template
from tutor.course.outline import Piece, pieces, read_source, split_front_matter
from tutor.course.question import Question, read_each_key
from tutor.course.simulation import Simulation
from tutor.course.source import Problems, Source
from tutor.errors import TutorError, suggest
from tutor.values import frozen

MAX_QUESTIONS = 200
MAX_SIMULATIONS = 30
MAX_NAMES = 2000

# A line, and those indented below it.
_STATEMENT = re.compile(r"^[^\s#].*(?:\n[ )\]].*)*", re.MULTILINE)


@frozen(eq=False)
class Page:
    title: str
    items: tuple[Template | Question, ...]


@frozen(eq=False)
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
        namesakes = self._by_name.get(name, [])
        above = bisect_left(namesakes, line, key=lambda one: one.source.line)
        return namesakes[above - 1] if above else None

    def required(self, name: str, line: int, local: Iterable[str] = ()) -> Definition:
        """The same, for a name that must have one. `local` names are among those suggested."""
        if definition := self.definition(name, line) or self.definition("", line):
            return definition
        if later := self._by_name.get(name):
            remedy = f"It is defined on line {later[0].source.line}. Move that above this."
            raise UnknownNameError(f'"{name}" is used before it is defined', remedy)
        known = (one for one, (first, *_) in self._by_name.items() if first.source.line < line)
        remedy = suggest(name, [*local, *known], "names")
        quoted = "" if remedy.endswith("?") else f' A level or a column goes in quotes: "{name}".'
        raise UnknownNameError(f'there is no name "{name}"', remedy + quoted)

    def used_by(self, expressions: Iterable[Expression]) -> list[Definition]:
        """The definitions that some expressions name."""
        found = (self.definition(name, one.source.line) for one in expressions for name in one.names)
        return [definition for definition in found if definition]

    def simulations_behind(self, expressions: Iterable[Expression]) -> list[Simulation]:
        """Every simulation that some expressions rest on, from the top of the file down."""
        found = {block for one in self.used_by(expressions) for block in self.simulations_of[one]}
        return sorted(found, key=lambda block: block.source.line)

    @cached_property
    def simulations_of(self) -> Mapping[Definition, frozenset[Simulation]]:
        """The simulations whose draws decide each definition's value."""
        found: dict[Definition, frozenset[Simulation]] = {}
        for one in self.definitions:
            own = frozenset([one] if isinstance(one, Simulation) else [])
            found[one] = own.union(*(found[earlier] for earlier in self.used_by(one.expressions)))
        return found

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


def read_lesson(entry: Entry, source: Source | None = None) -> tuple[Lesson, list[TutorError]]:
    """As much of a lesson as can be read, and every problem with the rest. `source` replaces its file."""
    reader = _Reader(entry)
    try:
        reader.read(source or read_source(entry.path, entry.file))
    except TutorError as error:
        reader.problems.append(error)
    pages = tuple(Page(title, tuple(items)) for title, items in reader.pages if items)
    distinct = {(error.line or 0, error.message): error for error in reader.problems}
    problems = [distinct[place] for place in sorted(distinct, key=lambda place: place[0])]
    return Lesson(entry, reader.front, pages, tuple(reader.definitions)), problems


class _Reader:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._ids: dict[str, int] = {}  # with the line of each
        self._simulated: set[str] = set()
        self.front = FrontMatter(entry.id)
        self.pages: list[tuple[str, list[Template | Question]]] = [("", [])]
        self.definitions: list[Definition] = []
        self.problems = Problems()

    def read(self, source: Source) -> None:
        body = source
        with self.problems.noting():
            front, body = split_front_matter(source)
            self.front = FrontMatter.parse(front)
        for piece in pieces(body, self.problems):
            with self.problems.noting():
                self._add(piece)
            self._check_size(piece.head)
        if not self.problems and not any(items for _, items in self.pages):
            raise source.error("this lesson is empty", 'Add a page: a line "## Its title", then some text.')

    def _check_size(self, head: Source) -> None:
        for count, most, plural in (
            (len(self._ids), MAX_QUESTIONS, "questions"),
            (len(self._simulated), MAX_SIMULATIONS, "simulations"),
            (len(self.definitions), MAX_NAMES, "names"),
        ):
            if count > most:
                del self.definitions[MAX_NAMES:]
                raise head.error(f"this lesson has more than {most:,} {plural}", "Split it up.")

    def _add(self, piece: Piece) -> None:
        kind, name, head, body, is_whole = piece
        if not is_whole:  # there is no telling where it was meant to end, or what it would have defined
            self.definitions.append(Broken("", head, self.problems[-1]))
            return
        if kind in ("let", "question") and name:
            message = f"a {kind} block takes nothing on its first line"
            self.problems.append(head.error(message, "Move it inside the block.", name))
        match kind:
            case "heading":
                self.pages.append((name, []))
            case "prose":
                self.pages[-1][1].append(Template.parse(body, self.problems))
            case "question":
                self._add_question(body)
            case "data":
                with self._defining(name, body):
                    self.definitions.append(Data(checked_name(name, head), body, self._entry.path.parent))
            case "simulate":
                with self._defining(name, body):
                    self._add_simulation(checked_name(name, head), head, body)
            case "let":
                body = body._replace(text=textwrap.dedent(body.text))
                for found in islice(_STATEMENT.finditer(body.text), MAX_NAMES + 1):
                    with self._defining(found[0], statement := body.part(*found.span())):
                        self.definitions.append(Let.parse(statement))

    @contextmanager
    def _defining(self, text: str, source: Source) -> Iterator[None]:
        with self.problems.noting():
            try:
                yield
            except TutorError as error:
                self.definitions.append(Broken.of(text, source, error))
                raise

    def _add_simulation(self, name: str, head: Source, body: Source) -> None:
        if name in self._simulated:
            raise head.error(
                f'"{name}" is already simulated above', "Draws are stored by name: use another.", name
            )
        self._simulated.add(name)
        self.definitions.append(Simulation.parse(name, body))

    def _add_question(self, body: Source) -> None:
        try:
            question = Question.parse(body)
        except TutorError:
            if readable := read_each_key(body, self.problems).get("id"):
                self._ids.setdefault(readable, body.line)
            raise
        self.pages[-1][1].append(question)
        if question.after and question.after not in self._ids:
            remedy = suggest(question.after, self._ids, "earlier questions")
            message = f'there is no question "{question.after}" above'
            self.problems.append(question.keys["after"].error(message, remedy))
        typed = question.keys["id"]
        if (first := self._ids.setdefault(question.id, typed.line)) != typed.line:
            self.pages[-1][1].pop()
            message = f'the id "{question.id}" is already used on line {first}'
            raise typed.error(message, "Progress is stored by id, so give each question its own.")
