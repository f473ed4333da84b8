"""`tutor export`: deal the lessons, write a format's files, and say what they could not carry."""

import hashlib
import os
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tutor.course.catalog import Course, Entry
from tutor.course.lesson import Lesson, load_lesson
from tutor.engine.numbers import counted
from tutor.errors import TutorError, printable
from tutor.instructor.export.markup import GENERATOR
from tutor.instructor.export.moodle import moodle_files, moodle_losses
from tutor.instructor.export.versions import Item, Paper
from tutor.instructor.export.worksheet import html_files, html_losses
from tutor.instructor.saving import check_ours, explained, save
from tutor.values import frozen

_MOST_LISTED = 6
_SEAL = b"<!-- sha256 "


@frozen
class Format:
    """`files` gives each one's name and text. `lacks` holds of every question, and `losses` of some."""

    files: Callable[[Sequence[Paper], str], Iterator[tuple[str, str]]]
    lacks: str
    losses: Callable[[Item], Iterator[str]]


FORMATS = {
    "html": Format(html_files, "hints, second tries or the lab", html_losses),
    "moodle": Format(
        moodle_files,
        "the lessons' text, the lab, replies such as 46/3 or 52%, a free second try at a reply with too few"
        " decimals, or the diagnosis of an error carried from an earlier question",
        moodle_losses,
    ),
}


def export_course(
    course: Course,
    only: Entry | None,
    form: str,
    out: Path,
    versions: int = 1,
    seed: int | None = None,
    with_text: bool = False,
) -> str:
    """Nothing is written until every file has been made, and found to replace only an unedited export."""
    seed = int.from_bytes(os.urandom(4)) if seed is None else seed
    papers = [Paper.deal(lesson, versions, seed, with_text) for lesson in _lessons(course, only, with_text)]
    name = only.id if only else re.sub(r"\W+", "-", course.title).strip("-").lower() or "course"
    files = {out / file: _sealed(text.encode()) for file, text in FORMATS[form].files(papers, name)}
    for path in files:
        _check_replaceable(path)
    for path, text in files.items():
        save(path, text)
    written = [f"Wrote {counted(len(files), 'file')} in {out}, with --seed {seed}:"]
    written += [f"  {path.name}" for path in list(files)[:_MOST_LISTED]]
    if len(files) > _MOST_LISTED:
        written.append("  ...")
    return printable("\n".join([*written, *_losses(papers, FORMATS[form])]))


def _sealed(content: bytes) -> bytes:
    """With a checksum on a last line, which shows any later edit. It is a comment in both HTML and XML."""
    return content + _SEAL + hashlib.sha256(content).hexdigest().encode() + b" -->\n"


def _check_replaceable(path: Path) -> None:
    remedy = "Move it, or choose another --out."
    check_ours(path, lambda head: GENERATOR.encode() in head, "an export", remedy)
    with explained(path):
        found = path.read_bytes() if path.exists() else b""
    if found and found != _sealed(found.rpartition(_SEAL)[0]):
        raise TutorError("this has been edited since it was exported", remedy, file=str(path))


def _lessons(course: Course, only: Entry | None, with_text: bool) -> list[Lesson]:
    if only and only not in course.entries:
        raise TutorError(
            f'"{only.id}" is not a lesson, and cannot be exported', "Export the course's folder."
        )
    entries = [only] if only else course.entries
    ids = Counter(entry.id.casefold() for entry in entries)
    if twin := next((entry for entry in entries if ids[entry.id.casefold()] > 1), None):
        raise TutorError(f'two lessons have the id "{twin.id}"', "Rename one.", file=twin.file)
    if lessons := [lesson for lesson in map(load_lesson, entries) if lesson.questions or with_text]:
        return lessons
    remedy = "Add one, or export the text with --format html --with-text."
    raise TutorError("there is no question to export", remedy, file=only.file if only else str(course.folder))


def _losses(papers: Sequence[Paper], form: Format) -> Iterator[str]:
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for paper in papers:
        for item in (item for version in paper.versions for item in version.items):
            losses = list(form.losses(item))
            if not item.is_drawn and len(paper.versions) > 1:
                losses.append("These rest on no simulated data, so they have only one variant")
            if not item.is_fair:
                losses.append('No fair draw was found for these (run "tutor check")')
            for loss in losses:
                found[loss][f"{paper.lesson.entry.id}/{item.id}" if papers[1:] else item.id] = None
    yield from ("", _wrapped(f"This format cannot carry {form.lacks}."))
    for loss, questions in found.items():
        yield from ("", _wrapped(f"{loss}:"), _wrapped(", ".join(questions), indent="  "))


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 80, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
