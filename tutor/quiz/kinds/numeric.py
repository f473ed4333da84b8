"""Marking one typed number against one quantity, be it a question's answer or a cell of its table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property

from tutor.course.expression import Expression
from tutor.course.figure import NOT_IDENTIFIED
from tutor.course.question import Question
from tutor.course.scope import Scope
from tutor.engine.changes import same_data
from tutor.engine.model import Model
from tutor.engine.numbers import rounded, show, spell
from tutor.engine.percentages import Restated, is_logged
from tutor.engine.quantity import Quantity
from tutor.engine.syntax import Call
from tutor.engine.work_limit import spend
from tutor.errors import TutorError
from tutor.quiz.mistakes.diagnosis import WrongValue, wrong_values
from tutor.quiz.precision import agrees, is_coarse, precision_in_words
from tutor.quiz.problem import Mark, Miss, UnmarkableError
from tutor.quiz.reply import Reply, read_number
from tutor.quiz.response import Numerical
from tutor.quiz.working.dispatch import step_of
from tutor.quiz.working.screen import Screen
from tutor.quiz.working.solution import Working, hints_for, work_out
from tutor.quiz.working.step import Step
from tutor.values import frozen


@frozen
class NumericKey:
    quantity: Quantity
    question: Question
    scope: Scope

    def __str__(self) -> str:
        quantity = self.quantity
        return show(quantity.value, self.question.decimals) if quantity.is_identified else NOT_IDENTIFIED

    @cached_property
    def working(self) -> Working:
        with self._paying():
            return work_out(self.quantity, self._shown, self.question.decimals, self._models)

    @cached_property
    def route(self) -> Step:
        """The arithmetic of the working."""
        quantity = self.quantity
        return step_of(quantity, Screen(frozenset(self._shown), tuple(self._models), quantity.reading))

    @property
    def hints(self) -> list[str]:
        return hints_for(self.quantity, self._shown, self._models)

    @cached_property
    def wrong_values(self) -> tuple[WrongValue, ...]:
        """The lesson's own targets come first."""
        with self._paying():
            found = wrong_values(self.quantity, self.question.roles)
        return tuple(sorted(found, key=lambda wrong: wrong.name not in self.question.targets))

    def response(self, diagnose: Callable[[Reply], Mark | None], authored: Iterable[float] = ()) -> Numerical:
        """With what `diagnose` says of each known wrong value, typed to the decimals asked."""
        decimals = self.question.decimals
        mistakes: dict[Reply, tuple[float, Mark]] = {}
        for value in (*authored, *(wrong.value for wrong in self.wrong_values)):
            with suppress(TutorError):  # too large to be typed
                typed = read_number(spell(rounded(value, decimals)))
                if not self.may_pass(value) and (mark := diagnose(typed)):
                    mistakes.setdefault(typed, (value, mark))
        accepted = (self.quantity.value, *self.working.from_rounded) if self.quantity.is_identified else ()
        return Numerical(accepted, decimals, dict(mistakes.values()), self.question.unidentified)

    def accepts(self, typed: Reply) -> bool:
        if typed.value is None:
            return not self.quantity.is_identified
        return any(self._accepts(one.value) for one in self._senses(typed) if one.value is not None)

    def may_pass(self, value: float) -> bool:
        """Whether a wrong value would be marked correct, typed in full or rounded as asked."""
        return self._accepts(value) or self._accepts(rounded(value, self.question.decimals))

    def is_coarse(self, typed: Reply) -> bool:
        return self.quantity.is_identified and self._is_roughly(typed, self.quantity.value)

    def matches(self, typed: Reply, value: float) -> bool:
        """Whether a reply is some wrong value: to the decimals asked, or to fewer if the key is not too."""
        senses = [one.value for one in self._senses(typed) if one.value is not None]
        if any(agrees(one, value, self.question.decimals) for one in senses):
            return True
        return self._is_roughly(typed, value) and not self.is_coarse(typed)

    def mistakes_behind(self, typed: Reply) -> list[WrongValue]:
        """Those that match to the decimals asked come first."""
        found = [wrong for wrong in self.wrong_values if self.matches(typed, wrong.value)]
        exact = [one for one in found if agrees(typed.value or 0, one.value, self.question.decimals)]
        return exact or found

    def miss(self, typed: Reply) -> Iterator[Miss]:
        """The reply as a later question may build on it, if it is a wrong number."""
        if typed.value is not None and not self.accepts(typed):
            equals = next((wrong.equals for wrong in self.mistakes_behind(typed)), None)
            yield Miss(self.quantity, typed.value, typed.text, equals)

    @contextmanager
    def _paying(self) -> Iterator[None]:
        """For the rules and the working. Any fit that they make pays for itself."""
        steps = sum(2000 + 20 * len(reading.model.names) for _, reading in self.quantity.terms)
        with self.question.keys["id"].blamed(), self.scope.allowance.paying(steps):
            yield
            spend(0)  # a rule that ran out of steps has only fallen silent

    def _accepts(self, value: float) -> bool:
        decimals = self.question.decimals
        return self.quantity.is_identified and (
            agrees(value, self.quantity.value, decimals)
            or any(agrees(value, one, decimals) for one in self.working.from_rounded)
        )

    def _is_roughly(self, typed: Reply, value: float) -> bool:
        return any(is_coarse(one, value, self.question.decimals) for one in self._senses(typed))

    def _senses(self, typed: Reply) -> Iterator[Reply]:
        """52% is 52, and also 0.52 unless the key is itself a percentage or a gap in logs, which is none."""
        yield typed
        if typed.is_percent and typed.value is not None and _may_be_share(self.quantity):
            decimals = None if typed.decimals is None else typed.decimals + 2
            yield replace(typed, value=typed.value / 100, decimals=decimals)

    @property
    def _figures(self) -> list[tuple[Call, Expression]]:
        return [(one.node, one) for one in self.question.given if isinstance(one.node, Call)]

    @property
    def _shown(self) -> set[str]:
        return {call.function.name for call, _ in self._figures}

    @cached_property
    def _models(self) -> Sequence[Model]:
        """Those that the question's figures are of."""
        values = (
            self.scope.value(Expression(argument, figure.source))
            for call, figure in self._figures
            for argument in call.arguments
        )
        shown = (value for value in values if isinstance(value, Model))
        return list(dict.fromkeys(_twin_among(self.quantity.models, model) for model in shown))


def _twin_among(models: Sequence[Model], model: Model) -> Model:
    """A fit that a lesson writes out twice is one model, not an old one and a new one."""
    twins = (one for one in models if one.frame.table is model.frame.table and str(one) == str(model))
    return next((one for one in twins if same_data(one, model)), model)


def _may_be_share(quantity: Quantity) -> bool:
    return not any(
        isinstance(reading, Restated) or (reading.combination is not None and is_logged(reading.model))
        for _, reading in quantity.terms
    )


def instruction_for(numbers: str, question: Question) -> str:
    instruction = f"{numbers}, to {precision_in_words(question.decimals)}"
    return f'{instruction}, or "{NOT_IDENTIFIED}"' if question.unidentified else instruction


def too_coarse(subject: str, question: Question) -> UnmarkableError:
    return UnmarkableError(f"{subject} is too coarse", f"Give it to {precision_in_words(question.decimals)}.")


def check_identified(quantity: Quantity, expression: Expression, question: Question) -> None:
    if not quantity.is_identified and not question.unidentified:
        remedy = 'If that is the point, add "unidentified: allowed". If not, change the model or the data.'
        raise expression.source.error("this key is not identified", remedy)
