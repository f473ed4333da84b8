"""Courses, histories, classes and data of any size, for `benchmarks.scale`."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from tutor.course.catalog import Course, open_course
from tutor.course.lesson import read_lesson
from tutor.instructor.handin import hand_in
from tutor.quiz.records import Attempt, Bookmark, Verdict
from tutor.store.classroom import Classroom
from tutor.store.progress import Store

BUILT_IN = open_course()
ATTEMPTS_OF_A_STUDENT = 300
ROWS_OF_A_LEVEL = 5, 35

_VERDICTS = [Verdict.CORRECT] * 3 + [Verdict.WRONG] * 2 + [Verdict.CORRECTED, Verdict.SHOWN]
_HISTORY = timedelta(days=365)


def write_course(folder: Path, count: int) -> Course:
    """The built-in lessons, over and over under new ids."""
    shutil.copytree(BUILT_IN.folder / "data", folder / "data")
    shutil.copy(BUILT_IN.folder / "glossary.md", folder)
    for number in range(count):
        lap, place = divmod(number, len(BUILT_IN.entries))
        entry = BUILT_IN.entries[place]
        shutil.copy(entry.path, folder / f"{number + 1:03}-{entry.id}{f'-{lap}' if lap else ''}.md")
    return open_course(folder)


def write_progress(home: Path, course: Course, attempts: int) -> Path:
    """A year of attempts at questions picked at random, where the tutor will find it under XDG_DATA_HOME."""
    random, start = Random(attempts), datetime.now(UTC) - _HISTORY
    lessons = [read_lesson(entry)[0] for entry in BUILT_IN.entries]
    questions = [
        (entry.id, question.id, question.fingerprint, question.concept or entry.id)
        for place, entry in enumerate(course.entries)
        for question in lessons[place % len(lessons)].questions
    ]

    def attempt(number: int) -> Attempt:
        time, verdict = (start + _HISTORY * number / attempts).isoformat(), random.choice(_VERDICTS)
        posed = course.key, *random.choice(questions), f"{number // 8:012x}/{number}"
        return Attempt(random.randbytes(16).hex(), time, *posed, "12.5", "12.5", verdict, None, 0)

    with closing(Store(home / "regression-tutor" / "progress.sqlite3")) as store:
        store.keep(Bookmark.fresh(course.key, course.entries[0].id, seed=1))
        columns = [field.name for field in fields(Attempt)]
        insert = f"INSERT INTO attempts ({', '.join(columns)}, drawn) VALUES ({'?, ' * len(columns)}?)"
        # One transaction, where `record` would wait for the disk at each attempt.
        with store.writing() as connection:
            tables = ([json.dumps({"data": random.randbytes(150).hex()})] for _ in range(attempts // 4 + 1))
            connection.executemany("INSERT INTO drawn (tables) VALUES (?)", tables)
            connection.executemany(
                insert, ((*vars(attempt(n)).values(), n // 4 + 1) for n in range(attempts))
            )
        return store.path


def write_roster(path: Path, count: int) -> Path:
    path.write_text("user\n" + "".join(f"student{number}\n" for number in range(count)))
    return path


def write_classwork(home: Path, class_folder: Path, handins: Path) -> None:
    """The same history for each student, under ids of their own: in the class, and as a hand-in."""
    classroom, original = Classroom.load(class_folder), write_progress(home, BUILT_IN, ATTEMPTS_OF_A_STUDENT)
    with closing(Store(original)) as store:
        hand_in(home / "handin.json", "anyone", store)
    handin = json.loads((home / "handin.json").read_text())
    handins.mkdir()
    for student in classroom.enrolled:
        (path := classroom.progress_path(student)).parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(shutil.copy(original, path), isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("UPDATE attempts SET id = id || ?", [student.name])
        own = [attempt | {"id": attempt["id"] + student.name} for attempt in handin["attempts"]]
        (handins / f"{student.name}.json").write_text(
            json.dumps(handin | {"name": student.name, "attempts": own})
        )


def write_stores(path: Path, count: int) -> Path:
    random, lines = Random(count), ["sales,store,season,price"]
    for store in range(count):
        level = random.gauss(500, 80)
        for _ in range(random.randint(*ROWS_OF_A_LEVEL)):
            season, price = random.randrange(4), random.uniform(2, 9)
            sales = level + 15 * season - 12 * price + random.gauss(0, 40)
            lines.append(f"{sales:.2f},store {store},Q{season + 1},{price:.2f}")
    path.write_text("\n".join(lines))
    return path
