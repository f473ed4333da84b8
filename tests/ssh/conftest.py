"""Every test here runs the real program, behind OpenSSH's real server and client."""

import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.measure import TUTOR
from benchmarks.pty_program import Program
from benchmarks.sshd import IS_INSTALLED, sshd


@pytest.fixture(scope="package")
def server():
    if not IS_INSTALLED:
        pytest.skip("OpenSSH is not installed")
    with sshd() as server:
        yield server


@pytest.fixture
def ssh(server):
    """The client's command line, with this test's own progress folder."""

    def command_line(command, env=None, pty=True, via=None):
        env = {"LANG": "C.UTF-8"} if env is None else env
        through = replace(server, port=via.port) if via else server
        return through.ssh([*map(str, command)], {"XDG_DATA_HOME": os.environ["XDG_DATA_HOME"], **env}, pty)

    return command_line


@pytest.fixture
def login(ssh):
    """Run `tutor` with these arguments, or else `command`, from a terminal of our own."""
    with ExitStack() as programs:

        def login(*arguments, command=None, term="xterm-256color", size=(80, 24), **options):
            line = ssh(command or [TUTOR, *arguments], **options)
            return programs.enter_context(Program(line, {"TERM": term}, size))

        yield login


@pytest.fixture
def lesson():
    """Maths, two plots, and a question of each kind."""
    return Path(__file__).with_name("every-kind.md")


@pytest.fixture
def finish():
    """Earn every point of `lesson` with letters, digits and Enter. Gives the screens on the way."""

    def finish(program, enter="\r"):
        screens = []
        for awaited, typed in [
            ("is the baseline", ""),
            ("Parallel lines", ""),
            ("What is the intercept?", "22\r"),
            ("Which shift is coded 0?", "b\r"),
            ("Which are columns?", "a c\r"),
            ("Fill in the table", "22\r7\r"),
            ("What sign has", "positive\r"),
            ("Which way does", "up\r"),
            ("its own mean", " + shift\r"),
        ]:
            screens.append(program.wait_for(awaited))
            program.send(f"{typed}\r".replace("\r", enter))
        return [*screens, program.wait_for("7 of 7 points")]

    return finish
