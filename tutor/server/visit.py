"""One SSH session: a student's process, from its start to the last word on their screen."""

import logging
import os
import signal
import termios
import time
from collections.abc import Mapping

import asyncssh

from tutor.server import terminal
from tutor.server.limits import Limits
from tutor.server.nursery import Child, Nursery
from tutor.server.relay import Relay
from tutor.server.ticket import Exit, Ticket
from tutor.store.classroom import Classroom, Student

_USUAL_SIZE = (80, 24)
_SAVED = "Your answers are saved."
_FAULT = "The tutor stopped because of a fault of its own. Please tell your instructor."
_ENDINGS: Mapping[int | None, str] = {
    Exit.OUT_OF_MEMORY: "That needed more memory than one student may use. Sign in again, and try less.",
    -signal.SIGPROF: "That needed more computing than one student may use. Sign in again, and try less.",
}

log = logging.getLogger(__name__)


class Visit(asyncssh.SSHServerSession[bytes]):
    """Only a plain login is granted. The base class refuses commands and subsystems, such as SFTP."""

    def __init__(self, classroom: Classroom, student: Student, nursery: Nursery, limits: Limits) -> None:
        self._classroom, self._student, self._nursery, self._limits = classroom, student, nursery, limits
        self._channel: asyncssh.SSHServerChannel[bytes] | None = None
        self._relay: Relay | None = None
        self._child: Child | None = None
        self._has_pty = self._is_full_screen = self.is_over = False
        self.last_heard = time.monotonic()

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(self._limits.backlog_bytes)

    def shell_requested(self) -> bool:
        return not self.is_over

    def session_started(self) -> None:
        assert self._channel
        term = self._channel.get_terminal_type()
        environment = terminal.vetted_environment(term, self._channel.get_environment_bytes())
        self._has_pty, self._is_full_screen = term is not None, environment["TERM"] != "dumb"
        try:
            self._start(self._channel, environment)
        except OSError as error:
            log.error("%s: could not be started: %s", self._student.name, error.strerror)
            self.end("The server is too busy just now. Try again in a minute.")

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._relay and self._has_pty:
            columns = min(width or _USUAL_SIZE[0], self._limits.columns)
            rows = min(height or _USUAL_SIZE[1], self._limits.rows)
            termios.tcsetwinsize(self._relay.descriptor, (rows, columns))

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self.last_heard = time.monotonic()
        if self._relay:
            self._relay.type(data)

    def eof_received(self) -> bool:
        if self._relay and not self._is_full_screen:
            self._relay.end_input()
        return True  # there is still output to send

    def pause_writing(self) -> None:
        if self._relay:
            self._relay.pause()

    def resume_writing(self) -> None:
        if self._relay:
            self._relay.resume()

    def connection_lost(self, exc: Exception | None) -> None:
        self._channel = None
        self.end()

    def end(self, reason: str = "", status: int = Exit.REFUSED) -> None:
        """Kill the process, if it still runs. Nothing is lost: an answer is on disk before it is marked."""
        if self.is_over:
            return
        self.is_over = True
        if self._child:
            self._child.kill()
            log.info("%s: left", self._student.name)
        if self._relay:
            self._relay.close()
        self._child = self._relay = None
        if self._channel and not self._channel.is_closing():
            if reason:
                words = f"\n{reason}\n{_SAVED}\n".replace("\n", "\r\n" if self._has_pty else "\n")
                self._channel.write(terminal.RESTORE * self._is_full_screen + words.encode())
            self._channel.exit(status)

    def _start(self, channel: asyncssh.SSHServerChannel[bytes], environment: dict[str, str]) -> None:
        erase = channel.get_terminal_mode(asyncssh.PTY_VERASE)
        ours, theirs = terminal.open_pty(erase) if self._has_pty else terminal.open_pipe()
        try:
            self._relay = Relay(channel, ours)
            self.terminal_size_changed(*channel.get_terminal_size())
            ticket = Ticket(
                self._student.name,
                str(self._classroom.course_folder),
                str(self._classroom.progress_path(self._student)),
                environment,
                self._is_full_screen,
                self._limits,
            )
            self._child = self._nursery.start(ticket, theirs, self._exited)
        finally:
            os.close(theirs)

    def _exited(self, status: int | None) -> None:
        if self._relay:
            self._relay.drain()
        if status in (Exit.DONE, Exit.REFUSED, Exit.INTERRUPTED):
            self.end(status=status)
        else:
            reason = _ENDINGS.get(status, _FAULT)
            log.warning("%s: ended with status %s, and told: %s", self._student.name, status, reason)
            self.end(reason)
