"""The screens of a lesson and of a quiz: walks that lead on to a lesson."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tutor.course.catalog import Entry
from tutor.errors import TutorError
from tutor.quiz.lesson_walk import LessonWalk
from tutor.quiz.session import Session
from tutor.tui.home import HomePage
from tutor.tui.page import Key, Page
from tutor.tui.walk import WalkPage

if TYPE_CHECKING:
    from tutor.course.search import Place
    from tutor.quiz.quizzes import Quiz


def page_for(session: Session, entry: Entry, restart: bool = False) -> Page:
    walk = session.open(entry, restart)
    return LessonPage(session, walk) if isinstance(walk, LessonWalk) else QuizPage(session, walk)


class _CoursePage(WalkPage):
    @property
    def next_entry(self) -> Entry | None:
        raise NotImplementedError

    async def finish(self) -> None:
        if entry := self.next_entry:
            await self.open(lambda: page_for(self.session, entry), in_place=True)
        else:
            await self.action_home()

    async def action_home(self) -> None:
        """One that was opened from the command line has no screen under it yet."""
        if not self.is_first:
            await self.action_leave()
            return
        try:
            await self.app.switch_screen(HomePage(self.session, self.session.overview()))
        except TutorError:
            self.app.exit()


class LessonPage(_CoursePage):
    def __init__(self, session: Session, walk: LessonWalk) -> None:
        super().__init__(session, walk)
        self._lesson = walk

    @property
    def next_entry(self) -> Entry | None:
        return None if self._lesson.is_visit else self.session.course.after(self._lesson.entry)

    @property
    def way_out(self) -> str:
        return "return" if self._lesson.is_visit else "home"

    def summary_keys(self) -> Sequence[Key]:
        onward = "finish"
        if entry := self.next_entry:
            onward = "next lesson" if entry in self.session.course.entries else "final quiz"
        return [("enter", onward), ("a", "retry what you missed")]

    def page_at(self, place: "Place") -> Page | None:
        if place.entry != self._lesson.entry:
            return super().page_at(place)
        self.act(lambda: self._lesson.turn_to(place.line))
        return None


class QuizPage(_CoursePage):
    def __init__(self, session: Session, walk: "Quiz") -> None:
        super().__init__(session, walk)
        self._quiz = walk

    @property
    def next_entry(self) -> Entry | None:
        return self._quiz.leads_to

    def summary_keys(self) -> Sequence[Key]:
        onward = "more" if self.window.has_more else "start there" if self.next_entry else "finish"
        return [("enter", onward), ("a", "take it afresh")]
