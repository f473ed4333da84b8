"""Review: concepts come back with new numbers, mixed across lessons, this learner's weak spots first."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from random import Random
from typing import NamedTuple

from tutor.course.catalog import Course
from tutor.course.lesson import Lesson, read_lesson
from tutor.course.question import Question
from tutor.quiz.dealer import Dealer
from tutor.quiz.mastery import Concept, Mastery, mastery
from tutor.quiz.records import Recorder
from tutor.quiz.rounds import Rounds
from tutor.quiz.steps import Step, Summary, View, notice

ROUND = 8
EARLY_ROUND = 4
_LESSONS_AT_ONCE = 3

# How much likelier a question is to be picked.
_FOR_NEW_NUMBERS, _FOR_EACH_MISTAKE, _FOR_THE_LAST_ASKED = 6.0, 2.0, 0.25


class _Pick(NamedTuple):
    lesson: Lesson
    question: Question


class Review(Rounds):
    """Every question has a dealer of its own, so a lesson's own draws are left as they were."""

    def __init__(self, course: Course, recorder: Recorder, seed: int | None = None) -> None:
        super().__init__("Review", recorder, seed)
        self._course = course
        self._lessons: dict[str, Lesson] = {}
        self._asked: Counter[str] = Counter()  # in this sitting, by concept
        self._seen: set[Step] = set()
        self.next_round()

    @property
    def goes_on(self) -> bool:
        return any(concept.name not in self._asked for concept in self._mastery().due)

    def view(self) -> View | Summary:
        if (exercise := self.exercise) and self.step and self.step not in self._seen:
            self._seen.add(self.step)
            if exercise.can_redraw and exercise.has_tried(exercise.problem):
                self.again()
        return super().view()

    def _closing(self) -> str:
        return self._mastery().outlook + " Press Enter for another round." * self.goes_on

    def _mastery(self) -> Mastery:
        return mastery(self._course, self._recorder)

    def _deal(self) -> list[Step]:
        known = self._mastery()
        random = Random(f"{self._seed}/{self._asked.total()}")
        # Sorting keeps the weakest first among equals.
        concepts = sorted(
            known.due or known.reviewable, key=lambda one: (self._asked[one.name], -_slips(one, known))
        )
        offers = {concept.name: self._offers(concept, known, random) for concept in concepts}
        # Each concept is asked once. While there is room, those with a recurring mistake are asked twice.
        turns = [*concepts, *(concept for concept in concepts if _slips(concept, known))]
        picks: list[_Pick] = []
        for concept in turns:
            if len(picks) < (ROUND if known.due else EARLY_ROUND):
                picks += islice(offers[concept.name], 1)
                self._asked[concept.name] += 1
        steps = [_step(pick, random) for pick in _mixed(picks)]
        if steps and not known.due and not self.steps:
            text = f"{known.outlook}\n\nYou can practise all the same. These are your weakest concepts."
            steps.insert(0, notice(text, steps[0].dealer))
        return steps

    def _offers(self, concept: Concept, known: Mastery, random: Random) -> Iterator[_Pick]:
        """A concept's questions in a random order, weighted toward the learner's mistakes."""
        misses = Counter(attempt.lesson for attempt in concept.attempts if not attempt.verdict.is_right)
        names = list(dict.fromkeys(name for name, _ in concept.questions))
        # To weigh a question takes reading its lesson, so a concept's lessons are drawn a few at a time.
        if len(names) > _LESSONS_AT_ONCE:
            names.sort(key=lambda name: random.expovariate(1 + _FOR_EACH_MISTAKE * misses[name]))
        for start in range(0, len(names), _LESSONS_AT_ONCE):
            picks = [
                _Pick(self._lesson(name), question)
                for name in names[start : start + _LESSONS_AT_ONCE]
                for question in self._lesson(name).questions
                if (name, question.id) in concept.questions
            ]
            while picks:
                (pick,) = random.choices(picks, [_weight(one, concept, known) for one in picks])
                picks.remove(pick)
                yield pick

    def _lesson(self, name: str) -> Lesson:
        """A fault in one block does not keep a lesson's other questions from review."""
        if name not in self._lessons:
            self._lessons[name] = read_lesson(self._course.entry(name))[0]
        return self._lessons[name]


def _slips(concept: Concept, known: Mastery) -> int:
    recurring = dict(known.mistakes)
    return sum(attempt.mistake in recurring for attempt in concept.attempts)


def _weight(pick: _Pick, concept: Concept, known: Mastery) -> float:
    lesson, question = pick
    own = [a for a in concept.attempts if (a.lesson, a.question) == (lesson.entry.id, question.id)]
    tests = {*question.targets, *(choice.mistake for choice in question.choices)}
    mistakes = sum(not a.verdict.is_right for a in own) + sum(name in tests for name, _ in known.mistakes)
    weight = 1 + _FOR_EACH_MISTAKE * mistakes
    weight *= _FOR_NEW_NUMBERS if lesson.simulations_behind(question.expressions) else 1
    was_just_right = own[-1] is concept.attempts[-1] and own[-1].verdict.is_right
    return weight * _FOR_THE_LAST_ASKED if was_just_right else weight


def _mixed(picks: list[_Pick]) -> list[_Pick]:
    """The lessons take turns, so that one question does not hint at the method of the next."""
    lessons = dict.fromkeys(pick.lesson for pick in picks)
    piles = ([pick for pick in picks if pick.lesson is lesson] for lesson in lessons)
    return list(filter(None, chain.from_iterable(zip_longest(*piles))))


def _step(pick: _Pick, random: Random) -> Step:
    lesson, question = pick
    dealer = Dealer(lesson, random.getrandbits(32))
    anchor, concept = f"{lesson.entry.id}/{question.id}", question.concept or lesson.entry.id
    return Step(anchor, lesson.front.title, dealer, question=question, name=concept)
