"""`tutor enrol`: every change to who is in a class."""

import fcntl
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tutor.errors import TutorError, suggest
from tutor.server.passwords import hashed, new_password
from tutor.server.roster import read_roster
from tutor.store.classroom import Classroom, Student, class_course, folded, is_class
from tutor.values import frozen

_LOCK = ".lock"


@frozen
class Enrolment:
    before: Classroom
    after: Classroom
    passwords: dict[str, str]

    @property
    def csv(self) -> str:
        """Neither a valid name nor a password needs quotes, or can start a formula."""
        return "\n".join(map(",".join, [("user", "password"), *self.passwords.items()]))

    @property
    def summary(self) -> str:
        was, now = ({one.name for one in classroom.enrolled} for classroom in (self.before, self.after))
        lines = [f"{len(now)} enrolled: {len(now - was)} added, {len(was - now)} removed."]
        if back := sorted(name for name in now - was if self.before.student(name)):
            lines.append(f"Removed before, and now back: {', '.join(back)}.")
        if self.passwords:
            lines.append("Passwords are shown this once. For a lost one, use --reset USER.")
        return "\n".join(lines)


def enrol(
    folder: Path,
    roster: Path | None = None,
    course: Path | None = None,
    reset: Sequence[str] = (),
    remove: Sequence[str] = (),
) -> Enrolment:
    """Make all of the changes, or none."""
    listed = read_roster(roster) if roster else []
    if course:
        class_course(course)
    if both := set(map(folded, reset)) & set(map(folded, remove)):
        raise TutorError(f'"{min(both)}" cannot be both reset and removed', "Choose one.")
    if is_class(folder) or not roster:
        Classroom.load(folder)  # refuses a class that is missing or newer, before anything is touched
    with _held(folder):
        before = Classroom.load(folder) if is_class(folder) else Classroom(folder)
        after = before.teaching(course) if course else before
        after = after.having(_updated(after, student) for student in listed)
        gone = [Student(_known(after, name).name) for name in remove]
        needy = [_known(after, one.name) for one in listed if folded(one.name) not in map(folded, remove)]
        needy = [one for one in needy if not one.is_enrolled] + [_enrolled(after, name) for name in reset]
        passwords = {student.name: new_password() for student in needy}
        after = after.having(replace(one, password_hash=hashed(passwords[one.name])) for one in needy)
        after = after.having(gone)
        after.save()
    return Enrolment(before, after, passwords)


def _updated(classroom: Classroom, listed: Student) -> Student:
    """A student keeps their password, and the spelling that their folder has."""
    known = classroom.student(listed.name) or listed
    return replace(known, key=listed.key or known.key)


def _known(classroom: Classroom, name: str) -> Student:
    if student := classroom.student(name):
        return student
    remedy = suggest(name, [one.name for one in classroom.enrolled], "students")
    raise TutorError(f'there is no student "{name}"', remedy, file=str(classroom.folder))


def _enrolled(classroom: Classroom, name: str) -> Student:
    if not (student := _known(classroom, name)).is_enrolled:
        raise TutorError(f'"{name}" is not enrolled now', "Enrol them from a roster, without --reset.")
    return student


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    """Make the folder private, and keep other enrolments out of it for now."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & stat.S_ISVTX:
            raise TutorError("this folder is shared", "Give a class a folder of its own.", file=str(folder))
        folder.chmod(0o700)
        (folder / _LOCK).touch(0o600)
        with (folder / _LOCK).open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    except OSError as error:
        remedy = "CLASS is a folder that you own, or a new name: tutor enrol CLASS ROSTER"
        raise TutorError(f"a class cannot be kept here: {error.strerror}", remedy, file=str(folder)) from None
