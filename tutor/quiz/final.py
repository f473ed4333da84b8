"""The final quiz: every lesson in a random order, on new numbers."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from tutor.course.catalog import Entry
from tutor.course.lesson import Lesson
from tutor.course.question import Question
from tutor.quiz.quizzes import Quiz

MOST = 24
MOST_OF_A_LESSON = 3


class Final(Quiz):
    FOR_MISSES = "Lessons to revisit"
    INTRODUCTION = """These questions come from the whole course, in no order and on new numbers.

- You have one try at each, with no hints and no lab. Type `skip` if you do not know.
- You can stop at any time, and carry on later.
- At the end, a report says which concepts you have, and which lessons to revisit."""

    @property
    def progress(self) -> str:
        return f"{self.position} of {self._length}" if self.step and self.position else ""

    @property
    def _length(self) -> int:
        return min(MOST, sum(min(len(entry.questions), MOST_OF_A_LESSON) for entry in self._sources))

    @property
    def _sources(self) -> list[Entry]:
        return [entry for entry in self._course.entries if entry.is_drawn]

    def _candidates(self) -> Iterator[Entry]:
        """No lesson is asked twice until each has been asked once."""
        if len(self._asked) < self._length:
            lessons, times = self._sources, Counter(asked.entry for asked in self._asked)
            Random(self._bookmark.seed).shuffle(lessons)
            yield from sorted(lessons, key=lambda entry: times[entry])

    def _preference(self, question: Question, lesson: Lesson) -> tuple[float, ...]:
        return (self._concepts_asked()[question.concept or ""],)

    def _conclusion(self) -> str:
        verdicts = [attempt.verdict.is_right for _, attempt in self._answered()]
        return f"{sum(verdicts)} of {len(verdicts)} right." + " There is nothing to revisit." * all(verdicts)
