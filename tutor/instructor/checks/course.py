"""Faults between lessons: a shared id, and a `requires` that is missing or circular."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from tutor.course.catalog import Course, Entry, open_course
from tutor.course.outline import read_source, split_front_matter
from tutor.errors import TutorError, suggest


def course_faults(course: Course, checked: tuple[Entry, ...]) -> Iterator[TutorError]:
    """A lesson may require one in its own folder, or a built-in one."""
    siblings = course.entries
    with suppress(TutorError):  # a lone lesson need not end in .md
        siblings = open_course(course.folder).entries
    own = {entry.id: entry for entry in (*reversed(siblings), *checked)}
    known = [*own, *(entry.id for entry in open_course().entries)]
    for entry in checked:
        twins = [one for one in siblings if one.id.lower() == entry.id.lower() and one.path != entry.path]
        if twins and (twins[0] not in checked or checked.index(twins[0]) < checked.index(entry)):
            message = f'{twins[0].path.name} has the same id, "{entry.id}"'
            remedy = "Rename one. An id is the file's name without its number, and progress is stored by id."
            yield TutorError(message, remedy, file=entry.file, line=1)
        for name in entry.front.requires:
            if name not in known:
                yield _at(entry, name, f'there is no lesson "{name}"', suggest(name, known, "lessons"))
            elif circle := _way(name, entry.id, own):
                members = [one for one in checked if one.id in circle]
                if members[0] == entry:  # a circle is one problem
                    message = f"this is circular: {' requires '.join([entry.id, *circle])}"
                    yield _at(entry, name, message, "Remove one of those requirements.")


def _way(start: str, goal: str, lessons: Mapping[str, Entry]) -> list[str]:
    """The shortest chain of requirements from one lesson to another; empty if there is none."""
    ways, seen = [[start]], {start}
    for way in ways:
        if way[-1] == goal:
            return way
        required = lessons[way[-1]].front.requires if way[-1] in lessons else ()
        ways += [[*way, name] for name in required if name not in seen]
        seen.update(required)
    return []


def _at(entry: Entry, name: str, message: str, remedy: str) -> TutorError:
    front, _ = split_front_matter(read_source(entry.path, entry.file))
    return next(
        value.error(message, remedy, name)
        for key, value in front.fields().items()
        if key.lower() == "requires"
    )
