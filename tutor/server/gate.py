"""What all connections share: who is enrolled just now, who is in, and who must make room."""

import logging
from collections import Counter
from pathlib import Path
from typing import Protocol

from tutor.errors import TutorError
from tutor.server.limits import Limits
from tutor.server.throttle import Throttle
from tutor.store.classroom import REGISTER, Classroom, Student

log = logging.getLogger(__name__)


class Guest(Protocol):
    address: str

    def is_welcome(self, classroom: Classroom) -> bool: ...

    def dismiss(self, reason: str) -> None: ...


class Gate:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.limits, self.throttle = limits, Throttle(limits)
        self._folder = folder.absolute()
        self._stamp = self._read_stamp()
        self._classroom = Classroom.load(self._folder)
        self._pending: dict[Guest, None] = {}  # both oldest first
        self._admitted: dict[Guest, str] = {}

    @property
    def guests(self) -> list[Guest]:
        return [*self._pending, *self._admitted]

    def refresh(self) -> Classroom:
        """The class as it is on disk. Whoever has lost their right to be in it is put out."""
        if (stamp := self._read_stamp()) != self._stamp:
            self._stamp = stamp
            try:
                self._classroom = Classroom.load(self._folder)
            except TutorError as error:
                log.error("No one can sign in until this is put right.\n%s", error)
                self._classroom = Classroom(self._folder)
            for guest in [one for one in self._admitted if not one.is_welcome(self._classroom)]:
                guest.dismiss("Your sign-in is no longer valid. Ask your instructor.")
        return self._classroom

    def arrive(self, guest: Guest) -> None:
        """The busiest address gives way, so that one host's idle sockets cannot keep a class out."""
        self._pending[guest] = None
        if len(self._pending) > self.limits.pending_logins:
            ((busiest, _),) = Counter(one.address for one in self._pending).most_common(1)
            next(one for one in self._pending if one.address == busiest).dismiss("Too many are signing in.")

    def admit(self, guest: Guest, student: Student) -> bool:
        """A student's oldest connection gives way, since it is usually one whose link has dropped."""
        own = [one for one, name in self._admitted.items() if name == student.name]
        if len(own) >= self.limits.connections_per_student:
            own[0].dismiss("You have signed in somewhere else.")
        if len(self._admitted) >= self.limits.connections:
            return False
        self._pending.pop(guest, None)
        self._admitted[guest] = student.name
        return True

    def leave(self, guest: Guest) -> None:
        self._pending.pop(guest, None)
        self._admitted.pop(guest, None)

    def _read_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = (self._folder / REGISTER).stat()
        except OSError:
            return None
        return status.st_ino, status.st_ctime_ns, status.st_size
