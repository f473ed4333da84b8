"""The one-line box in which a learner types."""

from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Input

from tutor.errors import printable
from tutor.quiz.records import MAX_REPLY
from tutor.tui.page import terminal

MAX_TYPED = MAX_REPLY + 1  # so that a long paste is refused and never cut to fit


class ReplyBox(Input):
    """It does not blink, so an idle screen sends nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.submit")]

    def __init__(self) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self.cursor_blink = False
        self.display = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave the scrolling keys, Ctrl+C and the clipboard to the page and the terminal."""
        return not action.startswith(("scroll_", "page_")) and action not in ("copy", "cut", "paste")

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """The page is offered typed text first. What it declines, such as a leading `?`, is a key."""
        return False

    def render_line(self, y: int) -> Strip:
        """Where there is only ASCII, other characters show as `?`, which keeps the cursor in its place."""
        line = super().render_line(y)
        if terminal().is_ascii:
            return Strip([Segment(_masked(text), style) for text, style, _ in line])
        return line

    def place(self, region: Region | None) -> None:
        """Show the box there and give it the keys, or hide it."""
        self.display = region is not None
        if region:
            self.styles.offset, self.styles.width = region.offset, region.width
        self.screen.set_focus(self if region else None, scroll_visible=False)

    def fill(self, text: str = "") -> None:
        self.value = printable(text)
        self.cursor_position = len(self.value)

    def take(self, text: str) -> bool:
        if self.display and (room := MAX_TYPED - len(self.value) + len(self.selected_text)) > 0:
            self.replace(printable(text.strip("\r\n")[:room]).replace("\n", " "), *self.selection)
        return self.display


def _masked(text: str) -> str:
    return "".join(one if one.isascii() else "?" * cell_len(one) for one in text)
