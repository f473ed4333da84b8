import subprocess
import sys
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from fsrs import Card, Rating, Scheduler

from tutor.course.catalog import locate
from tutor.quiz.mastery import MEMORY, mastery
from tutor.quiz.mistakes.catalogue import CARRIED_ERROR, correction_of, mistake_names, rules
from tutor.quiz.records import OWN_DATA, Attempt, Verdict

START = datetime(2030, 1, 1, 12, tzinfo=UTC)


class History:
    def __init__(self, course, store):
        self.course, self.store, self.serial = course, store, count()

    def pose(
        self, day, *verdicts, hints=0, mistake=None, concept="gap", question="reversed-slope", course=None
    ):
        """One posing of a question, with its attempts."""
        draw = str(next(self.serial))
        for verdict in map(Verdict, verdicts):
            number = next(self.serial)
            time = (START + timedelta(days=day, milliseconds=number)).isoformat(timespec="milliseconds")
            place = (course or self.course.key, "swapping-labels", question, "f", concept, draw)
            named = mistake if verdict is Verdict.WRONG else None
            self.store.record(Attempt(str(number), time, *place, "4", "4", verdict, named, hints), "{}")

    def on(self, day):
        return mastery(self.course, self.store, START + timedelta(days=day, minutes=1))

    def due_day(self, name="gap"):
        return next((one.due - START).days for one in self.on(0).concepts if one.name == name)


@pytest.fixture
def history(example, store):
    return History(locate(str(example))[0], store)


def test_the_schedule_is_that_of_fsrs(history):
    scheduler, card = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False), Card(1)
    for day in (0, 2, 13):
        history.pose(day, "correct")
        card, _ = scheduler.review_card(card, Rating.Good, START + timedelta(days=day))
    due = (card.due - START).days
    assert history.due_day() == due
    assert (len(history.on(due - 1).due), len(history.on(due).due)) == (0, 1)
    assert history.on(14).concepts[0].level == "secure"


@pytest.mark.parametrize("days", [(0,), (0, 0), (0, 2), (0, 2, 13)])
def test_a_hint_brings_the_review_forward(history, days):
    for index, day in enumerate(days, 1):
        history.pose(day, "correct", concept="alone", question="reversed-intercept")
        history.pose(day, "correct", hints=int(index == len(days)))
    assert history.due_day() < history.due_day("alone")


@pytest.mark.parametrize(
    "verdicts", [("wrong", "corrected"), ("shown",), ("shown", "corrected"), ("skipped",)]
)
def test_what_was_not_right_first_time_is_due_at_once_and_earns_nothing(history, verdicts):
    history.pose(0, *verdicts)
    (concept,) = history.on(0).due
    assert (concept.right, concept.strength) == (0, 0)


def test_a_skip_leaves_the_schedule_alone(history):
    history.pose(0, "correct")
    before = history.due_day()
    history.pose(5, "skipped")
    assert history.due_day() == before


def test_a_miss_put_right_on_new_numbers_comes_back_the_next_day(history):
    history.pose(0, "wrong", "corrected")
    history.pose(0, "correct")
    assert history.due_day() == 1


def test_cramming_counts_as_one_review(history):
    history.pose(0, "correct", concept="once", question="reversed-intercept")
    for _ in range(10):
        history.pose(0, "correct")
    assert history.due_day() == history.due_day("once")


def test_a_mistake_recurs_on_a_second_question_and_not_on_a_second_try(history):
    history.pose(0, "wrong", "wrong", mistake="sign-reversed")
    assert history.on(0).mistakes == ()
    history.pose(0, "wrong", mistake="sign-reversed", course=OWN_DATA)
    assert history.on(0).mistakes == (("sign-reversed", 2),)


def test_own_data_counts_toward_mastery_but_is_due_only_once_a_lesson_has_asked(history):
    history.pose(0, "wrong", course=OWN_DATA)
    assert ([one.asked for one in history.on(0).concepts], history.on(0).due) == ([1], [])
    history.pose(0, "skipped")
    assert len(history.on(0).due) == 1


def test_a_removed_or_refiled_question_leaves_nothing_due(history):
    history.pose(0, "wrong", concept="removed", question="no-longer-there")
    history.pose(0, "wrong", concept="old name")
    history.pose(0, "correct", concept="new name")
    assert history.on(0).due == []


def test_another_course_is_kept_apart(history):
    history.pose(0, "wrong", course="elsewhere")
    assert history.on(0).concepts == ()


def test_an_old_mistake_fades_but_an_old_concept_does_not(history):
    history.pose(0, "correct", concept="old", question="reversed-intercept")
    for _ in range(2):
        history.pose(0, "wrong", mistake="sign-reversed")
    for _ in range(MEMORY):
        history.pose(1, "correct")
    known = history.on(1)
    assert (known.mistakes, {one.name for one in known.concepts}) == ((), {"old", "gap"})


def test_every_mistake_has_a_correction():
    assert all(correction_of(name).remedy for name in (*mistake_names(), CARRIED_ERROR))
    assert all(correction_of(name) == rule.correction for name, rule in rules().items())


def test_a_correction_is_found_without_numpy():
    script = (
        "import sys, tutor.plain.progress as progress;"
        "print(bool(progress.correction_of('sign-reversed').remedy), 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False"]
