"""The screen that drives a walk. It forwards keys, and shows what the walk says."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import groupby
from string import ascii_lowercase
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.errors import TutorError
from tutor.quiz.feedback import Feedback, Tone, not_marked, note
from tutor.quiz.steps import Outcome, Summary
from tutor.quiz.walk import Walk
from tutor.render import dialogue, layout, styles
from tutor.tui.page import Key, Page, terminal
from tutor.tui.reply_box import ReplyBox
from tutor.tui.sheet import Placed
from tutor.tui.step_view import Shown, StepView
from tutor.tui.walk_layout import columns

_MOST_DOTS = 20
_PAUSE = 0.15  # seconds after a page turn, by when it has been painted


class WalkPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "submit"),
        Binding("right", "forward"),
        Binding("escape,left", "back"),
        Binding("up", "arrow(-1)"),
        Binding("down", "arrow(1)"),
        Binding("f2", "command('hint')"),
        Binding("f3", "command('solution')"),
        Binding("f4,a", "command('again')"),
        Binding("f5", "lab"),
        Binding("f6", "command('skip')"),
        Binding("f9,q", "home"),
    ]
    GUIDE: ClassVar[Sequence[Key]] = (
        ("enter", "Give your answer, or go on."),
        ("esc", "Go back a step."),
        ("up, down", "Scroll, or move among choices. pgup and pgdn always scroll."),
        ("space", "Tick the choice that the arrows are on, where several may be right."),
        ("", ""),
        ("", "At a question, press the key or type the word:"),
        ("f2  hint", "A nudge. Hints cost nothing."),
        ("f3  solution", "The answer, worked out. It earns no point."),
        ("f4  again", "The same question with new numbers, and a new first try."),
        ("f5  lab", "Try this model in the lab. At an open question it counts as a hint."),
        ("f6  skip", "Leave the question for later."),
        ("f9  home", "The list of lessons. On a page of text, q does it too."),
        ("ctrl+c  quit", "Stop. Your place and your numbers are kept."),
        ("", ""),
        ("", "Let the box do the arithmetic: (4+6+8)/3 and 26 - 22 are answers too."),
    )

    def __init__(self, walk: Walk) -> None:
        super().__init__()
        self.walk, self.box = walk, ReplyBox()
        self._spelt = ""  # the start of "lab", typed on a page that has no box
        self._outcomes: dict[int, Outcome] = {}
        self.view = self._look()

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
        if not self.view.prompt and "lab".startswith(self._spelt + text.lower()):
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
        page = walk.step.heading if walk.step else Summary.heading
        title = Text.assemble(
            (walk.title, styles.HEADING), (" · " * bool(page), styles.MUTED), (page, styles.STRONG)
        )
        marks = [dialogue.OUTCOMES[outcome] for outcome in self._outcomes.values()]
        place = f"  {min(walk.position + 1, len(walk.steps))}/{len(walk.steps)}"
        has_room = (
            len(marks) <= _MOST_DOTS and title.cell_len + len(marks) + len(place) + 4 <= self.app.size.width
        )
        return title, Text.assemble(*marks * has_room, (place, styles.MUTED))

    def keys(self) -> Sequence[Key]:
        if isinstance(self.view.shown, Summary):
            return [
                ("enter", self.what_follows),
                ("a", "retry what you missed"),
                ("esc", "back"),
                ("q", "home"),
            ]
        if not self.view.prompt:
            return [
                ("enter", "more" if self.window.has_more else "next"),
                ("esc", "back"),
                ("f5", "lab"),
                ("q", "home"),
                ("?", "help"),
            ]
        again = [("f4", "new numbers")] if self.walk.exercise and self.walk.exercise.can_redraw else []
        if self.is_open:
            return [
                *[("space", "tick") if self.view.cursor else ("down", "choose")]
                * self.view.prompt.is_multiple,
                ("f1", "help"),
                ("f2", "hint"),
                ("f3", "solution"),
                *again,
                ("f5", "lab"),
                ("f6", "skip"),
                ("esc", "back"),
                ("f9", "home"),
            ]
        return [
            ("enter", "next"),
            ("f3", "solution"),
            *again,
            ("f5", "lab"),
            ("esc", "back"),
            ("f9", "home"),
            ("f1", "help"),
        ]

    def redraw(self) -> None:
        self.view.box = None
        super().redraw()
        self.box.place(self.view.box)

    def body(self, area: Region) -> Iterable[Placed]:
        areas = columns(area, has_question=self.view.prompt is not None)
        if areas.contents:
            yield Placed(
                *areas.contents.offset, self.lines(self._contents(area.height), areas.contents.width)
            )
        reply = self.box.value or (self.walk.right_reply if self.view.prompt else "")
        yield from self.view.place(areas, picked=self.view.prompt.picks(reply) if self.view.prompt else "")

    @property
    def what_follows(self) -> str:
        return "finish"

    async def finish(self) -> None:
        await self.action_home()

    async def action_submit(self) -> None:
        text = "lab" if self._spelt else self.box.value.strip().lower()
        actions = {
            "quit": self.app.action_quit,
            "home": self.action_home,
            "help": self.action_help,
            "lab": self.action_lab,
        }
        if text in actions:
            self._reset_box()
            self.redraw()
            await actions[text]()
        elif self.view.prompt:
            self.act(lambda: self.walk.submit(self.box.value), is_reply=text not in self.walk.commands)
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

    def action_command(self, word: str) -> None:
        typed = self.box.value
        self.act(self.walk.commands[word])
        if word == "hint":
            self.box.fill(typed)

    async def action_lab(self) -> None:
        from tutor.lab.opening import from_lesson
        from tutor.tui.lab.choice import page_for

        try:
            await self.app.push_screen(page_for(from_lesson(self.walk.lab(), self.walk.title)))
        except TutorError as error:
            self.view.hear(not_marked(error))
            self.redraw()

    def action_arrow(self, by: int) -> None:
        if not (self.view.prompt and self.view.prompt.options and self.is_open):
            self.action_scroll(by, 0)
            return
        letters = list(ascii_lowercase[: len(self.view.prompt.options)])
        now = self.view.cursor if self.view.prompt.is_multiple else self.box.value
        letter = letters[(letters.index(now) + by if now in letters else min(by, 0)) % len(letters)]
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
            if said := move():
                self._outcomes = self.walk.outcomes()
        except TutorError as error:
            said = not_marked(error)
        if said:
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

    def _contents(self, height: int) -> Group:
        """The pages, for a screen wide enough to list them."""
        rows: list[layout.Spread] = []
        current = 0
        for heading, group in groupby(enumerate(self.walk.steps), key=lambda pair: pair[1].heading):
            positions = [position for position, _ in group]
            if is_here := self.walk.position in positions:
                current = len(rows)
            name = Text(f"{'▶' if is_here else ' '} {heading}", styles.HEADING if is_here else styles.MUTED)
            marks = (dialogue.OUTCOMES[self._outcomes[at]] for at in positions if at in self._outcomes)
            rows.append(layout.Spread(name, Text.assemble(*marks)))
        return Group(*rows[max(current + 2 - height, 0) :][:height])
