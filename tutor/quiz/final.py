"""The final quiz: every lesson in a random order, on new numbers."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from random import Random

from tutor.course.catalog import Entry
from tutor.course.lesson import Lesson
from tutor.course.question import Question
from tutor.quiz.quizzes import Quiz, suitable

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

    def _candidates(self) -> Iterator[Entry]:
        """No lesson is asked twice until each has been asked once."""
        if len(self._asked) < MOST:
            times = Counter(asked.entry for asked in self._asked)
            lessons = (entry for entry in self._shuffled() if times[entry] < MOST_OF_A_LESSON)
            yield from sorted(lessons, key=lambda entry: times[entry])

    def _preference(self, question: Question, lesson: Lesson) -> tuple[float, ...]:
        return (sum(asked.step.name == question.concept for asked in self._asked),)

    def _shuffled(self) -> list[Entry]:
        return Random(self._bookmark.seed).sample(self._course.entries, len(self._course.entries))

    @cached_property
    def _length(self) -> int:
        """A long course is read only as far as it takes to know that it has enough."""
        counts = (min(len(list(suitable(self._lesson(one)))), MOST_OF_A_LESSON) for one in self._shuffled())
        total = 0
        for count in counts:
            if (total := total + count) >= MOST:
                break
        return min(total, MOST)

    def _conclusion(self) -> str:
        verdicts = [attempt.verdict.is_right for _, attempt in self._answered()]
        score = f"{sum(verdicts)} of {len(verdicts)} right."
        return f"{score} There is nothing to revisit." if all(verdicts) else score
