"""Making sound questions about a model, one after another, and writing them out as lesson source."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import numpy as np

from tutor.course.catalog import Entry, FrontMatter
from tutor.course.definitions import Known
from tutor.course.lesson import Lesson, Page
from tutor.course.question import Question
from tutor.course.source import Source
from tutor.engine.model import Model, fit
from tutor.engine.syntax import quote
from tutor.errors import TutorError
from tutor.quiz.dealer import Dealer
from tutor.quiz.generated.sketch import MODEL, Sketch, UnsuitedError
from tutor.quiz.generated.sorts import SORTS
from tutor.quiz.generated.soundness import is_sound
from tutor.quiz.problem import Problem
from tutor.quiz.records import OWN_DATA
from tutor.values import frozen

TRIES = 12  # at a question of one sort
WIDE, WIDE_TRIES = 300, 2  # past so many columns, each try is a slow fit
MOST_SAMPLED = 5000


@frozen(eq=False)
class Made:
    """A question, with its `let` and `question` blocks. They call the model `m`."""

    source: str
    lesson: Lesson

    @property
    def question(self) -> Question:
        return self.lesson.questions[0]

    @property
    def title(self) -> str:
        return self.question.id.replace("-", " ").capitalize()

    @property
    def problem(self) -> Problem:
        return Dealer(self.lesson, 0).problem(self.question)


class Maker:
    """Each sort has a stream of its own, so one seed gives the same questions whichever are asked again."""

    def __init__(self, model: Model, seed: int) -> None:
        self._streams = {sort: _stream(model, sort, Random(f"{seed}/{sort}")) for sort in SORTS}

    def make(self, sort: str) -> Made | None:
        """None if the model has no sound question of this sort."""
        return next(self._streams[sort], None)

    def one_of_each(self) -> list[Made]:
        return [made for sort in SORTS if (made := self.make(sort))]


def lesson_source(model: Model, data: str = "data", seed: int = 0) -> str:
    """A page for each sort of question, to follow a lesson's `data` block of that name."""
    pages = (f"## {made.title}\n\n{made.source}" for made in Maker(model, seed).one_of_each())
    return "\n".join([f"```let\n{MODEL} = fit({quote(str(model.formula))}, {data})\n```\n", *pages])


def entry_for(model: Model) -> Entry:
    """Attempts are filed under the data's name, as if it were a lesson."""
    return Entry(OWN_DATA, Path(model.frame.original.file or "data"))


def _stream(model: Model, sort: str, random: Random) -> Iterator[Made]:
    """When the whole file has no new question left, samples of its rows give new numbers."""
    seen: dict[str, Made] = {}
    for turn in count():
        made = _new(model, sort, random, seen)
        if not seen:
            return
        if made is None:
            with suppress(TutorError):  # too few rows are left to fit
                sample = _sample(model, random)
                made = _new(sample, sort, random, seen, f"These are {sample.n:,} of the rows, at random. ")
        yield made or list(seen.values())[turn % len(seen)]


def _new(model: Model, sort: str, random: Random, seen: dict[str, Made], preface: str = "") -> Made | None:
    """A sound question that is not among those `seen`, which it joins."""
    for _ in range(TRIES if len(model.names) <= WIDE else WIDE_TRIES):
        # The engine refuses what cannot be asked, such as a key that is not identified.
        with suppress(UnsuitedError, TutorError):
            made = _write(Sketch(model, random), sort, preface)
            problem = made.problem
            identity = f"{made.question.ask.source.text} {problem.key}"
            if identity not in seen and is_sound(problem):
                seen[identity] = made
                return made
    return None


def _write(sketch: Sketch, sort: str, preface: str) -> Made:
    draft = SORTS[sort](sketch)
    keys = {"id": sort, **vars(draft), "ask": preface + draft.ask}
    block = "\n".join(f"{key}: {value}" for key, value in keys.items() if value not in ("", None))
    block = block.replace(": \n", ":\n")
    lets = "```let\n" + "\n".join(sketch.lets) + "\n```\n\n" if sketch.lets else ""
    entry = entry_for(sketch.model)
    question = Question.parse(Source(block, entry.file, 2))
    known = tuple(Known(name, Source("", entry.file, 1), value) for name, value in sketch.values.items())
    lesson = Lesson(entry, FrontMatter(entry.path.name), (Page("", (question,)),), known)
    return Made(f"{lets}```question\n{block}\n```\n", lesson)


def _sample(model: Model, random: Random) -> Model:
    rows = random.sample(range(model.n), min(model.n * 3 // 4, MOST_SAMPLED))
    return fit(str(model.formula), model.frame.table.take(np.sort(np.array(rows, dtype=int))))
