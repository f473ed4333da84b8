import asyncio
from contextlib import asynccontextmanager
from functools import partial

from tests.tui.conftest import Learner
from tutor.course.catalog import locate
from tutor.instructor.check import problems_on
from tutor.instructor.watch import saves
from tutor.quiz.preview import Preview
from tutor.store.progress import default_path
from tutor.tui.app import Tutor
from tutor.tui.preview import PreviewPage

LESSON = """\
## One
```data d
g, y
a, 2
a, 4
b, 10
```
First.
## Two
```question
id: gap
ask: What is the gap?
answer: coef(fit("y ~ g", d), "g[b]")
hints: Walk from a to b.
```
"""


@asynccontextmanager
async def previewing(path):
    course, entry = locate(str(path))
    page = PreviewPage([entry], partial(Preview, check=problems_on), saves(course.folder))
    async with Tutor(page).run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        yield Learner(pilot)


async def after_saving(author, path, text, awaited):
    """Save as many editors do, by replacing the file, until the watcher has started and seen it."""
    for _ in range(100):
        path.with_suffix(".tmp").write_text(text)
        path.with_suffix(".tmp").replace(path)
        await asyncio.sleep(0.2)
        if awaited in author.screen:
            break
    return author.screen


async def test_a_question_shows_its_key_wrong_values_and_hints_until_they_are_hidden(write_lesson):
    async with previewing(write_lesson(LESSON)) as author:
        screen = await author.press("right")
        assert all(part in screen for part in ("Key  7.00", "sign-reversed: -7.00", "1. Walk from a to b."))
        assert "7.00" not in await author.press("k")
    assert not default_path().exists()


async def test_the_place_is_kept_through_an_edit_an_error_and_its_mending(write_lesson):
    text = (path := write_lesson(LESSON)).read_text().replace("## One", "## Nought\nNew.\n## One")
    async with previewing(path) as author:
        await author.press("right")
        assert "What is the gap?" in await after_saving(author, path, text, "3/3")
        assert 'Did you mean "answer"?' in await after_saving(
            author, path, text.replace("answer", "anser"), "1 prob"
        )
        assert "front matter" in await after_saving(author, path, "", "front matter")
        assert "Key  7.00" in await after_saving(author, path, text, "Key")


async def test_a_key_draws_the_next_seed_and_another_goes_back(example):
    async with previewing(example) as author:
        first = await author.press("end", "left")
        second = await author.press("r")
        assert "seed 1" in second
        assert second.partition("\n")[2] != first.partition("\n")[2]
        assert await author.press("R") == first


def test_in_a_pipe_it_prints_every_step_and_fails_on_a_problem(write_lesson, run_tutor):
    done = run_tutor("preview", write_lesson(LESSON + "## Three\n{{ nope }}"))
    assert done.returncode == 1
    assert all(part in done.stdout for part in ("First.", "Key  7.00", 'there is no name "nope"'))
