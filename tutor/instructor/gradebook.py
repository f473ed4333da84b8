"""A class's work brought together: by student, by lesson, by question and by mistake."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from tutor.instructor.work import Answer, Work, person, tidy
from tutor.quiz.records import Verdict
from tutor.store.syllabus import Outline, Syllabus
from tutor.values import frozen

FIXED_COLUMNS = ("student", "earned", "possible")


class Score(NamedTuple):
    earned: int
    possible: int


@frozen
class Student:
    """`scores` are by lesson, and leave out those that were not set for this student."""

    name: str
    scores: Mapping[str, Score]

    @property
    def earned(self) -> int:
        return sum(score.earned for score in self.scores.values())

    @property
    def possible(self) -> int:
        return sum(score.possible for score in self.scores.values())


@frozen
class QuestionTally:
    """Counts of students. `mistake` is the one that most of them made."""

    id: str
    tried: int
    earned: int
    solved: int
    mistake: str | None


@frozen
class MistakeTally:
    name: str
    students: int
    times: int


@frozen
class Gradebook:
    """`lessons` are by unique label. `sharing` are pairs of names under which the same attempts came."""

    students: tuple[Student, ...]
    lessons: Mapping[str, tuple[QuestionTally, ...]]
    mistakes: tuple[MistakeTally, ...]
    sharing: tuple[tuple[str, str], ...]


def gradebook(works: Iterable[Work]) -> Gradebook:
    """Each work is reduced as it arrives, so a large class is never in memory whole."""
    ledger = _Ledger()
    for work in works:
        ledger.add(work)
    return ledger.closed()


@dataclass(eq=False)
class _Results:
    """Who did what at one question. These are sets, so that an attempt seen twice changes nothing."""

    tried: set[str] = field(default_factory=set)
    earned: set[str] = field(default_factory=set)
    solved: set[str] = field(default_factory=set)
    mistakes: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, who: str, answer: Answer) -> None:
        if answer.verdict is not Verdict.SKIPPED:
            self.tried.add(who)
        if answer.verdict.is_right:
            self.solved.add(who)
        if answer.verdict is Verdict.CORRECT:
            self.earned.add(who)
        if answer.mistake:
            self.mistakes[answer.mistake].add(who)

    def tally(self, question: str) -> QuestionTally:
        commonest = max(sorted(self.mistakes), key=lambda name: len(self.mistakes[name]), default=None)
        return QuestionTally(question, len(self.tried), len(self.earned), len(self.solved), commonest)


class _Copy(NamedTuple):
    time: datetime
    questions: tuple[str, ...]


@dataclass(eq=False)
class _Lesson:
    """One lesson, on whichever machines. `copies` has each student's latest version of it."""

    id: str
    course: str
    identity: str | None
    asked: set[tuple[str, str]]  # the ids and fingerprints of the version first met
    copies: dict[str, _Copy] = field(default_factory=dict)
    results: defaultdict[str, _Results] = field(default_factory=lambda: defaultdict(_Results))

    def is_same(self, identity: str | None, outline: Outline) -> bool:
        """With no identity to go by, two lessons of one name are one if they share half their questions."""
        if identity and self.identity:
            return identity == self.identity
        shared = self.asked.intersection(outline.questions.items())
        return 2 * len(shared) >= min(len(self.asked), len(outline.questions))


