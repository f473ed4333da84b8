"""Every example in the guide and the reference is run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from scripts.reference import PAGE, reference
from tutor.course.catalog import BUILT_IN_FOLDER, locate
from tutor.course.vocabulary import all_functions
from tutor.instructor.check import check_course
from tutor.quiz.mistakes.catalogue import rules

GUIDE = PAGE.with_name("writing-lessons.md")


def blocks(page, language):
    return [found[2] for found in re.finditer(rf"(?ms)^(`{{3,4}}){language}\n(.*?)^\1$", page.read_text())]


def lessons_in(page):
    """A block with front matter starts a lesson, and any other goes on with it. Each stage is a lesson."""
    text = ""
    for block in blocks(page, "markdown"):
        text = block if block.startswith("---") else f"{text}\n{block}"
        yield text


@pytest.mark.parametrize("page", [GUIDE, PAGE], ids=lambda page: page.name)
def test_every_lesson_passes_check(page, tmp_path):
    texts = list(lessons_in(page))
    assert len(texts) >= 5
    for text in texts:
        (path := tmp_path / "lesson.md").write_text(text)
        report = check_course(*locate(str(path)), 5)
        assert list(map(str, report.problems)) == []
        assert sum(report.questions.values()) == text.count("```question")


def test_every_command_runs_and_the_error_is_as_printed(tmp_path, run_tutor):
    shutil.copy(BUILT_IN_FOLDER / "data" / "penguins.csv", tmp_path)
    commands = [shlex.split(line) for block in blocks(GUIDE, "sh") for line in block.splitlines()]
    assert [run_tutor(*words[1:], cwd=tmp_path).returncode for words in commands] == [0] * len(commands) != []

    error, course_file = blocks(GUIDE, "text")
    lesson = Path("sleep/01-first-lesson.md")
    (tmp_path / lesson).write_text(next(lessons_in(GUIDE)).replace("~ drink", "~ drnk"))
    (tmp_path / "sleep" / "course.txt").write_text(course_file)
    assert run_tutor("check", lesson, cwd=tmp_path).stdout.startswith(error)


def test_the_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: python scripts/reference.py"


def test_every_function_and_mistake_says_what_it_is():
    assert [name for name, function in all_functions() if not function.__doc__] == []
    assert [name for name, rule in rules().items() if not rule.doc] == []
