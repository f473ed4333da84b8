"""One step of a walk, laid out: text to read, a question beside its data, or the summary."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from rich.text import Text
from textual.geometry import Region

from tutor.course.scope import Content
from tutor.errors import TutorError
from tutor.quiz.feedback import Feedback
from tutor.quiz.problem import Prompt
from tutor.quiz.steps import Summary, View
from tutor.render import dialogue, layout, styles
from tutor.tui.page import SCROLL_KEYS, Page
from tutor.tui.sheet import Lines, Placed
from tutor.tui.walk_layout import Columns

Shown: TypeAlias = View | Summary | TutorError

_ROOM_FOR_FEEDBACK = 2  # kept free, so that a short message does not push the question up
_LEAST_DATA = 4
_SUMMARY_WIDTH = 76


@dataclass
class StepView:
    """`box` is where the reply box belongs, once `place` has run."""

    page: Page
    shown: Shown
    earlier: Callable[[], tuple[Content, ...]]
    said: Feedback | None = None
    detail: tuple[Content, ...] = ()
    box: Region | None = None
    cursor: str = ""  # the letter that the arrows are on, where several may be picked
    _is_detail_new: bool = False
    _drawn: dict[tuple[str, int], Lines] = field(default_factory=dict)

    @property
    def prompt(self) -> Prompt | None:
        return self.shown.prompt if isinstance(self.shown, View) else None

    def hear(self, said: Feedback) -> None:
        self.said = said
        if said.prompt and isinstance(self.shown, View):
            self.shown, self._drawn = replace(self.shown, prompt=said.prompt), {}
        if said.detail:
            self.detail, self._is_detail_new = said.detail, True
            self._drawn = {key: lines for key, lines in self._drawn.items() if key[0] != "detail"}

    def place(self, columns: Columns, picked: str) -> Iterator[Placed]:
        area = columns.main
        match self.shown:
            case View(prompt=Prompt() as prompt, text=text):
                yield from self._question(prompt, text, columns, picked)
                return
            case View(text=text):
                lines = self._content("text", lambda: text, area.width)
            case Summary():
                lines = self.page.lines(dialogue.summary(self.shown), min(area.width, _SUMMARY_WIDTH))
            case _:
                lines = self.page.lines(layout.problem(self.shown), area.width)
        said = self._said(area.width)
        yield self.page.scrolled(lines, area._replace(height=area.height - len(said)))
        yield Placed(area.x, area.bottom - len(said), said)

    def _question(
        self, prompt: Prompt, text: tuple[Content, ...], columns: Columns, picked: str
    ) -> Iterator[Placed]:
        """The question, the box and the feedback stay in view, while the data and any solution scroll."""
        main, side = columns.main, columns.answer
        context = self.earlier if columns.is_split else tuple
        data = self._content("data", lambda: (*context(), *text, *dialogue.given(prompt.figures)), main.width)
        ask = self._content("ask", lambda: prompt.ask, side.width)
        if prompt.options:
            options = dialogue.options(prompt.options, picked, self.cursor if prompt.is_multiple else None)
            ask = [*ask, *self.page.lines(options, side.width)]
        said, detail = self._said(side.width), self._content("detail", lambda: self.detail, side.width - 2)
        bar = self.page.lines(Text("┃ ", styles.ACCENT), 2)[0]
        detail = tuple([*bar, *line] for line in detail)
        keys = "pgup, pgdn" if prompt.options else SCROLL_KEYS

        below: Lines = [*said, *detail]
        needed = len(ask) + 1 + max(len(below), _ROOM_FOR_FEEDBACK)
        scrolling: Lines = data
        if needed + (0 if columns.is_split else min(len(data), _LEAST_DATA) + 1) > side.height:
            # Too much to pin: the solution joins the data, and if need be the question does too.
            below = said[: side.height - _LEAST_DATA - 2]
            needed = len(ask) + 1 + max(len(below), _ROOM_FOR_FEEDBACK)
            if needed + _LEAST_DATA + 1 > side.height:
                scrolling, needed, ask = _joined(scrolling, ask), needed - len(ask), []
            start = len(scrolling) + bool(scrolling)
            scrolling = _joined(scrolling, detail)
            if self._is_detail_new:
                self.page.window.top = start
        self._is_detail_new = False

        if ask and needed + (0 if columns.is_split else len(scrolling) + 1) < side.height:
            ask = [*ask, []]
        height = main.height if columns.is_split else min(len(scrolling), main.height - needed - 1)
        yield self.page.scrolled(scrolling, main._replace(height=height), keys)
        y = side.y if columns.is_split else side.y + height + bool(height)
        self.box = Region(side.x + 2, y + len(ask), side.width - 2, 1)
        yield Placed(side.x, y, [*ask, *self.page.lines(Text("> ", styles.HEADING), 2), *below])

    def _said(self, width: int) -> Lines:
        return self.page.lines(dialogue.feedback(self.said), width) if self.said else []

    def _content(self, name: str, parts: Callable[[], tuple[Content, ...]], width: int) -> Lines:
        if (name, width) not in self._drawn:
            self._drawn[name, width] = self.page.lines(layout.spaced(dialogue.content(parts())), width)
        return self._drawn[name, width]


def _joined(above: Lines, below: Lines) -> Lines:
    return [*above, [], *below] if above and below else [*above, *below]
