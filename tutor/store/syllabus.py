"""What there is to earn in a course, in a form that outlasts its files and travels in a hand-in."""

from pathlib import Path

from tutor.course.catalog import Course, Entry
from tutor.values import frozen


@frozen
class Outline:
    """A lesson's id, and the fingerprint of each question by its id."""

    id: str
    questions: dict[str, str]

    @classmethod
    def of(cls, entry: Entry) -> "Outline":
        from tutor.course.lesson import read_lesson  # brings numpy, which the home screen does without

        fingerprints = {question.id: question.fingerprint for question in read_lesson(entry)[0].questions}
        return cls(entry.id, {question: fingerprints.get(question, "") for question in entry.questions})


@frozen
class Syllabus:
    """`identity` is the same on every machine. A course that is known only by its folder has none."""

    title: str
    identity: str | None
    lessons: tuple[Outline, ...]

    @classmethod
    def of(cls, course: Course) -> "Syllabus":
        return cls(public_title(course), identity_of(course.key), tuple(map(Outline.of, course.entries)))


def identity_of(key: str) -> str | None:
    return None if Path(key).is_absolute() else key


def public_title(course: Course) -> str:
    """A folder lends a course its name, but a home folder's is the learner's account."""
    return "lessons" if course.key == str(Path.home().resolve()) else course.title
