"""The screen of review and of practice: a walk whose summary leads to another round."""

from collections.abc import Sequence

from tutor.quiz.rounds import Rounds
from tutor.quiz.session import Session
from tutor.render.overview import nothing_to_review
from tutor.tui.app import show
from tutor.tui.home import HomePage
from tutor.tui.page import Key, Trail
from tutor.tui.walk import WalkPage


class RoundsPage(WalkPage):
    @property
    def way_out(self) -> str:
        return "quit" if self.is_first else "home"

    def summary_keys(self) -> Sequence[Key]:
        return [("enter", "next round")] if self.walk.goes_on else [("enter", "finish"), ("a", "more")]

    async def finish(self) -> None:
        if self.walk.goes_on:
            self.act(lambda: self.walk.submit(""))
        else:
            await super().finish()


def run(session: Session, rounds: Rounds | None) -> Trail:
    """With nothing to ask, the home screen says why, and offers a lesson."""
    if rounds:
        return show(RoundsPage(session, rounds))
    overview = session.overview()
    return show(HomePage(session, overview, nothing_to_review(overview)))
