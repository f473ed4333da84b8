"""The full-screen way in: the home screen, or straight into a lesson."""

from tutor.course.catalog import Entry
from tutor.quiz.session import Session
from tutor.tui.app import show
from tutor.tui.page import Trail


def run(session: Session, entry: Entry | None) -> Trail:
    """A broken lesson or store is reported here, before the screen is taken over."""
    if entry:
        from tutor.tui.lesson import page_for

        return show(page_for(session, entry))
    from tutor.tui.home import HomePage

    return show(HomePage(session, session.overview()))
