"""Work that format 1 stored must open whole in every later version. See format-1/README.md."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tutor.instructor import handin
from tutor.server.passwords import matches
from tutor.store import classroom, database
from tutor.store.progress import Store, default_path

KEPT = Path(__file__).parent / "format-1"
ATTEMPTS = json.loads((KEPT / "attempts.json").read_bytes())
PASSWORDS = {"student1": "aedp-wfkf-prdz-gtaw", "student2": "wkcm-ebtr-drhc-zhrp"}
HEADINGS = "student,earned,possible,shifts,fields"


@pytest.fixture
def copy(tmp_path):
    """A copy of the folder, with its store in place as the learner's own."""
    default_path().parent.mkdir(parents=True)
    shutil.copy(KEPT / "progress.sqlite3", default_path())
    return shutil.copytree(KEPT, tmp_path / "copy")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_version(path, field, version):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {field: version}))


def test_every_attempt_is_still_there(copy, run_tutor):
    report = json.loads(run_tutor("progress", copy / "class/course", "--json").stdout)
    assert [{field: attempt[field] for field in ATTEMPTS[0]} for attempt in report["attempts"]] == ATTEMPTS
    assert {one["verdict"] for one in ATTEMPTS} == {"correct", "corrected", "wrong", "skipped", "shown"}
    lessons = [(one["id"], one["state"], one["earned"]) for one in report["lessons"]]
    assert lessons == [("shifts", "finished", 1), ("fields", "started", 1)]


def test_continuing_resumes_the_same_question_on_the_same_numbers(copy, run_tutor, store):
    shown = run_tutor("learn", copy / "class/course", typed="\n(559 + 519)/2 - (290 + 218)/2\n").stdout
    question = shown.partition("What is the coefficient on sand?")[0]
    assert re.findall(r"(?:clay|sand) +(\d+)", question) == ["290", "218", "559", "519"]
    *earlier, last = store.attempts()
    assert len(earlier) == len(ATTEMPTS)
    assert (last.lesson, last.question, last.verdict, last.hints) == ("fields", "gap", "corrected", 1)


def test_the_quiz_resumes_after_its_two_answers(copy, run_tutor):
    assert "== Question 3 ==" in run_tutor("learn", copy / "class/course", typed="final\n").stdout


def test_the_hand_in_holds_every_attempt_and_gives_the_same_grades(copy, run_tutor):
    answers = handin.read_handin(copy / "handins/learner.json").attempts
    assert [(one.id, one.reply, one.verdict) for one in answers] == [
        (one["id"], one["reply"], one["verdict"]) for one in ATTEMPTS
    ]
    assert run_tutor("report", copy / "handins", "--csv").stdout.splitlines() == [
        HEADINGS,
        "Learner One,2,6,1,1",
    ]


def test_the_store_can_be_handed_in_again(copy, run_tutor):
    assert run_tutor("handin", copy / "handins/learner.json", "--name", "Learner One").returncode == 0
    assert run_tutor("report", copy / "handins", "--csv").stdout.splitlines() == [
        HEADINGS,
        "Learner One,2,6,1,1",
    ]


def test_the_class_keeps_its_passwords_attempts_and_grades(copy, run_tutor):
    room, replies = classroom.Classroom.load(copy / "class"), {}
    for student in room.enrolled:
        assert [name for name, password in PASSWORDS.items() if matches(password, student.password_hash)] == [
            student.name
        ]
        with closing(Store(room.progress_path(student))) as store:
            replies[student.name] = [attempt.reply for attempt in store.attempts()]
    assert replies == {"student1": ["537", "148", "2", ""], "student2": ["297", "-229"]}
    grades = run_tutor("report", copy / "class", "--csv").stdout.splitlines()
    assert grades == [HEADINGS, "student1,3,6,3,0", "student2,1,6,1,0"]


def test_a_newer_store_is_refused_untouched(copy, run_tutor):
    with closing(sqlite3.connect(default_path())) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    before = contents(default_path().parent)
    done = run_tutor("learn", copy / "class/course/02-fields.md", typed="285\n")
    assert done.returncode == 1 and "Upgrade" in done.stderr
    assert contents(default_path().parent) == before


@pytest.mark.parametrize("command", [["report"], ["enrol", "--reset", "student1"]])
def test_a_newer_class_is_refused_untouched(copy, run_tutor, command):
    with_version(copy / "class/class.json", "format", classroom.FORMAT_VERSION + 1)
    (copy / "class/.lock").touch()  # as `enrol` leaves it
    before = contents(copy)
    done = run_tutor(*command, copy / "class")
    assert done.returncode == 1 and "Upgrade" in done.stderr
    assert contents(copy) == before


def test_a_newer_hand_in_is_neither_graded_nor_overwritten(copy, run_tutor):
    path = copy / "handins/learner.json"
    with_version(path, "version", handin.FORMAT_VERSION + 1)
    before = contents(copy)
    for done in (run_tutor("report", path.parent), run_tutor("handin", path, "--name", "Learner One")):
        assert done.returncode == 1 and f"in format {handin.FORMAT_VERSION + 1}" in done.stderr
    assert contents(copy) == before
