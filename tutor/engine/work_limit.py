"""A bound on the work that a stranger's lesson can ask for.

Work is counted, not timed, so a lesson passes or fails alike on every machine. Each costly operation states
its price before it starts. A step stands for about a microsecond, or for some 40 bytes that are kept.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tutor.errors import TutorError

MAX_STEPS = 10_000_000

_paying: ContextVar["Allowance | None"] = ContextVar("paying", default=None)


class OverworkError(TutorError):
    def __init__(self) -> None:
        super().__init__(
            "this takes the lesson past its limit of work",
            "Use less data, fewer or narrower models, or a looser `require`; or split the lesson in two.",
        )


class Allowance:
    """The steps that one draw of one lesson may still take."""

    def __init__(self) -> None:
        self.left: float = MAX_STEPS

    def renew(self) -> None:
        self.left = MAX_STEPS

    @contextmanager
    def paying(self, steps: float = 0) -> Iterator[None]:
        """Pay for `steps`, and for all that is spent inside the block."""
        token = _paying.set(self)
        try:
            spend(steps)
            yield
        finally:
            _paying.reset(token)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """For work that a learner may ask for again and again: it has the same bound, and uses none up."""
        left, self.left = self.left, MAX_STEPS
        try:
            yield
        finally:
            self.left = left


def spend(steps: float) -> None:
    """Outside a lesson, as in `tutor fit`, work is free."""
    if allowance := _paying.get():
        allowance.left -= steps
        if allowance.left < 0:
            raise OverworkError
