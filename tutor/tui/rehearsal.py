"""A run of the app that no one sees, to fill its caches in a process that is about to be forked."""

import threading

from textual.events import Key
from textual.pilot import Pilot

from tutor.quiz.session import Session
from tutor.tui.app import Tutor
from tutor.tui.home import HomePage
from tutor.tui.page import terminal

_STEP = ("enter", "7", "enter", "f3")


def rehearse(session: Session) -> None:
    async def play(pilot: Pilot[object]) -> None:
        for key in ("enter", *_STEP * 3):
            await pilot.app.on_event(Key(key, key if len(key) == 1 else None))
            await pilot.pause(0)
        pilot.app.exit()

    Tutor(HomePage(session, session.overview())).run(headless=True, size=(80, 24), auto_pilot=play)
    for thread in threading.enumerate():
        if thread is not threading.current_thread():
            thread.join()
    terminal.cache_clear()  # it knows the locale, which is each student's own
