import pytest

from tutor.errors import TutorError

ASK = "What is the intercept if the labels"


async def to_the_choice(learner):
    await learner.press("enter", "right")


async def test_a_lesson_is_finished_from_the_keyboard(example, at_home, store):
    async with at_home(example) as learner:
        assert "Swapping the labels" in learner.screen and "0/4" in learner.screen
        await to_the_choice(learner)
        assert "Not yet. The intercept belongs" in await learner.press("down", "enter")
        assert "Correct" in await learner.press("down", "down", "enter")
        assert ASK in await learner.press("enter")
        assert "Correct" in await learner.reply(learner.app.screen.walk.exercise.problem.key)
        assert "Start from the group coded 0" in await learner.press("enter", "f2")
        assert "Solution" in await learner.press("f3")
        await learner.press("enter")
        assert learner.app.screen.box.value == "units ~ shift"
        assert "1 of 4 points" in await learner.press("f6")
        assert "1/4" in await learner.press("q")
    verdicts = [attempt.verdict for attempt in store.attempts()]
    assert verdicts == ["wrong", "corrected", "correct", "shown", "skipped"]


async def test_command_words_work_in_the_answer_box(example, at_home):
    async with at_home(example) as learner:
        await to_the_choice(learner)
        before = await learner.reply("skip")
        assert ASK in before
        assert "Hint" in await learner.reply("hint")
        after = await learner.reply("again")
        assert ASK in after and after != before
        assert "What did the swap" in await learner.reply("back")
        assert "Hints cost nothing" in await learner.reply("help")
        assert "What did the swap" in await learner.press("escape")


async def test_a_reply_that_cannot_be_read_is_left_to_be_mended(example, at_home, store):
    async with at_home(example) as learner:
        await to_the_choice(learner)
        await learner.press("f6")
        assert "Not marked" in await learner.reply("[bold]")
        assert learner.app.screen.box.value == "[bold]"
    assert len(store.attempts()) == 1


async def test_the_question_stays_in_view_while_its_data_scrolls(write_lesson, at_home):
    text = "\n\n".join(f"Line {number}." for number in range(30))
    lesson = write_lesson(f"{text}\n```question\nid: q\nask: Which?\nanswer: 1\n```")
    async with at_home(lesson) as learner:
        top, bottom = await learner.press("enter"), await learner.press(*["pagedown"] * 5)
        assert "Line 0." in top and "Line 29." not in top and "Which?" in top
        assert "Line 29." in bottom and "Which?" in bottom


@pytest.mark.parametrize("size", [(200, 50), (130, 30), (50, 14), (20, 5)])
async def test_resizing_keeps_the_question_and_what_was_typed(example, at_home, size):
    async with at_home(example) as learner:
        await to_the_choice(learner)
        before = await learner.press("f6", "4")
        await learner.pilot.resize_terminal(*size)
        await learner.pilot.pause()
        assert (ASK if size[0] >= 50 else "too small") in " ".join(learner.screen.split())
        await learner.pilot.resize_terminal(80, 24)
        await learner.pilot.pause()
        assert learner.screen == before and learner.app.screen.box.value == "4"


async def test_a_broken_lesson_shows_its_error_and_the_others_open(example, write_lesson, at_home):
    folder = write_lesson("```let\nx = (\n```", "1-broken.md").parent
    write_lesson("{{ nothing }}\n## Next\nStill here.", "2-late.md")
    async with at_home(folder, size=(120, 24)) as learner:
        assert "stops too soon" in await learner.press("enter")
        assert "^^^^^^^" in await learner.press("down", "enter")
        assert "Still here." in await learner.press("enter")


async def test_an_answer_that_cannot_be_saved_is_not_marked(example, at_home, store):
    async with at_home(example) as learner:
        await to_the_choice(learner)
        store._connect().execute("PRAGMA query_only = ON")
        shown = await learner.reply("b")
        assert "Not marked" in shown and "cannot be saved" in shown and "Correct" not in shown


async def test_an_answer_that_was_saved_is_never_called_unmarked(example, at_home, store, monkeypatch):
    def fail():
        raise TutorError("progress cannot be read")

    async with at_home(example) as learner:
        await to_the_choice(learner)
        monkeypatch.setattr(learner.app.screen.walk, "outcomes", fail)
        shown = await learner.reply("b")
        assert "Correct" in shown and "Not marked" not in shown and len(store.attempts()) == 1
