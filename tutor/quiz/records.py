"""What is kept of a learner's work, and the interface of whatever keeps it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import field
from enum import StrEnum
from typing import NamedTuple, Protocol

from tutor.values import frozen

MAX_REPLY = 1000  # characters in a reply of any kind
OWN_DATA = "own data"  # stands as the course of questions that are made from a learner's file


class Verdict(StrEnum):
    CORRECT = "correct"  # at the first try on this key: the only one that earns the point
    CORRECTED = "corrected"
    WRONG = "wrong"
    SKIPPED = "skipped"
    SHOWN = "shown"

    @property
    def is_right(self) -> bool:
        return self in (Verdict.CORRECT, Verdict.CORRECTED)

    @property
    def closes(self) -> bool:
        return self.is_right or self is Verdict.SHOWN


@frozen
class Attempt:
    """`draw` tells one posing of a question from the next. `id` is unique across machines."""

    id: str
    time: str  # ISO 8601, in UTC
    course: str
    lesson: str
    question: str
    fingerprint: str
    concept: str
    draw: str
    key: str
    reply: str
    verdict: Verdict
    mistake: str | None
    hints: int


class Draw(NamedTuple):
    """A drawn table, as JSON, with the fingerprint of its block and how often that has been redrawn."""

    fingerprint: str
    round: int
    table: str


@frozen
class Bookmark:
    """Where a learner is in a lesson, and with which numbers. A restart begins a new `run`.

    The `step` of a finished placement quiz is the lesson that it suggests.
    """

    course: str
    lesson: str
    run: str
    seed: int
    step: str = ""
    position: int = 0
    hints: int = 0
    finished: bool = False
    draws: Mapping[str, Draw] = field(default_factory=dict)

    @classmethod
    def fresh(cls, course: str, lesson: str, seed: int | None = None) -> "Bookmark":
        return cls(course, lesson, new_run(), seed_or_random(seed))


def new_run() -> str:
    return os.urandom(6).hex()


def seed_or_random(seed: int | None) -> int:
    return int.from_bytes(os.urandom(4)) if seed is None else seed


class Recorder(Protocol):
    """Each call either completes, with everything on disk, or raises TutorError having changed nothing."""

    def record(self, attempt: Attempt, tables: str) -> None:
        """`tables` is a JSON object: the drawn tables that the question was posed on, by name."""

    def attempts(
        self, course: str | None = None, lesson: str | None = None, question: str | None = None, run: str = ""
    ) -> Sequence[Attempt]:
        """Oldest first. With `run`, only those whose draw belongs to it."""

    def latest(self, course: str, most: int) -> Sequence[Attempt]:
        """The last `most` attempts at each concept."""

    def earned(self, course: str) -> set[tuple[str, str]]:
        """The lesson and question of every point earned."""

    def keep(self, bookmark: Bookmark, is_visit: bool = False) -> None:
        """A visit does not start its lesson, nor make it the latest."""

    def bookmark(self, course: str, lesson: str) -> Bookmark | None: ...

    def visited(self, course: str) -> Mapping[str, bool]:
        """For each lesson started, the latest last, whether it was walked to its end."""
