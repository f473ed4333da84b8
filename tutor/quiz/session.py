"""One learner at one course: all that a front end is handed."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tutor.course.catalog import Course, Entry
from tutor.quiz.records import Recorder
from tutor.quiz.standing import Overview, overview

if TYPE_CHECKING:
    from tutor.quiz.lesson_walk import LessonWalk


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

    def open(self, entry: Entry, restart: bool = False) -> "LessonWalk":
        from tutor.quiz.lesson_walk import LessonWalk  # brings numpy, which the home screen does without

        is_first = entry not in self._opened
        restart = restart or (is_first and (self.restart or self.seed is not None))
        walk = LessonWalk(entry, self.recorder, restart, self.seed)
        self._opened.add(entry)
        return walk
