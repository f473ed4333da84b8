import threading
from contextlib import asynccontextmanager

import pytest

from tutor.engine import changes

INVITING = """
    ## Squares
    ```data d
    g, y
    a, 4
    a, 6
    b, 11
    ```
    {{ lab(fit("y ~ g", d), "squares") }}

    ## Baselines
    {{ lab(fit("y ~ g", d), "baseline") }}
"""


async def press(learner, *keys):
    """On a busy machine even a quick move may finish after its key."""
    for key in keys:
        await learner.press(key)
        while "working..." in learner.screen:
            await learner.pilot.pause(0.01)
    return learner.screen


@pytest.fixture
def on_penguins(at_home, example):
    @asynccontextmanager
    async def open_(size=(80, 24)):
        async with at_home(example, size) as learner:
            await press(learner, "l", "enter", "enter", "enter")
            await learner.pilot.pause()
            assert "mass ~ species" in await press(learner, "1")
            yield learner

    return open_


async def test_one_key_shows_now_beside_was_with_the_plot(on_penguins):
    async with on_penguins() as learner:
        screen = await press(learner, "b", "b")
        assert "Same fit" in screen and "5092.44 ◂  3733.09" in screen and "b₀ = 5092.44" in screen
        assert "New fit" in await press(learner, "a", "s", "enter")
        assert "sex" not in (await press(learner, "u")).splitlines()[1]
        assert "Swapping the labels" in await press(learner, "escape")


async def test_the_formula_completes_names_and_puts_carets_under_an_error(on_penguins):
    async with on_penguins() as learner:
        box = learner.app.screen.box
        lines = (await press(learner, "e", *"+flp", "enter")).splitlines()
        assert lines[box.region.y + 1].index("^^^") == box.region.x + box.value.index("flp")
        await press(learner, "backspace", "tab")
        assert box.value == "mass ~ species+flipper"
        assert "mass ~ species + flipper" in await press(learner, "enter")


async def test_the_trap_offers_to_pin_its_constant(on_penguins):
    async with on_penguins() as learner:
        screen = await press(learner, "C", "o", "enter")
        assert "Dependence: Intercept =" in screen and "Press k" in screen
        assert "where Intercept = 3" in (screen := await press(learner, "k", "3", "enter"))
        assert "Same fit" in screen and "3703.16" in screen


async def test_a_row_is_edited_in_the_data_view(on_penguins):
    async with on_penguins() as learner:
        await press(learner, "r", "down", "r")
        assert learner.app.screen.box.value == "2: Adelie, 3800"
        assert "38000" in await press(learner, "0", "enter")
        assert "332 rows" in await press(learner, "z")


@pytest.mark.parametrize("size", [(50, 14), (160, 48), (200, 30)])
async def test_every_view_and_game_draws_at_any_size(on_penguins, size):
    async with on_penguins(size) as learner:
        screens = [await press(learner, "right") for _ in range(11)]
        screens += [await press(learner, "p", *name, "enter", "right") for name in ("sq", "sl", "g", "sh")]
        assert len(set(screens)) == 15 and not any("Nothing to show" in screen for screen in screens)


async def test_typing_goes_on_while_a_refit_is_slow(on_penguins, monkeypatch):
    may_finish, rebase = threading.Event(), changes.rebase
    monkeypatch.setattr(changes, "rebase", lambda *arguments: may_finish.wait() and rebase(*arguments))
    async with on_penguins() as learner:
        assert "working..." in await learner.press("b", "b", "a", *"isl")
        assert learner.app.screen.box.value == "isl"
        may_finish.set()
        assert 'Treatment("Gentoo")) + island' in await press(learner, "enter")


async def test_the_lab_returns_to_the_question_and_counts_as_a_hint(at_home, example, store):
    async with at_home(example) as learner:
        question = await learner.press("enter", "right", "b")
        assert "score ~ group" in await press(learner, "f5", "1")
        assert await press(learner, "b", "escape") == question
        await learner.press("enter")
    assert [(attempt.verdict, attempt.hints) for attempt in store.attempts()] == [("correct", 1)]


async def test_an_invitation_opens_its_game_or_its_moves(at_home, write_lesson):
    async with at_home(write_lesson(INVITING)) as learner:
        assert "Press F5" in await learner.press("enter")
        assert "Nothing beats that" in await press(learner, "f5", "5", "enter", "down", "1", "1", "enter")
        assert "Try it in the lab" in await press(learner, "escape")
        screen = await press(learner, "enter", *"lab", "enter", "c")
        assert "leaves out coding" in screen and "b baseline" in screen and "c coding" not in screen


async def test_a_list_takes_home_end_and_the_start_of_a_name(at_home, example):
    async with at_home(example) as learner:
        await press(learner, "l")
        for keys, name in (
            (["end"], "penguins-raw"),
            (["home"], "penguins "),
            ("se", "seattle"),
            ("t", "titanic"),
        ):
            assert f"▶ {name}" in await press(learner, *keys)
        assert "▶ penguins-raw" in await press(learner, "p")
        assert "▶ penguins " in await press(learner, "p")


async def test_the_fwl_plot_is_whole_on_a_small_screen_and_end_reaches_the_steps(on_penguins):
    async with on_penguins() as learner:
        screen = await press(learner, "7")
        assert "mass residual" in screen and "└─" in screen
        assert "3. Regress residual on residual" in await press(learner, "end")


async def test_every_move_keeps_its_key_on_the_screen_with_many_predictors(on_penguins):
    async with on_penguins() as learner:
        screen = await press(learner, "e", *"+sex+flipper", "enter")
        for key in ("b baseline", "m centre", "u undo", "p play", "k constrain", "r rows", "esc back"):
            assert key in screen


@pytest.mark.parametrize(("moves", "is_listed"), [('"slide", "constrain"', True), ('"slide"', False)])
async def test_the_slide_game_lists_constrain_where_it_is_offered(at_home, write_lesson, moves, is_listed):
    trapped = INVITING.replace('"y ~ g", d), "squares"', f'"y ~ C(g, OneHot)", d), {moves}')
    async with at_home(write_lesson(trapped)) as learner:
        screen = await press(learner, "enter", "f5")
        assert ("s next coding" in screen, "k constrain" in screen) == (True, is_listed)
        assert ("esc cancel" in await press(learner, "k")) == is_listed
        if is_listed:
            assert "where Intercept = 3" in await press(learner, "3", "enter")
