"""What the placement quiz and the final quiz share: the lessons' own questions, with one try and no help."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import ClassVar, NamedTuple

from tutor.course.catalog import Course, Entry
from tutor.course.lesson import Lesson, read_lesson
from tutor.course.passage import Passage
from tutor.course.question import Question
from tutor.errors import TutorError
from tutor.quiz.dealer import Dealer
from tutor.quiz.exercise import Exercise
from tutor.quiz.feedback import Feedback, note
from tutor.quiz.kinds.table import kind_of
from tutor.quiz.problem import Problem
from tutor.quiz.records import Attempt, Bookmark, Draw, Recorder, Verdict
from tutor.quiz.steps import Finding, Report, Step, notice
from tutor.quiz.walk import Walk
from tutor.values import frozen


class Asked(NamedTuple):
    entry: Entry
    step: Step


class Quiz(Walk, ABC):
    """Each question is chosen once the one before it is done with.

    All follows from the seed and the stored attempts, so a quiz that was left resumes where it stopped.
    """

    INTRODUCTION: ClassVar[str]
    FOR_MISSES: ClassVar[str]
    WORDS: ClassVar[Mapping[str, str]] = {
        "solution": "Once you have answered: the answer, worked out.",
        "skip": "Say that you do not know, and go on.",
        "again": "On the report: take the quiz afresh, with new numbers.",
        "back": "Look at the question before. Your answer stands.",
        "home": "Leave. The quiz waits where it is.",
        "quit": "Stop. Your answers are saved as you go.",
    }

    def __init__(
        self, course: Course, entry: Entry, recorder: Recorder, restart: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(entry.front.title, [], recorder, run="")
        self.entry, self._course = entry, course
        self._lessons: dict[Entry, Lesson] = {}
        self._kept = recorder.bookmark(entry.course, entry.id)
        self._begin(Bookmark.fresh(entry.course, entry.id, seed) if restart or not self._kept else self._kept)

    @abstractmethod
    def _candidates(self) -> Iterator[Entry]:
        """The lessons that the next question might come from, the best first. None, if the quiz is over."""

    @abstractmethod
    def _preference(self, question: Question, lesson: Lesson) -> tuple[float, ...]:
        """Of a lesson's questions, the least is asked."""

    @abstractmethod
    def _conclusion(self) -> str:
        """What the report says first."""

    @property
    def leads_to(self) -> Entry | None:
        """The lesson that the report recommends."""
        return None

    def hint(self) -> Feedback:
        return self.refusal("hint")

    def refusal(self, word: str) -> Feedback:
        return note(f"A quiz has no {word}. If you do not know, type skip.")

    def solution(self) -> Feedback:
        return note("Answer first, or type skip.") if self.is_open else super().solution()

    def again(self) -> Feedback | None:
        if self.step:
            return note("There is one try at each question. At the end you can take the quiz afresh.")
        self._begin(Bookmark.fresh(self.entry.course, self.entry.id))
        return None

    def go_to(self, position: int) -> None:
        """No further than the first question that is still open."""
        if position >= len(self.steps) and not (self._is_waiting() or self._ask_next()):
            super().go_to(position)
        else:
            super().go_to(min(position, len(self.steps) - 1))

    def summary(self) -> Report:
        done = super().summary()
        findings = (
            Finding(asked.step.name, asked.entry, self._course.number(asked.entry), attempt.verdict.is_right)
            for asked, attempt in self._answered()
        )
        return Report(
            done.results,
            done.mistakes,
            findings=tuple(findings),
            conclusion=self._conclusion(),
            for_misses=self.FOR_MISSES,
        )

    def _begin(self, bookmark: Bookmark) -> None:
        self._bookmark, self._run = bookmark, bookmark.run
        self._asked: list[Asked] = []
        self.steps = []
        while not self._is_waiting() and self._ask_next():
            pass
        if not self._asked:
            remedy = "A quiz asks those whose answer rests on a `simulate` block."
            raise TutorError("this course has no question that can be asked with new numbers", remedy)
        onward = len(self.steps) - 1 if self._is_waiting() else len(self.steps)
        super().go_to(onward if self._answered() else 0)

    def _answered(self) -> list[tuple[Asked, Attempt]]:
        made: dict[str, Attempt] = {}
        for attempt in self._recorder.attempts(self.entry.course, run=self._run):
            made.setdefault(f"{attempt.lesson}/{attempt.question}", attempt)
        return [(asked, made[asked.step.anchor]) for asked in self._asked if asked.step.anchor in made]

    def _attempts(self) -> dict[int, list[Attempt]]:
        made = {asked.step: [attempt] for asked, attempt in self._answered()}
        return {at: made.get(step, []) for at, step in enumerate(self.steps) if step.question}

    def _is_waiting(self) -> bool:
        return len(self._answered()) < len(self._asked)

    def _ask_next(self) -> bool:
        offers = (Asked(entry, step) for entry in self._candidates() for step in self._offers(entry))
        if asked := next(offers, None):
            self._asked.append(asked)
            self.steps = [*(self.steps or [notice(self.INTRODUCTION, asked.step.dealer)]), asked.step]
        return asked is not None

    def _offers(self, entry: Entry) -> Iterator[Step]:
        """A lesson's questions that have not been asked, the best first. A broken one is passed over."""
        lesson, random = self._lesson(entry), Random(f"{self._bookmark.seed}/{len(self._asked)}")
        questions = list(suitable(lesson))
        random.shuffle(questions)
        for question in sorted(questions, key=lambda one: self._preference(one, lesson)):
            anchor = f"{lesson.entry.id}/{question.id}"
            if all(anchor != step.anchor for step in self.steps):
                dealer = Dealer(lesson, random.getrandbits(32), self._stored_draws(anchor))
                concept, heading = question.concept or entry.id, f"Question {len(self._asked) + 1}"
                posed = replace(question, concept=concept, after=None)
                with suppress(TutorError):
                    _ = dealer.problem(posed).prompt
                    yield Step(anchor, heading, dealer, question=posed, name=concept)

    def _stored_draws(self, anchor: str) -> dict[str, Draw]:
        stored = ((*name.rpartition("/"), draw) for name, draw in self._bookmark.draws.items())
        return {block: draw for owner, _, block, draw in stored if owner == anchor}

    def _lesson(self, entry: Entry) -> Lesson:
        if entry not in self._lessons:
            apart = _Apart(entry.course, entry.path, self.entry.id)
            self._lessons[entry] = replace(read_lesson(entry)[0], entry=apart)
        return self._lessons[entry]

    def _exercise_at(self, step: Step, question: Question) -> Exercise:
        return _OneTry(question, step.dealer, self._run, self._recorder)

    def _keep(self) -> None:
        finished = self._bookmark.finished or self.step is None
        draws = {
            f"{step.anchor}/{block}": draw
            for _, step in self._asked
            for block, draw in step.dealer.draws.items()
        }
        onward = self.leads_to if finished else None
        self._bookmark = replace(
            self._bookmark, finished=finished, draws=draws, step=onward.id if onward else ""
        )
        if self._bookmark != self._kept:
            self._recorder.keep(self._bookmark)
            self._kept = self._bookmark


@frozen
class _Apart(Entry):
    """Attempts are filed under `final/baselines`, where they earn no lesson's points and use no first try."""

    quiz: str

    @property
    def id(self) -> str:
        return f"{self.quiz}/{super().id}"


class _OneTry(Exercise):
    ADVICE = "Or type skip, if you do not know."
    AFTER_A_MISS = ""

    def answer(self, reply: str) -> Feedback:
        if self.closed_by:
            return note("You have had your one try at this. Press Enter to go on.")
        return super().answer(reply)

    def has_tried(self, problem: Problem) -> bool:
        return False

    def closes(self, verdict: Verdict) -> bool:
        return True

    def _not_yet(self, message: Passage, problem: Problem) -> Feedback:
        return replace(super()._not_yet(message, problem), detail=problem.working, settles=True)


def suitable(lesson: Lesson) -> Iterator[Question]:
    """Those answered in one reply, with a key that rests on drawn data: seeing it spoils nothing."""
    pages = (page for page in lesson.pages if not page.title.lower().startswith("optional"))
    for question in (item for page in pages for item in page.items if isinstance(item, Question)):
        kind = kind_of(question)
        if kind and lesson.simulations_behind(filter(None, kind.quiz_keys(question))):
            yield question
