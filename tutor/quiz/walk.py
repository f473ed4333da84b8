"""The one state machine that takes a learner through steps. Front ends only drive it and show it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from tutor.course.invitation import Invitation
from tutor.course.question import Question
from tutor.course.scope import Content
from tutor.quiz.exercise import Exercise
from tutor.quiz.feedback import Feedback, note
from tutor.quiz.records import Attempt, Recorder
from tutor.quiz.step_model import invitation_at
from tutor.quiz.steps import Outcome, Result, Step, Summary, View


class Walk:
    """`position` counts steps from 0; one past the last is the summary.

    A move returns what the tutor says to it, or None if it led to a new view. Any call may raise TutorError,
    for a fault in the lesson or a store that cannot be written.
    """

    SKIPS_FAULTS: ClassVar[bool] = False  # whether the steps after a broken one are still worth taking
    # What can be typed in place of a reply, in every front end. Those not in `commands` open a screen.
    WORDS: ClassVar[Mapping[str, str]] = {
        "hint": "A nudge. Hints cost nothing.",
        "solution": "The answer, worked out. It earns no point.",
        "again": "The same question with new numbers, and a new first try.",
        "lab": "Try this model in the lab. At an open question it counts as a hint.",
        "skip": "Leave the question for later.",
        "glossary": "What a term means: glossary baseline.",
        "search": "Find a page of the course: search dummy trap.",
        "back": "The step before.",
        "home": "The list of lessons.",
        "quit": "Stop. Your place and your numbers are kept.",
    }

    def __init__(self, title: str, steps: Sequence[Step], recorder: Recorder, run: str) -> None:
        self.title, self.steps, self.position = title, steps, 0
        self._recorder, self._run = recorder, run
        self._exercise: Exercise | None = None
        self._hints: dict[str, int] = {}
        self.commands: dict[str, Callable[[], Feedback | None]] = {
            "hint": self.hint,
            "solution": self.solution,
            "skip": self.skip,
            "again": self.again,
            "back": self.back,
        }

    @property
    def goes_on(self) -> bool:
        """Whether an empty line at the summary leads to more steps."""
        return False

    @property
    def progress(self) -> str:
        return f"{min(self.position + 1, len(self.steps))}/{len(self.steps)}"

    @property
    def step(self) -> Step | None:
        return self.steps[self.position] if self.position < len(self.steps) else None

    @property
    def exercise(self) -> Exercise | None:
        step = self.step
        if self._exercise is None and step and step.question:
            self._exercise = self._exercise_at(step, step.question)
        return self._exercise

    @property
    def is_open(self) -> bool:
        """Whether a question is waiting for its answer."""
        return self.exercise is not None and self.exercise.closed_by is None

    @property
    def right_reply(self) -> str:
        """What the learner answered this question with, if they have."""
        return self.exercise.closed_by.reply if self.exercise and self.exercise.closed_by else ""

    def view(self) -> View | Summary:
        """What to show now. The place and the numbers are kept before anyone sees them."""
        view: View | Summary
        if (step := self.step) is None:
            view = self.summary()
        else:
            prompt = self.exercise.problem.prompt if self.exercise else None
            view = View(step.heading, step.content(step.text), prompt, self.is_open)
        self._keep()
        return view

    def earlier(self) -> tuple[Content, ...]:
        """The page so far, for a screen with room to keep it beside the question."""
        return self.step.content(self.step.earlier) if self.step else ()

    def upcoming(self) -> tuple[Content, ...]:
        """What the next step will show. Asking now deals its data, so that the turn to it is quick."""
        for step in self.steps[self.position + 1 : self.position + 2]:
            given = step.dealer.problem(step.question).prompt.given if step.question else ()
            return (*step.content(step.text), *given)
        return ()

    def word_in(self, text: str) -> tuple[str, str]:
        """The word that a typed line gives, and what follows it; both empty if it is a reply."""
        word, _, rest = text.strip().partition(" ")
        word = "help" if word == "?" else word.lower()
        if rest and word in ("glossary", "search"):
            # A formula or a choice may start with the same word.
            is_reply = "~" in rest or (self.exercise and self.exercise.problem.prompt.picks(text))
            return ("", "") if is_reply else (word, rest.strip())
        return (word, "") if not rest and word in (*Walk.WORDS, "help") else ("", "")

    def refusal(self, word: str) -> Feedback:
        """What to say to a word that is not among this walk's `WORDS`."""
        return note(f"There is no {word} here.")

    def submit(self, text: str) -> Feedback | None:
        """A typed line: a command word, a reply, or nothing, to go on."""
        text = text.strip()
        if command := self.commands.get(text.lower()):
            return command()
        if self.exercise and (text or self.is_open):
            return self.exercise.answer(text)
        if text:
            return note("There is no question here. Press Enter to go on.")
        self.go_to(self.position + 1)
        return None

    def hint(self) -> Feedback:
        if not (self.exercise and self.step):
            return note("There is no question here to give a hint for.")
        feedback = self.exercise.hint()
        self._hints[self.step.anchor] = self.exercise.hints
        self._keep()
        return feedback

    def lab(self) -> Invitation | None:
        """What the lab should open on, if there is a model here. On an open question it counts as a hint."""
        step = self.step or (self.steps[-1] if self.steps else None)
        invitation = invitation_at(step) if step else None
        if step and self.exercise and self.is_open:
            self.exercise.visit_lab()
            self._hints[step.anchor] = self.exercise.hints
            self._keep()
        return invitation

    def solution(self) -> Feedback:
        return self.exercise.solution() if self.exercise else note("There is no question here to solve.")

    def skip(self) -> None:
        if self.exercise:
            self.exercise.skip()
        self.go_to(self.position + 1)

    def back(self) -> None:
        self.go_to(self.position - 1)

    def back_to_question(self) -> None:
        """For a front end that does not stop at pages."""
        self.go_to(next((at for at in reversed(range(self.position)) if self.steps[at].question), 0))

    def again(self) -> Feedback | None:
        """New numbers for this question; from the summary, for the first whose point can still be earned."""
        if self.step is None:
            if (position := self._first_to_retry()) is None:
                return note("No question is left whose point new numbers could earn.")
            self.go_to(position)
            if self.exercise and not self.exercise.has_tried(self.exercise.problem):
                return None
        if not (self.step and (exercise := self.exercise) and exercise.can_redraw):
            return note("The data here is fixed, so there are no new numbers to draw.")
        old_key = exercise.problem.key
        self.step.dealer.redraw(exercise.question, lambda new: new.key == old_key or exercise.has_tried(new))
        self._hints.pop(self.step.anchor, None)
        self.go_to(self.position)
        return None

    def go_to(self, position: int) -> None:
        self.position, self._exercise = min(max(position, 0), len(self.steps)), None

    def outcomes(self) -> dict[int, Outcome]:
        """How each question has gone, by its position."""
        return {position: Outcome.of(attempts) for position, attempts in self._attempts().items()}

    def summary(self) -> Summary:
        attempts = self._attempts()
        results = (
            Result(self.steps[at].heading, self.steps[at].name or self.steps[at].anchor, Outcome.of(made))
            for at, made in attempts.items()
        )
        mistakes = Counter(
            a.mistake for made in attempts.values() for a in made if a.mistake and self._is_recent(a)
        )
        return Summary(tuple(results), tuple(mistakes.most_common()))

    def _exercise_at(self, step: Step, question: Question) -> Exercise:
        return Exercise(question, step.dealer, self._run, self._recorder, self._hints.get(step.anchor, 0))

    def _first_to_retry(self) -> int | None:
        for position, outcome in self.outcomes().items():
            step = self.steps[position]
            if outcome is not Outcome.EARNED and step.question:
                exercise = self._exercise_at(step, step.question)
                problem = exercise.problem
                if not exercise.has_tried(problem) or (exercise.can_redraw and problem.numbers):
                    return position
        return None

    def _attempts(self) -> dict[int, list[Attempt]]:
        entries = {step.dealer.lesson.entry for step in self.steps}
        made: dict[tuple[str, str], list[Attempt]] = {}
        for entry in entries:
            for attempt in self._recorder.attempts(entry.course, entry.id):
                made.setdefault((entry.id, attempt.question), []).append(attempt)
        return {
            position: made.get((step.dealer.lesson.entry.id, step.question.id), [])
            for position, step in enumerate(self.steps)
            if step.question
        }

    def _is_recent(self, attempt: Attempt) -> bool:
        return attempt.draw.partition("/")[0] == self._run

    def _keep(self) -> None:
        """Save the place, in a walk that can be resumed."""
