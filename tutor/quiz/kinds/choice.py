"""A question with one right choice among several."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from string import ascii_lowercase

from tutor.course.passage import Passage
from tutor.course.scope import Content
from tutor.errors import TutorError
from tutor.quiz.problem import Mark, Problem, Prompt, UnmarkableError


class ChoiceProblem(Problem):
    KEY = "choices"

    @cached_property
    def options(self) -> tuple[Passage, ...]:
        return tuple(self.scope.passage(choice.text) for choice in self.question.choices)

    @cached_property
    def right(self) -> tuple[int, ...]:
        conditions = enumerate(choice.when for choice in self.question.choices)
        return tuple(index for index, when in conditions if when and self.scope.holds(when))

    @cached_property
    def prompt(self) -> Prompt:
        return self._prompt(f"a letter, a to {ascii_lowercase[len(self.options) - 1]}", options=self.options)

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
    def working(self) -> tuple[Content, ...]:
        index = self._the_right_one
        option = self.options[index]
        return (Passage(f"**({ascii_lowercase[index]})** {option.markdown}", option.values),)

    @property
    def collisions(self) -> frozenset[str]:
        is_sound = len(self.right) == 1 and len(set(map(str, self.options))) == len(self.options)
        return frozenset() if is_sound else self.must_tell

    @property
    def must_tell(self) -> frozenset[str]:
        return frozenset(["a wrong choice"])

    def faults(self) -> Iterator[TutorError]:
        if len(self.right) > 1:
            letters = " and ".join(ascii_lowercase[index] for index in self.right)
            yield self.question.keys[self.KEY].error(
                f"choices {letters} are all right", "Make just one hold."
            )

    def find(self, reply: str) -> int:
        """A choice, by its letter or its text."""
        letters = list(ascii_lowercase[: len(self.options)])
        texts = [str(option) for option in self.options]
        # A capital that is exactly a choice's text, as where the groups are A and B, means that text.
        if (letter := reply.lower().strip("().: ")) in letters and not (reply.isupper() and reply in texts):
            return letters.index(letter)
        for spelling in (str.strip, _unmarked, _bare):
            for typed in (reply, re.sub(r"^\(?[a-zA-Z][.):] *", "", reply)):
                if (
                    len(found := [i for i, text in enumerate(texts) if spelling(text) == spelling(typed)])
                    == 1
                ):
                    return found[0]
        raise UnmarkableError("That is not one of the choices", f"Type a letter from a to {letters[-1]}.")

    @property
    def _the_right_one(self) -> int:
        if not self.right:
            remedy = 'Give the right one a condition that holds, or "when: True".'
            raise self.question.keys[self.KEY].error("no choice is right", remedy)
        return self.right[0]

    def _is_always_right(self, index: int) -> bool:
        when = self.question.choices[index].when
        return when is not None and when.source.text.lower() == "true"


def _unmarked(text: str) -> str:
    return text.replace("`", "")


def _bare(text: str) -> str:
    """Text as someone would type it: without markup, case, odd spacing or a full stop."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("’", "'")
    return " ".join(re.sub(r"[`*_$\\{}]", "", text).split()).rstrip(".")
