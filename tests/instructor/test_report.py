import csv
import io
import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.course.catalog import open_course
from tutor.errors import TutorError
from tutor.instructor import handin
from tutor.instructor.gradebook import gradebook
from tutor.instructor.report import gradebook_csv
from tutor.instructor.spreadsheet import as_csv
from tutor.instructor.work import Answer, Work, work_of
from tutor.quiz.records import Verdict
from tutor.store.syllabus import Outline, Syllabus

# Day's mean is 22 and night's 26; the mean of all rows is 23.6.
LESSON = """---
title: Shifts
---
```data d
shift, units
day, 18
day, 21
day, 27
night, 23
night, 29
```
```let
m = fit("units ~ shift", d)
```
```question
id: base
ask: What is the intercept?
answer: intercept(m)
```
```question
id: gap
ask: What is the coefficient?
answer: coef(m, "shift[night]")
```
"""


@pytest.fixture
def student(tmp_path, run_tutor):
    """Take a copy of a two-lesson course on a machine of one's own, and hand in."""

    def take(account, typed, name, file=None):
        home = tmp_path / account
        (home / "stats").mkdir(parents=True, exist_ok=True)
        for lesson in ("1-shifts.md", "2-later.md"):
            (home / "stats" / lesson).write_text(LESSON)
        env = {"XDG_DATA_HOME": str(home / "data")}
        run_tutor("learn", home / "stats", typed=f"shifts\n{typed}", env=env)
        path = tmp_path / "in" / (file or f"{account}.json")
        return run_tutor("handin", path, "--name", name, env=env), path

    return take


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def work(name, *answers, lessons=None, identity=None, day=0, title="stats"):
    """Each answer is an attempt's id, lesson, question, verdict and perhaps mistake."""
    lessons = lessons or {"one": {"a": "1", "b": "2"}}
    course = Syllabus(title, identity, tuple(Outline(*pair) for pair in lessons.items()))
    attempts = tuple(
        Answer(id_, "", 0, lesson, question, "", "", Verdict(verdict), next(iter(mistake), None), 0)
        for id_, lesson, question, verdict, *mistake in answers
    )
    return Work(name, datetime(2025, 1, 1, tzinfo=UTC) + timedelta(day), (course,), attempts)


def table(*works):
    return rows_of(gradebook_csv(gradebook(works)))


def test_one_course_at_two_paths_is_one_set_of_columns(student, run_tutor, tmp_path):
    student("ada-home", "22\n", "ada  LOVELACE", "early.json")
    done, path = student("ada-home", "4\n", "Ada Lovelace")
    assert "2 attempts, 2 of 4 points" in done.stdout
    assert "ada-home" not in path.read_text()
    student("bob-home", "23.6\n22\n4\n", "Bob")
    assert rows_of(run_tutor("report", tmp_path / "in", "--csv").stdout) == [
        ["student", "earned", "possible", "shifts", "later"],
        ["Ada Lovelace", "2", "4", "2", "0"],
        ["Bob", "1", "4", "1", "0"],
    ]
    shown = run_tutor("report", tmp_path / "in").stdout
    assert ["base", "2", "1", "2", "intercept-is-overall-mean"] in [
        line.split() for line in shown.splitlines()
    ]
    assert "intercept-is-overall-mean (1 student, 1 time)" in shown


def test_points_outlast_the_lesson_files(student, run_tutor, tmp_path):
    student("ada", "22\n", "Ada")
    shutil.rmtree(tmp_path / "ada" / "stats")
    env = {"XDG_DATA_HOME": str(tmp_path / "ada" / "data")}
    assert "1 of 2 points" in run_tutor("handin", tmp_path / "late", "--name", "Ada", env=env).stdout


def test_a_hand_in_replaces_only_an_earlier_one_that_it_contains(student, store, tmp_path):
    _, adas = student("ada", "22\n", "Ada")
    assert student("ada", "4\n", "Ada")[0].returncode == 0
    essay = tmp_path / "essay.json"
    essay.write_text('{"format": "mine"}')
    newer = tmp_path / "newer.json"
    newer.write_text(json.dumps({"format": handin.FORMAT, "version": 2}))
    for path in (adas, essay, newer):
        before = path.read_bytes()
        with pytest.raises(TutorError, match="another file name"):
            handin.hand_in(path, "Bob", store)
        assert path.read_bytes() == before


def test_a_write_that_fails_leaves_the_earlier_file(store, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    handin.hand_in(path := tmp_path / "in" / "ada", "Ada", store)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TutorError, match="No space"):
        handin.hand_in(path, "Bob", store)
    assert (handin.read_handin(path).name, list(path.parent.iterdir())) == ("Ada", [path])


def test_practice_on_a_file_is_handed_in_and_earns_nothing(run_tutor, tmp_path):
    (data := tmp_path / "private" / "d.csv").parent.mkdir()
    data.write_text("g,y\na,1\na,3\nb,6\nb,9\n")
    run_tutor("practice", data, "y ~ g", typed="solution\n")
    assert "1 attempt, 0 of 0 points" in run_tutor("handin", tmp_path / "ada", "--name", "Ada").stdout
    assert "private" not in (tmp_path / "ada").read_text()


