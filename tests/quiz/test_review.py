from collections import Counter
from unittest.mock import Mock

import pytest

from tutor.course.catalog import BUILT_IN_FOLDER, locate
from tutor.engine.model import fit
from tutor.files.read import read_table
from tutor.quiz import review
from tutor.quiz.practice import Practice
from tutor.quiz.review import ROUND
from tutor.quiz.session import Session
from tutor.quiz.steps import Outcome

DATA = """
## A page

Words that only the lesson shows.

```simulate factory
factors:
  shift: day, night
outcome:
  units: 10..90
rows: 2..4
```

```let
m = fit("units ~ shift", factory)
```
"""
QUESTION = """
```question
id: {0}
concept: {1}
given: table(factory)
ask: What is the gap?
answer: coef(m, "shift[night]")
```
"""


@pytest.fixture
def course(write_lesson, store):
    """A session at lessons that are each given as the concepts of their questions."""

    def make(**lessons):
        for name, concepts in lessons.items():
            questions = (QUESTION.format(f"q{number}", one) for number, one in enumerate(concepts))
            path = write_lesson(DATA + "".join(questions), f"{name}.md")
        return Session(locate(str(path.parent))[0], store)

    return make


def walk_through(walk, reply):
    while walk.step:
        walk.view()
        if walk.exercise:
            walk.submit(reply(walk))
        walk.go_to(walk.position + 1)
    return walk.view()


def right(walk):
    return walk.exercise.problem.key


def reversed_sign(walk):
    return f"-({right(walk)})"


def learn(session, reply):
    for entry in session.course.entries:
        walk_through(session.open(entry), reply)


def test_with_nothing_learnt_there_is_no_review(course):
    assert course(one="a").review() is None


def test_review_shows_the_question_alone_with_new_numbers_and_leaves_the_lesson_as_it_was(course, store):
    session = course(one="a")
    session.seed = 5
    learn(session, reversed_sign)
    bookmark, (first,) = store.bookmark(session.course.key, "one"), store.attempts()
    review = session.review(seed=5)
    assert (review.view().text, review.earlier()) == ((), ())
    assert right(review) != first.key
    summary = walk_through(review, right)
    assert (summary.earned, session.mastery().due, review.goes_on) == (1, [], False)
    assert store.bookmark(session.course.key, "one") == bookmark


def test_a_concept_that_many_lessons_share_is_reviewed_from_all_of_them_reading_few(course, monkeypatch):
    session = course(**{name: ["gap"] for name in "abcdefgh"})
    learn(session, right)
    read, asked = Mock(wraps=review.read_lesson), set()
    monkeypatch.setattr(review, "read_lesson", read)
    for seed in range(40):
        asked.add(session.review(seed).steps[-1].anchor)
    assert len(asked) == 8 and read.call_count <= 40 * 3


def test_lessons_take_turns(course):
    session = course(one="abc", two="def")
    learn(session, lambda _: "solution")
    lessons = [step.dealer.lesson.entry.id for step in session.review().steps]
    assert lessons in (["one", "two"] * 3, ["two", "one"] * 3)


def test_a_concept_with_a_recurring_mistake_comes_first_and_twice(course):
    session = course(one="abcc")
    learn(session, lambda walk: reversed_sign(walk) if walk.step.question.concept == "c" else "solution")
    assert [step.name for step in session.review().steps] == ["c", "a", "b", "c"]


def test_a_question_that_was_missed_is_likelier_than_one_that_was_not(course):
    session = course(one="aaa")
    learn(session, lambda walk: "solution" if walk.step.question.id == "q2" else right(walk))
    picked = Counter(session.review(seed).steps[0].question.id for seed in range(60))
    assert picked["q2"] > max(picked["q0"], picked["q1"]) > 0


def test_a_question_that_has_not_been_met_is_not_spoilt(course):
    session = course(one="aa")
    walk = session.open(session.course.entries[0])
    walk.submit("")
    walk.submit("solution")
    assert {step.question.id for seed in range(8) for step in session.review(seed).steps} == {"q0"}


def test_rounds_go_on_until_each_due_concept_has_been_asked_even_if_all_are_skipped(course):
    session = course(one="abcdefghij")
    learn(session, lambda _: "solution")
    review = session.review()
    asked = [step.name for step in review.steps]
    review.go_to(ROUND)
    review.submit("")
    assert len(asked) == ROUND
    assert {*asked, *(step.name for step in review.steps)} == set("abcdefghij")
    assert not review.goes_on


def test_with_nothing_due_review_says_so_and_offers_more(course):
    session = course(one="ab")
    learn(session, right)
    review = session.review()
    assert "Nothing is due. The next review is in 2 days." in str(review.view().text[0])
    assert set(review.outcomes().values()) == {Outcome.UNTRIED}


@pytest.fixture
def practice(store):
    model = fit("mass ~ species + sex", read_table(BUILT_IN_FOLDER / "data" / "penguins.csv"))
    return lambda: Practice(model, store, seed=1)


def test_practice_counts_toward_concepts_and_mistakes_but_not_points(practice, course):
    walk, session = practice(), course(one="a")
    for _ in range(2):
        walk.submit(reversed_sign(walk))
        walk.submit("again")
    walk.submit(right(walk))
    known = session.mastery()
    assert (known.mistakes, known.concepts[0].right, known.concepts[0].asked) == (
        (("sign-reversed", 2),),
        1,
        3,
    )
    assert session.overview().earned == 0


def test_again_opens_another_question_of_the_sort_however_often(practice):
    walk = practice()
    walk.go_to(next(at for at, step in enumerate(walk.steps) if step.anchor == "count-columns"))
    for _ in range(12):
        assert walk.is_open and walk.step.question.id == "count-columns"
        assert walk.submit(right(walk)).lead == "Correct."
        assert walk.submit("again") is None


def test_a_round_is_scored_afresh_even_if_its_questions_were_met_before(practice):
    for _ in range(2):
        walk = practice()
        assert walk_through(walk, right).earned == len(walk.steps)
    walk.submit("")
    assert walk.is_open and set(walk.outcomes().values()) == {Outcome.UNTRIED}
