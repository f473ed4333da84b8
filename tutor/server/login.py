"""One SSH connection. asyncssh refuses every kind of forwarding that is not granted here, and none is."""

import asyncio
import logging
import time

import asyncssh

from tutor.server import passwords
from tutor.server.gate import Gate
from tutor.server.nursery import Nursery
from tutor.server.roster import key_text
from tutor.server.visit import Visit
from tutor.store.classroom import Classroom, Student, folded

PARTING_SECONDS = 2  # for a client to show why it is being put out

log = logging.getLogger(__name__)


class Login(asyncssh.SSHServer):
    """Every name is offered the same methods and meets the same delays, enrolled or not."""

    def __init__(self, gate: Gate, nursery: Nursery) -> None:
        self._gate, self._nursery = gate, nursery
        self._student: Student | None = None
        self._proof = ""  # the key or password hash that was last matched
        self._visit: Visit | None = None
        self._refusal = ""
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self.address = str(conn.get_extra_info("peername", ("unknown",))[0])
        self._gate.arrive(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._gate.leave(self)
        if self._timer:
            self._timer.cancel()

    def public_key_auth_supported(self) -> bool:
        return True

    def password_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        student, offered = self._gate.refresh().student(username), key_text(key)
        if student is None or student.key != offered:
            return False
        self._proof = offered
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        throttle, who = self._gate.throttle, (self.address, folded(username))
        await asyncio.sleep(throttle.delay(who))
        student = self._gate.refresh().student(username)
        stored = student.password_hash if student else ""
        if passwords.matches(password, stored):
            throttle.succeeded(who)
            self._proof = stored
            return True
        throttle.failed(who)
        # An unknown name is left out of the log, since it may be a password typed in the wrong place.
        log.warning("%s: wrong password from %s", student.name if student else "(unknown)", self.address)
        await asyncio.sleep(self._gate.limits.first_delay_seconds)
        return False

    def auth_completed(self) -> None:
        classroom = self._gate.refresh()
        self._student = classroom.student(self._connection.get_extra_info("username"))
        if self._student is None or not self.is_welcome(classroom):
            self.dismiss("Your sign-in is no longer valid. Ask your instructor.")
        elif self._gate.admit(self, self._student):
            log.info("%s: signed in from %s", self._student.name, self.address)
            self._signed_in = time.monotonic()
            self._check_idle()
        else:
            self.dismiss("The class is full just now. Try again in a few minutes.")

    def session_requested(self) -> Visit:
        if self._refusal or self._student is None:
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_ADMINISTRATIVELY_PROHIBITED, self._refusal)
        if self._visit:
            self._visit.end()
        self._visit = Visit(self._gate.refresh(), self._student, self._nursery, self._gate.limits)
        return self._visit

    def is_welcome(self, classroom: Classroom) -> bool:
        student = self._student and classroom.student(self._student.name)
        return (
            student is not None and bool(self._proof) and self._proof in (student.key, student.password_hash)
        )

    def dismiss(self, reason: str) -> None:
        self._gate.leave(self)
        self._refusal = reason
        if self._timer:
            self._timer.cancel()
        if self._student:
            log.info("%s: told: %s", self._student.name, reason)
        if self._visit and not self._visit.is_over:
            self._visit.end(reason)
            self._timer = asyncio.get_running_loop().call_later(PARTING_SECONDS, self._connection.abort)
        else:
            self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, reason)

    def _check_idle(self) -> None:
        allowed = self._gate.limits.idle_seconds
        left = (self._visit.last_heard if self._visit else self._signed_in) + allowed - time.monotonic()
        if left > 0:
            self._timer = asyncio.get_running_loop().call_later(left, self._check_idle)
        else:
            self.dismiss(f"Nothing was typed for {allowed / 60:.0f} minutes.")
