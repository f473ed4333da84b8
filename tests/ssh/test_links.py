"""Slow links, and links that drop."""

import re
import time
from pathlib import Path

import pytest

from benchmarks.pty_program import ENTER, ESCAPE, F
from benchmarks.relay import BITS_PER_SECOND, Relay

WHOLE_LESSON = "\r\r21\r22\r\rb\r\ra c\r\r22\r7\r\rpositive\r\rup\r\r + shift\r\r"
REPLIES = ["21", "22", "b", "a c", "positive", "up", "units ~ 1 + shift"]


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for listed in lists for child in listed.read_text().split()]
    return {*children, *(one for child in children for one in descendants(child))}


def is_running(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@pytest.fixture
def drawn(write_lesson):
    return write_lesson("""
        ```simulate factory
        factors:
          shift: day, night
        outcome:
          units: 100..900
        rows: 3
        ```
        ```question
        id: easy
        ask: One and one?
        answer: 2
        ```
        ```question
        id: night
        given: table(factory)
        ask: The night mean?
        answer: mean(fit("units ~ shift", factory), shift="night")
        ```
        """)


def rows_of(screen):
    return re.findall(r"(day|night) +(\d+)$", screen, re.MULTILINE)


def answer_the_first(program, mode):
    """Gives the data that the second question was dealt."""
    program.wait_for("One and one?")
    program.send(f"2{ENTER}{ENTER * (mode == 'full-screen')}")
    rows = rows_of(program.wait_for("The night mean?"))
    assert len(rows) == 6
    return rows


@pytest.mark.parametrize("when", ["before the login", "after the first page"])
def test_no_key_typed_ahead_is_lost_on_a_slow_link(when, login, lesson, server, store):
    with Relay(server.port) as relay:
        program = login("learn", lesson, via=relay)
        if when == "after the first page":
            program.wait_for("is the baseline")
        for key in WHOLE_LESSON:
            program.send(key)
            time.sleep(0.005)
        program.wait_for("6 of 7 points")
    assert [one.reply for one in store.attempts() if one.question != "fill"] == REPLIES


def test_a_page_turn_fits_in_a_tenth_of_a_second_of_the_link(login, lesson):
    program = login("learn", lesson)
    program.wait_for("is the baseline")
    program.press("", quiet=0.5)
    turns = [program.press(keys, patience=30) for keys in (ENTER, ENTER, F[6], F[6], ESCAPE)]
    assert all(0 < 8 * turn.bytes <= BITS_PER_SECOND / 10 for turn in turns)


def test_esc_and_the_key_right_after_it_are_two_keys(login, lesson, store):
    program = login("learn", lesson)
    program.send(f"{ENTER * 2}skip{ENTER}")
    program.wait_for("Which shift is coded 0?")
    program.send(f"{ESCAPE}22{ENTER}")
    program.wait_for("Correct")
    assert store.attempts()[-1].reply == "22"


def test_a_key_whose_sequence_is_held_up_half_way_is_still_one_key(login, lesson, store):
    program = login("learn", lesson)
    program.send(f"{ENTER * 2}2")
    program.wait_for("> 2")
    program.send("\x1b[")
    time.sleep(0.4)
    program.send(f"D20+{ENTER}")
    program.wait_for("Correct")
    assert [attempt.reply for attempt in store.attempts()] == ["20+2"]


@pytest.mark.parametrize("how", ["client killed", "link cut"])
@pytest.mark.parametrize("mode", ["full-screen", "plain", "no pty"])
def test_a_dropped_connection_leaves_no_process_and_loses_nothing(how, mode, login, drawn, server, store):
    arguments, pty = ["learn", drawn, *["--plain"] * (mode == "plain")], mode != "no pty"
    earlier = descendants(server.pid)
    with Relay(server.port, round_trip=0.01, rate=1e9) as relay:
        program = login(*arguments, pty=pty, via=relay)
        rows = answer_the_first(program, mode)
        started = descendants(server.pid) - earlier
        assert any(b"tutor" in Path(f"/proc/{pid}/cmdline").read_bytes() for pid in started)
        program.process.kill() if how == "client killed" else relay.cut()
        deadline = time.monotonic() + 30
        while any(map(is_running, started)):
            assert time.monotonic() < deadline
            time.sleep(0.02)
    assert rows_of(login(*arguments, pty=pty).wait_for("The night mean?")) == rows
    assert [attempt.verdict for attempt in store.attempts()] == ["correct"]


def test_a_new_login_resumes_while_a_silent_one_lingers(login, drawn, server):
    with Relay(server.port, round_trip=0.01, rate=1e9) as relay:
        rows = answer_the_first(login("learn", drawn, via=relay), "full-screen")
        relay.fall_silent()
        program = login("learn", drawn)
        assert rows_of(program.wait_for("The night mean?")) == rows
        program.send(f"0{ENTER}")
        program.wait_for("Not yet")


def test_keys_typed_ahead_reach_the_lab_through_its_menus(login):
    program = login()
    program.send(f"l{ENTER * 3}ie + flipper{ENTER}")
    program.wait_for("mass ~ 0 + species + flipper")
