"""A course: the lesson files of one folder, known by their front matter."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tutor.course.outline import pieces, read_source, split_front_matter
from tutor.course.source import Source
from tutor.errors import TutorError, suggest
from tutor.values import frozen

BUILT_IN = "built-in"
BUILT_IN_FOLDER = (Path(__file__).resolve().parent.parent / "lessons").resolve()
COURSE_FILE = "course.txt"

COURSE_KEYS = {
    "title": "The course's name; else its folder's.",
    "id": "What progress is stored under, wherever the folder goes; else its path.",
}
FRONT_KEYS = {
    "title": "Required.",
    "summary": "A sentence for the home screen.",
    "author": "Who wrote it, for readers of the file.",
    "minutes": "About how long it takes.",
    "requires": "The ids of lessons to take first, separated by commas.",
    "part": "A heading that it is listed under on the home screen.",
}

PLACEMENT, FINAL = "placement", "final"

_LONGEST_TITLE = 80
_NOT_LESSONS = ("readme", "glossary")
_QUESTION_ID = re.compile(r"^ *id *: *(\S+)$", re.MULTILINE | re.IGNORECASE)


@frozen
class FrontMatter:
    title: str
    summary: str = ""
    minutes: int | None = None
    requires: tuple[str, ...] = ()
    part: str = ""

    @classmethod
    def parse(cls, source: Source) -> "FrontMatter":
        fields = source.fields(FRONT_KEYS)
        texts = {key: _one_line(value) for key, value in fields.items()}
        if not texts.get("title"):
            raise source.error("this lesson has no title", 'Add "title: ..." between the lines of dashes.')
        minutes = fields["minutes"].whole_number(1, 600) if "minutes" in fields else None
        requires = tuple(fields["requires"].words()) if "requires" in fields else ()
        return cls(texts["title"], texts.get("summary", ""), minutes, requires, texts.get("part", ""))


class _Skim(NamedTuple):
    front: FrontMatter
    questions: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    is_drawn: bool = False


@frozen
class Entry:
    """A lesson as the home screen knows it. One that is broken is listed all the same."""

    course: str
    path: Path

    @cached_property
    def id(self) -> str:
        """The file's name without its leading number."""
        return re.sub(r"^[0-9]+[-_. ]+(?=.)", "", _as_text(self.path.stem))

    @property
    def file(self) -> str:
        """Its path as errors show it."""
        return f"lessons/{self.path.name}" if self.course == BUILT_IN else str(self.path)

    @property
    def front(self) -> FrontMatter:
        return self._skimmed.front

    @property
    def questions(self) -> tuple[str, ...]:
        return self._skimmed.questions

    @property
    def pages(self) -> tuple[str, ...]:
        return self._skimmed.pages

    @property
    def is_drawn(self) -> bool:
        """Whether it has questions, and data that can be drawn afresh."""
        return self._skimmed.is_drawn

    @cached_property
    def _skimmed(self) -> _Skim:
        try:
            front, body = split_front_matter(read_source(self.path, self.file))
            found = list(pieces(body))
            ids = (_QUESTION_ID.search(piece.body.text) for piece in found if piece.kind == "question")
            questions = tuple(match[1] for match in ids if match)
            pages = tuple(piece.name for piece in found if piece.kind == "heading")
            is_drawn = bool(questions) and any(piece.kind == "simulate" for piece in found)
            return _Skim(FrontMatter.parse(front), questions, pages, is_drawn)
        except TutorError as error:
            return _Skim(FrontMatter(self.id, f"This lesson has a problem: {error.message}."))


_QUIZZES = {
    PLACEMENT: FrontMatter(
        "Placement quiz", "Met some of this before? A few questions find the lesson to start from.", 5
    ),
    FINAL: FrontMatter(
        "Final quiz", "The whole course on new numbers, with no hints. It ends in a report by concept.", 30
    ),
}


class QuizEntry(Entry):
    """A quiz is listed and opened like a lesson. It has no file, since it asks the lessons' questions."""

    @cached_property
    def _skimmed(self) -> _Skim:
        return _Skim(_QUIZZES[self.id])


