"""The hand-in file: writing one, and reading a folder of them."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from tutor.engine.numbers import counted
from tutor.errors import TutorError, printable
from tutor.instructor.gradebook import gradebook
from tutor.instructor.saving import check_ours, save
from tutor.instructor.work import Work, tidy, work_of
from tutor.store.progress import Store

FORMAT = "regression-tutor hand-in"
FORMAT_VERSION = 1
MAX_BYTES = 50_000_000  # some 150,000 attempts
MAX_NAME = 200
MAX_LESSONS = 1000
MAX_QUESTIONS = 20_000

_OPENING = re.compile(rb'\s*{\s*"format"\s*:\s*"%s"' % FORMAT.encode())
_AGAIN = "It is left out. Ask for it to be handed in again."


class _Label(msgspec.Struct):
    """What every version of the format starts with."""

    format: str = ""
    version: int = 0


def hand_in(path: Path, name: str, store: Store) -> str:
    """Write the file, and say what it holds."""
    if not 0 < len(name := tidy(name)) <= MAX_NAME:
        raise TutorError(f"a name has 1 to {MAX_NAME} characters", 'For example: --name "Ada Lovelace".')
    check_ours(path, _OPENING.match, "a hand-in", "Choose another file name.")
    work = work_of(name, store)
    _check_nothing_is_lost(path, work)
    fields = {"format": FORMAT, "version": FORMAT_VERSION} | msgspec.structs.asdict(work)
    save(path, msgspec.json.encode(fields) + b"\n")
    (student,) = gradebook([work]).students
    count = len(work.attempts)
    held = f"{counted(count, 'attempt')}, {student.earned} of {student.possible} points"
    return printable(f"Wrote {path} for {name}: {held if count else 'no attempts yet'}.")


def _check_nothing_is_lost(path: Path, work: Work) -> None:
    if not path.exists() or not path.stat().st_size:
        return
    try:
        earlier = read_handin(path)
    except TutorError as error:
        raise TutorError(error.message, "Choose another file name.", file=str(path)) from None
    if not {one.id for one in earlier.attempts} <= {one.id for one in work.attempts}:
        message = f"this hand-in by {tidy(earlier.name)} holds work that is not on this machine"
        raise TutorError(message, "Choose another file name, and send both.", file=str(path))


def read_handins(folder: Path, skip: Callable[[TutorError], None]) -> Iterator[Work]:
    """Every hand-in in a folder or below it. Any other file goes to `skip`, with the reason."""
    if not os.path.isdir(folder):  # noqa: PTH112 (pathlib raises on a name that is too long)
        message = "this is a file, not a folder" if os.path.lexists(folder) else "there is no such folder"
        raise TutorError(message, "Give a folder of hand-ins, or a class's folder.", file=str(folder))
    count = 0
    for path in _files_in(folder, skip):
        try:
            work = read_handin(path)
        except TutorError as error:
            skip(error)
        else:
            count += 1
            yield work
    if not count:
        remedy = 'Each student makes one with "tutor handin FILE --name NAME".'
        remedy += " For a class over SSH, give the folder that enrol made."
        raise TutorError("there is no hand-in to read in this folder", remedy, file=str(folder))


def read_handin(path: Path) -> Work:
    def refusal(message: str, remedy: str = _AGAIN) -> TutorError:
        return TutorError(message, remedy, file=str(path))

    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise refusal(f"this is not a hand-in, which is a file of at most {MAX_BYTES // 10**6} MB")
        content = path.read_bytes().removeprefix(BOM_UTF8)
    except OSError as error:
        raise refusal(f"this cannot be read: {error.strerror}", "It is left out.") from None
    try:
        label = msgspec.json.decode(content, type=_Label)
        if label.format != FORMAT:
            raise refusal("this is not a hand-in", "It is left out.")
        if label.version > FORMAT_VERSION:
            message = (
                f"this hand-in is in format {label.version}, and this tutor reads up to {FORMAT_VERSION}"
            )
            raise refusal(message, "It is left out. Upgrade the tutor.")
        work = msgspec.json.decode(content, type=Work)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise refusal(
            "this hand-in is damaged" if _OPENING.match(content) else "this is not a hand-in"
        ) from None
    if not _is_sound(work):
        raise refusal("this hand-in is damaged")
    return work


def _is_sound(work: Work) -> bool:
    lessons = [lesson for course in work.courses for lesson in course.lessons]
    names = (
        work.name,
        *(course.title for course in work.courses),
        *(name for lesson in lessons for name in (lesson.id, *lesson.questions)),
        *{answer.mistake or "" for answer in work.attempts},
    )
    return (
        len(lessons) <= MAX_LESSONS
        and sum(len(lesson.questions) for lesson in lessons) <= MAX_QUESTIONS
        and max(map(len, names)) <= MAX_NAME
        and bool(tidy(work.name))
        and {answer.course for answer in work.attempts} <= {None, *range(len(work.courses))}
    )


def _files_in(folder: Path, skip: Callable[[TutorError], None]) -> Iterator[Path]:
    """A learning platform's download has a folder for each student, and often hidden files."""

    def unreadable(error: OSError) -> None:
        skip(TutorError(f"this cannot be read: {error.strerror}", "It is left out.", file=error.filename))

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if name[0] != ".")
        yield from (Path(parent, name) for name in sorted(files) if name[0] != ".")
