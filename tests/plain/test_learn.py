import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.measure import TUTOR
from benchmarks.pty_program import Program


def verdicts(done):
    return re.findall("^(?:Correct|Not yet|Not marked)", done.stdout, re.MULTILINE)


def test_the_example_lesson_runs_to_its_summary(example, run_tutor):
    typed = "a\nb\nsolution\nskip\nunits ~ shift\nunits ~ C(shift, Weighted)\n"
    done = run_tutor("learn", example, typed=typed)
    assert done.returncode == 0
    assert verdicts(done) == ["Not yet", "Correct", "Not yet", "Correct"]
    assert "b₀ = 22" in done.stdout and "0 of 4 points" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_the_end_of_input_keeps_the_question_and_its_numbers(example, run_tutor):
    first = run_tutor("learn", example, typed="b\n").stdout
    second = run_tutor("learn", example).stdout
    assert "What did the swap" not in second
    assert second.partition("== Your turn ==")[2] == first.partition("== Your turn ==")[2] != ""


def test_a_seed_gives_everyone_the_same_draws(example, run_tutor, tmp_path):
    def seen(seed, learner):
        home = {"XDG_DATA_HOME": str(tmp_path / learner)}
        return run_tutor("learn", example, "--seed", seed, typed="b\n", env=home).stdout

    assert seen(5, "one") == seen(5, "two") != seen(6, "three")


def test_back_returns_to_the_question_before(example, run_tutor):
    done = run_tutor("learn", example, typed="skip\nback\nb\n")
    assert done.stdout.count("What did the swap") == 2 and verdicts(done) == ["Correct"]


@pytest.mark.parametrize(
    "reply", [b"9**9**9", b"1" * 1_000_000, b"[bold]", b"\xe9\xff", b"\x1b[2J", b"\0"], ids=len
)
def test_any_reply_is_safe_and_costs_nothing(example, run_tutor, reply):
    done = run_tutor("learn", example, typed=b"skip\n" + reply + b"\nskip\nskip\n" + reply + b"\n")
    assert done.returncode == 0 and verdicts(done) == ["Not marked"] * 2 and "\x1b" not in done.stdout
    assert {a["verdict"] for a in json.loads(run_tutor("progress", "--json").stdout)["attempts"]} == {
        "skipped"
    }


def test_names_from_the_data_stay_text(write_lesson, run_tutor):
    lesson = write_lesson(
        """
        ```data d
        diet, y
        [bold], 1
        a*b*c\x1b[31m, 2
        ```
        {{ "*one* [red]" }}

        {{ coefficients(fit("y ~ diet", d)) }}
        """
    )
    shown = run_tutor("learn", lesson).stdout
    assert "*one* [red]" in shown and "[bold]" in shown and "a*b*c" in shown and "\x1b" not in shown


def test_a_broken_lesson_is_an_error_and_the_others_still_open(example, write_lesson, run_tutor):
    broken = write_lesson("{{ 1 + nothing }}", "1-broken.md")
    (broken.parent / "2-sound.md").write_text(example.read_text())
    alone = run_tutor("learn", broken)
    assert alone.returncode == 1 and f"{broken}:4: " in alone.stderr and "^^^^^^^" in alone.stderr
    done = run_tutor("learn", broken.parent, typed="broken\nsound\nb\n")
    assert done.returncode == 0 and f"{broken}:4: " in done.stderr and verdicts(done) == ["Correct"]


def test_home_continues_where_the_learner_stopped(example, write_lesson, run_tutor):
    folder = write_lesson("Some text.", "1-first.md").parent
    (folder / "2-second.md").write_text(example.read_text())
    run_tutor("learn", folder, typed="second\nb\n")
    resumed = run_tutor("learn", folder, typed="\n").stdout
    assert "started, 1/4" in resumed and "labels are reversed" in resumed


def test_the_c_locale_gets_ascii_only(example, run_tutor):
    shown = run_tutor("learn", example, typed="b\nsolution\nskip\nsolution\n", env={"LANG": "C"}).stdout
    assert shown.isascii() and "b0 = 22" in shown


def test_wrong_usage_and_wrong_input_have_their_own_exit_codes(run_tutor):
    assert run_tutor("learn", "--seed", "x").returncode == 2
    assert run_tutor("learn", "no/such/lesson.md").returncode == 1


def test_a_dumb_terminal_gets_plain_mode_and_pauses_between_pages(example):
    with Program([TUTOR, "learn", str(example)], {"TERM": "dumb"}) as program:
        assert "What did the swap" not in program.wait_for("[Enter]")
        program.send("\r")
        program.wait_for("What did the swap")
        program.send("quit\r")
        assert program.wait() == 0 and b"\x1b" not in program.output


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("tutor.cli", {"rich", "textual", "numpy"}),
        ("tutor.tui.home", {"numpy"}),
        ("tutor.plain.home, tutor.plain.walk, tutor.quiz.lesson_walk", {"textual", "scipy"}),
    ],
)
def test_nothing_imports_what_it_does_not_need(module, heavy):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not heavy & set(loaded.split())


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names of any bytes")
def test_progress_is_kept_for_a_file_whose_name_is_not_utf_8(example, run_tutor, tmp_path):
    name = os.fsdecode(b"caf\xe9")
    (tmp_path / name).mkdir()
    (lesson := tmp_path / name / f"{name}.md").write_text(example.read_text())
    assert verdicts(run_tutor("learn", lesson, typed="b\n")) == ["Correct"]
    assert "labels are reversed" in run_tutor("learn", lesson).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_output_to_a_full_disk_is_a_clear_error(options):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [TUTOR, "fit", "legs", "legs ~ 1", *options], stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr.decode().splitlines()[1:]) == (1, ["Free some space."])
