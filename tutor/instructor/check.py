"""`tutor check`: load lessons, draw their data several times, and run every key through the marker."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tutor.course.catalog import Course, Entry
from tutor.course.glossary import read_glossary
from tutor.course.lesson import Lesson, read_lesson
from tutor.course.question import Question
from tutor.course.simulation import Simulation
from tutor.errors import TutorError, located
from tutor.quiz.dealer import Dealer
from tutor.quiz.problem import Problem


@dataclass
class Report:
    questions: dict[Entry, int] = field(default_factory=dict)
    problems: list[TutorError] = field(default_factory=list)

    def __str__(self) -> str:
        counts = (
            (len(self.questions), "lesson"),
            (sum(self.questions.values()), "question"),
            (len(self.problems), "problem"),
        )
        total = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for count, noun in counts)
        return "\n\n".join([*map(str, self.problems), total])

    def as_json(self) -> str:
        lessons = [{"id": entry.id, "questions": count} for entry, count in self.questions.items()]
        problems = [
            {"file": p.file, "line": p.line, "message": p.message, "remedy": p.remedy} for p in self.problems
        ]
        return json.dumps({"lessons": lessons, "problems": problems})

    def add(self, error: TutorError, seed: int | None = None) -> None:
        """Note a problem once, however many draws show it."""
        if all((known.file, known.line) != (error.file, error.line) for known in self.problems):
            error.message += "" if seed is None else f" (with --seed {seed})"
            self.problems.append(error)

    @contextmanager
    def noting(self, seed: int | None) -> Iterator[None]:
        try:
            yield
        except TutorError as error:
            self.add(error, seed)


def check_course(course: Course, only: Entry | None, draws: int) -> Report:
    report = Report()
    for entry in [only] if only else course.entries:
        lesson, problems = read_lesson(entry)
        report.questions[entry] = len(lesson.questions)
        report.problems += problems
        for seed in range(draws):
            _check_draw(lesson, seed, report)
    if not only:
        with report.noting(None):
            read_glossary(course)
    return report


def _check_draw(lesson: Lesson, seed: int, report: Report) -> None:
    """What rests on fixed data is the same on every draw, so it is tried on the first alone."""
    dealer = Dealer(lesson, seed)
    for definition in lesson.definitions:
        is_drawn = isinstance(definition, Simulation) or bool(
            lesson.simulations_behind(definition.expressions)
        )
        if is_drawn or seed == 0:
            with report.noting(seed if is_drawn else None):
                dealer.scope.defined(definition)
    for item in (item for page in lesson.pages for item in page.items):
        is_drawn = bool(
            lesson.simulations_behind(item.expressions if isinstance(item, Question) else item.values)
        )
        if is_drawn or seed == 0:
            with report.noting(seed if is_drawn else None), located(item.source.file, item.source.line):
                if not isinstance(item, Question):
                    dealer.scope.content(item)
                    continue
                for fault in _faults(dealer.problem(item)):
                    report.add(fault, seed if is_drawn else None)


def _faults(problem: Problem) -> Iterator[TutorError]:
    question = problem.question
    _ = problem.prompt, problem.hints, problem.working, problem.explanation
    yield from problem.faults()
    if clashes := sorted(problem.collisions & problem.must_tell):
        remedy = "Change the data or the question, so that only the right method gives the right answer."
        yield question.keys["id"].error(f"this question cannot tell {clashes[0]} from its key", remedy)
    elif not problem.mark(problem.key).is_right:
        yield question.keys["id"].error(
            f'the key "{problem.key}" is marked wrong', "Check its `goal` or `choices`."
        )
