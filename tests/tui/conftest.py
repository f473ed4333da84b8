from contextlib import asynccontextmanager

import pytest

import tutor.tui  # noqa: F401 (it sets what Textual reads on import)
from tutor.course.catalog import locate
from tutor.quiz.session import Session
from tutor.tui.app import Tutor
from tutor.tui.home import HomePage


class Learner:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        await self.pilot.press(*keys)
        return self.screen

    async def reply(self, text):
        return await self.press(*text, "enter")

    @property
    def screen(self):
        sheet = self.app.screen.sheet
        return "\n".join(sheet.render_line(y).text.rstrip() for y in range(sheet.size.height))


@pytest.fixture
def at_home(store):
    """Open the app on the home screen of a lesson file's or a folder's course."""

    @asynccontextmanager
    async def open_(path=None, size=(80, 24), **options):
        session = Session(locate(path and str(path))[0], store, **options)
        async with Tutor(HomePage(session, session.overview())).run_test(size=size) as pilot:
            await pilot.pause()
            yield Learner(pilot)

    return open_
