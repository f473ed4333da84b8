"""Predict which way a number goes, and then see it."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from tutor.course.expression import Expression
from tutor.course.question import Question
from tutor.course.scope import Content
from tutor.engine.numbers import same, show
from tutor.engine.quantity import Quantity
from tutor.errors import TutorError
from tutor.quiz.kinds.options import find_option, picker
from tutor.quiz.problem import Mark, Problem, Prompt, UnmarkableError, verbatim
from tutor.quiz.response import Picked, Response

_UP, _DOWN, _LEVEL = range(3)
_WORDS = (
    r"\+|↑|>( ?0)?|pos(itive)?|plus|up(wards?)?|higher|larger|bigger|greater|more|above( zero| 0)?"
    r"|(ris|increas)(es?|ing)|grows?",
    r"[-−–]|↓|<( ?0)?|neg(ative)?|minus|down(wards?)?|lower|smaller|less|below( zero| 0)?"
    r"|fall(s|ing)?|decreas(es?|ing)|drops?|shrinks?",
    r"0|=( ?0)?|zero|(the )?same|equal|unchanged|no change|neither|flat|stays?( put)?"
    r"|(does not|doesn't|won't) (change|move)",
)
_LEAD_IN = r"(it('s| is| will( be)?)? )?((goes|go|gets?|moves?|stays?|remains?|exactly) )?"
_DUST = 1e-6  # of the last decimal: a move below this is rounding error
_A_HAIR = "a move too small to see"


class _Prediction(Problem):
    OPTIONS: ClassVar[tuple[str, str, str]]
    TAKES = ("decimals",)

    @property
    @abstractmethod
    def move(self) -> float:
        """The number whose sign is to be predicted."""

    @property
    @abstractmethod
    def asked(self) -> Quantity:
        """The number that the figures must not show."""

    @property
    @abstractmethod
    def reveal(self) -> str: ...

    @cached_property
    def prompt(self) -> Prompt:
        return self._prompt(
            "a letter, a to c, or a word",
            asked=[self.asked],
            options=[verbatim(option) for option in self.OPTIONS],
            picks=picker(lambda reply: [self._read(reply)]),
        )

    @property
    def key(self) -> str:
        return self.OPTIONS[self._right]

    def mark(self, reply: str) -> Mark:
        if self._read(reply) == self._right:
            return Mark(True, verbatim(self.reveal))
        offer = "a hint" if self.question.hints else "the solution"
        return Mark(False, verbatim(f"That is not how it turns out. Try again, or ask for {offer}."))

    @property
    def response(self) -> Response:
        right = self.mark(self.key)
        return Picked(tuple(right if option == self.key else Mark(False) for option in self.OPTIONS))

    @property
    def working(self) -> tuple[Content, ...]:
        return (verbatim(self.reveal),)

    @property
    def collisions(self) -> frozenset[str]:
        is_a_hair = self._right != _LEVEL and abs(self.move) < 10.0**-self.question.decimals * (1 - _DUST)
        return self.must_tell if is_a_hair else frozenset()

    @property
    def must_tell(self) -> frozenset[str]:
        return frozenset([_A_HAIR])

    def clash(self, name: str) -> Iterator[TutorError]:
        message = f"this is {name}: {self.move:.2g}"
        yield self.question.keys[self.KEY].error(message, 'Change the data, or raise "decimals".')

    @property
    def _right(self) -> int:
        if abs(self.move) < _DUST * 10.0**-self.question.decimals:
            return _LEVEL
        return _UP if self.move > 0 else _DOWN

    def _read(self, reply: str) -> int:
        if (index := find_option(reply, self.OPTIONS)) is not None:
            return index
        text = " ".join(reply.lower().replace("’", "'").split()).rstrip(".!")
        for index, words in enumerate(_WORDS):
            if re.fullmatch(f"{_LEAD_IN}({words})", text):
                return index
        up, down, level = (option.lower() for option in self.OPTIONS)
        raise UnmarkableError(
            "That is not one of the three", f'Type a letter, "{up}", "{down}" or "{level}".'
        )

    def _number(self, expression: Expression) -> Quantity:
        if not (number := self.scope.number(expression)).is_identified:
            raise expression.source.error("this is not identified", "Change the model or the data.")
        return number

    def _show(self, value: float) -> str:
        return show(value, self.question.decimals if "decimals" in self.question.keys else None)


class SignProblem(_Prediction):
    """Predict a number's sign: positive, negative or zero. The reveal shows the number.

    ```question
    id: sign-of-gap
    given: cells(m)
    ask: Night is now coded 0 and day 1. What sign will the coefficient on the dummy have?
    sign: coef(swapped, "shift[day]")
    explain: {{ compare(m, swapped) }}
    ```

    A draw is unfair if the number is not zero, yet is less than one unit of the last of the `decimals`.
    """

    KEY = "sign"
    OPTIONS = ("Positive", "Negative", "Zero")

    @staticmethod
    def quiz_keys(question: Question) -> Sequence[Expression | None]:
        return [question.sign]

    @cached_property
    def asked(self) -> Quantity:
        assert self.question.sign
        return self._number(self.question.sign)

    @property
    def move(self) -> float:
        return self.asked.value

    @property
    def reveal(self) -> str:
        if self._right == _LEVEL:
            return "It is exactly zero."
        return f"It is {self.key.lower()}: {'+' * (self._right == _UP)}{self._show(self.move)}."


class DirectionProblem(_Prediction):
    """Predict whether a number rises, falls or stays the same. The reveal shows it before and after.

    ```question
    id: intercept-moves
    given: table(factory)
    ask: The baseline changes from day to night. What happens to the intercept?
    direction: intercept(m), intercept(reverse(m, "shift"))
    ```

    A draw is unfair if it moves, but by less than one unit of the last of the `decimals`.
    """

    KEY = "direction"
    OPTIONS = ("Rises", "Falls", "Stays the same")

    @staticmethod
    def quiz_keys(question: Question) -> Sequence[Expression | None]:
        return question.direction

    @cached_property
    def before(self) -> Quantity:
        return self._number(self.question.direction[0])

    @cached_property
    def asked(self) -> Quantity:
        return self._number(self.question.direction[1])

    @property
    def move(self) -> float:
        return 0.0 if same(self.before.value, self.asked.value) else self.asked.value - self.before.value

    @property
    def reveal(self) -> str:
        before, after = self._show(self.before.value), self._show(self.asked.value)
        if self._right == _LEVEL:
            return f"It stays at {before}."
        return f"It {self.key.lower()} from {before} to {after}."
