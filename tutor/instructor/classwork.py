"""A class folder's work, as the gradebook takes it. The server may be running."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from tutor.errors import TutorError
from tutor.instructor.work import Work, work_of
from tutor.store.classroom import Classroom
from tutor.store.progress import Store
from tutor.store.syllabus import Syllabus


def read_class(folder: Path, skip: Callable[[TutorError], None]) -> Iterator[Work]:
    """Everyone enrolled, and those who did some work before they were removed."""
    classroom = Classroom.load(folder)
    course = classroom.course()
    courses = {course.key: Syllabus.of(course)}
    for student in classroom.students.values():
        with closing(Store(classroom.progress_path(student))) as store:
            try:
                work = work_of(student.name, store, courses)
            except TutorError as error:
                skip(error)  # left out, since a zero would be a wrong mark
                continue
        if student.is_enrolled or work.attempts:
            yield work