def test_a_class_store_is_read_against_the_course_that_was_set(open_walk, store, write_lesson):
    path = write_lesson(LESSON.split("---\n")[2])
    walk = open_walk(path)
    walk.submit("22")
    course = open_course(path.parent)
    assert table(work_of("ada", store, {course.key: Syllabus.of(course)}))[1] == ["ada", "1", "2", "1"]


def test_a_bad_file_is_named_and_the_rest_are_read(student, run_tutor, monkeypatch):
    _, good = student("ada", "22\n", "Ada")
    sound = json.loads(good.read_text())
    bad = {
        "cut": good.read_text()[:-40],
        "newer": json.dumps({"format": handin.FORMAT, "version": 2, "name": []}),
        "deep": '{"x":' + "[" * 100_000,
        "nameless": json.dumps(sound | {"name": " "}),
        "no-course": json.dumps(sound | {"courses": []}),
        "essay": "Dear teacher",
        "empty": "",
        "huge": "",
    }
    for name, text in bad.items():
        (good.parent / name).write_text(text)
    os.truncate(good.parent / "huge", handin.MAX_BYTES + 1)
    os.mkfifo(good.parent / "pipe")
    done = run_tutor("report", good.parent, "--csv")
    assert (done.returncode, rows_of(done.stdout)[1:]) == (0, [["Ada", "1", "4", "1", "0"]])
    assert all(f"{good.parent / name}: " in done.stderr for name in (*bad, "pipe"))
    assert "Upgrade" in done.stderr
    good.unlink()
    assert run_tutor("report", good.parent).returncode == 1


def test_an_attempt_counts_once_and_a_question_is_worth_one_point():
    slip, right = ("1", "one", "a", "wrong", "sign-reversed"), ("2", "one", "a", "correct")
    book = gradebook(
        [work("Zoë", slip, right), work("ZOE\u0308 ", slip, right, ("3", "one", "a", "correct"), day=-1)]
    )
    assert [(one.name, one.earned) for one in book.students] == [("Zoë", 1)]
    assert [(one.name, one.students, one.times) for one in book.mistakes] == [("sign-reversed", 1, 1)]


def test_the_same_attempts_under_two_names_are_pointed_out():
    right = ("1", "one", "a", "correct")
    assert gradebook([work("Bob", right), work("Ada", right), work("Cy")]).sharing == (("Ada", "Bob"),)


def test_lessons_that_share_only_a_name_stay_apart():
    other = {"one": {"a": "8", "b": "9"}}
    assert table(work("Ada"), work("Bob", lessons=other))[0][3:] == ["one (stats)", "one (stats) 2"]
    assert len(table(work("Ada", identity="x"), work("Bob", identity="y"))[0][3:]) == 2
    assert table(work("Ada", identity="x"), work("Bob", identity="x", lessons=other))[0][3:] == ["one"]


def test_each_student_is_scored_on_their_latest_copy_of_an_edited_lesson():
    right, rewritten = ("1", "one", "a", "correct"), {"one": {"a": "7", "b": "8", "c": "9"}}
    works = [work("Ada", right), work("Ada", right, lessons=rewritten, day=1), work("Bob")]
    assert table(*works)[1:] == [["Ada", "1", "3", "1"], ["Bob", "0", "2", "0"]]


def test_a_lesson_is_set_for_all_only_if_half_the_class_has_it():
    one, two, side = {"one": {"a": "1"}}, {"two": {"a": "2"}}, {"side": {"a": "3"}}
    works = [work("Ada", lessons=one | two | side), work("Bob", lessons=one | two), work("Cy", lessons=one)]
    assert [row[2:] for row in table(*works)[1:]] == [["3", "0", "0", "0"], *[["2", "0", "0", ""]] * 2]


def test_names_stay_text_and_the_report_fits_80_columns(run_tutor, tmp_path, store):
    names = ["=HYPERLINK(1)", "[red]Ada\x1b[2J", "名前" * 60]
    for index, name in enumerate(names):
        handin.hand_in(tmp_path / "in" / str(index), name, store)
    shown = run_tutor("report", tmp_path / "in").stdout
    assert "[red]Ada" in shown and "\x1b" not in shown
    assert max(len(line) + line.count("名") + line.count("前") for line in shown.splitlines()) <= 80
    assert rows_of(run_tutor("report", tmp_path / "in", "--csv").stdout)[1][0] == "'=HYPERLINK(1)"


@settings(derandomize=True, max_examples=200)
@given(st.text('=+-@;," a'))
def test_no_cell_starts_a_formula_whichever_separator_a_spreadsheet_expects(text):
    for separator in ",;":
        (cells,) = csv.reader([as_csv([[text, 1]])], delimiter=separator)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_a_right_answer_in_the_placement_quiz_earns_no_point(open_walk, store):
    quiz = open_walk("placement", seed=1)
    quiz.go_to(1)
    quiz.submit(quiz.exercise.problem.key)
    done = work_of("Ada", store)
    assert [answer.verdict for answer in done.attempts] == [Verdict.CORRECT]
    assert table(done)[1][:3] == ["Ada", "0", str(sum(len(one.questions) for one in open_course().entries))]


def test_a_file_in_place_of_the_folder_is_not_said_to_be_missing(tmp_path):
    (tmp_path / "ada.json").write_text("{}")
    with pytest.raises(TutorError, match="a file, not a folder"):
        next(handin.read_handins(tmp_path / "ada.json", print))
