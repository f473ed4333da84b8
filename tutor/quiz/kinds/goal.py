"""A question answered with a model: any formula that meets the goal is right."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from tutor.course.scope import Content
from tutor.engine.changes import respecify, same_data, same_fit
from tutor.engine.model import Model
from tutor.engine.numbers import listed, show
from tutor.engine.work_limit import OverworkError
from tutor.errors import TutorError
from tutor.quiz.problem import Mark, Problem, Prompt, UnmarkableError, verbatim
from tutor.quiz.response import Response, Written

REPLY = "reply"

_MOST_REPORTED = 4


class GoalProblem(Problem):
    """The learner edits the formula of `start`, and may add `where EQUATION`, until `goal` holds of `reply`.

    ```question
    id: make-it-the-mean
    given: table(factory)
    ask: Write a model whose intercept is the mean of all rows, and which still fits both group means.
    goal: intercept(reply) == mean(m) and same_fit(reply, m)
    start: m
    example: recode(m, shift="Weighted")
    rejects: recode(m, shift="Sum")
    ```

    `example` must meet the goal. A draw on which `start` or one of `rejects` meets it is unfair.
    """

    KEY = "goal"
    NEEDS = ("start", "example")
    TAKES = ("rejects",)

    @cached_property
    def start(self) -> Model:
        assert self.question.start
        return self.scope.model(self.question.start)

    @cached_property
    def example(self) -> Model:
        assert self.question.example
        return self.scope.model(self.question.example)

    @cached_property
    def prompt(self) -> Prompt:
        return self._prompt('a formula; "where EQUATION" adds a constraint', start=str(self.start))

    @property
    def key(self) -> str:
        return str(self.example)

    def mark(self, reply: str) -> Mark:
        model = self._read(reply)
        if not same_data(model, self.start):
            return Mark(False, verbatim(f"Keep {self.start.outcome.name} as the outcome, on the same rows."))
        with self.scope.allowance.apart():
            is_met = self._meets(model)
        return Mark(True) if is_met else Mark(False, verbatim(self._report(model)))

    @property
    def wrong_replies(self) -> Sequence[str]:
        return [str(self.scope.model(one)) for one in self.question.rejects]

    @property
    def response(self) -> Response:
        return Written(
            f'Write a formula, starting from {self.start}. To add a constraint, end with "where EQUATION".',
            "Other formulas may do what is asked, and they are right too.",
        )

    @property
    def working(self) -> tuple[Content, ...]:
        from tutor.course.functions.tables import coefficients

        return verbatim(f"One model that does it: {self.key}"), coefficients(self.example)

    @cached_property
    def collisions(self) -> frozenset[str]:
        wrong = [self.question.start, *self.question.rejects]
        return frozenset(one.node.span.marked for one in wrong if one and self._meets(self.scope.model(one)))

    @property
    def must_tell(self) -> frozenset[str]:
        return self.collisions

    def clash(self, name: str) -> Iterator[TutorError]:
        start, remedy = self.question.start, "Make the goal stricter, or use another model here."
        for one in (start, *self.question.rejects):
            if one and one.node.span.marked == name:
                what = "the start already meets" if one is start else "this is to be rejected, but it meets"
                yield one.error(f"{what} the goal", remedy)

    def faults(self) -> Iterator[TutorError]:
        yield from super().faults()
        assert self.question.goal and self.question.example
        if not self.scope.holds(self.question.goal, {REPLY: self.example}):
            yield self.question.example.source.error(
                "the example misses the goal", "Change one or the other."
            )

    def _read(self, reply: str) -> Model:
        try:
            return respecify(self.start, reply)
        except TutorError as error:
            raise UnmarkableError(error.message, error.remedy, span=error.span) from None

    def _meets(self, model: Model) -> bool:
        assert self.question.goal
        try:
            return self.scope.holds(self.question.goal, {REPLY: model})
        except OverworkError:
            raise
        except TutorError:  # it lacks a coefficient that the goal names, say; `check` tries the goal itself
            return False

    def _report(self, model: Model) -> str:
        """What the learner's model does, for them to hold against the goal."""
        values = [
            f"{name} = {show(model.estimates[column])}"
            if model.is_identified(column)
            else f"no single {name}"
            for column, name in enumerate(model.names[:_MOST_REPORTED])
        ]
        more = ["more"] if len(model.names) > _MOST_REPORTED else []
        is_same = same_fit(model, self.start)
        if not is_same and not same_fit(self.example, self.start):  # a new fit is wanted, so it is no fault
            return f"That gives {listed(values + more)}. It is not the model that is asked for."
        fit = "the same fit as" if is_same else "a different fit from"
        return f"That gives {listed(values + more)}, with {fit} the model you started from."
