"""Small windows, suspending, and logins with no terminal."""

import subprocess

import pytest

from benchmarks.measure import TUTOR
from benchmarks.pty_program import CTRL_C, ENTER

CTRL_Z = "\x1a"
SMALL = (44, 12)


def test_a_login_with_no_pty_gets_plain_mode(ssh, lesson):
    replies = "\r\n22\r\nb\na c\n22\n7\npositive\nup\nunits ~ shift\n"
    command = ssh([TUTOR, "learn", lesson.parent], pty=False)
    done = subprocess.run(command, input=replies.encode(), capture_output=True, timeout=60, check=True)
    assert b"7 of 7 points" in done.stdout
    assert b"\x1b" not in done.stdout and not done.stderr


def test_with_no_pty_each_prompt_arrives_before_its_reply_is_typed(login, lesson):
    program = login("learn", lesson, pty=False)
    program.wait_for("What is the intercept?")
    program.send(f"22{ENTER}")
    program.wait_for("Which shift is coded 0?")


def test_a_dumb_terminal_gets_plain_mode(login, lesson):
    program = login("learn", lesson, term="dumb")
    program.wait_for("[Enter]")
    assert b"\x1b" not in program.output


def test_keys_do_nothing_to_a_page_that_is_hidden(login, lesson, store):
    program = login("learn", lesson)
    program.send(f"{ENTER * 2}2")
    program.wait_for("> 2")
    program.resize(*SMALL)
    program.wait_for("too small")
    program.press(f"99{ENTER}\x1bOR\x1b[200~5\x1b[201~q", quiet=0.5)
    program.resize(80, 24)
    program.wait_for("What is the intercept?")
    program.send(f"2{ENTER}")
    program.wait_for("Correct")
    assert [attempt.reply for attempt in store.attempts()] == ["22"]


def test_a_small_window_offers_plain_mode_at_the_same_question(login, lesson, store):
    program = login("learn", lesson.parent)
    program.send(f"{ENTER * 3}22{ENTER * 2}")
    program.wait_for("Which shift is coded 0?")
    program.resize(*SMALL)
    program.wait_for("Press p")
    program.send("p")
    program.wait_for("(a letter, a to b)\n>")
    program.send(f"b{ENTER}home{ENTER}")
    program.wait_for("Press Enter to continue")
    program.send(CTRL_C)
    assert program.wait() == 130
    assert [attempt.verdict for attempt in store.attempts()] == ["correct", "correct"]


def test_plain_mode_takes_over_the_lab_with_the_model_as_it_was(login):
    program = login("lab", "penguins", "mass ~ species")
    program.wait_for("species[Gentoo]")
    program.send("i")
    program.wait_for("species[Adelie]")
    program.resize(*SMALL)
    program.wait_for("Press p")
    before = len(program.output)
    program.send("p")
    program.wait_for("lab>")
    assert b"species[Adelie]" in program.output[before:]


@pytest.mark.parametrize("arguments", [[], ["lab"], ["lab", "penguins", "mass ~ sex"], ["practice"]], ids=str)
def test_every_way_in_can_start_in_a_tiny_window(arguments, login):
    program = login(*arguments, size=(20, 5))
    program.wait_for("Press p")
    program.send("p")
    program.first_paint("> ")
    program.send(f"quit{ENTER}")
    assert program.wait() == 0


def test_ctrl_z_returns_to_the_shell_and_fg_to_the_half_typed_answer(login, lesson):
    program = login(command=["env", "PS1=shell> ", "bash", "--norc", "-i"])
    program.wait_for("shell>")
    # The outer sh stands for a launcher such as `uv run`, which has to stop as well.
    program.send(f"sh -c '{TUTOR} learn {lesson}; true'{ENTER}")
    program.wait_for("is the baseline")
    program.send(f"{ENTER * 2}2")
    for _ in range(2):
        program.wait_for("> 2")
        program.send(CTRL_Z)
        program.wait_for("Stopped")
        program.send(f"printf '\\033[2J%s\\n' $((6 * 7)){ENTER}")
        assert "intercept" not in program.wait_for("42\n")
        assert program.output.rindex(b"\x1b[?1049l") > program.output.rindex(b"\x1b[?1049h")
        program.send(f"fg{ENTER}")
        program.wait_for("What is the intercept?")
    program.send(f"2{ENTER}")
    program.wait_for("Correct")


def test_ctrl_z_does_not_freeze_a_login_that_has_no_shell(login, lesson):
    program = login("learn", lesson)
    program.wait_for("is the baseline")
    program.send(f"{CTRL_Z}{ENTER}")
    program.wait_for("Parallel lines")
