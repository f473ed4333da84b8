"""The server's handle on the warm process that forks the students' processes.

Each student's process has a lifeline: a socket that carries its ticket to the nursery and its exit status
back. When the server's end closes, for whatever reason, the nursery kills the process. multiprocessing's fork
server has no such tie, blocks the event loop on each start, and keeps quiet about a failed warm-up.
"""

import asyncio
import logging
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tutor.errors import TutorError
from tutor.hosting import HOSTED
from tutor.server.ticket import Ticket

_SETTINGS = {HOSTED: "1", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}  # a fork keeps no threads

log = logging.getLogger(__name__)


class Child:
    """`on_exit` gets the exit status, the negative of a fatal signal, or None if the nursery was lost."""

    def __init__(self, lifeline: socket.socket, on_exit: Callable[[int | None], None]) -> None:
        self._lifeline, self._on_exit = lifeline, on_exit
        asyncio.get_running_loop().add_reader(lifeline, self._hear)

    def kill(self) -> None:
        if self._lifeline.fileno() >= 0:
            asyncio.get_running_loop().remove_reader(self._lifeline)
            self._lifeline.close()

    def _hear(self) -> None:
        status = None
        with suppress(OSError, ValueError):
            status = int(self._lifeline.recv(16))
        self.kill()
        self._on_exit(status)


class Nursery:
    def __init__(self, course_folder: Path) -> None:
        self._course_folder = course_folder
        self._launch()

    async def ready(self) -> None:
        if not await asyncio.get_running_loop().sock_recv(self._control, 1):
            raise TutorError("the tutor could not be loaded for the students", "The reason is above.")

    def start(self, ticket: Ticket, terminal: int, on_exit: Callable[[int | None], None]) -> Child:
        if self._process.poll() is not None:
            log.error("The nursery ended with status %s. Starting another.", self._process.returncode)
            self._control.close()
            self._launch()
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall(ticket.encode())
            socket.send_fds(self._control, [b"."], [terminal, theirs.fileno()])
            return Child(ours.dup(), on_exit)

    def close(self) -> None:
        """Return once no student's process is left."""
        self._control.close()
        self._process.wait()

    def _launch(self) -> None:
        """A new interpreter and not a fork, so that no student's process ever holds the server's keys."""
        self._control, theirs = socket.socketpair()
        self._control.setblocking(False)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("TEXTUAL")}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "tutor.server.warm", str(theirs.fileno()), self._course_folder],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=inherited | _SETTINGS,
                start_new_session=True,  # Ctrl+C is for the server, which says goodbye first
            )
