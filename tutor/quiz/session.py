"""One learner at one course: all that a front end is handed."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tutor.course.catalog import Course, Entry
from tutor.quiz.records import Recorder
from tutor.quiz.standing import Overview, overview

if TYPE_CHECKING:
    from tutor.quiz.lesson_walk import LessonWalk
    from tutor.quiz.mastery import Mastery
    from tutor.quiz.review import Review


@dataclass
class Session:
    """`restart` and `seed` apply to each lesson the first time that it is opened."""

    course: Course
    recorder: Recorder
    restart: bool = False
    seed: int | None = None
    _opened: set[Entry] = field(default_factory=set)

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

    def open(self, entry: Entry, restart: bool = False) -> "LessonWalk":
        from tutor.quiz.lesson_walk import LessonWalk  # brings numpy, which the home screen does without

        is_first = entry not in self._opened
        restart = restart or (is_first and (self.restart or self.seed is not None))
        walk = LessonWalk(entry, self.recorder, restart, self.seed)
        self._opened.add(entry)
        return walk
