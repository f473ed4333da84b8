"""The full-screen way in: the home screen, or straight into a lesson."""

from tutor.course.catalog import Entry
from tutor.quiz.session import Session
from tutor.tui.app import show


def run(session: Session, entry: Entry | None) -> None:
    """A broken lesson or store is reported here, before the screen is taken over."""
    if entry:
        from tutor.tui.lesson import LessonPage

        show(LessonPage(session, session.open(entry)))
    else:
        from tutor.tui.home import HomePage

        show(HomePage(session, session.overview()))
