"""Carrying on line by line from where the full-screen app stopped."""

from collections.abc import Sequence
from contextlib import suppress

from tutor.lab.opening import Opening
from tutor.plain import home
from tutor.plain.lab import PlainLab
from tutor.plain.line import Dialogue, QuitError
from tutor.plain.walk import PlainWalk
from tutor.quiz.session import Session
from tutor.quiz.walk import Walk


def take_over(trail: Sequence["Session | tuple[Session, Walk] | Opening"]) -> None:
    """Start at the last of the screens that were open. Leaving one leads back to the one before."""
    with suppress(QuitError):
        for subject in reversed(trail):
            if isinstance(subject, Session):
                home.run(subject, None)
            elif isinstance(subject, tuple):
                PlainWalk(*subject, Dialogue()).run()
            else:
                PlainLab(Dialogue()).run(subject)
