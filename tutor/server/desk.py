"""A student's own process, just after the fork: its terminal, its limits, and then the tutor."""

import fcntl
import gc
import logging
import os
import resource
import signal
import sqlite3
import sys
import termios
from contextlib import redirect_stderr, suppress
from pathlib import Path
from typing import TextIO

from tutor.course.catalog import Course
from tutor.errors import TutorError
from tutor.hosting import HOSTED
from tutor.plain import home
from tutor.plain.takeover import take_over
from tutor.quiz.session import Session
from tutor.server.limits import Limits
from tutor.server.logs import start_logging
from tutor.server.ticket import Exit, Ticket
from tutor.store.database import StoreError
from tutor.store.progress import Store
from tutor.tui import start

_NICENESS = 5  # everyone's keys pass through the server, so it goes first
_COLLECT_EVERY = (700, 3, 2)  # a finished lesson is old garbage, and would hold 4 MB at Python's own pace

log = logging.getLogger(__name__)


class StudentStore(Store):
    """Bounded in size. Its troubles are the instructor's to mend, so their details go to the log."""

    def __init__(self, path: Path, most_bytes: int) -> None:
        super().__init__(path)
        self._most_bytes = most_bytes

    def _connect(self) -> sqlite3.Connection:
        is_new = self._connection is None
        connection = super()._connect()
        if is_new:
            (page,) = connection.execute("PRAGMA page_size").fetchone()
            connection.execute(f"PRAGMA max_page_count = {self._most_bytes // page}")
        return connection

    def _error(self, words: tuple[str, str]) -> StoreError:
        log.error("%s: %s (a student's limit is %d MB)", self.path, words[0], self._most_bytes // 10**6)
        return StoreError("your progress cannot be saved or read just now", "Please tell your instructor.")


def sit(ticket: Ticket, course: Course | None, terminal: int) -> Exit:
    """Draws need no reseeding here: each is seeded from the operating system, when it is made."""
    server_log = _attach(terminal)
    start_logging(server_log)
    try:
        os.environ.clear()
        os.environ.update(ticket.environment | {HOSTED: "1"})
        confine(ticket.limits)
        if course is None:
            raise TutorError("The course cannot be opened just now.", "Please tell your instructor.")
        session = Session(course, StudentStore(Path(ticket.progress_path), ticket.limits.store_bytes))
        if ticket.is_full_screen:
            with redirect_stderr(server_log):  # where Textual prints a traceback
                trail = start.run(session, None)
            take_over(trail)
        else:
            home.run(session, None)
    except TutorError as error:
        print(error, flush=True)
        return Exit.REFUSED
    except KeyboardInterrupt:
        print(flush=True)
        return Exit.INTERRUPTED
    except (Exception, SystemExit) as error:
        if isinstance(error.__cause__ or error, MemoryError):
            return Exit.OUT_OF_MEMORY
        log.exception("%s: the tutor failed", ticket.name)
        return Exit.FAULT
    return Exit.DONE


def _attach(terminal: int) -> TextIO:
    """Keep the terminal and the log, and nothing else of the parent's: no other student's lifeline."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGPROF):  # nohup, say, would have us ignore one
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.setsid()
    if os.isatty(terminal):
        fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
    os.dup2(terminal, 0)
    os.dup2(2, 3)
    os.dup2(0, 1)
    os.dup2(0, 2)
    os.closerange(4, resource.getrlimit(resource.RLIMIT_NOFILE)[0])

    def stream(descriptor: int, mode: str) -> TextIO:
        return open(descriptor, mode, 1, "utf-8", "replace", closefd=False)  # type: ignore[return-value]

    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        setattr(sys, name, stream(descriptor, "w" if descriptor else "r"))
        setattr(sys, f"__{name}__", getattr(sys, name))
    return stream(3, "w")


def confine(limits: Limits) -> None:
    """The kernel enforces both limits, so they hold inside numpy too. SIGPROF's default is to kill."""

    def renew(*_: object) -> None:
        signal.setitimer(signal.ITIMER_PROF, limits.cpu_seconds)

    renew()
    signal.signal(signal.SIGALRM, renew)
    signal.setitimer(signal.ITIMER_REAL, limits.cpu_period_seconds, limits.cpu_period_seconds)
    with suppress(ValueError):  # a lower limit is already in force
        resource.setrlimit(resource.RLIMIT_DATA, (limits.memory_bytes, limits.memory_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.nice(_NICENESS)
    gc.freeze()
    gc.collect()  # of nothing: it makes the collector pace itself by this process's objects alone
    gc.set_threshold(*_COLLECT_EVERY)
    gc.enable()
