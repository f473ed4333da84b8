"""A walk through one lesson, which resumes at the same step with the same numbers."""

from contextlib import suppress
from dataclasses import replace

from tutor.course.catalog import Entry
from tutor.course.lesson import load_lesson
from tutor.errors import TutorError
from tutor.quiz.dealer import Dealer
from tutor.quiz.records import Bookmark, Recorder
from tutor.quiz.steps import find_anchor, lesson_steps
from tutor.quiz.walk import Walk

_END = "## end"


class LessonWalk(Walk):
    def __init__(
        self, entry: Entry, recorder: Recorder, restart: bool = False, seed: int | None = None
    ) -> None:
        """A restart begins at page one with new draws, which a seed makes the same for everyone."""
        lesson = load_lesson(entry)
        self.entry, self.is_visit = entry, False
        self._kept: Bookmark | None = None
        start = recorder.bookmark(entry.course, entry.id)
        if start is None or restart:
            start = Bookmark.fresh(entry.course, entry.id, seed)
        self._bookmark = start
        self._dealer = Dealer(lesson, start.seed, start.draws)
        super().__init__(lesson.front.title, list(lesson_steps(self._dealer)), recorder, start.run)
        anchors = [*(step.anchor for step in self.steps), _END]
        if start.step in anchors:
            self.go_to(find_anchor(anchors, start.step, near=start.position))
            self._hints[start.step] = start.hints
            self._move_past_an_answer()

    def turn_to(self, line: int) -> None:
        """Go to the step that shows this line of the lesson's file, or else to the next one below it."""
        starts = (step.source.line for step in self.steps)
        self.go_to(next((at for at, start in enumerate(starts) if start >= line), len(self.steps) - 1))

    def _move_past_an_answer(self) -> None:
        with suppress(TutorError):  # the view will raise it again, where it can be shown
            if self.exercise and not self.is_open:
                self.go_to(self.position + 1)

    def _keep(self) -> None:
        if self.is_visit:
            self._keep_numbers()
            return
        anchor = self.step.anchor if self.step else _END
        self._bookmark = replace(
            self._bookmark,
            step=anchor,
            position=self.position,
            hints=self._hints.get(anchor, 0),
            finished=self._bookmark.finished or self.step is None,
            draws=dict(self._dealer.draws),
        )
        if self._bookmark != self._kept:
            self._recorder.keep(self._bookmark)
            self._kept = self._bookmark

    def _keep_numbers(self) -> None:
        """A visit leaves the learner's place in this lesson alone."""
        if self._dealer.draws != self._bookmark.draws:
            self._bookmark = replace(self._bookmark, draws=dict(self._dealer.draws))
            self._recorder.keep(self._bookmark, is_visit=True)
