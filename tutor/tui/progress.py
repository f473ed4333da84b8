"""The screen of mastery by concept, recurring mistakes, and points."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.quiz.mastery import Mastery
from tutor.quiz.standing import Overview
from tutor.render import layout, styles
from tutor.render.mastery import mastery_report
from tutor.render.overview import points_by_lesson
from tutor.tui.page import Key, Page, centred
from tutor.tui.sheet import Placed


class ProgressPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,m,enter", "leave"), Binding("space", "scroll(0, 1)")]
    GUIDE = (
        ("up, down", "Scroll."),
        ("esc", "Go home, where p starts a review."),
        ("", ""),
        ("shaky", "You missed it the last time."),
        ("learning", "You are likely to remember it for some days."),
        ("familiar", "For a week or more."),
        ("secure", "For three weeks or more."),
        ("mastered", "For two months or more."),
        ("", ""),
        ("", "A dash marks a concept that no lesson has asked you yet. Review waits until one has."),
    )

    def __init__(self, overview: Overview, known: Mastery) -> None:
        super().__init__()
        self._overview, self._known = overview, known

    def heading(self) -> tuple[Text, Text]:
        return Text("Progress", styles.HEADING), Text(self._overview.points, styles.MUTED)

    def keys(self) -> Sequence[Key]:
        return [("esc", "home"), ("up/down", "scroll"), ("?", "help")]

    def body(self, area: Region) -> Iterable[Placed]:
        area = centred(area, 88)
        parts = [self._known.outlook, *mastery_report(self._known), points_by_lesson(self._overview)]
        yield self.scrolled(self.lines(layout.spaced(parts), area.width), area)
