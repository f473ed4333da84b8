"""A run of the app that no one sees, to fill its caches in a process that is about to be forked."""

import threading

from textual.pilot import Pilot

from tutor.quiz.session import Session
from tutor.tui.app import Tutor
from tutor.tui.home import HomePage
from tutor.tui.page import terminal


def rehearse(session: Session) -> None:
    async def play(pilot: Pilot[object]) -> None:
        await pilot.press("enter")
        pilot.app.exit()

    Tutor(HomePage(session, session.overview())).run(headless=True, size=(80, 24), auto_pilot=play)
    for thread in threading.enumerate():
        if thread is not threading.current_thread():
            thread.join()
    terminal.cache_clear()  # it knows the locale, which is each student's own
