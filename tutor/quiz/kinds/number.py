"""A question whose answer is a number."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from tutor.course.expression import Expression
from tutor.course.passage import Passage
from tutor.course.question import Question
from tutor.course.scope import Content
from tutor.engine.carried_errors import multipliers
from tutor.engine.numbers import show
from tutor.engine.quantity import Quantity
from tutor.errors import TutorError, suggest
from tutor.quiz.kinds.numeric import NumericKey, check_identified, instruction_for, too_coarse
from tutor.quiz.mistakes.catalogue import CARRIED_ERROR, mistake_names
from tutor.quiz.mistakes.diagnosis import WrongValue, explain
from tutor.quiz.problem import Mark, Miss, Problem, Prompt, UnmarkableError, verbatim
from tutor.quiz.reply import Reply, read_number
from tutor.quiz.response import Response


class NumberProblem(Problem):
    """A number. Its hints, its solution and its likely mistakes come from the expression in `answer`.

    ```question
    id: gap
    given: table(factory)
    ask: Day is the baseline. What is the coefficient on night?
    answer: coef(m, "shift[night]")
    decimals: 1
    targets: sign-reversed, level-for-gap
    after: baseline-mean
    mistakes:
      - value: mean(m, shift="day") + mean(m, shift="night")
        say: That is the sum of the two means. A coefficient is a distance between them.
    ```

    `after` names an earlier question. A reply that follows rightly from a wrong answer to it is told so.
    """

    KEY = "answer"
    TAKES = ("decimals", "unidentified", "mistakes")

    @staticmethod
    def quiz_keys(question: Question) -> Sequence[Expression | None]:
        return [question.answer]

    @cached_property
    def answer(self) -> Quantity:
        assert self.question.answer
        answer = self.scope.number(self.question.answer)
        check_identified(answer, self.question.answer, self.question)
        return answer

    @cached_property
    def prompt(self) -> Prompt:
        return self._prompt(instruction_for("a number", self.question), asked=[self.answer])

    @property
    def key(self) -> str:
        return str(self._numeric)

    def mark(self, reply: str) -> Mark:
        typed = _read(reply)
        if self._numeric.accepts(typed):
            return Mark(True)
        if typed.value is None:
            return Mark(False, verbatim("This one is identified: all equally good fits agree on it."))
        if known := self._diagnose(typed):
            return known
        if self._numeric.is_coarse(typed):
            raise too_coarse("That", self.question)
        return Mark(False)

    def misses(self, reply: str) -> Iterator[Miss]:
        return self._numeric.miss(_read(reply))

    def carried(self, reply: str, misses: Sequence[Miss]) -> Mark | None:
        typed = _read(reply)
        for miss in misses if self.answer.is_identified else ():
            error = miss.value - miss.asked.value
            for multiplier in multipliers(self.answer, miss.asked):
                if self._numeric.matches(typed, self.answer.value + multiplier * error):
                    message = (
                        f"Your method is right: it follows from your earlier {miss.text},"
                        f" which was {miss.equals or 'wrong'}. Put that right, then do the same again."
                    )
                    return Mark(False, verbatim(message), CARRIED_ERROR)
        return None

    @property
    def wrong_replies(self) -> Sequence[str]:
        values = [*(value for _, value in self._authored), *(wrong.value for wrong in self.wrong_values)]
        return [show(value, self.question.decimals) for value in values]

    @property
    def response(self) -> Response:
        return self._numeric.response(self._diagnose, [value for _, value in self._authored])

    @property
    def working(self) -> tuple[Content, ...]:
        return (verbatim(*self._numeric.working.lines),)

    @property
    def generated_hints(self) -> Sequence[Passage]:
        return [verbatim(hint) for hint in self._numeric.hints]

    @property
    def wrong_values(self) -> tuple[WrongValue, ...]:
        return self._numeric.wrong_values

    @cached_property
    def collisions(self) -> frozenset[str]:
        named = [(wrong.name, wrong.value) for wrong in self.wrong_values] + self._authored
        return frozenset(name for name, value in named if self._numeric.may_pass(value))

    @property
    def must_tell(self) -> frozenset[str]:
        return frozenset([*self.question.targets, *(name for name, _ in self._authored)])

    @property
    def numbers(self) -> Mapping[str, NumericKey]:
        return {"": self._numeric}

    def faults(self) -> Iterator[TutorError]:
        yield from super().faults()
        possible = {wrong.name for wrong in self.wrong_values} | {name for name, _ in self._authored}
        for target in self.question.targets:
            if target in mistake_names() and target not in possible:
                remedy = suggest(target, sorted(possible), "possible mistakes")
                yield self.question.keys["targets"].error(
                    f'"{target}" gives no value for this key', remedy, target
                )

    def _diagnose(self, typed: Reply) -> Mark | None:
        found = self._numeric.mistakes_behind(typed)
        for mistake, (_, value) in zip(self.question.mistakes, self._authored, strict=True):
            if self._numeric.matches(typed, value):
                name = mistake.name or (found[0].name if found else None)
                return Mark(False, self.scope.passage(mistake.say), name)
        text = typed.text + "%" * typed.is_percent
        return Mark(False, verbatim(explain(text, found)), found[0].name) if found else None

    @cached_property
    def _numeric(self) -> NumericKey:
        return NumericKey(self.answer, self.question, self.scope)

    @cached_property
    def _authored(self) -> list[tuple[str, float]]:
        return [(mistake.label, self.scope.number(mistake.value).value) for mistake in self.question.mistakes]


def _read(reply: str) -> Reply:
    try:
        return read_number(reply)
    except TutorError as error:
        raise UnmarkableError(error.message, error.remedy) from None
