"""A class folder: its course, who is enrolled, and where each student's progress is kept."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, field, replace
from pathlib import Path

from tutor.course.catalog import BUILT_IN, BUILT_IN_FOLDER, Course, open_course
from tutor.errors import TutorError
from tutor.store.whole import PRIVATE, write_whole
from tutor.values import frozen

FORMAT_VERSION = 1
REGISTER = "class.json"
MAX_NAME = 64

# Safe as a folder's name, on ssh's command line, and at the start of a spreadsheet's cell.
_NAME = re.compile(r"[^\W_][\w.@+-]*")
_OWN_COURSE = "class"  # progress is filed under this and not under a path, so that folders can move


def is_valid_name(name: str) -> bool:
    return len(name.encode(errors="replace")) <= MAX_NAME and _NAME.fullmatch(name) is not None


def folded(name: str) -> str:
    """What names are compared by.

    >>> folded("Ada") == folded("ADA")
    True
    """
    return unicodedata.normalize("NFKC", name).casefold()


@frozen
class Student:
    """One who has neither a key nor a password has been removed."""

    name: str
    key: str = ""
    password_hash: str = ""

    def __post_init__(self) -> None:
        if not (is_valid_name(self.name) and isinstance(self.key + self.password_hash, str)):
            raise ValueError(self.name)

    @property
    def is_enrolled(self) -> bool:
        return bool(self.key or self.password_hash)


@frozen
class Classroom:
    """`course_path` is empty for the built-in course, and relative for one inside the class folder."""

    folder: Path
    course_path: str = ""
    students: Mapping[str, Student] = field(default_factory=dict)  # by folded name

    @classmethod
    def load(cls, folder: Path) -> "Classroom":
        path = folder / REGISTER
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] > FORMAT_VERSION:
                message = f"this class is in format {saved['format']}, and this tutor reads {FORMAT_VERSION}"
                raise TutorError(message, "It has been left as it is. Upgrade the tutor.", file=str(path))
            return cls(folder, os.fspath(saved["course"])).having(Student(**one) for one in saved["students"])
        except (FileNotFoundError, NotADirectoryError):
            remedy = "Make one with: tutor enrol CLASS ROSTER"
            raise TutorError("there is no class here", remedy, file=str(folder)) from None
        except OSError as error:
            remedy = "A class is private to the account that made it. Run this as that account."
            raise TutorError(f"this cannot be read: {error.strerror}", remedy, file=str(path)) from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            remedy = "Restore it from a backup, or move it away and enrol the roster again. Progress is kept."
            raise TutorError("this file is damaged", remedy, file=str(path)) from None

    def save(self) -> None:
        students = [asdict(student) for student in self.students.values()]
        saved = {"format": FORMAT_VERSION, "course": self.course_path, "students": students}
        write_whole(self.folder / REGISTER, json.dumps(saved, indent=1).encode(), PRIVATE)

    @property
    def enrolled(self) -> list[Student]:
        return [student for student in self.students.values() if student.is_enrolled]

    @property
    def course_folder(self) -> Path:
        return self.folder / self.course_path if self.course_path else BUILT_IN_FOLDER

    def course(self) -> Course:
        if not self.course_folder.is_dir():
            remedy = f"If it has moved, run: tutor enrol {self.folder} --course FOLDER"
            raise TutorError("the class's course is not here", remedy, file=str(self.course_folder))
        return class_course(self.course_folder)

    def student(self, name: str) -> Student | None:
        return self.students.get(folded(name))

    def progress_path(self, student: Student) -> Path:
        return self.folder / "students" / student.name / "progress.sqlite3"

    def having(self, students: Iterable[Student]) -> "Classroom":
        """With these students added, or in place of their namesakes."""
        return replace(self, students={**self.students, **{folded(one.name): one for one in students}})

    def teaching(self, course_folder: Path) -> "Classroom":
        course, home = course_folder.resolve(), self.folder.resolve()
        path = course.relative_to(home) if course.is_relative_to(home) else course
        return replace(self, course_path="" if course == BUILT_IN_FOLDER else str(path))


def is_class(folder: Path) -> bool:
    return os.path.lexists(folder / REGISTER)


def class_course(folder: Path) -> Course:
    """The lessons of a folder, under the key that a class's progress is filed by."""
    course = open_course(folder)
    if course.key == BUILT_IN:
        return course
    entries = tuple(replace(entry, course=_OWN_COURSE) for entry in course.entries)
    return replace(course, key=_OWN_COURSE, entries=entries)
