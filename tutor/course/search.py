"""Search over a course's titles, headings, prose and glossary.

It reads no question and works out no `{{ value }}`, so it cannot show a key.
"""

import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from tutor.course.catalog import Course, Entry
from tutor.course.glossary import Term, read_glossary
from tutor.course.outline import pieces, read_source, split_front_matter
from tutor.course.source import Source
from tutor.errors import TutorError
from tutor.values import frozen

MAX_QUERY = 100

_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|\$\$.*?\$\$", re.DOTALL)
_VALUE = re.compile(r"\{\{\s.*?(?:\s\}\}|\Z)", re.DOTALL)
_PARAGRAPH = re.compile(r"^.+(?:\n(?! *[-*] ).+)*", re.MULTILINE)  # or one item of a list
_BOLD = re.compile(r"\*\*(.+?)\*\*", re.DOTALL)
_SPELLING = str.maketrans(
    dict.fromkeys(string.punctuation + "…−×÷–—“”‘", " ")
    | dict.fromkeys(["'", "’", "′", *map(chr, range(0x300, 0x370))])
)  # punctuation parts words; apostrophes and accents go


class Place(NamedTuple):
    entry: Entry
    line: int = 0


@frozen
class Hit:
    """A page, with the paragraph that matched; or a term, with its definition. `text` is Markdown."""

    title: str
    text: str
    place: Place | None = None
    term: Term | None = None


def folded(text: str) -> str:
    """Words alone, each after a space, so that a query matches the start of a word.

    >>> folded("**R²** of X'X in a café")
    ' r2 of xx in a cafe'
    """
    bare = unicodedata.normalize("NFKD", text.casefold()).translate(_SPELLING)
    return " " + " ".join(bare.split())


@frozen
class _Page:
    place: Place
    title: str
    paragraphs: tuple[Source, ...]

    @cached_property
    def name(self) -> str:
        return folded(self.title)

    @cached_property
    def taught(self) -> str:
        """What it sets in bold."""
        return "".join(f"{folded(bold)} |" for one in self.paragraphs for bold in _BOLD.findall(one.text))

    @cached_property
    def texts(self) -> list[str]:
        return [folded(paragraph.text) for paragraph in self.paragraphs]

    @cached_property
    def whole(self) -> str:
        return " |".join([self.name, *self.texts])

    def rank(self, phrase: str) -> tuple[bool, ...]:
        return phrase not in self.name, phrase not in self.taught, phrase not in self.whole

    def hit(self, phrase: str) -> Hit:
        if not self.paragraphs:
            return Hit(self.title, "", self.place)
        words = _words(phrase)
        scores = [(phrase in text, sum(word in text for word in words)) for text in self.texts]
        best = self.paragraphs[scores.index(max(scores))]
        return Hit(
            self.title, best.text, self.place if phrase in self.name else self.place._replace(line=best.line)
        )


class Index:
    """Nothing is read until it is needed."""

    def __init__(self, course: Course) -> None:
        self._course = course

    def read(self) -> None:
        """Do now what the first search would have to."""
        for page in self._pages:
            _ = page.whole, page.taught

    def define(self, query: str = "") -> list[Hit]:
        """The terms with these words in their names, the closest first; then those that only mention them."""
        phrase = folded(query[:MAX_QUERY])
        found = (
            (min(_closeness(phrase, name) for name in names), term)
            for term, names, whole in self._terms
            if _has(whole, phrase)
        )
        ranked = sorted(found, key=lambda pair: pair[0])
        return [Hit(term.name, term.definition, term=term) for _, term in ranked]

    def search(self, query: str) -> list[Hit]:
        """Terms of that name; then pages, first those with the words in the heading, or in bold."""
        phrase = folded(query[:MAX_QUERY])
        if not phrase.strip():
            return []
        named: list[Hit] = []
        mentioning: list[Hit] = []
        with suppress(TutorError):  # the glossary's own screen says what is wrong with it
            for hit in self.define(query):
                is_named = hit.term and _has(folded(" ".join(hit.term.names)), phrase)
                (named if is_named else mentioning).append(hit)
        pages = sorted(
            (page for page in self._pages if _has(page.whole, phrase)), key=lambda p: p.rank(phrase)
        )
        return [*named, *(page.hit(phrase) for page in pages), *mentioning]

    def place_of(self, hit: Hit) -> Place | None:
        """For a term, that is where its lesson first has it: in bold, in a heading, or else at all."""
        if not (hit.term and hit.term.lesson):
            return hit.place
        names = [folded(name) for name in hit.term.names]
        pages = list(_pages_of(hit.term.lesson))[1:]
        taught = ((page, name) for page in pages for name in names if name in page.taught)
        headed = ((page, names[0]) for page in pages if names[0] in page.name)
        mentioned = ((page, name) for name in names for page in pages if name in page.whole)
        found = next(chain(taught, headed, mentioned), None)
        return found[0].hit(found[1]).place if found else Place(hit.term.lesson)

    @cached_property
    def _terms(self) -> Sequence[tuple[Term, list[str], str]]:
        return [
            (term, [folded(name) for name in term.names], folded(" ".join([*term.names, term.definition])))
            for term in read_glossary(self._course)
        ]

    @cached_property
    def _pages(self) -> Sequence[_Page]:
        return [page for entry in self._course.entries for page in _pages_of(entry)]


def _words(phrase: str) -> list[str]:
    return [f" {word}" for word in phrase.split()]


def _has(text: str, phrase: str) -> bool:
    return all(word in text for word in _words(phrase))


def _closeness(phrase: str, name: str) -> tuple[bool, ...]:
    return name != phrase, not name.startswith(phrase), not _has(name, phrase)


def _pages_of(entry: Entry) -> Iterator[_Page]:
    """The lesson's title and summary, and then its pages. A broken lesson gives those above its fault."""
    yield _Page(Place(entry), entry.front.title, (Source(entry.front.summary, entry.file, 0),))
    found: list[tuple[Place, str, list[Source]]] = [(Place(entry), entry.front.title, [])]
    with suppress(TutorError):
        for piece in pieces(split_front_matter(read_source(entry.path, entry.file))[1]):
            if piece.kind == "heading":
                found.append((Place(entry, piece.head.line), piece.name, []))
            elif piece.kind == "prose":
                found[-1][2].extend(_paragraphs(piece.body))
    yield from (_Page(place, title, tuple(texts)) for place, title, texts in found if place.line or texts)


def _paragraphs(prose: Source) -> Iterator[Source]:
    """All have the line on which their stretch of prose starts, which is enough to find their step."""
    for text in _PARAGRAPH.findall(_VALUE.sub("…", _UNSEEN.sub("", prose.text))):
        if text.strip("… \n"):
            yield prose._replace(text=text)
