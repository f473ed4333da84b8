"""Review and practice, line by line."""

from contextlib import suppress

from tutor.plain.line import Dialogue, QuitError
from tutor.plain.walk import PlainWalk
from tutor.quiz.rounds import Rounds
from tutor.quiz.session import Session
from tutor.render.overview import nothing_to_review


def run(session: Session, rounds: Rounds | None) -> None:
    with suppress(QuitError):
        practise(session, rounds, Dialogue())


def practise(session: Session, rounds: Rounds | None, terminal: Dialogue) -> None:
    if rounds:
        PlainWalk(session, rounds, terminal).run()
    else:
        terminal.say(nothing_to_review(session.overview()))
