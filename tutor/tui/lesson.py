"""A lesson's screen: a walk that leads on to the next lesson."""

from tutor.errors import TutorError
from tutor.quiz.feedback import note
from tutor.quiz.lesson_walk import LessonWalk
from tutor.quiz.session import Session
from tutor.tui.home import HomePage
from tutor.tui.walk import WalkPage


class LessonPage(WalkPage):
    def __init__(self, session: Session, walk: LessonWalk) -> None:
        super().__init__(walk)
        self._session, self._next = session, session.course.after(walk.entry)

    @property
    def what_follows(self) -> str:
        return "next lesson" if self._next else "finish"

    async def finish(self) -> None:
        if self._next is None:
            await self.action_leave()
            return
        try:
            await self.app.switch_screen(LessonPage(self._session, self._session.open(self._next)))
        except TutorError as error:
            self.view.hear(note(str(error)))
            self.redraw()

    async def action_home(self) -> None:
        """A lesson that was opened from the command line has no home screen under it yet."""
        if any(isinstance(screen, HomePage) for screen in self.app.screen_stack):
            await self.action_leave()
            return
        try:
            await self.app.switch_screen(HomePage(self._session, self._session.overview()))
        except TutorError:
            self.app.exit()
