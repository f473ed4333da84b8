"""`tutor serve`: listen, until told to stop."""

import asyncio
import errno
import logging
import os
import resource
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import asyncssh

from tutor.errors import TutorError
from tutor.server.gate import Gate
from tutor.server.limits import Limits
from tutor.server.login import Login
from tutor.server.logs import start_logging
from tutor.server.nursery import Nursery
from tutor.server.terminal import LOCALE_VARIABLES
from tutor.store.classroom import Classroom
from tutor.store.whole import PRIVATE, write_whole

HOST_KEY = "host_key"
_REFRESH_SECONDS = 0.5
_GOODBYE_SECONDS = 0.3
_KEEPALIVES = 5
_FILES_PER_CONNECTION = 4

log = logging.getLogger(__name__)


def serve(folder: Path, host: str, port: int) -> None:
    async def until_stopped() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # respect nohup
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with listening(folder, host, port, Limits()) as bound:
            print(f"Listening on {f'[{host}]' if ':' in host else host}:{bound}", flush=True)
            await stop.wait()

    os.umask(0o077)
    start_logging(sys.stderr)
    asyncio.run(until_stopped())


@asynccontextmanager
async def listening(folder: Path, host: str, port: int, limits: Limits) -> AsyncIterator[int]:
    """Serve a class for the length of the block, which is given the port."""
    gate = Gate(folder, limits)
    classroom = gate.refresh()
    classroom.course()  # so that a course that has moved is the instructor's error, and not each student's
    key = _host_key(classroom)
    _allow_files(_FILES_PER_CONNECTION * (limits.connections + limits.pending_logins))
    with _bind(host, port) as listener, closing(Nursery(classroom.course_folder)) as nursery:
        await nursery.ready()
        acceptor = await asyncssh.listen(
            sock=listener,
            backlog=limits.pending_logins,
            server_factory=lambda: Login(gate, nursery),
            server_host_keys=[key],
            config=None,
            gss_host=None,
            kbdint_auth=False,
            agent_forwarding=False,
            accept_env=[*LOCALE_VARIABLES, "NO_COLOR"],
            encoding=None,
            line_editor=False,
            window=limits.backlog_bytes,
            max_startups=None,  # the gate keeps this limit
            max_sessions=1,
            max_auth_tries=limits.tries_per_login,
            login_timeout=limits.login_seconds,
            keepalive_interval=limits.silent_link_seconds / (_KEEPALIVES + 1),
            keepalive_count_max=_KEEPALIVES,
        )
        log.info(
            "%d enrolled. The host key's fingerprint is %s", len(classroom.enrolled), key.get_fingerprint()
        )
        watch = asyncio.create_task(_watch(gate))
        try:
            yield acceptor.get_port()
        finally:
            watch.cancel()
            acceptor.close()
            guests = gate.guests
            for guest in guests:
                guest.dismiss("The server is stopping. Sign in again later.")
            await asyncio.sleep(_GOODBYE_SECONDS * bool(guests))


async def _watch(gate: Gate) -> None:
    while True:
        await asyncio.sleep(_REFRESH_SECONDS)
        gate.refresh()


def _host_key(classroom: Classroom) -> asyncssh.SSHKey:
    path = classroom.folder / HOST_KEY
    try:
        classroom.folder.chmod(0o700)  # a copy from a backup may have been left open
        if not path.exists():
            write_whole(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key(), PRIVATE)
        return asyncssh.read_private_key(path)
    except OSError as error:
        remedy = "Serve a class from the account that owns its folder."
        raise TutorError(
            f"the host key cannot be kept here: {error.strerror}", remedy, file=str(path)
        ) from None
    except ValueError:
        remedy = "Restore it from a backup. Or delete it, and tell the students that the key has changed."
        raise TutorError("this host key is damaged", remedy, file=str(path)) from None


def _bind(host: str, port: int) -> socket.socket:
    try:
        # Of a name's addresses, IPv4 comes first: it is the one that every student can reach.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        return socket.create_server(address, family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError) as error:
        remedies = {
            errno.EADDRINUSE: "Stop the program that has that port, or choose another with --port.",
            errno.EACCES: "Choose a port above 1023.",
        }
        number = getattr(error, "errno", 0)
        remedy = remedies.get(number, "Give --host an address of this machine, or 0.0.0.0 for all of them.")
        why = f": {os.strerror(number)}" if number in errno.errorcode else ""
        raise TutorError(f"cannot listen on {host}:{port}{why}", remedy) from None


def _allow_files(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(count, hard)), hard))
