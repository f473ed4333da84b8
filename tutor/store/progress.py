"""A learner's progress: the `Recorder` that keeps it in SQLite."""

import json
import os
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from tutor.course.catalog import BUILT_IN, Course, Entry, key_by_path, open_course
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
        """The lessons of `course` are noted with the first attempt at each, for a hand-in to list."""
        super().__init__(path)
        self._course = course if course and course.key != BUILT_IN else None
        self._noted: set[str] = set()
        self._seen: dict[tuple[str | None, ...], tuple[int, list[Attempt]]] = {}

    def record(self, attempt: Attempt, tables: str) -> None:
        with self.writing() as connection:
            if self._course and attempt.lesson not in self._noted:
                _note(self._course, attempt.lesson, connection)
            connection.execute("INSERT OR IGNORE INTO drawn (tables) VALUES (?)", [tables])
            connection.execute(
                f"INSERT INTO attempts ({', '.join(_ATTEMPT)}, drawn)"
                f" SELECT {_slots(_ATTEMPT)}, id FROM drawn WHERE tables = :tables",
                vars(attempt) | {"tables": tables},
            )
        self._noted.add(attempt.lesson)

    def adopt(self, course: Course) -> None:
        """Bring along what was done in a course's folder before it had an id, if that was this course."""
        former = key_by_path(course.folder)
        if course.key in (BUILT_IN, former):
            return
        made = {(a.lesson, a.question, a.fingerprint) for a in self.attempts(former)}
        outlines = map(Outline.of, course.entries if made else ())
        if any((one.id, *question) in made for one in outlines for question in one.questions.items()):
            self._seen.clear()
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
        query = f"SELECT number, {', '.join(_ATTEMPT)} FROM attempts WHERE number > ? AND {where} ORDER BY 1"
        # Each page turn asks for its lesson's attempts again. None ever changes, so only new ones are read.
        asked = course, lesson, question, run
        last, seen = self._seen.get(asked, (0, []))
        with self.reading(query, last, run, *given.values()) as rows:
            attempts = [*seen, *(_attempt(row[1:]) for row in rows)]
        if lesson and rows:
            self._seen[asked] = rows[-1][0], attempts
        return attempts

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


def _note(course: Course, tried: str, connection: sqlite3.Connection) -> None:
    """Questions are slow to fingerprint, and are needed only of a lesson that was tried."""
    earlier = "SELECT questions FROM lessons WHERE course = :course AND lesson = :lesson"
    statement = f"""REPLACE INTO lessons (course, lesson, title, path, questions)
        VALUES (:course, :lesson, :title, :path, coalesce(:questions, ({earlier}), '{{}}'))"""
    shared = {"course": course.key, "title": public_title(course)}
    for entry in course.entries:
        if entry.questions:  # a file that is broken just now keeps its earlier note
            questions = json.dumps(Outline.of(entry).questions) if entry.id == tried else None
            own = {"lesson": entry.id, "path": os.fsencode(entry.path.absolute()), "questions": questions}
            connection.execute(statement, shared | own)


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
