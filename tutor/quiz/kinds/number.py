"""A question whose answer is a number."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from tutor.course.figure import NOT_IDENTIFIED
from tutor.course.passage import Passage
from tutor.course.scope import Content
from tutor.engine.numbers import rounded, show
from tutor.engine.quantity import Quantity
from tutor.engine.syntax import Call
from tutor.errors import TutorError, suggest
from tutor.quiz.mistakes.diagnosis import WrongValue, explain, wrong_values
from tutor.quiz.precision import agrees, is_coarse, precision_in_words
from tutor.quiz.problem import Mark, Problem, Prompt, UnmarkableError, verbatim
from tutor.quiz.reply import read_number
from tutor.quiz.working.steps import Working, hints_for, work_out


class NumberProblem(Problem):
    KEY = "answer"
    TAKES = ("decimals", "unidentified", "mistakes")

    @cached_property
    def answer(self) -> Quantity:
        assert self.question.answer
        answer = self.scope.number(self.question.answer)
        if not answer.is_identified and not self.question.unidentified:
            remedy = (
                'If that is the point, add "unidentified: allowed". If not, change the model or the data.'
            )
            raise self.question.answer.source.error("this key is not identified", remedy)
        return answer

    @cached_property
    def prompt(self) -> Prompt:
        instruction = f"a number, to {precision_in_words(self.question.decimals)}"
        if self.question.unidentified:
            instruction += f', or "{NOT_IDENTIFIED}"'
        return self._prompt(instruction, asked=self.answer)

    @property
    def key(self) -> str:
        return (
            show(self.answer.value, self.question.decimals) if self.answer.is_identified else NOT_IDENTIFIED
        )

    def mark(self, reply: str) -> Mark:
        try:
            typed = read_number(reply)
        except TutorError as error:
            raise UnmarkableError(error.message, error.remedy) from None
        if typed.value is None:
            if self.answer.is_identified:
                return Mark(False, verbatim("The data does decide this one: it has a single value."))
            return Mark(True)
        if self._accepts(typed.value):
            return Mark(True)
        if known := self._diagnose(typed.text, typed.value):
            return known
        if self.answer.is_identified and is_coarse(typed, self.answer.value, self.question.decimals):
            raise UnmarkableError(
                "That is too coarse", f"Give it to {precision_in_words(self.question.decimals)}."
            )
        return Mark(False)

    @property
    def working(self) -> tuple[Content, ...]:
        return (verbatim(*self._working.lines),)

    @property
    def generated_hints(self) -> Sequence[Passage]:
        return [verbatim(hint) for hint in hints_for(self.answer, self._shown)]

    @cached_property
    def wrong_values(self) -> tuple[WrongValue, ...]:
        """The lesson's own targets come first."""
        found = wrong_values(self.answer, self.question.roles)
        return tuple(sorted(found, key=lambda wrong: wrong.name not in self.question.targets))

    @cached_property
    def collisions(self) -> frozenset[str]:
        named = [(wrong.name, wrong.value) for wrong in self.wrong_values] + self._authored
        targets = self.must_tell if self.question.targets else {name for name, _ in named}
        return frozenset(name for name, value in named if name in targets and self._may_pass(value))

    @property
    def must_tell(self) -> frozenset[str]:
        return frozenset([*self.question.targets, *(name for name, _ in self._authored)])

    def faults(self) -> Iterator[TutorError]:
        possible = {wrong.name for wrong in self.wrong_values} | {name for name, _ in self._authored}
        for target in self.question.targets:
            if target not in possible:
                remedy = suggest(target, sorted(possible), "mistakes possible here")
                yield self.question.keys["targets"].error(
                    f'"{target}" gives no value for this key', remedy, target
                )

    def _accepts(self, value: float) -> bool:
        if not self.answer.is_identified:
            return False
        right = (self.answer.value, *self._working.from_rounded)
        return any(agrees(value, one, self.question.decimals) for one in right)

    def _may_pass(self, value: float) -> bool:
        """Whether a wrong value would be marked correct, typed in full or rounded as asked."""
        return self._accepts(value) or self._accepts(rounded(value, self.question.decimals))

    def _diagnose(self, text: str, typed: float) -> Mark | None:
        decimals = self.question.decimals
        found = [wrong for wrong in self.wrong_values if agrees(typed, wrong.value, decimals)]
        for mistake, (_, value) in zip(self.question.mistakes, self._authored, strict=True):
            if agrees(typed, value, decimals):
                name = mistake.name or (found[0].name if found else None)
                return Mark(False, self.scope.passage(mistake.say), name)
        return Mark(False, verbatim(explain(text, found)), found[0].name) if found else None

    @cached_property
    def _authored(self) -> list[tuple[str, float]]:
        return [
            (
                mistake.name or f"the mistake on line {mistake.value.source.line}",
                self.scope.number(mistake.value).value,
            )
            for mistake in self.question.mistakes
        ]

    @property
    def _shown(self) -> set[str]:
        return {figure.node.function.name for figure in self.question.given if isinstance(figure.node, Call)}

    @cached_property
    def _working(self) -> Working:
        return work_out(self.answer, self._shown, self.question.decimals)
