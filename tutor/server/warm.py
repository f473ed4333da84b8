"""The nursery's own program: load the tutor once, then fork for each student, on a single thread."""

import gc
import logging
import os
import selectors
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from tutor.server import desk
from tutor.server.logs import start_logging
from tutor.server.preload import Shelf, preload
from tutor.server.ticket import Exit, Ticket

log = logging.getLogger("tutor.server.warm")


class Parent:
    def __init__(self, control: socket.socket, shelf: Shelf) -> None:
        self._control, self._shelf = control, shelf
        self._lifelines: dict[int, socket.socket] = {}  # by process id
        self._selector = selectors.DefaultSelector()
        self._woken, self._wake = socket.socketpair()

    def run(self) -> None:
        """Until the server has gone."""
        self._wake.setblocking(False)
        signal.set_wakeup_fd(self._wake.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for source in (self._control, self._woken):
            self._selector.register(source, selectors.EVENT_READ)
        try:
            self._control.sendall(b".")
            while self._turn():
                pass
        except ConnectionError:
            pass
        finally:
            for pid in self._lifelines:
                os.kill(pid, signal.SIGKILL)
            for pid in self._lifelines:
                os.waitpid(pid, 0)

    def _turn(self) -> bool:
        key, _ = self._selector.select()[0]
        if key.fileobj is self._woken:
            self._woken.recv(4096)
            self._reap()
        elif key.fileobj is self._control:
            message, descriptors, _, _ = socket.recv_fds(self._control, 1, 2)
            if not message:
                return False
            self._fork(*descriptors)
        else:
            self._selector.unregister(key.fileobj)
            os.kill(key.data, signal.SIGKILL)  # not yet reaped, so the id is still its own
        return True

    def _fork(self, terminal: int, descriptor: int) -> None:
        lifeline = socket.socket(fileno=descriptor)
        with lifeline.makefile("rb") as lines:
            ticket = Ticket.decode(lines.readline())
        course = self._shelf.course(Path(ticket.course_folder))
        try:
            pid = os.fork()
        except OSError as error:
            log.error("%s: could not be started: %s", ticket.name, error.strerror)
            lifeline.close()
        else:
            if pid == 0:
                status = Exit.FAULT
                try:
                    status = desk.sit(ticket, course, terminal)
                finally:
                    os._exit(status)
            self._lifelines[pid] = lifeline
            self._selector.register(lifeline, selectors.EVENT_READ, pid)
        os.close(terminal)

    def _reap(self) -> None:
        while self._lifelines:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if not pid:
                return
            with self._lifelines.pop(pid) as lifeline, suppress(KeyError, OSError):  # if it was already cut
                self._selector.unregister(lifeline)
                lifeline.sendall(b"%d" % os.waitstatus_to_exitcode(status))


def main(control: str, course_folder: str) -> None:
    start_logging(sys.stderr)
    # Python's collector writes to each object that it visits, which would copy the shared pages.
    gc.disable()
    shelf = Shelf()
    preload(shelf.course(Path(course_folder)))
    gc.collect()
    gc.freeze()
    Parent(socket.socket(fileno=int(control)), shelf).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
