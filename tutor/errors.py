"""The one error that users see: what is wrong, where, and what to do about it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from tutor.values import frozen

_EXCERPT_WIDTH = 72
_MOST_COMPARED = 5000
_CONTROLS = dict.fromkeys((*range(32), *range(127, 160), *range(55296, 57344)), "�")
_CONTROLS |= dict.fromkeys((*range(8234, 8239), *range(8294, 8298)), "�")  # reorder text
_CONTROLS |= {ord("\n"): "\n", ord("\t"): " "}


def printable(text: str) -> str:
    r"""Replace whatever a terminal would obey instead of show.

    >>> printable("\x1b[31mred")
    '�[31mred'
    """
    return text.translate(_CONTROLS)


@frozen
class Span:
    """The characters `start` to `end` of a piece of text that someone typed."""

    text: str
    start: int
    end: int

    @classmethod
    def whole(cls, text: str) -> "Span":
        return cls(text, 0, len(text))

    @property
    def marked(self) -> str:
        return self.text[self.start : self.end]

    def through(self, last: "Span") -> "Span":
        return replace(self, end=last.end)

    def underlined(self) -> tuple[str, str]:
        """The line on which the span starts, cut to fit a screen, and carets to go under it."""
        line_start = self.text.rfind("\n", 0, self.start) + 1
        line = self.text[line_start:].partition("\n")[0]
        start = self.start - line_start
        cut = max(0, start - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
        line, start = line[cut : cut + _EXCERPT_WIDTH], start - cut
        return line, " " * start + "^" * max(1, min(self.end - self.start, len(line) - start))


class TutorError(Exception):
    """A problem in the user's input. Anything else that is raised is a bug of ours."""

    def __init__(
        self,
        message: str,
        remedy: str = "",
        *,
        span: Span | None = None,
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.remedy, self.span, self.file, self.line = message, remedy, span, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        lines = [f"{place}: {self.message}" if place else self.message]
        if self.span:
            lines += [f"    {line}" for line in self.span.underlined()]
        return printable("\n".join([*lines, self.remedy] if self.remedy else lines))


@contextmanager
def pointing_at(span: Span) -> Iterator[None]:
    """Put a caret under `span` in an error that has no place of its own."""
    try:
        yield
    except TutorError as error:
        if error.span is None and error.file is None:
            error.span = span
        raise


@contextmanager
def located(file: str, line: int | None = None) -> Iterator[None]:
    """Give a file and line to an error that has none."""
    try:
        yield
    except TutorError as error:
        if error.file is None:
            error.file, error.line = file, error.line or line
        raise


class Suggestion(str):
    """A remedy which shows that the error is a misspelt name."""


def suggest(typed: str, known: Iterable[str], plural: str) -> str:
    """A remedy for a misspelt name: the nearest one, or else what there is to choose from.

    >>> suggest("deit", ["weight", "diet"], "columns")
    'Did you mean "diet"?'
    >>> suggest("hours", ["Bonus", "Hours per week"], "columns")
    'Did you mean "Hours per week"?'
    >>> suggest("height", ["x", "y"], "columns")
    'The columns are: x, y.'
    """
    from difflib import get_close_matches

    names = list(islice(known, _MOST_COMPARED))
    folded = {name.casefold(): name for name in names}
    typed = typed[:100].casefold()
    begun = [name for name in folded if name.startswith(typed) and not name[len(typed) :][:1].isalnum()]
    if near := sorted(begun, key=len) or get_close_matches(typed, folded, n=1):
        return Suggestion(f'Did you mean "{folded[near[0]]}"?')
    if not names:
        return Suggestion(f"There are no {plural} here.")
    return Suggestion(f"The {plural} are: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}")
