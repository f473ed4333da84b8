import pytest

from tutor.course.catalog import open_course


@pytest.mark.parametrize("size", [(80, 24), (120, 30), (200, 50)])
async def test_the_whole_course_is_in_view(at_home, size):
    async with at_home(size=size) as learner:
        shown = learner.screen
    for entry in open_course().stops:
        assert entry.front.title in shown and entry.front.part in shown
    assert "Welcome" in shown and "q quit" in shown and "more below" not in shown


async def test_a_small_window_scrolls_to_the_chosen_row(at_home):
    async with at_home(size=(60, 16)) as learner:
        assert "Final quiz" not in learner.screen
        assert "▶ Final quiz" in await learner.press("end")
        assert "▶ Placement quiz" in await learner.press("home")


async def test_a_prerequisite_guides_and_does_not_lock(at_home):
    async with at_home() as learner:
        assert "Best after: 10 Adding a control." in await learner.press("down", "right")
        assert "esc back" in await learner.press("enter")


async def test_placement_leads_into_the_lesson_that_it_suggests(at_home, small_course):
    async with at_home(small_course) as learner:
        await learner.press("up", "enter", "enter")
        assert "hint" not in learner.screen and "lab" not in learner.screen
        for key, word in {"f2": "hint", "f5": "lab", "f7": "glossary", "f8": "search"}.items():
            assert f"A quiz has no {word}" in await learner.press(key)
        walk = learner.app.screen.walk
        while walk.step:
            is_known = walk.step.anchor.split("/")[1] in "ab"
            await (
                learner.press(*walk.exercise.problem.key, "enter", "enter")
                if is_known
                else learner.press("f6")
            )
        assert "Start at lesson 3: Lesson c" in learner.screen
        assert "Opening c" in await learner.press("enter")
        assert "Continue: Lesson c" in await learner.press("q") and "~  2 Lesson b" in learner.screen


async def test_search_narrows_as_it_is_typed_and_opens_the_page(at_home, small_course):
    async with at_home(small_course) as learner:
        assert "1 of 6" in await learner.press("slash", *"zork")
        assert "Nothing has all" in await learner.press("q")
        assert "Lesson b · Closing b" in await learner.press("backspace", "down", "enter")
        assert "Continue: Lesson b" in await learner.press("q")


async def test_a_term_is_looked_up_from_a_question_and_the_question_waits(at_home, small_course, store):
    async with at_home(small_course) as learner:
        question = await learner.press("enter", "enter")
        assert "The second word." in await learner.reply("glossary bee")
        assert "Lesson b · Opening b" in await learner.press("enter")
        assert await learner.press("q") == question
        assert "Lesson a · Closing a" in await learner.press(*"search closing a", "enter", "enter")
    assert store.attempts() == []
