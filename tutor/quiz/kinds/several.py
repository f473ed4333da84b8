"""A question with any number of right choices."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase

from tutor.course.passage import Passage, slot
from tutor.course.scope import Content
from tutor.engine.numbers import listed
from tutor.errors import TutorError
from tutor.quiz.kinds.choice import ChoiceProblem
from tutor.quiz.kinds.options import find_option, letters_of, picker
from tutor.quiz.problem import Mark, Problem, Prompt, UnmarkableError, verbatim

NONE = "none"

_SEPARATORS = (r"[,;]", r"(?i)[&+/]|\band\b", r"[\s().]", "")  # the last splits "ac" into letters
_ALL_OR_NONE = re.compile(r"(none|nothing|neither|(?P<all>all|both))( of (them|these))?\.?", re.IGNORECASE)


class SeveralProblem(ChoiceProblem):
    """Choose all that hold. Any number of them may, even none.

    ```question
    id: what-stays
    ask: The baseline moves from day to night. Which of these stay as they were?
    select: several
    choices:
      - text: The intercept
        when: intercept(m) == intercept(swapped)
        why: The intercept belongs to whichever group is coded 0.
        mistake: wrong-baseline
      - text: The sum of squared residuals
        when: sse(m) == sse(swapped)
      - text: R²
        when: r2(m) == r2(swapped)
    ```

    A `why` is shown when its choice is picked wrongly. A right choice that was missed is never named.
    """

    KEY = "select"
    NEEDS = ("choices",)

    @cached_property
    def prompt(self) -> Prompt:
        instruction = f"every letter that applies, a to {self._letters[-1]}, or {NONE}"
        return self._prompt(instruction, options=self.options, picks=picker(self._read), is_multiple=True)

    @property
    def key(self) -> str:
        return " ".join(letters_of(self.right)) or NONE

    def mark(self, reply: str) -> Mark:
        picked = self._read(reply)
        if picked == set(self.right):
            return Mark(True)
        if not (wrong := sorted(picked.difference(self.right))):
            message = "What you picked holds, but there is more." if picked else "At least one of them holds."
            return Mark(False, verbatim(message))
        choices = self.question.choices
        index = next((index for index in wrong if choices[index].why), wrong[0])
        if why := choices[index].why:
            said = self.scope.passage(why)
            passage = Passage(f"Look again at ({ascii_lowercase[index]}). {said.markdown}", said.values)
        else:
            passage = verbatim("Not all that you picked holds. Try each choice on its own.")
        return Mark(False, passage, choices[index].mistake)

    @property
    def working(self) -> tuple[Content, ...]:
        if not self.right:
            return (verbatim("None of them holds."),)
        verb = "hold" if self.right[1:] else "holds"
        lead = Passage(f"Only {slot(0)} {verb}:", (listed([f"({one})" for one in letters_of(self.right)]),))
        lines = [self._labelled(index) for index in self.right]
        return tuple(lines if len(lines) == len(self.options) else [lead, *lines])

    @property
    def collisions(self) -> frozenset[str]:
        return self.must_tell if self._has_twins else frozenset()

    def faults(self) -> Iterator[TutorError]:
        return Problem.faults(self)

    def _read(self, reply: str) -> set[int]:
        texts = [str(option) for option in self.options]
        if found := _found(reply, texts, _SEPARATORS):
            return found
        if word := _ALL_OR_NONE.fullmatch(reply):
            return set(range(len(texts))) if word["all"] else set()
        remedy = f'Type letters from a to {self._letters[-1]}, with spaces, or "{NONE}".'
        raise UnmarkableError("Those are not all among the choices", remedy)


def _found(reply: str, texts: Sequence[str], separators: Sequence[str]) -> set[int]:
    """Empty unless every part is a choice. A text is tried whole first, since it may hold an "and"."""
    if (index := find_option(reply.strip(), texts)) is not None:
        return {index}
    if not separators:
        return set()
    parts = [part for part in re.split(separators[0], reply) if part.strip()]
    found = [_found(part, texts, separators[1:]) for part in parts]
    return set().union(*found) if all(found) else set()
