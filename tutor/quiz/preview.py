"""A lesson as its author sees it: any step, with its keys and problems. Nothing is recorded."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from tutor.course.catalog import Entry
from tutor.course.lesson import read_lesson
from tutor.course.passage import Passage
from tutor.course.scope import Content
from tutor.engine.numbers import show
from tutor.errors import TutorError
from tutor.quiz.dealer import Dealer
from tutor.quiz.problem import Problem, Prompt, verbatim
from tutor.quiz.steps import Step, find_anchor, lesson_steps
from tutor.values import frozen

Check: TypeAlias = Callable[[Entry, int], Sequence[TutorError]]  # a lesson's problems on one seed


class Recognised(NamedTuple):
    """A wrong reply that has feedback of its own."""

    reply: str
    name: str
    feedback: Passage


@frozen
class Answers:
    key: str
    hints: tuple[Passage, ...]
    recognised: tuple[Recognised, ...]
    solution: tuple[Content, ...]


@frozen
class Proof:
    """As much of a step as can be shown, below the problems that belong to it."""

    problems: tuple[TutorError, ...]
    text: tuple[Content, ...] = ()
    prompt: Prompt | None = None
    answers: Answers | None = None


class Preview:
    def __init__(self, entry: Entry, check: Check, seed: int = 0) -> None:
        self.entry, self.seed, self.position = entry, seed, 0
        self._check = check
        self._anchor, self._turned_to = "", 0  # the step that the author last turned to
        self.reload()

    @property
    def step(self) -> Step | None:
        return self.steps[self.position] if self.steps else None

    def reload(self) -> None:
        """Read the file again, and keep the place: also through a save that breaks the step, or the file."""
        lesson, _ = read_lesson(self.entry)
        self.title = lesson.front.title
        self.steps = list(lesson_steps(Dealer(lesson, self.seed)))
        self.problems = self._check(self.entry, self.seed)
        if not self._anchor:
            self.go_to(0)
        anchors = [step.anchor for step in self.steps]
        self.position = self._within(find_anchor(anchors, self._anchor, near=self._turned_to))

    def redraw(self, by: int = 1) -> None:
        self.seed = max(self.seed + by, 0)
        self.reload()

    def go_to(self, position: int) -> None:
        self.position = self._turned_to = self._within(position)
        self._anchor = self.step.anchor if self.step else ""

    def to_next_problem(self) -> None:
        places = sorted({self._place_of(error) for error in self.problems})
        if places:
            self.go_to(next((place for place in places if place > self.position), places[0]))

    def proof(self) -> Proof:
        """A step that cannot be shown says why, even if the cause lies on an earlier one."""
        problems = [error for error in self.problems if self._place_of(error) == self.position]
        text: tuple[Content, ...] = ()
        prompt = answers = None
        try:
            if step := self.step:
                text = step.content(step.text)
                if step.question:
                    problem = step.dealer.problem(step.question)
                    prompt = problem.prompt
                    answers = answers_to(problem)
        except TutorError as error:
            if all((error.file, error.line) != (one.file, one.line) for one in problems):
                problems.append(error)
        return Proof(tuple(problems), text, prompt, answers)

    def _place_of(self, error: TutorError) -> int:
        """The first step that ends on or after its line."""
        line = (error.line or 0) if error.file == self.entry.file else 0
        last_lines = (step.source.line + step.source.text.count("\n") for step in self.steps)
        return self._within(sum(last < line for last in last_lines))

    def _within(self, position: int) -> int:
        return max(min(position, len(self.steps) - 1), 0)


def answers_to(problem: Problem) -> Answers:
    return Answers(problem.key, problem.hints, tuple(_recognised(problem)), problem.solution)


def _recognised(problem: Problem) -> Iterator[Recognised]:
    """Each is put through the marker, so the feedback is just what a learner would get."""
    for reply in dict.fromkeys(problem.wrong_replies):
        if not (mark := problem.mark(reply)).is_right and mark.message:
            yield Recognised(reply, mark.mistake or "", mark.message)
    for place, number in problem.numbers.items():
        for wrong in number.wrong_values if place else ():
            if not number.may_pass(wrong.value):
                value = show(wrong.value, problem.question.decimals)
                yield Recognised(value, wrong.name, verbatim(f"For {place}, that is {wrong.equals}."))
