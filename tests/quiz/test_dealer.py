"""One row drawn from a few values, so that most draws are unfair and a fair one must be sought."""

import pytest

from tutor.course.catalog import locate
from tutor.course.lesson import load_lesson
from tutor.quiz.dealer import Dealer, _Flaw, _Weight

SEEDS = range(4)
# The mean of a range is a whole number strictly inside it.
BLOCK = '```simulate s\noutcome:\n  y: {}\nrows: 1\n```\n```let\ny = mean(fit("y ~ 1", s))\n```\n'
ONLY_SEVEN_IS_FAIR = "answer: y\nmistakes:\n  - value: y if y != 7 else 0\n    say: No."


def body(values, keys):
    return f"{BLOCK.format(values)}```question\nid: q\nask: Well?\n{keys}\n```\n"


@pytest.fixture
def deal(write_lesson, open_walk):
    def deal_(values, keys, seed):
        return open_walk(write_lesson(body(values, keys)), seed=seed)

    return deal_


@pytest.mark.parametrize("seed", SEEDS)
def test_a_draw_on_which_the_authors_mistake_gives_the_key_is_refused(deal, seed):
    assert deal("1..14", ONLY_SEVEN_IS_FAIR, seed).exercise.problem.key == "7.00"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_draw_with_no_key_is_refused(deal, seed):
    assert deal("1..8", "answer: y if y == 7 else 1 / 0", seed).exercise.problem.key == "7.00"


@pytest.mark.parametrize("seed", SEEDS)
def test_again_seeks_a_key_that_the_learner_has_not_met(deal, seed):
    walk, keys = deal("0..4", "answer: y", seed), []
    for _ in range(3):
        keys.append(walk.exercise.problem.key)
        walk.submit("solution")
        walk.submit("again")
    assert sorted(keys) == ["1.00", "2.00", "3.00"]


def test_an_edited_block_is_drawn_afresh(deal):
    deal("1..3", "answer: y", 0).view()
    assert float(deal("7..9", "answer: y", None).exercise.problem.key) >= 7


@pytest.fixture
def load(write_lesson):
    def load_(values, keys):
        return load_lesson(locate(str(write_lesson(body(values, keys))))[1])

    return load_


def test_a_stored_draw_outlasts_a_change_of_seed(load):
    lesson = load("1..9999", "answer: y")
    (question,) = lesson.questions
    first = Dealer(lesson, 0)
    key = first.problem(question).key
    assert Dealer(lesson, 1).problem(question).key != key
    assert Dealer(lesson, 1, first.draws).problem(question).key == key


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fair_draw_is_still_sought_when_every_draw_is_stale(load, seed):
    dealer = Dealer(load("1..14", ONLY_SEVEN_IS_FAIR), seed)
    (question,) = dealer.lesson.questions
    dealer.redraw(question, lambda _: True)
    assert dealer.problem(question).key == "7.00"


def test_the_search_goes_on_while_each_flaw_has_been_seen_to_be_avoidable(load, monkeypatch):
    script = iter(["one", "other"] * 10)

    def flaws(question, scope, is_stale):
        mistake = next(script, None)
        return [_Flaw(_Weight.SLIGHT, question.id, mistake)] if mistake else []

    monkeypatch.setattr("tutor.quiz.dealer._flaws", flaws)
    lesson = load("1..99", "answer: y")
    Dealer(lesson, 0).draws_of(lesson.questions[0])
    assert list(script) == []
