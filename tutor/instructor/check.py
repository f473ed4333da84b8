"""`tutor check`: read lessons, draw their data many times, and report every problem once."""

import json
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from multiprocessing import Pool
from typing import NamedTuple

from tutor.course.catalog import Course, Entry, QuizEntry
from tutor.course.definitions import Definition, UnknownNameError
from tutor.course.expression import Template
from tutor.course.glossary import read_glossary
from tutor.course.lesson import Lesson, read_lesson
from tutor.course.question import Question
from tutor.course.simulation import Simulation
from tutor.course.source import MAX_PROBLEMS, Problems, Source
from tutor.engine.work_limit import OverworkError
from tutor.errors import TutorError, printable
from tutor.instructor.checks import draw, text
from tutor.instructor.checks.course import course_faults
from tutor.quiz.dealer import Dealer
from tutor.values import frozen

MOST_PROCESSES = 4
_MOST_REPEATS = 2000  # of problems that are already known


class Finding(NamedTuple):
    """`seed` is that of the first draw to show the problem, if it rests on one."""

    error: TutorError
    seed: int | None = None

    @property
    def message(self) -> str:
        return self.error.message + ("" if self.seed is None else f" (with --seed {self.seed})")

    def __str__(self) -> str:
        error = self.error
        return str(TutorError(self.message, error.remedy, span=error.span, file=error.file, line=error.line))

    def as_json(self) -> dict[str, object]:
        error = self.error
        excerpt, caret = error.span.underlined() if error.span else (None, None)
        found = {"file": error.file, "line": error.line, "message": self.message, "remedy": error.remedy}
        return found | {"excerpt": excerpt, "caret": caret, "seed": self.seed}


@frozen
class Report:
    questions: dict[Entry, int]
    problems: list[Finding]

    def __str__(self) -> str:
        counts = (
            (len(self.questions), "lesson"),
            (sum(self.questions.values()), "question"),
            (len(self.problems), "problem"),
        )
        total = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for count, noun in counts)
        if drawn := next((one for one in self.problems if one.seed is not None), None):
            total += printable(f"\nTo see a draw: tutor preview {drawn.error.file} --seed {drawn.seed}")
        return "\n\n".join([*map(str, self.problems), total])

    def as_json(self) -> str:
        lessons = [{"id": entry.id, "questions": count} for entry, count in self.questions.items()]
        return json.dumps({"lessons": lessons, "problems": [one.as_json() for one in self.problems]})


def check_course(course: Course, only: Entry | None, draws: int) -> Report:
    entries = (only,) if only and not isinstance(only, QuizEntry) else course.entries
    shared = Problems(course_faults(course, entries))
    if not only:
        with shared.noting():
            read_glossary(course)
    questions, problems = {}, []
    for entry, (count, found) in zip(entries, _each(entries, range(draws)), strict=True):
        questions[entry] = count
        problems += [*(Finding(error) for error in shared if error.file == entry.file), *found]
    files = {entry.file for entry in entries}
    return Report(questions, problems + [Finding(error) for error in shared if error.file not in files])


def check_lesson(
    entry: Entry, seeds: Sequence[int], source: Source | None = None
) -> tuple[int, list[Finding]]:
    """The number of its questions, and its problems from the top down. `source` replaces its file."""
    lesson, unread = read_lesson(entry, source)
    found: dict[object, Finding] = {}
    strays = text.unused_names(lesson)
    for count, finding in enumerate(_findings(lesson, unread, seeds)):
        found.setdefault(_place(finding.error, strays), finding)
        if isinstance(finding.error, OverworkError) or len(found) >= MAX_PROBLEMS or count > _MOST_REPEATS:
            break
    in_order = sorted(found.values(), key=lambda one: (one.error.file != entry.file, one.error.line or 0))
    return len(lesson.questions), in_order


def problems_on(entry: Entry, seed: int) -> list[TutorError]:
    return [finding.error for finding in check_lesson(entry, [seed])[1]]


def _each(entries: Sequence[Entry], seeds: range) -> Iterable[tuple[int, list[Finding]]]:
    check = partial(check_lesson, seeds=seeds)
    if (processes := min(len(entries) // 2, os.cpu_count() or 1, MOST_PROCESSES)) > 1:
        # Ctrl+C is left to this process, which then ends the others.
        with Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            return pool.map(check, entries, chunksize=1)
    return map(check, entries)


def _place(error: TutorError, strays: Sequence[str]) -> object:
    """One problem has one place, however many draws, uses and checks come upon it."""
    if isinstance(error, UnknownNameError) and error.span and get_close_matches(error.span.marked, strays):
        return error.message  # it is the definition that is misspelt or misplaced, and not each use
    return error.file, error.line, error.span.marked if error.span else error.message


def _findings(lesson: Lesson, unread: list[TutorError], seeds: Sequence[int]) -> Iterator[Finding]:
    """What rests on fixed data is the same on every draw, so it is tried on the first alone."""
    yield from map(Finding, unread)
    yield from map(Finding, text.text_faults(lesson))
    parts = [*lesson.definitions, *(item for page in lesson.pages for item in page.items)]
    parts.sort(key=lambda part: part.source.line)
    for seed in seeds:
        dealer = Dealer(lesson, seed)
        for part in parts:
            if (is_drawn := _is_drawn(part, lesson)) or seed == seeds[0]:
                for error in _caught(partial(_faults, part, dealer)):
                    yield Finding(error, seed if is_drawn else None)


def _caught(check: Callable[[], Iterable[TutorError]]) -> list[TutorError]:
    try:
        return list(check())
    except TutorError as error:
        return [error]


def _is_drawn(part: Definition | Template | Question, lesson: Lesson) -> bool:
    expressions = part.values if isinstance(part, Template) else part.expressions
    return isinstance(part, Simulation) or bool(lesson.simulations_behind(expressions))


def _faults(part: Definition | Template | Question, dealer: Dealer) -> Iterable[TutorError]:
    match part:
        case Template():
            return draw.prose_faults(part, dealer.scope)
        case Question():
            return draw.question_faults(part, dealer)
    return draw.definition_faults(part, dealer.scope)
