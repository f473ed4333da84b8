"""The built-in course as a whole: it can be finished, and it keeps to its standards."""

import io
import re
import sys
from collections import Counter
from functools import cache

import pytest

import tutor.tui  # noqa: F401 (it sets what Textual reads on import)
from tutor.course.catalog import open_course
from tutor.course.expression import Template
from tutor.course.glossary import read_glossary
from tutor.course.lesson import load_lesson
from tutor.course.search import Hit, Index, folded
from tutor.instructor.check import check_course
from tutor.plain.line import Dialogue
from tutor.plain.walk import PlainWalk
from tutor.quiz.dealer import Dealer
from tutor.quiz.kinds.choice import ChoiceProblem
from tutor.quiz.mistakes.catalogue import mistake_names
from tutor.quiz.session import Session
from tutor.quiz.steps import Outcome
from tutor.tui.app import Tutor
from tutor.tui.lesson import page_for

COURSE = open_course()
every_stop = pytest.mark.parametrize("entry", COURSE.stops, ids=lambda entry: entry.id)


@cache
def lessons():
    return [load_lesson(entry) for entry in COURSE.entries]


def questions():
    return [(lesson, question) for lesson in lessons() for question in lesson.questions]


@cache
def single_choices():
    """For each question with one right choice: its place, and the length of every choice as shown."""
    dealers = {lesson: Dealer(lesson, seed=0) for lesson in lessons()}
    problems = (dealers[lesson].problem(question) for lesson, question in questions() if question.choices)
    return [
        (problem.right[0], [len(str(option)) for option in problem.options])
        for problem in problems
        if type(problem) is ChoiceProblem
    ]


def is_always(choice):
    return choice.when is not None and choice.when.source.text.lower() == "true"


def is_keyed_by_the_engine(question):
    return not question.choices or any(choice.when and not is_always(choice) for choice in question.choices)


def all_were_right(walk):
    return walk.step is None and set(walk.outcomes().values()) == {Outcome.EARNED}


def test_the_check_finds_no_problem():
    assert [str(problem) for problem in check_course(COURSE, None, draws=2).problems] == []


@every_stop
def test_right_answers_finish_it_in_plain_mode(entry, store, capsys, monkeypatch):
    session = Session(COURSE, store, seed=1)
    walk = session.open(entry)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    terminal = Dialogue()
    keys = iter(range(len(entry.questions) or 100))
    terminal.ask = lambda prompt: (next(keys), walk.exercise.problem.key)[1]  # a key that fails ends the test
    PlainWalk(session, walk, terminal).run()
    assert all_were_right(walk)
    assert len(re.findall("^Correct", capsys.readouterr().out, re.MULTILINE)) == len(walk.outcomes())


@every_stop
async def test_right_answers_finish_it_on_the_full_screen(entry, store):
    page = page_for(Session(COURSE, store, seed=2), entry)
    async with Tutor(page).run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        while page.walk.step:
            assert not isinstance(page.view.shown, Exception), page.view.shown
            if page.is_open:
                page.box.fill(page.walk.exercise.problem.key)
                await page.action_submit()
                assert page.view.said.lead == "Correct.", page.walk.step.anchor
            await page.action_submit()
    assert all_were_right(page.walk)


def test_there_are_at_least_200_questions():
    assert len(questions()) >= 200


def test_four_questions_in_five_are_keyed_by_the_engine():
    assert sum(is_keyed_by_the_engine(question) for _, question in questions()) >= 0.8 * len(questions())


def test_most_questions_are_on_redrawn_data():
    redrawn = [one for lesson, one in questions() if lesson.simulations_behind(one.expressions)]
    assert sum(map(is_keyed_by_the_engine, redrawn)) > len(questions()) / 2


def test_every_choice_that_is_wrong_on_some_draw_says_why():
    unexplained = set()
    for lesson in lessons():
        suspects = [one for one in lesson.questions if not all(c.why or is_always(c) for c in one.choices)]
        for dealer in (Dealer(lesson, seed) for seed in range(5)):
            unexplained |= {
                f"{lesson.entry.id}/{question.id}: {choice.text.source.text}"
                for question in suspects
                for choice in question.choices
                if not (choice.why or (choice.when and dealer.scope.holds(choice.when)))
            }
    assert sorted(unexplained) == []


@pytest.mark.parametrize(
    "pick",
    [
        pytest.param(lambda lengths: 0, id="first"),
        pytest.param(lambda lengths: 1, id="second"),
        pytest.param(lambda lengths: min(2, len(lengths) - 1), id="third"),
        pytest.param(lambda lengths: len(lengths) - 1, id="last"),
        pytest.param(lambda lengths: lengths.index(max(lengths)), id="longest"),
        pytest.param(lambda lengths: lengths.index(min(lengths)), id="shortest"),
    ],
)
def test_picking_by_place_or_length_does_little_better_than_chance(pick):
    chance = sum(1 / len(lengths) for _, lengths in single_choices())
    assert sum(pick(lengths) == right for right, lengths in single_choices()) <= 1.5 * chance


def test_each_of_the_forty_misconceptions_is_a_target():
    targets = Counter()
    for _, question in questions():
        targets.update([*question.targets, *(choice.mistake for choice in question.choices)])
        targets.update(mistake.name for mistake in question.mistakes)
    assert len(mistake_names()) >= 40
    assert [name for name in mistake_names() if not targets[name]] == []


def test_every_question_has_a_concept():
    assert [question.id for _, question in questions() if not question.concept] == []


def test_every_prerequisite_is_an_earlier_lesson():
    for at, entry in enumerate(COURSE.entries):
        assert set(entry.front.requires) <= {earlier.id for earlier in COURSE.entries[:at]}, entry.id


def test_every_lesson_has_a_part_a_summary_and_ten_to_twenty_minutes():
    for entry in COURSE.entries:
        assert entry.front.part and entry.front.summary and 10 <= entry.front.minutes <= 20, entry.id


def bold_terms(lesson):
    """Bold also marks a table's total, a whole sentence, and the words that lead a list's item."""
    for item in (item for page in lesson.pages for item in page.items):
        template = item if isinstance(item, Template) else item.explain
        text = re.sub(r"(?m)^\|.*", "", template.source.text if template else "")
        for bold in re.findall(r"\*\*(.+?)\*\*", text, re.DOTALL):
            is_phrase = bold[0].isupper() and len(bold.split()) > 2
            if not (is_phrase or bold.endswith((".", "?")) or "{{" in bold):
                yield folded(bold)


def test_every_bold_term_is_in_the_glossary():
    names = {folded(name) for term in read_glossary(COURSE) for name in term.names}
    terms = {term for lesson in lessons() for term in bold_terms(lesson)}
    assert " baseline" in terms
    assert sorted(term for term in terms if not {term, term.removesuffix("s")} & names) == []


def test_every_term_of_the_glossary_leads_to_a_page_that_uses_it():
    index = Index(COURSE)
    places = {term.name: index.place_of(Hit("", "", term=term)) for term in read_glossary(COURSE)}
    assert [name for name, place in places.items() if not (place and place.line)] == []
