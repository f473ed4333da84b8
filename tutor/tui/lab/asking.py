"""A command that waits for its argument: the box, what could go in it, and any error in it."""

from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text

from tutor.errors import TutorError
from tutor.lab.command import Command, Prompt
from tutor.render import layout, styles

_MOST_LISTED = 5


@dataclass
class Asking:
    """`stem` is what had been typed when Tab began to step through its completions; it is now `at` one."""

    command: Command
    prompt: Prompt
    error: TutorError | None = None
    stem: str | None = None
    at: int = -1

    @property
    def label(self) -> str:
        return f"{self.command.word} > "

    def completed(self, before: str, by: int) -> str:
        """The text before the cursor, with the next completion in place."""
        if not self._is_stepping(before):
            self.stem, self.at = before, -1 if self.prompt.is_expression else 0
        kept, matches = self.prompt.completions(self.stem or "")
        if not matches:
            return before
        is_first_tab = self.at == 0 and before == self.stem != "" and before != kept + matches[0]
        self.at = 0 if is_first_tab else (self.at + by) % len(matches)
        return kept + matches[self.at]

    def argument(self, typed: str) -> str:
        """Enter takes the marked option, unless the text is itself one, or is an expression."""
        matches, marked = self._matches(typed)
        return matches[marked] if marked >= 0 and not self.prompt.is_expression else typed.strip()

    def below(self, typed: str, before: str, width: int) -> RenderableType:
        """What goes under the box, which is `width` wide."""
        if self.error:
            return self._problem(self.error, typed, width)
        matches, marked = self._matches(before if self.prompt.is_expression else typed)
        if not matches:
            return Text(self.prompt.advice, styles.MUTED, no_wrap=True)
        notes = self.prompt.options
        if any(notes.values()):
            first = min(max(marked - _MOST_LISTED + 1, 0), len(matches))
            shown = matches[first : first + _MOST_LISTED]
            pad = max(map(cell_len, shown))
            return Group(
                *(_row(name, pad, notes[name], first + at == marked) for at, name in enumerate(shown))
            )
        first = max(marked, 0)
        while first and sum(cell_len(name) + 2 for name in matches[first - 1 : marked + 1]) < width:
            first -= 1
        names = (
            Text(f" {name} ", styles.SELECTED if at == marked else styles.MUTED)
            for at, name in enumerate(matches[first : first + width], first)
        )
        return Text.assemble(*names, no_wrap=True, overflow="ellipsis")

    def _matches(self, text: str) -> tuple[list[str], int]:
        if self._is_stepping(text):
            return self.prompt.completions(self.stem or "")[1], self.at
        matches = self.prompt.completions(text)[1]
        if self.prompt.is_expression or not matches:
            return matches, -1
        return matches, matches.index(text) if text in matches else 0

    def _is_stepping(self, text: str) -> bool:
        kept, matches = self.prompt.completions(self.stem or "")
        return self.stem is not None and 0 <= self.at < len(matches) and text == kept + matches[self.at]

    def _problem(self, error: TutorError, typed: str, width: int) -> RenderableType:
        """The carets go under the box itself, unless its text has scrolled."""
        span = error.span
        if not (span and span.text in typed and cell_len(typed) < width):
            return layout.problem(error)
        start = len(self.label) + cell_len(typed[: typed.index(span.text) + span.start])
        carets = Text(" " * start + "^" * max(cell_len(span.marked), 1), styles.BAD)
        return Group(carets, in_a_line(error))


def in_a_line(error: TutorError) -> Text:
    stop = "" if error.message.endswith("?") else "."
    return Text.assemble(("! ", styles.CAUTION), (error.message + stop, styles.STRONG), " ", error.remedy)


def _row(name: str, pad: int, note: str, is_marked: bool) -> Text:
    label = Text(f" {name}{' ' * (pad - cell_len(name))} ", styles.SELECTED if is_marked else styles.ACCENT)
    return Text.assemble(label, (f" {note}", styles.MUTED), no_wrap=True, overflow="ellipsis")
