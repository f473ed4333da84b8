import json
import sqlite3

import numpy as np
import pytest

from tutor.course.catalog import locate
from tutor.course.lesson import load_lesson
from tutor.errors import TutorError
from tutor.quiz.dealer import Dealer
from tutor.quiz.session import Session
from tutor.quiz.steps import Outcome, Summary

CHOICE, INTERCEPT, SLOPE = 1, 2, 3  # positions in the example lesson


def at(walk, position):
    walk.go_to(position)
    walk.view()
    return walk


def means(dealer):
    """The day, night and sample means, worked out apart from the engine."""
    table = json.loads(dealer.draws["factory"].table)
    units, night = np.array(table["units"]), np.array(table["shift"]["codes"]) == 1
    return units[~night].mean(), units[night].mean(), units.mean()


def night_mean(walk):
    return str(means(walk.step.dealer)[1])


def verdicts(store):
    return [attempt.verdict for attempt in store.attempts()]


def test_the_reversed_intercept_is_the_mean_of_the_group_that_was_coded_one(example, open_walk, store):
    walk = at(open_walk(example), INTERCEPT)
    day, night, everyone = means(walk.step.dealer)
    leads = [walk.submit(reply).lead for reply in ("what?", str(day), f"{everyone:.2f}", str(night))]
    assert leads == ["Not marked.", "Not yet.", "Not yet.", "Correct."]
    assert [(attempt.verdict, attempt.mistake) for attempt in store.attempts()] == [
        ("wrong", "wrong-baseline"),
        ("wrong", "intercept-is-overall-mean"),
        ("corrected", None),
    ]


def test_every_draw_tells_its_targets_from_its_key(example):
    lesson = load_lesson(locate(str(example))[1])
    for seed in range(40):
        dealer = Dealer(lesson, seed)
        dealer.draws_of(lesson.questions[1])
        day, night, everyone = means(dealer)
        assert abs(day - night) > 0.01 and abs(everyone - night) > 0.01


def test_a_question_stays_open_until_it_is_right(example, open_walk):
    walk = at(open_walk(example), CHOICE)
    assert [walk.submit(reply).settles for reply in ("a", "", "hint")] == [False] * 3
    assert walk.submit("the prediction for a tutored student").settles
    assert walk.submit("") is None and walk.position == INTERCEPT


def test_hints_are_counted_and_cost_nothing_even_across_a_restart(example, open_walk, store):
    at(open_walk(example), INTERCEPT).submit("hint")
    walk = open_walk(example)
    walk.submit(night_mean(walk))
    assert [(attempt.verdict, attempt.hints) for attempt in store.attempts()] == [("correct", 1)]


def test_skipping_and_the_solution_earn_nothing(example, open_walk, store):
    walk = at(open_walk(example), CHOICE)
    walk.submit("skip")
    walk.submit("solution")
    walk.submit(night_mean(walk))
    assert verdicts(store) == ["skipped", "shown", "corrected"]
    assert walk.summary().earned == 0


def test_new_numbers_give_a_new_first_try_and_reopen_the_blocks_questions(example, open_walk, store):
    walk = at(open_walk(example), INTERCEPT)
    walk.submit("solution")
    old = night_mean(walk)
    at(walk, SLOPE).submit("again")
    at(walk, INTERCEPT)
    assert walk.is_open
    walk.submit("again")
    assert night_mean(walk) != old
    walk.submit(night_mean(walk))
    assert verdicts(store) == ["shown", "correct"]
    assert walk.outcomes()[INTERCEPT] is Outcome.EARNED


def test_a_restart_that_leaves_the_key_unchanged_is_no_new_first_try(example, open_walk, store):
    at(open_walk(example, seed=3), INTERCEPT).submit("solution")
    walk = at(open_walk(example, seed=3), INTERCEPT)
    assert walk.is_open
    walk.submit(night_mean(walk))
    assert verdicts(store) == ["shown", "corrected"]


