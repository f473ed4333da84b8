"""The screen of search and of the glossary: a box, and under it what matches so far."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.course.search import Hit, Index, Place
from tutor.errors import TutorError
from tutor.render import layout, lookup, styles
from tutor.tui.page import Key, Page, centred
from tutor.tui.reply_box import ReplyBox
from tutor.tui.sheet import Lines, Placed

_PAINT_SECONDS = 0.05
_OTHER = {"search": "glossary", "glossary": "search"}
_PROMPTS = {"search": " words from any lesson, or a term", "glossary": " type to find a term"}


class LookupPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-5)"),
        Binding("pagedown", "move(5)"),
        Binding("tab", "switch"),
    ]
    GUIDE = (
        ("any letters", "Narrow the list. The start of each word is enough."),
        ("up, down", "Choose."),
        ("enter", "Open the lesson at that page. Your numbers stay as they are."),
        ("tab", "Switch between the glossary and the whole course."),
        ("esc", "Return to where you were."),
    )

    def __init__(self, index: Index, word: str, query: str, page_at: Callable[[Place], Page | None]) -> None:
        """`word` is "search" or "glossary". `page_at` gives None if the screen below turns to the place."""
        super().__init__()
        self._index, self._word, self._query, self._page_at = index, word, query, page_at
        self.box = ReplyBox()
        self._box_at: Region | None = None
        self._hits: Sequence[Hit] = ()
        self._error: TutorError | None = None
        self._chosen = self._first = 0
        self._find()

    def compose(self) -> ComposeResult:
        yield from (self.sheet, self.box)

    def on_mount(self) -> None:
        self.box.fill(self._query)
        if self._word == "search":
            self.set_timer(_PAINT_SECONDS, self._index.read)  # while the learner thinks what to type

    def on_input_changed(self) -> None:
        self._catch_up()
        self.redraw()

    def take(self, text: str) -> bool:
        return self.box.take(text)

    def complain(self, error: TutorError) -> None:
        self._error = error

    def heading(self) -> tuple[Text, Text]:
        place = f"{self._chosen + 1} of {len(self._hits)}" if self._hits else ""
        return Text(self._word.capitalize(), styles.HEADING), Text(place, styles.MUTED)

    def keys(self) -> Sequence[Key]:
        choosing = [("enter", "open the page"), ("up/down", "choose")] * bool(self._hits)
        return [*choosing, ("tab", _OTHER[self._word]), ("esc", "close")]

    def redraw(self) -> None:
        self._box_at = None
        super().redraw()
        self.box.placeholder = _PROMPTS[self._word]
        self.box.place(self._box_at)

    def body(self, area: Region) -> Iterable[Placed]:
        area = centred(area)
        self._box_at = Region(area.x + 2, area.y, area.width - 2, 1)
        yield Placed(area.x, area.y, self.lines(Text("> ", styles.HEADING), 2))
        if self._error:
            lines = self.lines(layout.problem(self._error), area.width)
        elif self._hits:
            lines = self._listed(area.width, area.height - 2)
        else:
            has_looked = self._query or self._word == "glossary"
            said = lookup.nothing_found(self._word, self._query) if has_looked else ""
            lines = self.lines(Text(said, styles.MUTED), area.width)
        yield Placed(area.x, area.y + 2, lines[: area.height - 2])

    def action_move(self, by: int) -> None:
        self._catch_up()
        self._chosen, self._error = max(min(self._chosen + by, len(self._hits) - 1), 0), None
        self.redraw()

    def action_switch(self) -> None:
        self._word, self._query = _OTHER[self._word], self.box.value
        self._find()
        self.redraw()

    async def action_submit(self) -> None:
        self._catch_up()
        if self._hits and (place := self._index.place_of(self._hits[self._chosen])):
            await self.open(lambda: self._page_at(place), in_place=True)
            if self.app.screen is self and not self._error:
                await self.action_leave()

    def _catch_up(self) -> None:
        """Keys that were typed ahead are in the box before it reports them."""
        if self.box.value != self._query:
            self._query = self.box.value
            self._find()

    def _find(self) -> None:
        self._hits, self._error, self._chosen, self._first = (), None, 0, 0
        try:
            self._hits = (self._index.search if self._word == "search" else self._index.define)(self._query)
        except TutorError as error:
            self._error = error

    def _listed(self, width: int, height: int) -> Lines:
        """Only the hits on the screen are drawn, however many there are."""
        drawn: dict[int, Lines] = {}

        def block(at: int) -> Lines:
            if at not in drawn:
                drawn[at] = [*self.lines(self._row(at), width), []]
            return drawn[at]

        self._first = max(min(self._first, self._chosen), self._chosen - height)
        while self._first < self._chosen:
            if sum(len(block(at)) for at in range(self._first, self._chosen + 1)) <= height + 1:
                break
            self._first += 1
        lines: Lines = []
        for at in range(self._first, len(self._hits)):
            if lines and len(lines) + len(block(at)) > height + 1:
                break
            lines = [*lines, *block(at)]
        return lines

    def _row(self, at: int) -> layout.Hanging:
        hit, is_chosen = self._hits[at], at == self._chosen
        title = Text(hit.title, styles.HEADING if is_chosen else styles.STRONG)
        body = Group(layout.Spread(title, lookup.source(hit)), lookup.excerpt(hit, self._query))
        return layout.Hanging(Text("▶ " if is_chosen else "  ", styles.HEADING), body)
