import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks.kills import MODES, survive
from tutor.errors import TutorError
from tutor.store.progress import Store
from tutor.store.whole import write_whole

QUESTION = "```question\nid: q\nask: What?\nanswer: 1\n```"


@pytest.fixture
def walk(write_lesson, open_walk):
    """One that has stored a wrong answer."""
    walk = open_walk(write_lesson(QUESTION))
    walk.submit("2")
    return walk


@pytest.mark.parametrize("mode", MODES)
def test_a_killed_program_keeps_its_answers_and_its_place(mode):
    assert survive(mode, kills=5)["Runs that resumed in the right place"]


def test_a_commit_waits_until_its_journal_is_gone_from_the_disk(store):
    with store.writing() as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        assert connection.execute("PRAGMA synchronous").fetchone() == (3,)  # EXTRA


def test_a_reader_undoes_a_write_that_was_cut_off(walk, store, tmp_path):
    with store.writing() as connection:
        connection.execute("PRAGMA cache_size = 1")  # so that the changes reach the file before the commit
        connection.execute("UPDATE attempts SET reply = hex(zeroblob(100000))")
        cut_off = shutil.copytree(store.path.parent, tmp_path / "cut-off") / store.path.name
    assert cut_off.stat().st_size > 100_000
    with closing(Store(cut_off)) as other:
        assert [attempt.reply for attempt in other.attempts()] == ["2"]


def test_a_store_locked_by_another_program_marks_nothing_until_it_is_free(walk, store, monkeypatch):
    monkeypatch.setattr("tutor.store.database.BUSY_SECONDS", 0.01)
    store.close()
    with closing(sqlite3.connect(store.path, isolation_level=None)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM attempts").fetchall()  # even a reader holds up a commit
        with pytest.raises(TutorError, match="locked"):
            walk.submit("1")
    assert walk.is_open and walk.submit("1").lead == "Correct."
    assert [attempt.verdict for attempt in store.attempts()] == ["wrong", "corrected"]


def test_a_forbidden_folder_is_not_mistaken_for_an_empty_one(walk, store, monkeypatch):
    def forbid(*_, **__):
        raise PermissionError  # taking the permission away would not stop root

    store.close()
    with monkeypatch.context() as patch, pytest.raises(TutorError, match="permissions"):
        patch.setattr(os, "stat", forbid)
        store.attempts()


def test_only_its_owner_can_enter_the_folder_of_a_new_store(walk, store):
    assert store.path.parent.stat().st_mode & 0o777 == 0o700


def test_a_file_left_empty_by_a_kill_is_a_new_store(write_lesson, open_walk, store):
    store.path.parent.mkdir(parents=True)
    store.path.touch()
    assert store.attempts() == []
    assert open_walk(write_lesson(QUESTION)).submit("1").lead == "Correct."


@pytest.mark.parametrize(
    "statement", ["CREATE TABLE notes (text)", "PRAGMA application_id = 7", "PRAGMA user_version = 1"]
)
def test_another_programs_database_is_never_written_to(store, statement):
    store.path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(store.path, isolation_level=None)) as other:
        other.execute(statement)
    before = store.path.read_bytes()
    with pytest.raises(TutorError, match="not one of ours"), store.writing():
        pass
    assert store.path.read_bytes() == before


def test_damage_that_no_query_has_met_is_found_before_the_first_write(walk, store):
    with store.reading("SELECT rootpage FROM sqlite_master WHERE name = 'attempts_by_concept'") as rows:
        ((page,),) = rows
    with store.reading("PRAGMA page_size") as rows:
        ((size,),) = rows
    store.close()
    with store.path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    with closing(Store(store.path)) as other, pytest.raises(TutorError, match="damaged"), other.writing():
        pass


def test_progress_can_be_read_while_another_copy_is_writing(walk, store, monkeypatch):
    monkeypatch.setattr("tutor.store.database.BUSY_SECONDS", 0.01)
    with store.writing(), closing(Store(store.path)) as other:
        assert [attempt.reply for attempt in other.attempts()] == ["2"]


def test_a_whole_file_is_all_on_the_disk_before_it_takes_its_name(tmp_path, monkeypatch):
    path, synced = tmp_path / "register", []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_size, path.exists())))
    write_whole(path, b"names")
    assert synced == [(5, False)] and path.read_bytes() == b"names"