def test_fixed_data_has_no_new_numbers(example, open_walk):
    assert "fixed" in str(at(open_walk(example), CHOICE).submit("again").message)


def test_a_walk_resumes_at_the_same_question_with_the_stored_table(example, open_walk, monkeypatch):
    first = at(open_walk(example), SLOPE)
    first.submit("again")
    first.view()
    monkeypatch.setattr("tutor.course.simulation.Simulation.draw", None)
    second = open_walk(example)
    assert second.position == SLOPE
    assert second.exercise.problem.key == first.exercise.problem.key


def test_a_walk_resumes_after_a_question_that_was_answered(example, open_walk):
    at(open_walk(example), CHOICE).submit("b")
    assert open_walk(example).position == INTERCEPT


def test_a_restart_begins_at_page_one_and_keeps_past_attempts(example, open_walk, store):
    at(open_walk(example), CHOICE).submit("b")
    walk = open_walk(example, restart=True)
    assert walk.position == 0 and walk.summary().earned == 1


def test_an_attempt_is_stored_with_its_table(example, open_walk, store):
    walk = at(open_walk(example), INTERCEPT)
    walk.submit("1")
    with sqlite3.connect(store.path) as connection:
        ((tables,),) = connection.execute("SELECT tables FROM attempts JOIN drawn ON drawn = drawn.id")
    assert json.loads(tables) == {"factory": json.loads(walk.step.dealer.draws["factory"].table)}


def test_an_edited_lesson_keeps_its_points_and_reopens_a_changed_question(write_lesson, open_walk):
    question = "```question\nid: {}\nask: What?\nanswer: {}\n```\n"
    walk = at(open_walk(write_lesson(question.format("a", 1) + question.format("b", 2))), 0)
    walk.submit("1")
    walk = open_walk(write_lesson("New.\n## Two\n" + question.format("b", 2) + question.format("a", 5)))
    assert (walk.step.anchor, walk.is_open, walk.summary().earned) == ("a", True, 1)


def test_two_courses_never_share_progress(example, write_lesson, open_walk, store):
    copy = write_lesson("", example.name)
    copy.write_text(example.read_text())
    at(open_walk(example), CHOICE).submit("b")
    assert Session(locate(str(copy))[0], store).overview().earned == 0
    assert Session(locate(str(example))[0], store).overview().earned == 1


def test_again_on_the_summary_leads_to_a_point_that_can_still_be_earned(example, open_walk, store):
    walk = at(open_walk(example), CHOICE)
    walk.submit("a")
    at(walk, INTERCEPT).submit("solution")
    assert isinstance(at(walk, len(walk.steps)).view(), Summary)
    walk.submit("again")
    walk.view()
    walk.submit(night_mean(walk))
    assert verdicts(store)[-1] == "correct"


def test_a_draw_meets_its_requirement_or_says_that_none_can(write_lesson, open_walk):
    block = '```simulate s\noutcome:\n  y: 1..40\nrows: 3\nrequire: mean(fit("y ~ 1", s)) > {}\n```\n'
    text = '{{ mean(fit("y ~ 1", s)) }}'
    for seed in range(5):
        assert float(str(open_walk(write_lesson(block.format(30) + text), seed=seed).view().text[0])) > 30
    with pytest.raises(TutorError, match="none of"):
        open_walk(write_lesson(block.format(99) + text), seed=0).view()


def test_a_choices_hint_rules_out_one_wrong_choice_and_never_all_of_them(example, write_lesson, open_walk):
    assert str(at(open_walk(example), CHOICE).submit("hint").message).startswith(
        "Rule out (a). The intercept"
    )
    two = "```question\nid: q\nask: So?\nchoices:\n- text: Yes\n  when: True\n- text: No\n  why: It is.\n```"
    assert "no hints" in str(at(open_walk(write_lesson(two)), 0).submit("hint").message)
