import pytest

from tutor.errors import Span, TutorError
from tutor.hosting import HOSTED
from tutor.quiz.feedback import not_marked
from tutor.render.layout import problem

BROKEN = "```question\nid: q\nask: What?\nanswer: 4217 + nothing\n```"


@pytest.mark.parametrize("is_guest", [False, True])
def test_a_broken_key_is_quoted_to_its_author_and_never_to_a_guest(monkeypatch, caplog, is_guest):
    if is_guest:
        monkeypatch.setenv(HOSTED, "1")
    error = TutorError("no such name", "Fix it.", span=Span.whole("4217 + x"), file="a.md", line=7)
    assert "a.md:7" in problem(error).plain
    assert ("4217" in problem(error).plain) != is_guest
    assert (not_marked(error).span is None) == is_guest
    assert caplog.text.count("4217") == is_guest


def test_a_guest_in_plain_mode_is_told_where_a_fault_is_and_the_log_what(write_lesson, run_tutor):
    done = run_tutor("learn", write_lesson(BROKEN).parent, typed="\n", env={HOSTED: "1"})
    logged, _, shown = done.stderr.rpartition("lesson.md:7: ")
    assert "4217" in logged and "4217" not in shown + done.stdout and "your instructor" in shown
