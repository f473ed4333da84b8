"""The screen of review and of practice: a walk whose summary leads to another round."""

from collections.abc import Sequence

from tutor.quiz.rounds import Rounds
from tutor.quiz.session import Session
from tutor.render.overview import nothing_to_review
from tutor.tui.app import show
from tutor.tui.home import HomePage
from tutor.tui.page import Key
from tutor.tui.walk import WalkPage

_REWORDED = {
    "f2  hint": "A nudge. It brings the concept's next review forward.",
    "f3  solution": "The answer, worked out. It counts as a miss.",
    "f4  again": "Another question like this one.",
    "f6  skip": "Pass over the question. That earns nothing.",
    "f9  home": "Leave. On the summary, q does it too.",
    "ctrl+c  quit": "Stop. Your answers are saved as you go.",
}


class RoundsPage(WalkPage):
    GUIDE = tuple((key, _REWORDED.get(key, text)) for key, text in WalkPage.GUIDE)

    def __init__(self, walk: Rounds) -> None:
        super().__init__(walk)
        self._rounds = walk

    def keys(self) -> Sequence[Key]:
        way_out = "home" if len(self.app.screen_stack) > 2 else "quit"
        if self.walk.step:
            keys = super().keys()
            return [(key, way_out if does == "home" else does) for key, does in keys]
        onward = [("enter", "next round")] if self.walk.goes_on else [("enter", "finish"), ("a", "more")]
        return [*onward, ("esc", "back"), ("q", way_out)]

    async def finish(self) -> None:
        if self.walk.goes_on:
            self.act(self._rounds.next_round)
        else:
            await super().finish()


def run(session: Session, rounds: Rounds | None) -> None:
    """With nothing to ask, the home screen says why, and offers a lesson."""
    if rounds:
        show(RoundsPage(rounds))
    else:
        overview = session.overview()
        show(HomePage(session, overview, nothing_to_review(overview)))
