"""Pieces of a lesson file that know where they came from, and the `key: value` lines inside them."""

import re
import textwrap
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tutor.errors import Span, TutorError, suggest

MAX_PROBLEMS = 100

_KEY = re.compile(r"(`[^`]+` *+|[^\s:`][^:]*+):(?: +|$)|([\w.]++):")
_ITEM = re.compile(r"-( +|$)")


class Problems(list[TutorError]):
    """Every problem that was met, for a reader that goes on after one."""

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except TutorError as error:
            if len(self) >= MAX_PROBLEMS:
                raise
            self.append(error)


class Source(NamedTuple):
    """`text` starts on `line` of `file`."""

    text: str
    file: str
    line: int

    def part(self, start: int, end: int | None = None) -> "Source":
        return Source(self.text[start:end], self.file, self.line + self.text.count("\n", 0, start))

    def stripped(self) -> "Source":
        return self.part(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def lines(self) -> list["Source"]:
        return [
            Source(text, self.file, self.line + index) for index, text in enumerate(self.text.split("\n"))
        ]

    def error(self, message: str, remedy: str, marked: str = "") -> TutorError:
        """An error with a caret under `marked`, or under all of the first line."""
        return self.error_at(max(0, self.text.find(marked)), len(marked or self.text), message, remedy)

    def error_at(self, start: int, length: int, message: str, remedy: str) -> TutorError:
        span = Span(self.text, start, start + length)
        return TutorError(message, remedy, span=span, file=self.file, line=self.part(start).line)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Place here any error that has no file yet."""
        try:
            yield
        except TutorError as error:
            if error.file is None:
                span = error.span = error.span or Span.whole(self.text)
                start = max(0, self.text.find(span.text)) + span.start if span.text in self.text else 0
                error.file, error.line = self.file, self.part(start).line
            raise

    def fields(self, known: Collection[str] | None = None) -> dict[str, "Source"]:
        r"""Read `key: value` lines. A value is the rest of its line as typed, with any deeper lines below.

        >>> found = Source("ask: Why: [a]?\n  More.\nid: x", "f.md", 1).fields()
        >>> {key: (value.text, value.line) for key, value in found.items()}
        {'ask': ('Why: [a]?\nMore.', 1), 'id': ('x', 3)}
        """
        found: dict[str, Source] = {}
        for head, below in self._entries(starts=lambda text: not _ITEM.match(text)):
            if not (match := _KEY.match(head.text)):
                raise head.error(
                    "this is not a `key: value` line", "To go on with the value above, indent it."
                )
            typed = (match[1] or match[2]).rstrip()
            key = typed.strip("`") if known is None else typed.lower()
            if known is not None and key not in known:
                raise head.error(f'there is no key "{typed}"', suggest(key, known, "keys"), typed)
            if key in found:
                raise head.error(f'"{key}" is given twice', "Remove one of them.", typed)
            rest = head.text[match.end() :]
            found[key] = head._replace(text=f"{rest}\n{textwrap.dedent(below)}").stripped()
        return found

    def each_field(self) -> list["Source"]:
        """The text of each `key: value`, to be read on its own."""
        entries = self._entries(starts=lambda text: not _ITEM.match(text))
        return [head._replace(text=f"{head.text}\n{below}") for head, below in entries]

    def items(self) -> list["Source"]:
        """Read a list of `- ` items. Anything else is a list of one."""
        if not _ITEM.match(self.text):
            return [self] if self.text else []
        items = []
        for head, below in self._entries(starts=lambda text: True):
            if not _ITEM.match(head.text):
                raise head.error("this is not a list item", 'Start it with "- ", or indent it further.')
            items.append(head._replace(text=textwrap.dedent(f" {head.text[1:]}\n{below}")).stripped())
        return items

    def words(self) -> list[str]:
        """Read a list, or names separated by commas, with or without brackets around them."""
        if re.fullmatch(r"\[[^][]*\]", self.text):
            return self.part(1, -1).words()
        return [
            word.strip() for item in self.items() for word in re.split("[,\n]", item.text) if word.strip()
        ]

    def whole_number(self, low: int, high: int) -> int:
        if not re.fullmatch("[0-9]{1,9}", self.text) or not low <= int(self.text) <= high:
            raise self.error("this must be a whole number", f"Give one from {low} to {high:,}.")
        return int(self.text)

    def _entries(self, starts: Callable[[str], bool]) -> list[tuple["Source", str]]:
        """Each line that starts an entry, with the lines below it that do not."""
        entries: list[tuple[Source, list[str]]] = []
        for line in self._replace(text=textwrap.dedent(self.text)).lines():
            if line.text[:1].strip() and (starts(line.text) or not entries):
                entries.append((line, []))
            elif entries:
                entries[-1][1].append(line.text)
            elif line.text:
                raise line.error("this is indented more than the lines below it", "Line it up with them.")
        return [(head, "\n".join(below)) for head, below in entries]
