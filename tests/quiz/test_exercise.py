"""What one question says to a reply that has no diagnosis, and what it records."""

import pytest

from tutor.quiz.records import MAX_REPLY

# Means: day 22, night 29.
DATA = """
```data factory
shift, units
day, 18
day, 21
day, 27
night, 27
night, 31
```
```let
m = fit("units ~ shift", factory)
```
"""


@pytest.fixture
def ask(pose):
    return lambda *blocks: pose(DATA, *blocks)


@pytest.mark.parametrize(("reply", "name"), [("5" + "+0" * 9 + "0", None), ("5" + "+0" * 10, "That")])
def test_a_plain_miss_is_quoted_if_it_is_short(ask, reply, name):
    assert str(ask("answer: 4").submit(reply).message).startswith(f"{name or reply} is not it.")


def test_a_reply_may_be_as_long_as_the_limit_but_not_empty(ask, store):
    exercise = ask("choices:\n  - text: One\n    when: True\n  - text: Two").exercise
    assert str(exercise.answer("").message).startswith("Type ")
    assert "too long" in str(exercise.answer("a".ljust(MAX_REPLY + 1)).message)
    assert not store.attempts()
    assert "too long" not in str(exercise.answer("a".ljust(MAX_REPLY)).message)


def test_an_attempt_is_filed_under_its_concept_or_else_its_lesson(ask, store):
    walk = ask("answer: 4\nconcept: sums", "answer: 5")
    for reply in ("skip", "5"):
        walk.submit(reply)
    assert [attempt.concept for attempt in store.attempts()] == ["sums", "lesson"]


def test_a_question_stays_closed_by_the_attempt_that_first_closed_it(ask):
    exercise = ask("answer: 4").exercise
    exercise.solution()
    exercise.answer("4")
    assert exercise.closed_by.verdict == "shown"


def test_a_mistake_that_the_author_foresaw_is_still_wrong(ask, store):
    said = ask("answer: 4\nmistakes:\n  - value: 5\n    say: One too many.").submit("5")
    assert (said.lead, store.attempts()[0].verdict) == ("Not yet.", "wrong")


def test_not_identified_is_offered_only_where_it_is_allowed_and_is_wrong_for_a_known_number(ask):
    assert "not identified" not in ask("answer: intercept(m)").view().prompt.instruction
    walk = ask("answer: intercept(m)\nunidentified: allowed")
    assert "not identified" in walk.view().prompt.instruction
    said = walk.submit("not identified")
    assert said.lead == "Not yet." and "This one is identified" in str(said.message)


def test_a_mistake_that_gives_the_key_is_not_listed_among_the_wrong_responses(ask):
    mistakes = "".join(f"\n  - value: {value}\n    say: No." for value in (4.001, 5))
    assert list(ask(f"answer: 4\nmistakes:{mistakes}").exercise.problem.response.mistakes) == [5]


@pytest.mark.parametrize("key", ["1000000000000.25", "-1000000000000.25"])
def test_a_huge_key_of_either_sign_is_its_own_right_answer(ask, key):
    assert ask(f"answer: {key}").submit(key).lead == "Correct."
