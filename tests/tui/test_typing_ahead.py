import asyncio
from dataclasses import replace
from threading import Event

import pytest

from tutor.course.catalog import open_course
from tutor.lab.opening import choose_data
from tutor.tui.lab.choice import ChoicePage
from tutor.tui.lab.page import LabPage


@pytest.fixture
def slow_menu():
    """The lab's list of data, which loads only once the event is set."""
    menu, loaded = choose_data(open_course().folder), Event()
    yield ChoicePage(replace(menu, then=lambda names: loaded.wait() and menu.then(names))), loaded
    loaded.set()


async def test_keys_typed_while_data_loads_act_on_what_it_leads_to(at_home, slow_menu):
    page, loaded = slow_menu
    async with at_home() as learner:
        await learner.app.push_screen(page)
        assert "working" in await learner.press("enter", "down", "enter", "enter")
        loaded.set()
        async with asyncio.timeout(30):
            while not isinstance(learner.app.screen, LabPage):
                await learner.pilot.pause(0.01)
        assert str(learner.app.screen.lab.model) == "flipper ~ species"


async def test_esc_does_not_wait_for_data_and_drops_what_was_typed(at_home, slow_menu):
    page, _ = slow_menu
    async with at_home() as learner:
        home = learner.app.screen
        await learner.app.push_screen(page)
        await learner.press("enter", "enter", "escape", "down")
        assert learner.app.screen is home
