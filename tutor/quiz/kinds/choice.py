"""A question with one right choice among several."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase

from tutor.course.expression import Expression
from tutor.course.passage import Passage
from tutor.course.question import Question
from tutor.course.scope import Content
from tutor.errors import TutorError
from tutor.quiz.kinds.options import find_option, picker
from tutor.quiz.problem import Mark, Problem, Prompt, UnmarkableError
from tutor.quiz.response import Picked, Response


class ChoiceProblem(Problem):
    """One right choice among several: the one whose `when` holds on the data.

    ```question
    id: which-baseline
    given: coefficients(m)
    ask: Which shift is the baseline?
    choices:
      - text: Day
        when: code(m, "shift[night]", shift="day") == 0
      - text: Night
        why: Night has a coefficient of its own.
        mistake: wrong-baseline
    ```

    For a matter of concept, write `when: True`. `mistake` files a wrong choice under a known mistake.
    """

    KEY = "choices"

    @staticmethod
    def quiz_keys(question: Question) -> Sequence[Expression | None]:
        return [choice.when for choice in question.choices]

    @cached_property
    def options(self) -> tuple[Passage, ...]:
        return tuple(self.scope.passage(choice.text) for choice in self.question.choices)

    @cached_property
    def right(self) -> tuple[int, ...]:
        conditions = enumerate(choice.when for choice in self.question.choices)
        return tuple(index for index, when in conditions if when and self.scope.holds(when))

    @cached_property
    def prompt(self) -> Prompt:
        instruction = f"a letter, a to {self._letters[-1]}"
        return self._prompt(instruction, options=self.options, picks=picker(lambda reply: [self.find(reply)]))

    @property
    def key(self) -> str:
        return str(self.options[self._the_right_one])

    def mark(self, reply: str) -> Mark:
        index = self.find(reply)
        choice = self.question.choices[index]
        why = self.scope.passage(choice.why) if choice.why else None
        if index in self.right:
            # Where the data decides which choice is right, a `why` was written for when it is wrong.
            return Mark(True, why if self._is_always_right(index) else None)
        return Mark(False, why, choice.mistake)

    @property
    def wrong_replies(self) -> Sequence[str]:
        return [letter for index, letter in enumerate(self._letters) if index not in self.right]

    @property
    def response(self) -> Response:
        marks = (ChoiceProblem.mark(self, letter) for letter in self._letters)
        return Picked(tuple(marks), self.prompt.is_multiple)

    @property
    def working(self) -> tuple[Content, ...]:
        return (self._labelled(self._the_right_one),)

    @property
    def generated_hints(self) -> Sequence[Passage]:
        """Why one wrong choice is wrong, provided that this leaves something to choose."""
        wrong = [index for index in range(len(self.options)) if index not in self.right]
        whys = [(index, why) for index in wrong if (why := self.question.choices[index].why)]
        if len(wrong) < 2 or not whys:
            return ()
        index, template = whys[0]
        said = self.scope.passage(template)
        return (Passage(f"Rule out ({ascii_lowercase[index]}). {said.markdown}", said.values),)

    @property
    def collisions(self) -> frozenset[str]:
        is_sound = len(self.right) == 1 and not self._has_twins
        return frozenset() if is_sound else self.must_tell

    @property
    def must_tell(self) -> frozenset[str]:
        return frozenset(["a wrong choice"])

    def clash(self, name: str) -> Iterator[TutorError]:
        texts = [str(option) for option in self.options]
        for index, choice in enumerate(self.question.choices):
            if texts[index] in texts[:index]:
                message = f'two choices both read "{texts[index][:40]}"'
                yield choice.text.source.error(message, "Reword one, or change the data so that they differ.")

    def faults(self) -> Iterator[TutorError]:
        yield from super().faults()
        if len(self.right) > 1:
            letters = " and ".join(ascii_lowercase[index] for index in self.right)
            yield self.question.keys[self.KEY].error(
                f"choices {letters} are all right", 'Make just one hold, or add "select: several".'
            )

    def find(self, reply: str) -> int:
        """A choice, by its letter or its text."""
        if (index := find_option(reply, [str(option) for option in self.options])) is None:
            raise UnmarkableError(
                "That is not one of the choices", f"Type a letter from a to {self._letters[-1]}."
            )
        return index

    @property
    def _letters(self) -> str:
        return ascii_lowercase[: len(self.options)]

    def _labelled(self, index: int) -> Passage:
        option = self.options[index]
        return Passage(f"**({ascii_lowercase[index]})** {option.markdown}", option.values)

    @property
    def _has_twins(self) -> bool:
        return len(set(map(str, self.options))) < len(self.options)

    @property
    def _the_right_one(self) -> int:
        if not self.right:
            remedy = 'Give the right one a condition that holds, or "when: True".'
            raise self.question.keys[self.KEY].error("no choice is right", remedy)
        return self.right[0]

    def _is_always_right(self, index: int) -> bool:
        when = self.question.choices[index].when
        return when is not None and when.source.text.lower() == "true"
