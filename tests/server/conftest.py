"""Real clients, against a server that each test starts on a loopback port."""

import asyncio
import csv
import os
import subprocess
import time
from contextlib import AsyncExitStack
from io import StringIO
from pathlib import Path

import asyncssh
import pyte
import pytest

from benchmarks.class_server import class_server
from benchmarks.sshd import LOOPBACK
from tutor.server.enrol import enrol
from tutor.server.limits import Limits
from tutor.server.serve import listening
from tutor.store.classroom import Classroom
from tutor.store.progress import Store

PATIENCE = 60
LESSON = """---
title: Shifts
---
## One question

```simulate factory
factors:
  shift: day, night
outcome:
  units: 100..900
rows: 3..4
```

```question
id: gap
given: table(factory)
ask: What is the intercept?
answer: intercept(fit("units ~ shift", factory))
```

```question
id: sum
ask: What is two and two?
answer: 2 + 2
```
"""


class Screen:
    """What a student with a terminal sees."""

    def __init__(self, connection, process, size):
        self.connection, self.process, self.output = connection, process, b""
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display)

    def resize(self, columns, rows):
        self._screen.resize(rows, columns)
        self.process.change_terminal_size(columns, rows)

    async def press(self, keys, until):
        self.process.stdin.write(keys.encode())
        while until not in self.text:
            assert await self.read(), f"{until!r} never came:\n{self.text}"
        return self.text

    async def ending(self):
        while await self.read():
            pass
        await self.process.wait_closed()
        return self.output.decode()

    async def read(self):
        data = await asyncio.wait_for(self.process.stdout.read(1 << 16), PATIENCE)
        self.output += data
        self._stream.feed(data)
        return data


class School:
    """A class of ada, who has a key, and of bob and cy, who have passwords."""

    def __init__(self, root):
        self.root, self.folder, self.course, self.port = root, root / "class", root / "course", None
        (self.course / "data").mkdir(parents=True)
        (self.course / "01-shifts.md").write_text(LESSON)
        (self.course / "data" / "own.csv").write_text("g,y\na,1\na,2\nb,4\nb,6\n")
        self.key = asyncssh.generate_private_key("ssh-ed25519")
        (root / "id").touch(0o600)
        self.key.write_private_key(root / "id")
        (root / "roster.csv").write_bytes(b"user,key\nbob,\ncy,\nada," + self.key.export_public_key())
        self.passwords = enrol(self.folder, root / "roster.csv", self.course).passwords

    def connect(self, user, **options):
        proof = {"client_keys": [self.key]} if user == "ada" else {"password": self.passwords.get(user)}
        usual = {"known_hosts": None, "config": None, "agent_path": None, "client_keys": None}
        return asyncssh.connect(LOOPBACK, self.port, username=user, **usual | proof | options)

    async def plain(self, user, typed, env=(), **options):
        async with self.connect(user, **options) as connection:
            done = await connection.run(input=typed, env=env, timeout=PATIENCE)
        assert "Traceback" not in done.stdout
        assert str(self.root) not in done.stdout
        return done

    async def screen(self, user, term="xterm-256color", until="quit", size=(80, 24), **options):
        connection = await self.connect(user)
        process = await connection.create_process(term_type=term, term_size=size, encoding=None, **options)
        screen = Screen(connection, process, size)
        await screen.press("", until)
        return screen

    def ssh(self, *options, user="ada", command=()):
        """OpenSSH's command line."""
        settings = ["IdentityAgent=none", f"UserKnownHostsFile={self.root}/known", "HostKeyAlias=class"]
        settings += ["StrictHostKeyChecking=accept-new", "IdentitiesOnly=yes"]
        fixed = ["ssh", "-Fnone", f"-i{self.root}/id", f"-p{self.port}", *(f"-o{one}" for one in settings)]
        return [*fixed, *options, f"{user}@{LOOPBACK}", *command]

    def run_ssh(self, *options, typed="", env=None, **who):
        return subprocess.run(
            self.ssh(*options, **who),
            input=typed,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            env=os.environ | (env or {}),
        )

    def replies(self, user):
        classroom = Classroom.load(self.folder)
        store = Store(classroom.progress_path(classroom.student(user)))
        try:
            return [attempt.reply for attempt in store.attempts()]
        finally:
            store.close()


@pytest.fixture
def school(tmp_path):
    return School(tmp_path)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """One `tutor serve` for a module's tests, which must not mind each other's progress."""
    school = School(tmp_path_factory.mktemp("served"))
    with class_server(school.folder) as school.server:
        school.port = school.server.port
        yield school


@pytest.fixture
async def limited(school):
    """Serve the school from this process, under limits that a test can reach."""
    async with AsyncExitStack() as stack:

        async def start(**limits):
            school.port = await stack.enter_async_context(
                listening(school.folder, LOOPBACK, 0, Limits(**limits))
            )
            return school

        yield start


@pytest.fixture
def grades(run_tutor):
    def read(folder):
        done = run_tutor("report", folder, "--csv")
        assert done.returncode == 0, done.stderr
        return {row["student"]: int(row["earned"]) for row in csv.DictReader(StringIO(done.stdout))}

    return read


@pytest.fixture
def all_gone():
    """Wait for some processes to end. One that only waits for init to reap it has ended."""

    def is_running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    async def wait(pids):
        deadline = time.monotonic() + PATIENCE
        while any(map(is_running, pids)) and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        return not any(map(is_running, pids))

    return wait
