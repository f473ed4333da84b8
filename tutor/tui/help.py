"""The help screen."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.render import styles
from tutor.render.layout import Hanging
from tutor.tui.page import Key, Page, centred
from tutor.tui.sheet import Placed


class HelpPage(Page):
    """An entry with no key is a paragraph."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,q,f1,question_mark", "leave")]

    def __init__(self, entries: Sequence[Key]) -> None:
        super().__init__()
        self._entries = entries

    def heading(self) -> tuple[Text, Text]:
        return Text("Help", styles.HEADING), Text()

    def keys(self) -> Sequence[Key]:
        return [("esc", "close")]

    def body(self, area: Region) -> Iterable[Placed]:
        area = centred(area)
        width = max(len(key) for key, _ in self._entries) + 2
        rows = (
            Hanging(Text(key.ljust(width), styles.ACCENT), text) if key else text
            for key, text in self._entries
        )
        yield self.scrolled(self.lines(Group(*rows), area.width), area)
