"""A course's glossary: the file `glossary.md` in its folder."""

import re

from tutor.course.catalog import Course, Entry
from tutor.course.outline import Piece, pieces, read_source
from tutor.course.source import Source
from tutor.errors import suggest
from tutor.values import frozen

_FIELDS = re.compile(r"(?:(?:also|lesson) *:.*(?:\n|$))*", re.IGNORECASE)


@frozen
class Term:
    """A `## name`, then optionally the lines `also: other names` and `lesson: id`, then Markdown."""

    name: str
    definition: str
    also: tuple[str, ...] = ()
    lesson: Entry | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.also)


def read_glossary(course: Course) -> list[Term]:
    """In alphabetical order. A course need not have one."""
    if course.glossary is None:
        return []
    found = list(pieces(read_source(course.glossary.path, course.glossary.file)))
    terms = (
        _term(piece, below, course)
        for piece, below in zip(found, [*found[1:], None], strict=False)
        if piece.kind == "heading"
    )
    return sorted(terms, key=lambda term: term.name.casefold())


def _term(heading: Piece, below: Piece | None, course: Course) -> Term:
    body = below.body if below and below.kind == "prose" else heading.body._replace(text="")
    head = _FIELDS.match(body.text)
    end = head.end() if head else 0
    if not (definition := body.text[end:].strip()):
        raise heading.head.error("this term has no definition", "Write a sentence or two below it.")
    fields = body.part(0, end).fields(("also", "lesson"))
    also = tuple(fields["also"].words()) if "also" in fields else ()
    return Term(heading.name, definition, also, _lesson(fields.get("lesson"), course))


def _lesson(name: Source | None, course: Course) -> Entry | None:
    if name is None:
        return None
    lessons = {entry.id: entry for entry in course.entries}
    if name.text in lessons or not course.is_whole:
        return lessons.get(name.text)
    raise name.error(f'there is no lesson "{name.text}"', suggest(name.text, lessons, "lessons"))
