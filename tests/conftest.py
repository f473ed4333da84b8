import os
import subprocess
import textwrap
from pathlib import Path

import pytest

from benchmarks.measure import TUTOR
from tutor.course.catalog import locate
from tutor.quiz.session import Session
from tutor.store.progress import Store, default_path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    """No test may touch the progress of whoever runs it."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data-home"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.delenv("LC_ALL", raising=False)


@pytest.fixture
def example():
    """A lesson with a choice on fixed data, then two numbers and a goal on drawn data."""
    return Path(__file__).parent / "lessons" / "swapping-labels.md"


@pytest.fixture
def write_lesson(tmp_path):
    """Write a lesson's body under three lines of front matter, and give its path."""

    def write(body, name="lesson.md"):
        path = tmp_path / "course" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"---\ntitle: A lesson\n---\n{textwrap.dedent(body).lstrip()}", encoding="utf-8")
        return path

    return write


@pytest.fixture
def store():
    store = Store(default_path())
    yield store
    store.close()


@pytest.fixture
def open_walk(store):
    def open_(path, **options):
        course, entry = locate(str(path))
        return Session(course, store, **options).open(entry)

    return open_


@pytest.fixture
def run_tutor():
    """Run the real command with piped input."""

    def run(*arguments, typed="", env=None, **options):
        done = subprocess.run(
            [TUTOR, *map(str, arguments)],
            input=typed.encode() if isinstance(typed, str) else typed,
            capture_output=True,
            timeout=300,
            env=os.environ | (env or {}),
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def small_course(tmp_path):
    """A folder of six lessons, a to f, each with two questions on drawn data and one on none."""
    lesson = """\
        ---
        title: Lesson {name}
        part: Part {part}
        ---
        ## Opening {name}
        The **{name}-word** is taught here.
        ## Practice {name}
        ```simulate d
        factors:
          g: x, y
        outcome:
          v: 100..900
        rows: 2
        ```
        ```let
        m = fit("v ~ g", d)
        ```
        ```question
        id: intercept
        concept: intercept {name}
        given: table(d)
        ask: What is the intercept in {name}?
        answer: intercept(m)
        ```
        ```question
        id: gap
        given: table(d)
        ask: What is the gap in {name}?
        answer: coef(m, "g[y]")
        ```
        ```question
        id: fixed
        ask: What is two and two?
        answer: 4
        ```
        ## Closing {name}
        The {name}-gap came to {{{{ coef(m, "g[y]") }}}} zorkmids.
        """
    folder = tmp_path / "small-course"
    folder.mkdir()
    for number, name in enumerate("abcdef"):
        text = textwrap.dedent(lesson).format(name=name, part=number // 3 + 1)
        (folder / f"{number}-{name}.md").write_text(text)
    (folder / "glossary.md").write_text("## b-word\nalso: bee\nlesson: b\n\nThe *second* word.\n")
    return folder
