from collections import Counter

import pytest

from tutor.course.catalog import open_course
from tutor.errors import TutorError
from tutor.quiz.placement import MOST
from tutor.quiz.session import Session


@pytest.fixture
def session(small_course, store):
    return Session(open_course(small_course), store)


def open_quiz(session, name, **options):
    walk = Session(session.course, session.recorder, **options).open(session.course.entry(name))
    if walk.step and not walk.step.question:
        walk.submit("")
    return walk


def lesson_of(walk):
    return walk.step.anchor.split("/")[1]


def sit(walk, knows):
    """Answer rightly where `knows` says so of the lesson, and else wrongly. Gives the lessons asked."""
    asked = []
    while walk.step:
        walk.view()
        asked.append(lesson_of(walk))
        walk.submit(walk.exercise.problem.key if knows(asked[-1]) else "123456")
        walk.submit("")
    walk.view()
    return asked


@pytest.mark.parametrize(("known", "start"), [("", "a"), ("a", "b"), ("abc", "d"), ("abcdef", "final")])
def test_placement_leads_to_the_first_lesson_not_known_and_stops_early(session, known, start):
    asked = sit(open_quiz(session, "placement"), lambda lesson: lesson in known)
    overview = session.overview()
    assert len(asked) < MOST and overview.current.entry.id == start
    assert "".join(one.entry.id for one in overview.standings if one.is_known) == known


def test_one_slip_does_not_send_an_expert_to_the_start(session):
    replies = iter([False])
    sit(open_quiz(session, "placement"), lambda lesson: next(replies, True))
    assert session.overview().current.entry.id == "final"


def test_after_the_suggested_lesson_continue_leads_onward(session):
    sit(open_quiz(session, "placement"), lambda lesson: lesson in "abc")
    walk = session.open(session.overview().current.entry)
    walk.go_to(len(walk.steps))
    walk.view()
    open_quiz(session, "placement").view()
    assert session.overview().current.entry.id == "e"


def test_the_final_covers_every_lesson_and_only_asks_what_is_drawn(session, store):
    asked = sit(open_quiz(session, "final"), lambda lesson: True)
    assert set(asked[:6]) == set("abcdef") and set(Counter(asked).values()) == {2}
    assert {attempt.question for attempt in store.attempts()} == {"intercept", "gap"}


def test_the_report_names_the_missed_concepts_and_their_lessons(session):
    walk = open_quiz(session, "final")
    sit(walk, lambda lesson: lesson != "c")
    report = walk.view()
    missed = {(one.concept, one.number) for one in report.findings if not one.is_right}
    assert report.conclusion == "10 of 12 right." and missed == {("intercept c", 3), ("c", 3)}
    final = session.overview().stops[-1]
    assert (final.earned, final.possible) == (10, 12)


def test_the_final_says_truly_how_long_it_is(session):
    walk = open_quiz(session, "final")
    assert walk.progress == f"1 of {len(sit(walk, lambda lesson: True))}"


def test_there_is_one_try_and_no_help(session, store):
    walk = open_quiz(session, "final")
    key = walk.exercise.problem.key
    for word in ("hint", "solution", "again"):
        said = walk.submit(word)
        assert not said.detail and key not in str(said.message) and walk.exercise.problem.key == key
    assert walk.submit("what?").lead == "Not marked." and walk.is_open
    assert walk.submit("123456").settles and walk.submit(key).lead == ""
    walk.submit("")
    walk.submit("skip")
    walk.submit("back")
    assert not walk.is_open
    assert [attempt.verdict for attempt in store.attempts()] == ["wrong", "skipped"]


def test_an_open_question_cannot_be_passed(session):
    walk = open_quiz(session, "final")
    walk.go_to(99)
    assert walk.position == 1 and walk.is_open


@pytest.mark.parametrize("name", ["placement", "final"])
def test_a_quiz_resumes_at_the_same_question_with_the_same_numbers(session, name):
    walk = open_quiz(session, name)
    walk.submit("skip")
    walk.view()
    again = open_quiz(session, name)
    assert (again.position, again.step.anchor) == (2, walk.step.anchor)
    assert again.exercise.problem.key == walk.exercise.problem.key


def test_a_finished_quiz_opens_on_its_report_and_can_be_taken_afresh(session, store):
    sit(open_quiz(session, "final", seed=1), lambda lesson: True)
    walk = open_quiz(session, "final")
    assert walk.view().conclusion.startswith("12 of 12")
    walk.submit("again")
    walk.submit("")
    sit(walk, lambda lesson: False)
    assert walk.view().conclusion.startswith("0 of 12")
    assert len({attempt.key for attempt in store.attempts()}) > 12


@pytest.mark.parametrize("name", ["placement", "final"])
@pytest.mark.parametrize("is_right", [True, False])
def test_a_quiz_earns_no_points_and_uses_no_first_try(session, store, name, is_right):
    quiz = open_quiz(session, name)
    sit(quiz, lambda lesson: is_right)
    overview = session.overview()
    assert overview.earned == 0 and not any(one.started for one in overview.standings)
    step = quiz.steps[1]
    walk = session.open(session.course.entry(step.anchor.split("/")[1]))
    walk.go_to(next(at for at, one in enumerate(walk.steps) if one.anchor == step.question.id))
    walk.step.dealer.draws.update(step.dealer.draws)  # the very same numbers, as chance might give
    walk.submit(step.dealer.problem(step.question).key)
    assert session.overview().earned == 1


def test_only_the_final_counts_towards_mastery(session):
    sit(open_quiz(session, "placement"), lambda lesson: False)
    assert session.mastery().concepts == ()
    sit(open_quiz(session, "final"), lambda lesson: False)
    assert len(session.mastery().concepts) == 12


def test_a_broken_question_is_passed_over(small_course, store):
    path = small_course / "0-a.md"
    path.write_text(path.read_text().replace("answer: intercept(m)", "answer: intercept(m) + nothing"))
    asked = sit(open_quiz(Session(open_course(small_course), store), "final"), lambda lesson: True)
    assert asked.count("a") == 1


def test_a_lesson_of_the_same_id_takes_a_quizs_place(small_course):
    (small_course / "5-f.md").rename(small_course / "5-final.md")
    course = open_course(small_course)
    assert course.entry("final").front.title == "Lesson f"
    assert [entry.id for entry in course.stops] == ["placement", *"abcde", "final"]


def test_a_course_with_nothing_drawn_has_no_quizzes(write_lesson):
    write_lesson("One.", "1-one.md")
    with pytest.raises(TutorError, match="no lesson"):
        open_course(write_lesson("Two.", "2-two.md").parent).entry("final")


def test_a_miss_whose_working_fails_stores_nothing(small_course, store, monkeypatch):
    def fail(problem):
        raise TutorError("this takes too long")

    session = Session(open_course(small_course), store)
    walk = session.open(session.course.entry("final"))
    walk.submit("")
    monkeypatch.setattr(type(walk.exercise.problem), "working", property(fail))
    with pytest.raises(TutorError):
        walk.submit("-12345")
    assert not store.attempts() and walk.is_open
