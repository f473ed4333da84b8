"""OpenSSH's own server on a loopback port, with keys and settings that are thrown away afterwards."""

import os
import pwd
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LOOPBACK = "127.0.0.1"
SSHD = shutil.which("sshd", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
IS_INSTALLED = bool(SSHD and shutil.which("ssh"))

_START_SECONDS = 30
_SETTINGS = """
ListenAddress {host}:{port}
HostKey {folder}/host
AuthorizedKeysFile {folder}/user.pub
AuthenticationMethods publickey
PidFile none
StrictModes no
UsePAM no
DisableForwarding yes
MaxStartups 1000
# Keep the login away from the start-up files, and the progress, of whoever runs this.
PermitUserRC no
SetEnv HOME={folder}
"""


@dataclass(frozen=True)
class Sshd:
    port: int
    folder: Path
    pid: int  # the listener, from which every login descends

    def ssh(self, command: Sequence[str], env: Mapping[str, str] = {}, pty: bool = True) -> list[str]:
        """The client's command line. A login has no locale but what `env` gives; TERM is the client's own."""
        options = {
            "IdentityFile": self.folder / "user",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "UserKnownHostsFile": self.folder / "known_hosts",
            "HostKeyAlias": "scratch",
            "BatchMode": "yes",
            "LogLevel": "error",
            "EscapeChar": "none",
            "RequestTTY": "force" if pty else "no",
            "User": pwd.getpwuid(os.getuid()).pw_name,
            "Port": self.port,
        }
        remote = shlex.join(["exec", "env", *(f"{name}={value}" for name, value in env.items()), *command])
        return ["ssh", "-Fnone", *(f"-o{name}={value}" for name, value in options.items()), LOOPBACK, remote]


@contextmanager
def sshd() -> Iterator[Sshd]:
    """Serve the current user, and no one else, until the block ends."""
    assert SSHD, "OpenSSH's server is not installed"
    if os.getuid() == 0:  # root's sshd insists on this folder, which only its service makes
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="sshd-") as name:
        folder, port = Path(name), _free_port()
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        (folder / "known_hosts").write_text(f"scratch {(folder / 'host.pub').read_text()}")
        (folder / "settings").write_text(_SETTINGS.format(host=LOOPBACK, port=port, folder=folder))
        (log := folder / "log").touch()
        with subprocess.Popen([SSHD, "-D", "-f", folder / "settings", "-E", log]) as server:
            try:
                deadline = time.monotonic() + _START_SECONDS
                while "Server listening" not in log.read_text():
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(f"sshd did not start:\n{log.read_text()}")
                    time.sleep(0.01)
                yield Sshd(port, folder, server.pid)
            finally:
                server.terminate()


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
