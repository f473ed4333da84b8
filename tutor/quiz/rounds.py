"""A walk in rounds: a few questions, how they went, and then a few more."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from tutor.quiz.feedback import Feedback, note
from tutor.quiz.mastery import first_tries
from tutor.quiz.records import Attempt, Recorder, Verdict, new_run, seed_or_random
from tutor.quiz.steps import Step, Summary
from tutor.quiz.walk import Walk


class Rounds(Walk, ABC):
    """It keeps no bookmark, and its summary is of this round alone."""

    SKIPS_FAULTS = True
    WORDS: ClassVar[Mapping[str, str]] = {
        **Walk.WORDS,
        "hint": "A nudge. It brings the concept's next review forward.",
        "solution": "The answer, worked out. It counts as a miss.",
        "again": "Another question like this one.",
        "skip": "Pass over the question. That earns nothing.",
        "home": "Leave.",
        "quit": "Stop. Your answers are saved as you go.",
    }

    def __init__(self, title: str, recorder: Recorder, seed: int | None) -> None:
        super().__init__(title, [], recorder, run="")
        self._seed = seed_or_random(seed)

    @abstractmethod
    def _deal(self) -> list[Step]: ...

    @abstractmethod
    def _closing(self) -> str:
        """What the summary says last."""

    def next_round(self) -> Feedback | None:
        if not (steps := self._deal()):
            return note("There is nothing more to ask.")
        self.steps, self._run, self._hints = steps, new_run(), {}
        self.go_to(0)
        return None

    def submit(self, text: str) -> Feedback | None:
        if self.step is None and self.goes_on and not text.strip():
            return self.next_round()
        return super().submit(text)

    def again(self) -> Feedback | None:
        return super().again() if self.step else self.next_round()

    def summary(self) -> Summary:
        return replace(super().summary(), unit="right first time", closing=self._closing())

    def _attempts(self) -> dict[int, list[Attempt]]:
        """A question that was met before earns no new point, but in a round it can be right first time."""
        attempts = {}
        for position, step in enumerate(self.steps):
            if step.question:
                entry = step.dealer.lesson.entry
                made = self._recorder.attempts(entry.course, entry.id, step.question.id, self._run)
                right = (replace(a, verdict=Verdict.CORRECT) for a in first_tries(made) if a.verdict.is_right)
                attempts[position] = [*made, *right]
        return attempts
