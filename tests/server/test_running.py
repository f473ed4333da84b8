"""Changes to a class while it is served, and the ways that a server ends."""

import os
import shutil
import signal
import socket

import asyncssh
import pytest

from benchmarks.class_server import class_server, descendants
from benchmarks.pty_program import ENTER
from tutor.server.enrol import enrol
from tutor.server.terminal import RESTORE

EARN = "shifts\nskip\n4\n"


@pytest.fixture
def server(school):
    with class_server(school.folder) as server:
        school.port = server.port
        yield server


async def test_students_are_added_reset_and_removed_without_a_restart(school, server, grades):
    await school.plain("bob", EARN)
    bob, cy, ada = [await school.screen(user) for user in ("bob", "cy", "ada")]
    (school.root / "late.csv").write_text("user\ndee\neve\n")
    old = dict(school.passwords)
    school.passwords |= enrol(school.folder, school.root / "late.csv", reset=["cy"], remove=["bob"]).passwords
    for user, screen in (("bob", bob), ("cy", cy)):
        assert "no longer valid" in await screen.ending()
        with pytest.raises(asyncssh.PermissionDenied):
            await school.connect(user, password=old[user])
    await ada.press(ENTER, "What is the intercept?")
    await school.plain("dee", EARN)
    assert (await school.plain("cy", "quit\n")).exit_status == 0
    assert grades(school.folder) == {"ada": 0, "bob": 1, "cy": 0, "dee": 1, "eve": 0}


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
async def test_the_servers_end_loses_no_marked_answer_and_leaves_no_process(school, server, all_gone, number):
    screen = await school.screen("bob")
    await screen.press(ENTER, "What is the intercept?")
    piped = await (await school.connect("cy")).create_process()
    await piped.stdout.readuntil("> ")
    processes = descendants(server.process.pid)
    await screen.press("-17" + ENTER, "Not yet")
    server.process.send_signal(number)
    if number == signal.SIGTERM:
        assert f"{RESTORE.decode()}\r\nThe server is stopping" in await screen.ending()
        assert server.process.wait(60) == 0
    assert len(processes) == 3
    assert await all_gone(processes)
    assert school.replies("bob") == ["-17"]


async def test_one_students_crash_touches_no_one_else_and_a_lost_nursery_is_replaced(
    school, server, all_gone
):
    bob = await school.screen("bob")
    nursery, crashing = descendants(server.process.pid)
    cy = await school.screen("cy")
    os.kill(crashing, signal.SIGKILL)
    assert "tell your instructor" in await bob.ending()
    await cy.press(ENTER, "What is the intercept?")

    processes = descendants(server.process.pid)
    os.kill(nursery, signal.SIGKILL)
    await cy.ending()
    assert await all_gone(processes)
    assert "Correct" in (await school.plain("cy", EARN)).stdout


async def test_progress_and_the_host_key_survive_moving_both_folders(school, grades, run_tutor):
    with class_server(school.folder) as server:
        school.port = server.port
        await school.plain("bob", EARN)
        async with school.connect("bob") as connection:
            host_key = connection.get_server_host_key()
    school.folder = school.folder.rename(school.root / "elsewhere")
    course = school.course.rename(school.root / "renamed")
    assert "--course FOLDER" in run_tutor("serve", school.folder, "--port", "0").stderr
    enrol(school.folder, course=course)
    with class_server(school.folder) as server:
        school.port = server.port
        shown = (await school.plain("bob", "progress\n", known_hosts=([host_key], [], []))).stdout
    assert shown.startswith("renamed")
    assert "1 of 2 points" in shown
    assert grades(school.folder)["bob"] == 1


async def test_troubles_on_the_server_reach_the_log_and_not_the_students_screen(school, server, run_tutor):
    await school.plain("bob", EARN)
    (school.folder / "students" / "bob" / "progress.sqlite3").write_text("scribble" * 100)
    assert "tell your instructor" in (await school.plain("bob", EARN)).stdout
    assert "bob/progress.sqlite3: this progress file is damaged" in server.log.read_text()
    report = run_tutor("report", school.folder, "--csv")
    assert ("bob" in report.stderr, "bob" in report.stdout, "cy" in report.stdout) == (True, False, True)

    (school.course / "02-new.md").write_text("---\ntitle: New\n---\n## Page\n\n{{ nonsense }}\n")
    assert "\n02-new.md:6: " in (await school.plain("cy", "new\n")).stdout
    shutil.rmtree(school.course)
    assert "course cannot be opened" in (await school.plain("cy", "new\n")).stdout


def test_a_port_that_is_taken_is_an_error_with_a_remedy(school, run_tutor):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_tutor("serve", school.folder, "--port", taken.getsockname()[1])
    assert (done.returncode, done.stdout, "--port" in done.stderr) == (1, "", True)
