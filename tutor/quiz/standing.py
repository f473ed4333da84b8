"""How far a learner has come in a course."""

from dataclasses import dataclass

from tutor.course.catalog import Course, Entry
from tutor.quiz.records import Recorder


@dataclass(frozen=True)
class Standing:
    entry: Entry
    earned: int
    started: bool
    finished: bool

    @property
    def possible(self) -> int:
        return len(self.entry.questions)

    @property
    def state(self) -> str:
        return "finished" if self.finished else "started" if self.started else "new"


@dataclass(frozen=True)
class Overview:
    """`current` is where "continue" leads."""

    standings: tuple[Standing, ...]
    current: Standing

    @property
    def earned(self) -> int:
        return sum(standing.earned for standing in self.standings)

    @property
    def possible(self) -> int:
        return sum(standing.possible for standing in self.standings)

    def unmet(self, standing: Standing) -> list[Entry]:
        """The lessons that this one builds on and that are not finished. They guide, and never lock."""
        requires = standing.entry.front.requires
        return [other.entry for other in self.standings if other.entry.id in requires and not other.finished]


def overview(course: Course, recorder: Recorder) -> Overview:
    earned, visited = recorder.earned(course.key), recorder.visited(course.key)
    standings = tuple(
        Standing(
            entry,
            earned=sum((entry.id, question) in earned for question in entry.questions),
            started=entry.id in visited,
            finished=visited.get(entry.id, False),
        )
        for entry in course.entries
    )
    places = {standing.entry.id: index for index, standing in enumerate(standings)}
    latest = next((places[lesson] for lesson in reversed(list(visited)) if lesson in places), 0)
    onward = standings[latest:] + standings[:latest]
    return Overview(standings, next((one for one in onward if not one.finished), standings[latest]))
