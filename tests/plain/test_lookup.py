import json

from benchmarks.measure import TUTOR
from benchmarks.pty_program import Program


def test_the_glossary_and_search_answer_at_home_and_at_a_question(small_course, run_tutor):
    shown = run_tutor(
        "learn", small_course, typed="glossary bee\na\nsearch c-gap\nglossary\nsearch qqq\n"
    ).stdout
    assert "b-word, in Lesson b\nThe second word. Also: bee." in shown
    assert "1. Closing c, in Lesson c\n   The c-gap came to … zorkmids." in shown
    assert "Type glossary and a term" in shown and "Nothing has all" in shown and "Not marked" not in shown


def test_a_choice_that_starts_with_the_word_search_is_still_a_reply(write_lesson, run_tutor):
    choices = "choices:\n  - text: Search costs\n    when: True\n  - text: Luck"
    lesson = write_lesson(f"```question\nid: q\nask: Why?\n{choices}\n```")
    assert "Correct" in run_tutor("learn", lesson, typed="search costs\n").stdout


def test_at_a_terminal_a_number_opens_the_page_that_was_found(small_course):
    with Program([TUTOR, "learn", str(small_course), "--plain"]) as program:
        program.wait_for("or quit.")
        program.send("search c-gap\r1\r")
        program.wait_for("== Closing c ==")


def test_the_quizzes_open_by_their_ids(run_tutor):
    assert "Start at lesson 1" in run_tutor("learn", "placement", typed="skip\n" * 8).stdout
    shown = run_tutor("learn", "final", typed="hint\nlab\nskip\n", env={"LANG": "C"}).stdout
    assert "A quiz has no hint" in shown and "A quiz has no lab" in shown and shown.isascii()
    attempts = json.loads(run_tutor("progress", "--json").stdout)["attempts"]
    assert {attempt["lesson"].partition("/")[0] for attempt in attempts} == {"placement", "final"}
