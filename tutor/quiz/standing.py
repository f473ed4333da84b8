"""How far a learner has come in a course."""

from dataclasses import replace

from tutor.course.catalog import FINAL, PLACEMENT, Course, Entry, QuizEntry
from tutor.quiz.records import Recorder
from tutor.values import frozen


@frozen
class Standing:
    """`is_known` if the placement quiz suggested a start beyond it."""

    entry: Entry
    earned: int
    possible: int
    started: bool
    finished: bool
    is_known: bool = False

    @property
    def is_quiz(self) -> bool:
        return isinstance(self.entry, QuizEntry)

    @property
    def is_done(self) -> bool:
        return self.finished or self.is_known

    @property
    def state(self) -> str:
        if self.started:
            return "finished" if self.finished else "started"
        return "known" if self.is_known else "new"


@frozen
class Overview:
    """`stops` are the lessons between the two quizzes. `current` is where "continue" leads."""

    stops: tuple[Standing, ...]
    current: Standing

    @property
    def standings(self) -> tuple[Standing, ...]:
        """Of the lessons alone."""
        return tuple(stop for stop in self.stops if not stop.is_quiz)

    @property
    def is_new(self) -> bool:
        return not any(stop.started for stop in self.stops)

    @property
    def earned(self) -> int:
        return sum(standing.earned for standing in self.standings)

    @property
    def possible(self) -> int:
        return sum(standing.possible for standing in self.standings)

    @property
    def points(self) -> str:
        return f"{self.earned} of {self.possible} points"

    def required(self, standing: Standing) -> list[Standing]:
        """The lessons that this one builds on. They guide, and never lock."""
        return [other for other in self.standings if other.entry.id in standing.entry.front.requires]


def overview(course: Course, recorder: Recorder) -> Overview:
    earned, visited = recorder.earned(course.key), recorder.visited(course.key)
    places = {entry.id: index for index, entry in enumerate(course.stops)}
    placed = recorder.bookmark(course.key, PLACEMENT) if visited.get(PLACEMENT) else None
    start = places.get(placed.step, 0) if placed and course.quiz(PLACEMENT) else 0
    stops = [
        Standing(
            entry,
            earned=sum((entry.id, question) in earned for question in entry.questions),
            possible=len(entry.questions),
            started=entry.id in visited,
            finished=visited.get(entry.id, False),
            is_known=index < start,
        )
        for index, entry in enumerate(course.stops)
    ]
    if stops[-1].is_quiz and stops[-1].finished and (sitting := recorder.bookmark(course.key, FINAL)):
        rights = [attempt.verdict.is_right for attempt in recorder.attempts(course.key, run=sitting.run)]
        stops[-1] = replace(stops[-1], earned=sum(rights), possible=len(rights))
    return Overview(tuple(stops), _current(stops, [places[one] for one in visited if one in places], start))


def _current(stops: list[Standing], opened: list[int], placed_at: int) -> Standing:
    """The stop that was opened last; or, if that is finished, the next one that is not done."""
    first = 1 if stops[0].is_quiz else 0  # the placement quiz is offered, and never pressed
    latest = opened[-1] if opened else first
    if placed_at and latest == 0:
        return stops[placed_at]
    if not stops[latest].finished:
        return stops[latest]
    onward = stops[latest + 1 :] + stops[first:latest]
    return next((one for one in onward if not one.is_done), stops[latest])
