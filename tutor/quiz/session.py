"""One learner at one course: all that a front end is handed."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from tutor.course.catalog import PLACEMENT, Course, Entry, QuizEntry
from tutor.quiz.records import Recorder
from tutor.quiz.standing import Overview, overview

if TYPE_CHECKING:
    from tutor.course.search import Index, Place
    from tutor.quiz.lesson_walk import LessonWalk
    from tutor.quiz.mastery import Mastery
    from tutor.quiz.quizzes import Quiz
    from tutor.quiz.review import Review


@dataclass
class Session:
    """`restart` and `seed` apply to each lesson the first time that it is opened."""

    course: Course
    recorder: Recorder
    restart: bool = False
    seed: int | None = None
    _opened: set[Entry] = field(default_factory=set)

    @cached_property
    def index(self) -> "Index":
        from tutor.course.search import Index

        return Index(self.course)

    def overview(self) -> Overview:
        return overview(self.course, self.recorder)

    def mastery(self) -> "Mastery":
        from tutor.quiz.mastery import mastery  # the home screen is painted before this is needed

        return mastery(self.course, self.recorder)

    def review(self, seed: int | None = None) -> "Review | None":
        """None if the learner has met no question that could be asked again."""
        from tutor.quiz.review import Review

        review = Review(self.course, self.recorder, seed)
        return review if review.steps else None

    def open(self, entry: Entry, restart: bool = False) -> "LessonWalk | Quiz":
        if isinstance(entry, QuizEntry):
            from tutor.quiz.final import Final
            from tutor.quiz.placement import Placement

            kind = Placement if entry.id == PLACEMENT else Final
            quiz = kind(self.course, entry, self.recorder, self._restarts(entry, restart), self.seed)
            self._opened.add(entry)
            return quiz
        return self._lesson(entry, restart)

    def open_at(self, place: "Place", is_visit: bool = False) -> "LessonWalk":
        """A lesson at one of its pages, with the learner's own numbers. A visit does not move their place."""
        walk = self._lesson(place.entry)
        walk.is_visit = is_visit
        walk.turn_to(place.line)
        return walk

    def _lesson(self, entry: Entry, restart: bool = False) -> "LessonWalk":
        from tutor.quiz.lesson_walk import LessonWalk  # brings numpy, which the home screen does without

        walk = LessonWalk(entry, self.recorder, self._restarts(entry, restart), self.seed)
        self._opened.add(entry)
        return walk

    def _restarts(self, entry: Entry, is_asked: bool) -> bool:
        return is_asked or (entry not in self._opened and (self.restart or self.seed is not None))
