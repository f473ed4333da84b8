"""What a learner knows of each concept, and when it is due. It is all derived from the stored attempts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import groupby
from operator import attrgetter

from fsrs import Card, Rating, Scheduler

from tutor.course.catalog import PLACEMENT, Course
from tutor.quiz.records import OWN_DATA, Attempt, Recorder, Verdict
from tutor.values import frozen

MEMORY = 60  # attempts at each concept that count; so a long history is as quick as a short one
RECURS = 2  # a mistake made on so many questions is a habit

# Each level with the days that a memory must last to reach it, which FSRS calls its stability.
LEVELS = {"learning": 0, "familiar": 7, "secure": 21, "mastered": 60}
SHAKY, SKIPPED = "shaky", "skipped"

# Without fuzz, every copy of the tutor derives the same dates.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), maximum_interval=365, enable_fuzzing=False)


@frozen
class Concept:
    """`questions` are those that review may ask, by lesson and id: ones that the learner has met."""

    name: str
    level: str
    due: datetime
    recall: float  # the chance of a right answer now, by FSRS
    right: int
    asked: int
    questions: tuple[tuple[str, str], ...]
    attempts: tuple[Attempt, ...]

    @property
    def strength(self) -> int:
        return list(LEVELS).index(self.level) + 1 if self.level in LEVELS else 0


@frozen
class Mastery:
    """`mistakes` are those that recur, each with the number of questions on which it was made."""

    now: datetime
    concepts: tuple[Concept, ...]  # the weakest first
    mistakes: tuple[tuple[str, int], ...]

    @property
    def reviewable(self) -> list[Concept]:
        return [concept for concept in self.concepts if concept.questions]

    @property
    def due(self) -> list[Concept]:
        return [concept for concept in self.reviewable if concept.due <= self.now]

    @property
    def outlook(self) -> str:
        """What there is to review, as a sentence."""
        if count := len(self.due):
            return f"{count} concept{'s are' if count > 1 else ' is'} due for review."
        if not self.reviewable:
            return "There is nothing to review yet: review brings back the questions of lessons."
        return f"Nothing is due. The next review is {self.when(min(one.due for one in self.reviewable))}."

    def when(self, due: datetime) -> str:
        hours = (due - self.now).total_seconds() / 3600
        count, unit = (max(round(hours), 1), "hour") if hours < 20 else (round(hours / 24), "day")
        return "now" if hours <= 0 else f"in {count} {unit}{'s' * (count > 1)}"


def mastery(course: Course, recorder: Recorder, now: datetime | None = None) -> Mastery:
    now = now or datetime.now(UTC)
    attempts = [*recorder.latest(course.key, MEMORY), *recorder.latest(OWN_DATA, MEMORY)]
    # The placement quiz asks what has not been taught, so a miss there is nothing forgotten.
    attempts = [attempt for attempt in attempts if not attempt.lesson.startswith(f"{PLACEMENT}/")]
    attempts.sort(key=attrgetter("time"))
    # An author may refile a question, so it belongs to the concept under which it was last asked.
    filed = {(a.course, a.lesson, a.question): a.concept for a in attempts}
    existing = {(course.key, entry.id, question) for entry in course.entries for question in entry.questions}
    questions: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for place in sorted(filed.keys() & existing):
        questions[filed[place]].append(place[1:])
    by_concept = groupby(sorted(attempts, key=attrgetter("concept")), attrgetter("concept"))
    concepts = [_concept(name, tuple(made), questions[name], now) for name, made in by_concept]
    concepts = [concept for concept in concepts if concept.asked or concept.questions]
    concepts.sort(key=lambda concept: (concept.strength, not concept.questions, concept.recall, concept.due))
    return Mastery(now, tuple(concepts), _recurring(attempts))


def _recurring(attempts: Iterable[Attempt]) -> tuple[tuple[str, int], ...]:
    """A mistake counts once each time that a question is posed."""
    made = dict.fromkeys((attempt.mistake, _posing(attempt)) for attempt in attempts)
    times = Counter(name for name, _ in made if name)
    return tuple((name, count) for name, count in times.most_common() if count >= RECURS)


def first_tries(attempts: Iterable[Attempt]) -> list[Attempt]:
    """The first answer, or look at the solution, each time that a question was posed. A skip is neither."""
    firsts: dict[tuple[str, ...], Attempt] = {}
    for attempt in attempts:
        if attempt.verdict is not Verdict.SKIPPED:
            firsts.setdefault(_posing(attempt), attempt)
    return list(firsts.values())


def _posing(attempt: Attempt) -> tuple[str, ...]:
    return attempt.course, attempt.lesson, attempt.question, attempt.draw


def _concept(
    name: str, attempts: tuple[Attempt, ...], questions: Sequence[tuple[str, str]], now: datetime
) -> Concept:
    tries = first_tries(attempts)
    card = _card(tries)
    # What was missed the last time is due at once, and stays so until it is got right.
    is_shaky = not tries or not tries[-1].verdict.is_right
    if is_shaky:
        level = SHAKY if tries else SKIPPED
    else:
        level = [level for level, days in LEVELS.items() if (card.stability or 0) >= days][-1]
    return Concept(
        name,
        level=level,
        due=min(_time((tries or attempts)[-1]), now) if is_shaky else card.due,
        recall=_SCHEDULER.get_card_retrievability(card, now),
        right=sum(attempt.verdict.is_right for attempt in tries),
        asked=len(tries),
        questions=tuple(questions),
        attempts=attempts,
    )


def _card(tries: Sequence[Attempt]) -> Card:
    """A day's work on a concept is one review, as good as its worst try. Cramming does not prove a memory."""
    card = Card(card_id=0)
    for _, group in groupby(tries, key=lambda attempt: _time(attempt).astimezone().date()):
        day = list(group)
        card, _log = _SCHEDULER.review_card(card, min(map(_rating, day)), _time(day[-1]))
    return card


def _rating(attempt: Attempt) -> Rating:
    if not attempt.verdict.is_right:
        return Rating.Again
    return Rating.Hard if attempt.hints else Rating.Good


def _time(attempt: Attempt) -> datetime:
    return datetime.fromisoformat(attempt.time).astimezone(UTC)
