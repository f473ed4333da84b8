import subprocess
import sys

from tutor.course.catalog import BUILT_IN_FOLDER, open_course
from tutor.engine.model import fit
from tutor.files.read import read_table
from tutor.quiz.practice import Practice
from tutor.quiz.session import Session
from tutor.tui.rounds import RoundsPage


def miss_a_question(walk):
    walk.submit("")
    walk.view()
    walk.submit("solution")


async def until(learner, text):
    """What is due is filled in after the screen is painted."""
    for _ in range(500):
        if text in learner.screen:
            return
        await learner.pilot.pause(0.01)
    raise AssertionError(learner.screen)


async def test_with_nothing_learnt_home_says_why_there_is_no_review(at_home, example):
    async with at_home(example) as learner:
        assert "Nothing to review yet" in await learner.press("p")
        assert "None yet" in await learner.press("m")


async def test_what_is_due_is_counted_on_home_until_it_is_reviewed(at_home, example, open_walk):
    miss_a_question(open_walk(example))
    async with at_home(example) as learner:
        await until(learner, "1 due")
        assert "m progress" in learner.screen and "q quit" in learner.screen
        assert "shaky" in await learner.press("m")
        assert "What did the swap leave unchanged?" in await learner.press("escape", "p")
        await learner.reply("b")
        assert "1 of 1 right first time" in await learner.press("enter")
        await learner.press("enter")
        await until(learner, "p practise")
        assert "due" not in learner.screen


async def test_no_generated_question_needs_scrolling_and_the_summary_leads_to_more(at_home, example, store):
    model = fit("survived ~ class * sex * age", read_table(BUILT_IN_FOLDER / "data" / "titanic.csv"))
    async with at_home(example) as learner:
        walk = Practice(model, store, seed=0)
        await learner.app.push_screen(RoundsPage(Session(open_course(), store), walk))
        await learner.pilot.pause()
        for _ in walk.steps:
            assert "The model is" in learner.screen or "How many" in learner.screen
            assert "more below" not in learner.screen
            await learner.press("f6")
        assert "enter next round" in learner.screen
        assert f"1/{len(walk.steps)}" in await learner.press("enter")


def test_home_and_mastery_need_no_numpy_and_home_paints_without_fsrs():
    script = (
        "import sys, tutor.tui.home; assert 'fsrs' not in sys.modules;"
        "import tutor.tui.progress; assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
