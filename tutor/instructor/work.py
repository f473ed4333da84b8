"""One student's work, with nothing in it that is particular to their machine."""

import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct

from tutor.errors import printable
from tutor.quiz.records import Attempt, Verdict
from tutor.store.progress import Store
from tutor.store.syllabus import Syllabus


class Answer(Struct, frozen=True, gc=False):
    """An attempt. `course` is an index into the work's courses, or None for work that earns no points."""

    id: str
    time: str
    course: Annotated[int, Meta(ge=0)] | None
    lesson: str
    question: str
    fingerprint: str
    reply: str
    verdict: Verdict
    mistake: str | None
    hints: int

    @classmethod
    def of(cls, attempt: Attempt, course: int | None) -> "Answer":
        shared = {name: getattr(attempt, name) for name in cls.__struct_fields__ if name != "course"}
        return cls(course=course, **shared)


class Work(Struct, frozen=True):
    name: str
    time: Annotated[datetime, Meta(tz=True)]
    courses: tuple[Syllabus, ...]
    attempts: tuple[Answer, ...]


def work_of(name: str, store: Store, courses: Mapping[str, Syllabus] | None = None) -> Work:
    """`courses` are those that count, by key: `{course.key: Syllabus.of(course)}`. By default, all begun."""
    attempts = store.attempts()
    if courses is None:
        begun = dict.fromkeys(attempt.course for attempt in attempts)
        courses = {key: syllabus for key in begun if (syllabus := store.syllabus(key))}
    places = {key: index for index, key in enumerate(courses)}
    answers = tuple(Answer.of(attempt, places.get(attempt.course)) for attempt in attempts)
    return Work(name, datetime.now(UTC), tuple(courses.values()), answers)


def tidy(name: str) -> str:
    r"""A name on one line, as it is shown.

    >>> tidy(" Ada\n  Lovelace\u200b")
    'Ada Lovelace'
    """
    return printable(" ".join(unicodedata.normalize("NFC", name.translate(_INVISIBLE)).split()))


def person(name: str) -> str:
    """The same for all spellings of a name that differ only in letter case, spacing or Unicode form.

    >>> person("ZOË  O’Neil") == person("zoe\N{COMBINING DIAERESIS} o'neil")
    True
    """
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return tidy(folded).replace("’", "'")


_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
