"""The placement quiz: a search for the first lesson that the learner does not know."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tutor.course.catalog import Entry
from tutor.course.lesson import Lesson
from tutor.course.question import Question
from tutor.quiz.quizzes import Quiz
from tutor.quiz.records import Verdict

MOST = 8
CLEAR = 0.8  # it stops once one starting point is this likely

# The chance of each verdict from someone who knows the lesson, and from someone who does not.
_CHANCES = {Verdict.CORRECT: (0.85, 0.05), Verdict.WRONG: (0.12, 0.5), Verdict.SKIPPED: (0.03, 0.45)}


def starting_chances(lessons: int, answers: Sequence[tuple[int, Verdict]]) -> list[float]:
    """How likely the learner is to know just the first 0, 1, ... lessons, by Bayes' rule.

    So one slip or lucky guess is outweighed by later answers. Before any, an early start is likelier.

    >>> [round(chance, 2) for chance in starting_chances(2, [(0, Verdict.CORRECT), (1, Verdict.SKIPPED)])]
    [0.08, 0.88, 0.04]
    """
    weights = [1 / (known + 2) for known in range(lessons + 1)]
    for lesson, verdict in answers:
        weights = [weight * _CHANCES[verdict][lesson >= known] for known, weight in enumerate(weights)]
    total = sum(weights)
    return [weight / total for weight in weights]


class Placement(Quiz):
    FOR_MISSES = "What you missed is taught in"
    INTRODUCTION = f"""This finds the lesson to start from. It asks at most {MOST} questions, and stops
as soon as your place is clear.

- You have one try at each, with no hints. Nothing here counts towards your points.
- Some will be on things that you have never met. Type `skip` for those: it says more than a guess does.
- The answer box does arithmetic, so `(4+6+8)/3` is an answer."""

    @property
    def progress(self) -> str:
        return f"{self.position} of at most {MOST}" if self.step and self.position else ""

    @property
    def leads_to(self) -> Entry | None:
        chances, lessons = self._chances(), self._course.entries
        known = chances.index(max(chances))
        return lessons[known] if known < len(lessons) else self._course.after(lessons[-1])

    def _chances(self) -> list[float]:
        lessons = self._course.entries
        answers = [(lessons.index(asked.entry), attempt.verdict) for asked, attempt in self._answered()]
        return starting_chances(len(lessons), answers)

    def _candidates(self) -> Iterator[Entry]:
        """Most is learnt from a lesson that the learner is as likely to know as not."""
        chances = self._chances()
        if len(self._asked) < MOST and max(chances) < CLEAR:
            unknown = dict(zip(self._course.entries, accumulate(chances), strict=False))
            yield from sorted(unknown, key=lambda entry: abs(unknown[entry] - 0.5))

    def _preference(self, question: Question, lesson: Lesson) -> tuple[float, ...]:
        """A number, which cannot be guessed, that tests a known mistake about the lesson's main concept."""
        concepts = Counter(one.concept for one in lesson.questions)
        return question.answer is None, not question.targets, -concepts[question.concept]

    def _conclusion(self) -> str:
        start = self.leads_to
        if start in self._course.entries:
            return f"Start at lesson {self._course.number(start)}: {start.front.title}"
        return "You seem to know this course already." + " Try the final quiz." * bool(start)