@frozen
class Course:
    """`key` keeps one course's progress apart from another's."""

    key: str
    folder: Path
    entries: tuple[Entry, ...]
    is_whole: bool = True  # and not one lesson of a folder
    own_title: str = ""

    @property
    def title(self) -> str:
        if self.key == BUILT_IN:
            return "Regression with categorical predictors"
        return self.own_title or _as_text(self.folder.resolve().name)

    @property
    def stops(self) -> tuple[Entry, ...]:
        """The lessons, between the two quizzes."""
        return tuple(filter(None, (self.quiz(PLACEMENT), *self.entries, self.quiz(FINAL))))

    @cached_property
    def glossary(self) -> Entry | None:
        paths = (path for path in self.folder.glob("*.md") if path.stem.lower() == "glossary")
        return next((Entry(self.key, path) for path in paths), None)

    def entry(self, lesson: str) -> Entry:
        for entry in self.entries:
            if lesson.lower() in (entry.id.lower(), entry.path.stem.lower()):
                return entry
        if quiz := self.quiz(lesson.lower()):
            return quiz
        names = [entry.id for entry in self.stops]
        raise TutorError(f'there is no lesson "{lesson}"', suggest(lesson, names, "lessons"))

    def quiz(self, name: str) -> Entry | None:
        """A course has its quizzes if two lessons draw numbers. A lesson of the same id takes one's place."""
        if name not in _QUIZZES or any(entry.id.lower() == name for entry in self.entries):
            return None
        drawn = (entry for entry in self.entries if entry.is_drawn)
        return QuizEntry(self.key, self.folder / name) if next(drawn, None) and next(drawn, None) else None

    def number(self, entry: Entry) -> int:
        return self.entries.index(entry) + 1

    def after(self, entry: Entry) -> Entry | None:
        later = self.entries[self.entries.index(entry) + 1 :] if entry in self.entries else ()
        return later[0] if later else self.quiz(FINAL) if entry in self.entries else None


def open_course(folder: Path = BUILT_IN_FOLDER) -> Course:
    key, title = _identity(folder)
    paths = sorted(filter(is_lesson, folder.glob("*.md")), key=_in_number_order)
    if not paths:
        raise TutorError("there are no lessons in this folder", "A lesson is a .md file.", file=str(folder))
    return Course(key, folder, tuple(Entry(key, path) for path in paths), own_title=title)


def is_lesson(path: Path) -> bool:
    return path.stem.lower() not in _NOT_LESSONS and path.name[0] != "."


def locate(target: str | None) -> tuple[Course, Entry | None]:
    """The course, and perhaps the lesson, meant by a built-in id, a lesson file or a folder."""
    if target is None:
        return open_course(), None
    path = Path(target)
    if os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        key, title = _identity(path.parent)
        entry = Entry(key, path)
        return Course(key, path.parent, (entry,), is_whole=False, own_title=title), entry
    if os.path.isdir(path):  # noqa: PTH112
        return open_course(path), None
    if path.suffix or len(path.parts) > 1:
        raise TutorError("there is no such file or folder", "Check the path.", file=target)
    course = open_course()
    return course, course.entry(target)


def _one_line(value: Source) -> str:
    """Front matter looks like YAML, where quotes around a whole value are a habit and no part of it."""
    return re.sub(r'^"([^"]*)"$', r"\1", " ".join(value.text.split()))


def _identity(folder: Path) -> tuple[str, str]:
    """A course's key and title. An `id` goes wherever the folder does; without one, its path is the key."""
    if folder.resolve() == BUILT_IN_FOLDER:
        return BUILT_IN, ""
    path = folder / COURSE_FILE
    fields = read_source(path, str(path)).fields(COURSE_KEYS) if os.path.lexists(path) else {}
    title = _one_line(fields["title"])[:_LONGEST_TITLE] if "title" in fields else ""
    if "id" not in fields:
        return key_by_path(folder), title
    if not re.fullmatch(r"[\w.-]{8,80}", fields["id"].text):
        remedy = "Use one that no other course will have, such as leeds-econ201-2027."
        raise fields["id"].error("a course's id is 8 to 80 letters, digits and hyphens", remedy)
    return f"id:{fields['id'].text}", title


def _in_number_order(path: Path) -> tuple[float, str]:
    number = re.match("[0-9]+", path.name)
    return float(number[0] if number else "inf"), path.name.lower()


def key_by_path(folder: Path) -> str:
    """The key of a course that declares no id."""
    return _as_text(str(folder.resolve()))


def _as_text(name: str) -> str:
    """A file's name need not be UTF-8, and the store takes nothing else."""
    return name.encode(errors="backslashreplace").decode()
