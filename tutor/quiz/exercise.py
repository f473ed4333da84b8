"""One learner at one question: replies, hints and the solution, each recorded before it is answered."""

import json
import os
from dataclasses import replace
from datetime import UTC, datetime

from tutor.course.passage import Passage
from tutor.course.question import Question
from tutor.errors import printable
from tutor.quiz.dealer import Dealer
from tutor.quiz.feedback import Feedback, Tone, not_marked, note
from tutor.quiz.problem import Miss, Problem, UnmarkableError, verbatim
from tutor.quiz.records import MAX_REPLY, Attempt, Recorder, Verdict


class Exercise:
    ADVICE = "Or type hint, or skip."
    AFTER_A_MISS = " Try again, or ask for a hint."

    def __init__(
        self, question: Question, dealer: Dealer, run: str, recorder: Recorder, hints: int = 0
    ) -> None:
        self.question, self.hints = question, hints
        self._lab_visits = 0
        self._dealer, self._recorder = dealer, recorder
        self._entry = dealer.lesson.entry
        self._draws = dealer.draws_of(question)
        self._run = run
        self._draw = self._draw_of(question)
        self.problem = dealer.problem(question)
        made = [attempt for attempt in self._past() if attempt.draw == self._draw]
        if replies := [attempt.reply for attempt in made if attempt.reply]:
            self.problem = self.problem.resumed(replies[-1])
        self.closed_by = next((attempt for attempt in made if self.closes(attempt.verdict)), None)

    @property
    def can_redraw(self) -> bool:
        return bool(self._draws)

    def answer(self, reply: str) -> Feedback:
        """The attempt is recorded last of all, so that an error always means that nothing was stored."""
        try:
            reply = self._checked(reply)
            mark = self.problem.mark(reply)
        except UnmarkableError as error:
            return not_marked(error)
        verdict = None
        if mark.is_partial:
            said = Feedback(Tone.NOTE, "Not marked yet.", mark.message)
        elif mark.is_right:
            said = Feedback(Tone.CORRECT, "Correct.", mark.message, self.problem.explanation, settles=True)
            verdict = Verdict.CORRECTED if self.has_tried(self.problem) else Verdict.CORRECT
        else:
            mark = self.problem.carried(reply, self._earlier_misses()) or mark
            said = self._not_yet(mark.message or self._no_diagnosis(reply), mark.rest or self.problem)
            verdict = Verdict.WRONG
        if mark.rest:
            said = replace(said, prompt=mark.rest.prompt)
        if verdict:
            self._record(verdict, mark.record or reply, mark.mistake)
        self.problem = mark.rest or self.problem
        return said

    def hint(self) -> Feedback:
        """The next hint; after the last, the first again."""
        if not (hints := self.problem.hints):
            return note("This question has no hints. Go back to reread the page, or ask for the solution.")
        index = (self.hints - self._lab_visits) % len(hints)
        self.hints += 1
        return Feedback(
            Tone.HELP, f"Hint {index + 1} of {len(hints)}." if hints[1:] else "Hint.", hints[index]
        )

    def visit_lab(self) -> None:
        """It counts as a hint, and uses none up."""
        self.hints += 1
        self._lab_visits += 1

    def solution(self) -> Feedback:
        detail = self.problem.solution
        if not self.closed_by:
            self._record(Verdict.SHOWN)
        return Feedback(Tone.HELP, "Solution.", detail=detail, settles=True)

    def skip(self) -> None:
        if not self.closed_by:
            self._record(Verdict.SKIPPED)

    def has_tried(self, problem: Problem) -> bool:
        """Whether the learner has already answered, or been shown, this question with that key."""
        return any(a.key == problem.key and a.verdict is not Verdict.SKIPPED for a in self._past())

    def closes(self, verdict: Verdict) -> bool:
        return verdict.closes

    def _checked(self, reply: str) -> str:
        if len(reply) > MAX_REPLY:
            raise UnmarkableError("That is too long", f"A reply has at most {MAX_REPLY:,} characters.")
        if not reply:
            raise UnmarkableError(f"Type {self.problem.prompt.instruction}", self.ADVICE)
        return printable(reply)

    def _not_yet(self, message: Passage, problem: Problem) -> Feedback:
        return Feedback(Tone.WRONG, "Not yet.", message)

    def _no_diagnosis(self, reply: str) -> Passage:
        return verbatim(f"{reply if len(reply) <= 20 else 'That'} is not it.{self.AFTER_A_MISS}")

    def _draw_of(self, question: Question) -> str:
        return "/".join([self._run, *(str(draw.round) for draw in self._dealer.draws_of(question).values())])

    def _earlier_misses(self) -> list[Miss]:
        """The wrong numbers still standing, on this draw, in the question that this one builds on."""
        earlier = next((one for one in self._dealer.lesson.questions if one.id == self.question.after), None)
        if earlier is None:
            return []
        problem, draw = self._dealer.problem(earlier), self._draw_of(earlier)
        attempts = [attempt for attempt in self._past(earlier) if attempt.draw == draw]
        if any(attempt.verdict.is_right for attempt in attempts):
            return []
        latest_first = (attempt for attempt in reversed(attempts) if attempt.verdict is Verdict.WRONG)
        return [miss for attempt in latest_first for miss in problem.misses(attempt.reply)]

    def _past(self, question: Question | None = None) -> list[Attempt]:
        question = question or self.question
        # Read afresh each time, since another copy of the tutor may be running.
        attempts = self._recorder.attempts(self._entry.course, self._entry.id, question.id)
        return [attempt for attempt in attempts if attempt.fingerprint == question.fingerprint]

    def _record(self, verdict: Verdict, reply: str = "", mistake: str | None = None) -> None:
        attempt = Attempt(
            id=os.urandom(16).hex(),
            time=datetime.now(UTC).isoformat(timespec="milliseconds"),
            course=self._entry.course,
            lesson=self._entry.id,
            question=self.question.id,
            fingerprint=self.question.fingerprint,
            concept=self.question.concept or self._entry.id,
            draw=self._draw,
            key=self.problem.key,
            reply=reply,
            verdict=verdict,
            mistake=mistake,
            hints=self.hints,
        )
        tables = {name: json.loads(draw.table) for name, draw in self._draws.items()}
        self._recorder.record(attempt, json.dumps(tables))
        if self.closes(verdict):
            self.closed_by = self.closed_by or attempt
