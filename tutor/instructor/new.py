"""`tutor new`: a first lesson, or a course to hold it. Nothing is ever overwritten."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tutor.course.catalog import COURSE_FILE, Entry, is_lesson
from tutor.errors import TutorError, printable
from tutor.instructor.saving import explained

_PLAIN_PATH = re.compile(r"\w[\w./()+-]*( [\w./()+-]+)*")  # one that a `file:` line can hold as it is


class OwnData(NamedTuple):
    path: Path
    formula: str
    missing: Sequence[str] = ()


def new_lesson(path: Path, data: OwnData | None = None) -> str:
    """A path that ends in .md is a lesson; any other is a course's folder. Says what was written."""
    with explained(path):
        contents: dict[Path, bytes] = {}
        if path.suffix.lower() != ".md":
            contents[path / COURSE_FILE] = _course_file(path).encode()
            path = path / "01-first-lesson.md"
        _check_is_free(path)
        title = _title(Entry("", path).id)
        if data is None:
            text = (files(__package__) / "starter.md").read_text(encoding="utf-8").replace("TITLE", title, 1)
        else:
            from tutor.instructor.draft import draft_lesson

            home = _home_for(data.path, path.parent)
            text = draft_lesson(title, data.path, home.as_posix(), data.formula, data.missing)
            if not (path.parent / home).exists():
                contents[path.parent / home] = data.path.read_bytes()
        contents[path] = text.encode()
        _create(contents)
    steps = [f"  tutor {command} {shlex.quote(str(path))}" for command in ("preview", "check")]
    return printable("\n".join([*(f"Wrote {one}" for one in contents), "Edit it, and see it with:", *steps]))


def _course_file(folder: Path) -> str:
    if folder.suffix and not folder.is_dir():
        raise TutorError("a lesson's name ends in .md", "For a course, give a folder.", file=str(folder))
    if folder.is_file() or os.path.lexists(folder / COURSE_FILE) or any(map(is_lesson, folder.glob("*.md"))):
        remedy = f"To add a lesson, name its file: tutor new {shlex.quote(str(folder / 'my-lesson.md'))}"
        raise TutorError("this already exists", remedy, file=str(folder))
    return f"title: {_title(folder.resolve().name)}\nid: {os.urandom(8).hex()}\n"


def _check_is_free(path: Path) -> None:
    if os.path.lexists(path):
        raise TutorError("this already exists", "Choose another name. Nothing was changed.", file=str(path))
    if not is_lesson(path):
        raise TutorError("a file of this name is not taken for a lesson", "Choose another.", file=str(path))
    for other in path.parent.glob("*.md"):
        if Entry("", other).id.lower() == Entry("", path).id.lower():
            remedy = "Choose another name: progress is stored by the part after the number."
            raise TutorError(f"{other.name} has the same id", remedy, file=str(path))


def _title(name: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", name)) or "untitled"
    return words[0].upper() + words[1:]


def _home_for(data: Path, folder: Path) -> Path:
    """Where in the folder the data is or will be: as it is, in an identical copy, or under a free name."""
    if not data.is_file():
        raise TutorError("there is no such file", "Check its name and folder.", file=str(data))
    if data.resolve().is_relative_to(folder.resolve()):
        inside = data.resolve().relative_to(folder.resolve())
        if _PLAIN_PATH.fullmatch(inside.as_posix()):
            return inside
    stem = "-".join(re.findall(r"\w+", data.stem))[:60] or "data"
    suffix = data.suffix if re.fullmatch(r"\.(?!md$)[a-z]{1,4}", data.suffix, re.IGNORECASE) else ".csv"
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return Path(next(name for name in names if _can_hold(folder / name, data)))


def _can_hold(path: Path, data: Path) -> bool:
    from filecmp import cmp

    return not os.path.lexists(path) or (not path.is_symlink() and cmp(path, data, shallow=False))


def _create(contents: Mapping[Path, bytes]) -> None:
    """All of the files or none."""
    created: list[Path] = []
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                created.append(path)
                file.write(content)
    except OSError:
        for path in created:
            path.unlink()
        raise
