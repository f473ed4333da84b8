import json
import random
import resource
import signal
import sqlite3
import subprocess
import time

import pytest

from benchmarks.measure import TUTOR
from tutor.store.database import FORMAT_VERSION, MIGRATIONS
from tutor.store.progress import Store, default_path

NEVER_RIGHT = "```question\nid: q\nask: What?\nanswer: -1\n```"


def start(lesson, replies):
    process = subprocess.Popen([TUTOR, "learn", lesson], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdin.write("".join(f"{reply}\n" for reply in replies).encode())
    process.stdin.close()
    return process


def test_no_marked_answer_is_lost_to_kill_9(write_lesson, store):
    lesson, chance = write_lesson(NEVER_RIGHT), random.Random(0)
    for run in range(6):
        replies = [str(run * 1000 + number) for number in range(500)]
        with start(lesson, replies) as process:
            while not process.stdout.readline().startswith(b"Not yet"):
                pass
            time.sleep(chance.uniform(0, 0.05))
            process.send_signal(signal.SIGKILL)
            marked = 1 + process.stdout.read().count(b"Not yet")
        assert set(replies[:marked]) <= {attempt.reply for attempt in store.attempts()}


def test_copies_that_run_at_once_lose_nothing(write_lesson, store):
    lesson = write_lesson(NEVER_RIGHT)
    batches = [[str(copy * 100 + number) for number in range(40)] for copy in range(3)]
    for process in [start(lesson, batch) for batch in batches]:
        with process:
            assert process.stdout.read().count(b"Not yet") == 40
    assert sorted(attempt.reply for attempt in store.attempts()) == sorted(r for b in batches for r in b)


def test_progress_lists_attempts_oldest_first(example, run_tutor):
    assert json.loads(run_tutor("progress", "--json").stdout)["attempts"] == []
    assert not default_path().parent.exists()
    run_tutor("learn", example, typed="a\nb\nskip\n")
    attempts = json.loads(run_tutor("progress", "--json").stdout)["attempts"]
    assert [(a["lesson"], a["question"], a["reply"], a["verdict"], a["mistake"]) for a in attempts] == [
        ("swapping-labels", "what-stays", "a", "wrong", None),
        ("swapping-labels", "what-stays", "b", "corrected", None),
        ("swapping-labels", "reversed-intercept", "", "skipped", None),
    ]


def sql(statement):
    def change(path):
        connection = sqlite3.connect(path, isolation_level=None)
        connection.execute(statement)
        connection.close()

    return change


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(b"not a database, but someone's notes\n" * 200), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"U")), "damaged"),
        (sql("PRAGMA application_id = 7"), "not one of ours"),
        (sql("UPDATE bookmarks SET draws = '{'"), "damaged"),
        (sql(f"PRAGMA user_version = {FORMAT_VERSION + 1}"), "Upgrade"),
    ],
)
def test_a_store_that_cannot_be_trusted_is_named_and_left_alone(example, run_tutor, harm, message):
    run_tutor("learn", example, typed="a\n")
    harm(default_path())
    before = default_path().read_bytes()
    done = run_tutor("learn", example, typed="b\n")
    assert done.returncode == 1 and message in done.stderr and str(default_path()) in done.stderr
    assert "Correct" not in done.stdout
    assert default_path().read_bytes() == before


def test_a_folder_that_cannot_be_made_is_a_clear_error(example, run_tutor, tmp_path):
    (tmp_path / "file").touch()
    done = run_tutor("learn", example, typed="b\n", env={"XDG_DATA_HOME": str(tmp_path / "file")})
    assert done.returncode == 1 and "cannot be saved" in done.stderr and "Correct" not in done.stdout


def test_a_full_disk_marks_nothing_that_it_cannot_keep(write_lesson, run_tutor, store):
    lesson = write_lesson(NEVER_RIGHT)
    run_tutor("learn", lesson, typed="0\n")
    room = default_path().stat().st_size + 8192
    done = run_tutor(
        "learn",
        lesson,
        typed="1\n" * 2000,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 1 and "full" in done.stderr
    assert len(store.attempts()) == 1 + done.stdout.count("Not yet") > 1


def test_an_older_store_is_migrated_whole(example, run_tutor, monkeypatch):
    run_tutor("learn", example, typed="a\nb\n")
    later = (*MIGRATIONS, ("ALTER TABLE attempts ADD COLUMN seconds REAL",))
    monkeypatch.setattr("tutor.store.database.MIGRATIONS", later)
    monkeypatch.setattr("tutor.store.database.FORMAT_VERSION", len(later))
    store = Store(default_path())
    assert [attempt.reply for attempt in store.attempts()] == ["a", "b"]
    with store.reading("SELECT seconds FROM attempts") as rows:
        assert rows == [(None,), (None,)]


def test_a_lesson_read_twice_shows_what_another_copy_added_in_between(write_lesson, run_tutor, store):
    lesson, seen = write_lesson(NEVER_RIGHT), []
    for reply in "123":
        run_tutor("learn", lesson, typed=f"{reply}\n")
        seen.append([one.reply for one in store.attempts(str(lesson.parent.resolve()), lesson.stem)])
    assert seen == [["1"], ["1", "2"], ["1", "2", "3"]]


def test_each_lesson_that_was_tried_outlasts_its_file(write_lesson, run_tutor, store):
    one, two, untried = (write_lesson(NEVER_RIGHT, f"{name}.md") for name in ("a", "b", "c"))
    run_tutor("learn", one.parent, typed="a\n1\nhome\nb\n1\n")
    for path in (one, two, untried):
        path.unlink()
    lessons = store.syllabus(str(one.parent.resolve())).lessons
    assert {lesson.id: list(lesson.questions) for lesson in lessons} == {"a": ["q"], "b": ["q"]}
