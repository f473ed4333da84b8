import asyncio
import os
import shutil
import signal
import time
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import asyncssh
import pytest

from benchmarks.class_server import descendants
from benchmarks.pty_program import ENTER
from benchmarks.sshd import LOOPBACK
from tutor.server.desk import StudentStore, confine
from tutor.server.limits import Limits
from tutor.server.throttle import FORGIVEN_AFTER_SECONDS, Throttle
from tutor.store.database import StoreError

WIDE = "y ~ C(a) * C(b)"


@pytest.fixture
def wide_data(school):
    """It gives WIDE 1,936 columns: a legal model, and a costly one."""
    rows = (f"{row % 44},{row // 44 % 44},{row % 7}" for row in range(4000))
    (school.course / "data" / "a-wide.csv").write_text("\n".join(["a,b,y", *rows]))


@pytest.mark.parametrize(
    ("limit", "word"), [({"memory_bytes": 200_000_000}, "memory"), ({"cpu_seconds": 0.5}, "computing")]
)
async def test_a_runaway_formula_ends_one_session_with_a_reason(limited, wide_data, limit, word):
    school = await limited(**limit)
    other = await school.screen("cy")
    done = await school.plain("bob", "lab\n\n" + f"{WIDE}\ncoding a Sum\ncoding b Helmert\n" * 20)
    assert (done.exit_status, f"needed more {word}" in done.stdout) == (1, True)
    await other.press(ENTER, "What is the intercept?")


async def test_running_out_of_memory_full_screen_shows_no_traceback(limited, wide_data):
    school = await limited(memory_bytes=220_000_000)
    screen = await school.screen("bob")
    await screen.press("l", "Which data?")
    await screen.press(ENTER, "Which outcome")
    await screen.press(ENTER, "What should predict")
    await screen.press(ENTER, "y ~")
    screen.process.stdin.write(f"e\x15{WIDE}{ENTER}".encode())
    shown = await screen.ending()
    assert ("needed more memory" in shown, "Traceback" in shown) == (True, False)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(("rest", "status"), [(0.04, 0), (0, -signal.SIGPROF)])
def test_the_cpu_allowance_is_renewed_so_only_unbroken_work_uses_it_up(rest, status):
    if not (pid := os.fork()):
        confine(Limits(cpu_seconds=0.1, cpu_period_seconds=0.15 if rest else 60, memory_bytes=10**12))
        for _ in range(25):
            until = time.process_time() + 0.01
            while time.process_time() < until:
                pass
            time.sleep(rest)
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == status


@pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH's client is not installed")
async def test_a_students_oldest_connection_gives_way_and_a_full_class_says_so(limited):
    school = await limited(connections=2, connections_per_student=1)
    first, _ = await school.screen("bob"), await school.screen("cy")
    second = await school.screen("bob")
    assert "signed in somewhere else" in await first.ending()
    assert "class is full" in (await asyncio.to_thread(school.run_ssh, "-T")).stderr
    with pytest.raises(asyncssh.ChannelOpenError):
        await second.connection.create_process()
    await second.press(ENTER, "What is the intercept?")


async def test_silent_connections_cannot_keep_a_student_out(limited):
    school = await limited(pending_logins=3)
    silent = [await asyncio.open_connection(LOOPBACK, school.port) for _ in range(5)]
    assert (await school.plain("bob", "quit\n")).exit_status == 0
    await asyncio.wait_for(silent[0][0].read(), 60)
    assert silent[0][0].at_eof()
    for _, writer in silent:
        writer.close()


async def test_an_idle_connection_is_closed_with_or_without_a_session(limited):
    school = await limited(idle_seconds=0.5)
    bare, screen = await school.connect("cy"), await school.screen("bob", until="")
    assert "Nothing was typed" in await screen.ending()
    await asyncio.wait_for(bare.wait_closed(), 60)


async def test_a_client_that_stops_reading_holds_up_only_its_own_process(limited):
    school = await limited(backlog_bytes=4096)
    stalled = await (await school.connect("bob")).create_process(window=4096)
    stalled.stdin.write("lab\npenguins\n\n\n" + "r\n" * 1500 + "back\nshifts\n-17\n")
    stalled.stdin.write_eof()
    assert "Correct" in (await school.plain("cy", "shifts\nskip\n4\n")).stdout
    before = None
    while before != (before := [_cpu_of(pid) for pid in descendants(os.getpid())]):
        await asyncio.sleep(0.2)
    assert school.replies("bob") == []
    assert "Not yet" in (await stalled.wait(timeout=60)).stdout


def _cpu_of(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/schedstat").read_text()


def test_a_full_store_refuses_more_and_keeps_what_it_has(tmp_path):
    store = StudentStore(tmp_path / "progress.sqlite3", 100_000)
    with store.writing() as connection:
        connection.execute("INSERT INTO drawn (tables) VALUES ('small')")
    with pytest.raises(StoreError, match="tell your instructor"), store.writing() as connection:
        connection.execute("INSERT INTO drawn (tables) VALUES (?)", ["x" * 100_000])
    with store.reading("SELECT tables FROM drawn") as rows:
        assert rows == [("small",)]
    store.close()


def test_failures_slow_one_name_at_one_address_up_to_a_bound_and_are_forgiven():
    now, delays = 1000, []
    throttle = Throttle(Limits(), lambda: now)
    for _ in range(6):
        delays.append(throttle.delay(("room", "bob")))
        throttle.failed(("room", "bob"))
    assert delays == [0, 0.5, 1, 2, 4, 4]
    assert throttle.delay(("room", "cy")) == throttle.delay(("home", "bob")) == 0
    now += FORGIVEN_AFTER_SECONDS
    assert throttle.delay(("room", "bob")) == 0


async def test_wrong_passwords_from_a_room_lock_no_one_in_it_out(limited):
    school = await limited(first_delay_seconds=0.01, longest_delay_seconds=0.05)
    tries = (school.connect(user, password="wrong") for user in ("bob", "nobody") * 10)
    assert {type(one) for one in await asyncio.gather(*tries, return_exceptions=True)} == {
        asyncssh.PermissionDenied
    }
    for user in ("bob", "cy"):
        assert (await school.plain(user, "quit\n")).exit_status == 0


def test_the_guide_states_every_limit():
    guide = (Path(__file__).parents[2] / "docs" / "class.md").read_text()
    for limit in fields(Limits):
        assert f"| `{limit.name}` | {limit.default:,} |" in guide
