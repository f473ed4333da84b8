"""A learner's progress: the `Recorder` that keeps it in SQLite."""

import json
import os
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from tutor.course.catalog import BUILT_IN, Course, Entry, open_course
from tutor.quiz.records import Attempt, Bookmark, Draw, Verdict
from tutor.store.database import Database
from tutor.store.syllabus import Outline, Syllabus, identity_of, public_title

_ATTEMPT = [field.name for field in fields(Attempt)]
_BOOKMARK = [field.name for field in fields(Bookmark)]


def default_path() -> Path:
    return user_data_path("regression-tutor", appauthor=False) / "progress.sqlite3"


class Store(Database):
    """Attempts are only ever added, so copies of the tutor that run at once cannot undo each other's."""

    def __init__(self, path: Path, course: Course | None = None) -> None:
        """The lessons of `course` are noted with the first attempt, for a hand-in to list."""
        super().__init__(path)
        self._unnoted = course if course and course.key != BUILT_IN else None

    def record(self, attempt: Attempt, tables: str) -> None:
        with self.writing() as connection:
            if self._unnoted:
                _note(self._unnoted, connection)
            connection.execute("INSERT OR IGNORE INTO drawn (tables) VALUES (?)", [tables])
            connection.execute(
                f"INSERT INTO attempts ({', '.join(_ATTEMPT)}, drawn)"
                f" SELECT {_slots(_ATTEMPT)}, id FROM drawn WHERE tables = :tables",
                vars(attempt) | {"tables": tables},
            )
        self._unnoted = None

    def adopt(self, course: Course) -> None:
        """Bring along what was done in a course's folder before it had an id, if that was this course."""
        former = str(course.folder.resolve())
        if course.key in (BUILT_IN, former):
            return
        made = {(a.lesson, a.question, a.fingerprint) for a in self.attempts(former)}
        outlines = map(Outline.of, course.entries if made else ())
        if any((one.id, *question) in made for one in outlines for question in one.questions.items()):
            with self.writing() as connection:
                for table in ("attempts", "bookmarks", "lessons"):
                    connection.execute(
                        f"UPDATE OR IGNORE {table} SET course = ? WHERE course = ?", [course.key, former]
                    )
                    connection.execute(f"DELETE FROM {table} WHERE course = ?", [former])

    def attempts(
        self, course: str | None = None, lesson: str | None = None, question: str | None = None, run: str = ""
    ) -> Sequence[Attempt]:
        wanted = {"course": course, "lesson": lesson, "question": question}
        given = {column: value for column, value in wanted.items() if value is not None}
        where = " AND ".join(["instr(draw, ?) = 1", *(f"{column} = ?" for column in given)])
        query = f"SELECT {', '.join(_ATTEMPT)} FROM attempts WHERE {where} ORDER BY number"
        with self.reading(query, run, *given.values()) as rows:
            return [_attempt(row) for row in rows]

    def latest(self, course: str, most: int) -> Sequence[Attempt]:
        query = f"""SELECT {", ".join(_ATTEMPT)}
            FROM (SELECT DISTINCT concept AS name FROM attempts WHERE course = ?) CROSS JOIN attempts
            WHERE number IN (
                SELECT number FROM attempts WHERE course = ? AND concept = name ORDER BY number DESC LIMIT ?
            ) ORDER BY number"""
        with self.reading(query, course, course, most) as rows:
            return [_attempt(row) for row in rows]

    def earned(self, course: str) -> set[tuple[str, str]]:
        query = "SELECT DISTINCT lesson, question FROM attempts WHERE course = ? AND verdict = ?"
        with self.reading(query, course, Verdict.CORRECT) as rows:
            return set(rows)

    def keep(self, bookmark: Bookmark, is_visit: bool = False) -> None:
        columns, slots = ", ".join(_BOOKMARK), _slots(_BOOKMARK)
        into = f"INTO bookmarks ({columns}, started) VALUES ({slots}, :started)"
        # REPLACE gives the row a new number, which makes its lesson the latest. An update does not.
        visit = f"INSERT {into} ON CONFLICT (course, lesson) DO UPDATE SET ({columns}) = ({slots})"
        values = vars(bookmark) | {"draws": json.dumps(bookmark.draws), "started": not is_visit}
        with self.writing() as connection:
            connection.execute(visit if is_visit else f"REPLACE {into}", values)

    def bookmark(self, course: str, lesson: str) -> Bookmark | None:
        query = f"SELECT {', '.join(_BOOKMARK)} FROM bookmarks WHERE course = ? AND lesson = ?"
        with self.reading(query, course, lesson) as rows:
            return _bookmark(rows[0]) if rows else None

    def visited(self, course: str) -> Mapping[str, bool]:
        query = "SELECT lesson, finished FROM bookmarks WHERE course = ? AND started ORDER BY number"
        with self.reading(query, course) as rows:
            return {lesson: bool(finished) for lesson, finished in rows}

    def syllabus(self, course: str) -> Syllabus | None:
        """A course as its files have it now; or, for a lesson that was tried and is gone, as last noted."""
        if course == BUILT_IN:
            return Syllabus.of(open_course())
        query = """SELECT title, path, questions, lesson IN (SELECT lesson FROM attempts WHERE course = ?)
            FROM lessons WHERE course = ? ORDER BY number"""
        with self.reading(query, course, course) as rows:
            outlines = []
            for _, path, questions, is_tried in rows:
                if (entry := Entry(course, Path(os.fsdecode(path)))).questions:
                    outlines.append(Outline.of(entry))
                elif is_tried:
                    outlines.append(Outline(entry.id, json.loads(questions)))
            return Syllabus(rows[-1][0], identity_of(course), tuple(outlines)) if rows else None


def _note(course: Course, connection: sqlite3.Connection) -> None:
    for entry in course.entries:
        if entry.questions:  # a file that is broken just now keeps its earlier note
            path, questions = os.fsencode(entry.path.absolute()), json.dumps(Outline.of(entry).questions)
            connection.execute(
                "REPLACE INTO lessons (course, lesson, title, path, questions) VALUES (?, ?, ?, ?, ?)",
                [course.key, entry.id, public_title(course), path, questions],
            )


def _attempt(values: Sequence[Any]) -> Attempt:
    row = dict(zip(_ATTEMPT, values, strict=True))
    row["verdict"] = Verdict(row["verdict"])
    return Attempt(**row)


def _bookmark(values: Sequence[Any]) -> Bookmark:
    row = dict(zip(_BOOKMARK, values, strict=True))
    row["finished"] = bool(row["finished"])
    row["draws"] = {name: Draw(*draw) for name, draw in dict(json.loads(row["draws"])).items()}
    return Bookmark(**row)


def _slots(names: Sequence[str]) -> str:
    return ", ".join(f":{name}" for name in names)
