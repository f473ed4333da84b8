"""What a student can and cannot do."""

import asyncio
import re
import shutil
from pathlib import Path

import asyncssh
import pytest

from benchmarks.class_server import descendants
from benchmarks.pty_program import ENTER, Program
from benchmarks.sshd import LOOPBACK
from tutor.course.catalog import BUILT_IN_FOLDER
from tutor.server.terminal import vetted_environment

needs_openssh = pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH's client is not installed")
COLOUR = re.compile(rb"\x1b\[([\d;]*;)?3[1-68][;m]")


@needs_openssh
def test_openssh_signs_in_with_a_password_and_a_lesson_is_taken_full_screen(served, grades):
    with Program(served.ssh(user="CY")) as ssh:
        ssh.wait_for("password:")
        ssh.send(served.passwords["cy"] + ENTER)
        ssh.wait_for("quit")
        ssh.send(ENTER)
        ssh.wait_for("What is the intercept?")
        ssh.send("skip" + ENTER + ENTER)
        ssh.wait_for("two and two")
        ssh.send("4" + ENTER)
        ssh.wait_for("Correct")
        assert grades(served.folder)["cy"] == 1
        ssh.send("\x03")
        assert ssh.wait() == 0


@needs_openssh
def test_openssh_with_a_key_and_no_pty_gets_plain_mode_until_its_input_ends(served):
    done = served.run_ssh("-T", typed="restart shifts\n-17\n")
    assert (done.returncode, "Not yet" in done.stdout, "\x1b" in done.stdout) == (0, True, False)
    assert served.replies("ada")[-1] == "-17"


@needs_openssh
@pytest.mark.parametrize(("options", "command"), [((), ["echo", "hello"]), (["-s"], ["sftp"])])
def test_openssh_gets_no_command_and_no_file_transfer(served, options, command):
    done = served.run_ssh(*options, command=command)
    assert (done.returncode, done.stdout, "request failed" in done.stderr) == (255, "", True)


async def test_nothing_is_forwarded(served, tmp_path):
    async with served.connect("bob") as connection:
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_connection(LOOPBACK, served.port)
        async with await asyncio.start_unix_server(lambda *_: None, tmp_path / "own"):
            with pytest.raises(asyncssh.ChannelOpenError):
                await connection.open_unix_connection(str(tmp_path / "own"))
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.start_server(lambda *_: None, LOOPBACK, 0)
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.start_unix_server(lambda: None, str(tmp_path / "new"))


async def test_only_ones_own_key_or_password_lets_one_in_and_every_refusal_is_alike(served):
    async def refusal(user, **proof):
        with pytest.raises(asyncssh.PermissionDenied) as caught:
            await served.connect(user, **{"client_keys": None, "password": None} | proof)
        return caught.value.reason.replace(user, "")

    reasons = await asyncio.gather(
        refusal("bob"),
        refusal("bob", client_keys=[served.key]),
        refusal("bob", password=served.passwords["cy"]),
        refusal("ada", password=""),
        refusal("ada", client_keys=[asyncssh.generate_private_key("ssh-ed25519")]),
        refusal("../bob", password=served.passwords["bob"]),
        refusal("nobody", password="wrong"),
    )
    assert len(set(reasons)) == 1
    for user in ("ada", "bob", "nobody"):
        methods = await asyncssh.get_server_auth_methods(LOOPBACK, served.port, user, config=None)
        assert sorted(methods) == ["password", "publickey"]


async def test_each_student_has_their_own_draw_and_keeps_it(served):
    async def numbers(user, typed):
        return re.findall(r"\b[1-9]\d\d\b", (await served.plain(user, typed)).stdout)

    ada, bob = await numbers("ada", "restart shifts\n"), await numbers("bob", "restart shifts\n")
    assert len(ada) >= 6
    assert ada != bob
    assert await numbers("ada", "shifts\n") == ada


async def test_the_screen_follows_the_window_and_an_absurd_size_is_bounded(served):
    screen = await served.screen("bob")
    screen.resize(120, 40)
    while "quit" not in screen.text.split("\n")[39]:
        assert await screen.read()
    screen.process.change_terminal_size(2**31, 2**31)
    screen.process.stdin.write(b"q")
    await screen.ending()
    assert screen.process.exit_status == 0
    screen.connection.close()


async def test_a_dumb_terminal_gets_plain_mode_with_line_editing(served):
    screen = await served.screen("bob", "dumb", until=">", term_modes={asyncssh.PTY_VERASE: 8})
    await screen.press("\x1a\x15laé\x08b\r", "Which data?")
    screen.process.stdin.write_eof()
    assert "\x1b" not in await screen.ending()
    assert screen.process.exit_status == 0
    screen.connection.close()


async def test_each_students_locale_and_colours_are_their_own(served):
    usual = await served.screen("bob")
    bare = await served.screen("cy", env={"LANG": "C", "NO_COLOR": "1"})
    assert (usual.output.isascii(), bool(COLOUR.search(usual.output))) == (False, True)
    assert (bare.output.isascii(), bool(COLOUR.search(bare.output))) == (True, False)
    usual.connection.close()
    bare.connection.close()


@pytest.mark.parametrize(
    ("term", "sent", "expected"),
    [
        (None, {}, ("dumb", "C.UTF-8")),
        ("../../x", {}, ("dumb", "C.UTF-8")),
        ("vt100", {}, ("vt100", "C")),
        ("xterm", {b"LANG": b"en_GB.UTF-8", b"LC_ALL": b"POSIX"}, ("xterm", "C")),
        ("xterm", {b"LC_CTYPE": b"UTF-8", b"XDG_DATA_HOME": b"/x"}, ("xterm", "C.UTF-8")),
    ],
)
def test_a_client_chooses_a_terminal_and_an_alphabet_and_nothing_else(term, sent, expected):
    assert vetted_environment(term, sent) == dict(zip(("TERM", "LANG"), expected, strict=True))


@pytest.mark.parametrize("data", ["own.csv", "penguins"])
async def test_the_lab_opens_only_listed_data_and_shows_no_path_of_the_servers(served, data):
    typed = f"lab\n../class/class.json\n{data}\n\n\nr\npython\nstata\n"
    shown = (await served.plain("bob", typed)).stdout
    assert "is not among the data sets" in shown
    assert f'"data/{data.removesuffix(".csv")}.csv"' in shown
    assert str(BUILT_IN_FOLDER) not in shown


async def test_a_students_process_holds_nothing_of_anothers_and_ends_with_its_link(served, all_gone):
    first, before = await served.screen("bob"), descendants(served.server.process.pid)
    second = await served.screen("cy")
    (new,) = set(descendants(served.server.process.pid)) - set(before)

    def held(pid):
        links = (str(path.readlink()) for path in Path(f"/proc/{pid}/fd").iterdir())
        return {link for link in links if link.startswith(("socket:", "/dev/pt"))}

    assert held(new).isdisjoint(held(before[0]) | held(before[-1]) | held(served.server.process.pid))
    second.connection.abort()
    assert await all_gone([new])
    first.connection.close()


async def test_a_long_piped_script_is_read_to_its_end(served):
    done = await served.plain("bob", ("x" * 100_000 + "\n") * 20 + "lab\n")
    assert (done.exit_status, "Which data?" in done.stdout) == (0, True)