class _Ledger:
    def __init__(self) -> None:
        self._names: dict[str, tuple[datetime, str]] = {}
        self._lessons: list[_Lesson] = []
        self._by_id: defaultdict[str, list[_Lesson]] = defaultdict(list)
        self._seen: dict[str, tuple[str, _Lesson]] = {}  # by attempt: whose it was first, and where it went
        self._times: Counter[str] = Counter()
        self._sharing: set[tuple[str, str]] = set()

    def add(self, work: Work) -> None:
        who, spelling = person(work.name), (work.time, tidy(work.name))
        self._names[who] = max(self._names.get(who, spelling), spelling)
        answers: defaultdict[tuple[int | None, str], list[Answer]] = defaultdict(list)
        for answer in work.attempts:
            answers[answer.course, answer.lesson].append(answer)
        for index, course in enumerate(work.courses):
            for outline in (one for one in course.lessons if one.questions):
                own = answers.pop((index, outline.id), [])
                lesson = self._lesson_for(course, outline, own)
                copy = _Copy(work.time, tuple(outline.questions))
                lesson.copies[who] = max(lesson.copies.get(who, copy), copy)
                self._enter(who, lesson, own)

    def _lesson_for(self, course: Syllabus, outline: Outline, answers: list[Answer]) -> _Lesson:
        # An attempt that came before shows the lesson, however much that has been edited since.
        earlier = (self._seen[answer.id][1] for answer in answers if answer.id in self._seen)
        alike = (one for one in self._by_id[outline.id] if one.is_same(course.identity, outline))
        if (lesson := next(earlier, None) or next(alike, None)) is None:
            lesson = _Lesson(outline.id, course.title, course.identity, set(outline.questions.items()))
            self._lessons.append(lesson)
            self._by_id[outline.id].append(lesson)
        lesson.identity = lesson.identity or course.identity
        return lesson

    def _enter(self, who: str, lesson: _Lesson, answers: list[Answer]) -> None:
        place = who, lesson
        for answer in answers:
            lesson.results[answer.question].add(who, answer)
            if (first := self._seen.get(answer.id)) is None:
                self._seen[answer.id] = place
                if answer.mistake:
                    self._times[answer.mistake] += 1
            elif first[0] != who:
                self._sharing.add((min(first[0], who), max(first[0], who)))

    def closed(self) -> Gradebook:
        names = {who: name for who, (_, name) in sorted(self._names.items())}
        active = {who for lesson in self._lessons for who in lesson.copies}
        scores: dict[str, dict[str, Score]] = {who: {} for who in names}
        tallies = {}
        for label, lesson in zip(_labels(self._lessons), self._lessons, strict=True):
            versions = Counter(copy.questions for copy in lesson.copies.values())
            usual = versions.most_common(1)[0][0]
            # What half the class took was set for all. A course that one student tried on the side was not.
            for who in names if 2 * len(lesson.copies) >= len(active) else lesson.copies:
                questions = lesson.copies[who].questions if who in lesson.copies else usual
                earned = sum(who in lesson.results[question].earned for question in questions)
                scores[who][label] = Score(earned, len(questions))
            every = dict.fromkeys(question for version in (usual, *versions) for question in version)
            tallies[label] = tuple(lesson.results[question].tally(question) for question in every)
        students = tuple(Student(name, scores[who]) for who, name in names.items())
        sharing = tuple((names[one], names[other]) for one, other in sorted(self._sharing))
        return Gradebook(students, tallies, self._mistakes(), sharing)

    def _mistakes(self) -> tuple[MistakeTally, ...]:
        makers: defaultdict[str, set[str]] = defaultdict(set)
        for results in (one for lesson in self._lessons for one in lesson.results.values()):
            for name, students in results.mistakes.items():
                makers[name] |= students
        tallies = (MistakeTally(name, len(students), self._times[name]) for name, students in makers.items())
        return tuple(sorted(tallies, key=lambda one: (-one.students, -one.times, one.name)))


def _labels(lessons: list[_Lesson]) -> list[str]:
    """A lesson's id; with its course if another has the same id; and with a number if that is not enough."""
    ids = Counter([*FIXED_COLUMNS, *(tidy(lesson.id) for lesson in lessons)])
    labels, used = [], Counter[str]()
    for lesson in lessons:
        label = tidy(lesson.id if ids[tidy(lesson.id)] == 1 else f"{lesson.id} ({lesson.course})")
        used[label] += 1
        labels.append(label if used[label] == 1 else f"{label} {used[label]}")
    return labels
