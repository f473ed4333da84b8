"""The screen that drives a walk. It forwards keys, and shows what the walk says."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import TYPE_CHECKING, ClassVar

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.errors import TutorError
from tutor.quiz.feedback import Feedback, Tone, not_marked, note
from tutor.quiz.session import Session
from tutor.quiz.steps import Outcome, Summary
from tutor.quiz.walk import Walk
from tutor.render import dialogue, styles
from tutor.tui.page import Key, Page, terminal, title_line
from tutor.tui.reply_box import ReplyBox
from tutor.tui.sheet import Placed
from tutor.tui.step_view import Shown, StepView
from tutor.tui.walk_keys import WORD_KEYS, guide, step_keys
from tutor.tui.walk_layout import columns, contents

if TYPE_CHECKING:
    from tutor.course.search import Place

_MOST_DOTS = 20
_PAUSE = 0.15  # seconds after a page turn, by when it has been painted


class WalkPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "submit"),
        Binding("right", "forward"),
        Binding("escape,left", "back"),
        Binding("up", "arrow(-1)"),
        Binding("down", "arrow(1)"),
        *(Binding(keys, f"word('{word}')") for word, keys in WORD_KEYS.items()),
    ]

    def __init__(self, session: Session, walk: Walk) -> None:
        super().__init__()
        self.session, self.walk, self.box = session, walk, ReplyBox()
        self._spelt = ""  # the start of "lab", typed on a page that has no box
        self._outcomes: dict[int, Outcome] = {}
        self.view = self._look()

    @property
    def subject(self) -> tuple[Session, Walk]:
        return self.session, self.walk

    @property
    def is_open(self) -> bool:
        return self.view.prompt is not None and self.walk.is_open

    def compose(self) -> ComposeResult:
        yield from (self.sheet, self.box)

    def on_mount(self) -> None:
        self._reset_box()
        self.set_timer(_PAUSE, self._look_ahead)

    def on_input_changed(self) -> None:
        if self.view.prompt and self.view.prompt.options:
            self.redraw()

    def take(self, text: str) -> bool:
        if not self.view.prompt and "lab" in self.walk.WORDS and "lab".startswith(self._spelt + text.lower()):
            self._spelt += text.lower()
            self.view.hear(note("Press Enter to open the lab."))
            self.redraw()
            return True
        if (cursor := self.view.cursor) and self.view.prompt:
            if text == " ":
                self.box.fill(" ".join(sorted({*self.view.prompt.picks(self.box.value)} ^ {cursor})))
                return True
            self.view.cursor = ""  # typing has taken over, and a space is a space again
        return not (text == "?" and not self.box.value) and self.box.take(text)

    def heading(self) -> tuple[Text, Text]:
        walk = self.walk
        page = walk.step.heading if walk.step else getattr(self.view.shown, "heading", "")
        title = title_line(walk.title, page)
        marks = [dialogue.OUTCOMES[outcome] for outcome in self._outcomes.values()]
        place = f"  {walk.progress}"
        room = self.app.size.width - title.cell_len - len(place) - 4
        if len(marks) > min(room, _MOST_DOTS):
            marks = []
        return title, Text.assemble(*marks, (place, styles.MUTED))

    def keys(self) -> Sequence[Key]:
        if isinstance(self.view.shown, Summary):
            return [*self.summary_keys(), ("esc", "back"), ("q", self.way_out)]
        return step_keys(self.walk, self.view, self.way_out)

    def summary_keys(self) -> Sequence[Key]:
        return [("enter", "finish")]

    def guide(self) -> Sequence[Key]:
        return guide(self.walk)

    def complain(self, error: TutorError) -> None:
        self.view.hear(not_marked(error))

    def redraw(self) -> None:
        self.view.box = None
        super().redraw()
        self.box.place(self.view.box)

    def body(self, area: Region) -> Iterable[Placed]:
        areas = columns(area, has_question=self.view.prompt is not None)
        if areas.contents:
            pages = contents(self.walk, self._outcomes, area.height)
            yield Placed(*areas.contents.offset, self.lines(pages, areas.contents.width))
        reply = self.box.value or (self.walk.right_reply if self.view.prompt else "")
        yield from self.view.place(areas, picked=self.view.prompt.picks(reply) if self.view.prompt else "")

    @property
    def way_out(self) -> str:
        return "home"

    async def finish(self) -> None:
        await self.action_home()

    async def action_submit(self) -> None:
        text = "lab" if self._spelt else self.box.value
        word, query = self.walk.word_in(text)
        if word:
            self._reset_box()
            self.redraw()
            await self.action_word(word, query)
        elif self.view.prompt:
            self.act(lambda: self.walk.submit(text), is_reply=True)
        elif self.window.has_more:
            self.action_scroll(0, 1)
        else:
            await self.action_forward()

    async def action_forward(self) -> None:
        if self.walk.step:
            self.act(lambda: self.walk.go_to(self.walk.position + 1))
        else:
            await self.finish()

    async def action_back(self) -> None:
        if self.walk.position:
            self.act(self.walk.back)
        else:
            await self.action_home()

    async def action_word(self, word: str, query: str = "") -> None:
        """Do what a word says, whether it was typed or its key was pressed."""
        ways_out = {"quit": self.app.action_quit, "home": self.action_home, "help": self.action_help}
        if word in ways_out:
            await ways_out[word]()
        elif word in self.walk.commands:
            self._obey(word)
        elif word not in self.walk.WORDS:
            self.view.hear(self.walk.refusal(word))
            self.redraw()
        elif word == "lab":
            await self.open(self._lab)
        else:
            from tutor.tui.lookup import LookupPage

            await self.open(lambda: LookupPage(self.session.index, word, query, self.page_at))

    def _obey(self, word: str) -> None:
        typed = self.box.value
        self.act(self.walk.commands[word])
        if word == "hint":
            self.box.fill(typed)

    def page_at(self, place: "Place") -> Page | None:
        """The screen for a page that a search has found. None if this one has turned to it."""
        from tutor.tui.lesson import LessonPage

        return LessonPage(self.session, self.session.open_at(place, is_visit=True))

    def _lab(self) -> Page:
        from tutor.lab.opening import from_lesson
        from tutor.tui.lab.choice import page_for

        return page_for(from_lesson(self.walk.lab(), self.walk.title))

    def action_arrow(self, by: int) -> None:
        if not (self.view.prompt and self.view.prompt.options and self.is_open):
            self.action_scroll(by, 0)
            return
        letters = list(ascii_lowercase[: len(self.view.prompt.options)])
        now = self.view.cursor if self.view.prompt.is_multiple else self.box.value
        if now in letters:
            letter = letters[(letters.index(now) + by) % len(letters)]
        else:
            letter = letters[0] if by > 0 else letters[-1]
        if self.view.prompt.is_multiple:
            self.view.cursor = letter
            self.redraw()
        else:
            self.box.fill(letter)

    async def action_home(self) -> None:
        await self.action_leave()

    def act(self, move: Callable[[], Feedback | None], is_reply: bool = False) -> None:
        """Make a move, and show what came of it."""
        try:
            said = move()
        except TutorError as error:
            said = not_marked(error)
        if said:
            with suppress(TutorError):  # the reply is stored by now, and must not be called unmarked
                self._outcomes = self.walk.outcomes()
            self.view.hear(said)
            self.view.cursor = self.view.cursor if self.is_open else ""
        else:
            self.view = self._look()
            self.set_timer(_PAUSE, self._look_ahead)
        # A formula, ticks and a reply that could not be read are worth editing. Any other is typed afresh.
        is_editable = self.view.prompt and (self.view.prompt.start or self.view.cursor)
        if not (is_reply and said and self.is_open and (is_editable or said.tone is Tone.UNMARKED)):
            self._reset_box()
        self.redraw()

    def _look(self) -> StepView:
        shown: Shown
        self.window.top = 0
        try:
            shown, self._outcomes = self.walk.view(), self.walk.outcomes()
        except TutorError as error:
            shown = error
        return StepView(self, shown, self.walk.earlier)

    def _look_ahead(self) -> None:
        """Draw the next step while the learner reads this one, for the imports and draws that it sets off."""
        with suppress(TutorError):  # it will be shown when they get there
            self.lines(Group(*dialogue.content(self.walk.upcoming())), self.size.width)

    def _reset_box(self) -> None:
        if self._spelt:
            self._spelt, self.view.said = "", None
        prompt = self.view.prompt
        self.box.fill(prompt.start if prompt and self.is_open else "")
        advice = prompt.instruction if prompt and self.is_open else "Enter goes on"
        given = f"{self.walk.right_reply}   " if prompt and self.walk.right_reply else ""
        self.box.placeholder = terminal().spelt(f" {given}{advice}")
