"""The lab's screen. It turns keys into commands, and shows the state that they lead to."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size

from tutor.course.invitation import GAMES
from tutor.errors import TutorError
from tutor.lab import commands
from tutor.lab.change import account
from tutor.lab.command import Command
from tutor.lab.games.play import next_group
from tutor.lab.state import Lab
from tutor.lab.views import VIEWS
from tutor.render import lab as drawn
from tutor.render import styles
from tutor.render.layout import Hanging
from tutor.tui.help import HelpPage
from tutor.tui.lab import guide
from tutor.tui.lab.asking import Asking, in_a_line
from tutor.tui.lab.background import Background
from tutor.tui.lab.panels import Panels, tabs
from tutor.tui.page import Key, Page, key_line
from tutor.tui.reply_box import ReplyBox
from tutor.tui.sheet import Lines, Placed

_NUMERALS = frozenset("0123456789-.")
_MOST_FORMULA_LINES = 3
_LEAST_ACCOUNT = 30
_MOST_BELOW = 5
_MOST_STATUS_LINES = 4
_ROWS_FOR_A_KEY_LINE = 8


class LabPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(one.key, f"command('{word}')")
            for word, one in commands.COMMANDS.items()
            if len(one.key) == 1
        ),
        *(
            Binding(one.key.upper(), f"ask('{one.word}')")
            for one in commands.MOVES
            if one.prompt and not one.asks
        ),
        Binding("left", "across(-1)"),
        Binding("right", "across(1)"),
        Binding("up", "along(-1)"),
        Binding("down", "along(1)"),
        Binding("tab", "tab(1)"),
        Binding("shift+tab", "tab(-1)"),
        Binding("escape", "back"),
        Binding("q,f5", "leave"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab, self.box = lab, ReplyBox()
        self._background = Background(self)
        self._panels: Panels | None = None
        self._asking: Asking | None = None
        self._error: TutorError | None = None
        self._sized_for: Size | None = None
        self._box_place: Region | None = None
        self._is_just_a_game = set(lab.offers) <= GAMES.keys()

    @property
    def subject(self) -> Lab:
        return self.lab

    def compose(self) -> ComposeResult:
        yield from (self.sheet, self.box)

    def on_resize(self) -> None:
        """The first size comes as a resize too. How many figures to work out depends on it."""
        if self._sized_for != self.app.size:
            self._sized_for = self.app.size
            self._change(lambda lab: lab)

    def on_input_changed(self) -> None:
        if asking := self._asking:
            asking.error = asking.error if self.box.value == asking.prompt.start else None
            self.redraw()

    def take(self, text: str) -> bool:
        if self.lab.game and not self._asking and text[:1] in _NUMERALS:
            self.action_ask("set")  # in a game, a digit starts a number, and is not a view's key
        return self.box.take(text)

    def heading(self) -> tuple[Text, Text]:
        dot = (" · ", styles.MUTED)
        name = (self.lab.source.name, styles.STRONG)
        title = Text.assemble(("Lab", styles.HEADING), dot, name, dot, (drawn.size(self.lab), styles.MUTED))
        if self._background.is_busy:
            return title, Text("working...", styles.CAUTION)
        did = Text("" if self.lab.game else account(self.lab), styles.ACCENT)
        did.truncate(max(self.app.size.width - title.cell_len - 5, _LEAST_ACCOUNT), overflow="ellipsis")
        return title, did

    def keys(self) -> Sequence[Key]:
        if self._asking:
            return [
                ("enter", "go"),
                *[("tab", "complete")] * bool(self._asking.prompt.options),
                ("esc", "cancel"),
            ]
        return self._key_lines()[-1]

    def redraw(self) -> None:
        self._box_place = None
        super().redraw()
        if self._box_place or self.box.display:
            self.box.place(self._box_place)

    def body(self, area: Region) -> Iterable[Placed]:
        top = self.lines(drawn.formula(self.lab), area.width)
        if len(top) > _MOST_FORMULA_LINES:
            top = [*top[: _MOST_FORMULA_LINES - 1], *self.lines(Text("...", styles.STRONG), area.width)]
        said = [in_a_line(self._error)] if self._error else self._panels.status if self._panels else []
        status = self.lines(Group(*said), area.width)[:_MOST_STATUS_LINES]
        top = [*top, *status]
        yield Placed(area.x, area.y - 1, top)
        y = area.y + len(top)
        bottom = self._bottom(area)
        yield Placed(0, area.bottom - len(bottom), bottom)
        if self._panels:
            yield from self._panels.place(self, Region(area.x, y, area.width, area.bottom - len(bottom) - y))

    def action_command(self, word: str) -> None:
        command = commands.COMMANDS[word]
        if command.shows == "game" and word != "play" and not command.suits(self.lab):
            return
        if command.view not in (None, self.lab.view) and command.is_offered(self.lab):
            self._run(commands.COMMANDS[command.view or ""])
        elif command.asks:
            self.action_ask(word)
        else:
            self._run(command)

    def action_ask(self, word: str) -> None:
        command = commands.COMMANDS[word]
        assert command.prompt
        try:
            commands.check_offered(self.lab, command)
            self._ask(Asking(command, command.prompt(self.lab)))
        except TutorError as error:
            self._error = error
        self.redraw()

    def action_submit(self) -> None:
        if asking := self._asking:
            text = asking.argument(self.box.value)
            self._asking = None

            def again(error: TutorError) -> None:
                if self._asking:  # the learner has gone on to something else
                    self._error = error
                else:
                    self._ask(Asking(asking.command, replace(asking.prompt, start=text), error))

            self._change(lambda lab: commands.run(lab, asking.command, text), again)

    def action_across(self, by: int) -> None:
        if self.lab.game:
            self._run(commands.COMMANDS["more" if by > 0 else "less"])
            return
        words = list(VIEWS)
        self._change(lambda lab: replace(lab, view=words[(words.index(lab.view) + by) % len(words)]))

    def action_along(self, by: int) -> None:
        if self._asking:
            self.action_tab(by)
        elif self.lab.game:
            self._change(lambda lab: replace(lab, game=lab.game and next_group(lab.game, by)))
        elif step := VIEWS[self.lab.view].step:
            self._change(lambda lab: step(lab, by))
        else:
            self.action_scroll(by, 0)

    def action_tab(self, by: int) -> None:
        if asking := self._asking:
            box = self.box
            at = box.cursor_position if asking.prompt.is_expression else len(box.value)
            before = asking.completed(box.value[:at], by)
            box.fill(before + box.value[at:])
            box.cursor_position, asking.error = len(before), None
            self.redraw()
        elif self.lab.game:
            self.action_along(by)
        else:
            self._run(commands.COMMANDS["focus"])

    async def action_back(self) -> None:
        if self._asking:
            self._asking = None
            self.redraw()
        elif self.lab.game and not self._is_just_a_game:
            self._change(lambda lab: replace(lab, game=None))
        else:
            await self.action_leave()

    async def action_help(self) -> None:
        await self.app.push_screen(HelpPage(guide.guide(self.lab)))

    def _run(self, command: Command) -> None:
        self._change(lambda lab: commands.run(lab, command))

    def _change(
        self, change: Callable[[Lab], Lab], failed: Callable[[TutorError], None] | None = None
    ) -> None:
        size = self.app.size
        # self.lab is read when the job starts, so each change builds on the one before.
        self._background.run(lambda: Panels.of(change(self.lab), size), self._arrive, failed or self._fail)

    def _arrive(self, panels: Panels) -> None:
        old, self.lab, self._panels, self._error = self.lab, panels.lab, panels, None
        if (old.view, type(old.game)) != (self.lab.view, type(self.lab.game)):
            self.window.top = 0
        asking = self._asking
        if asking and asking.command.prompt and self.box.value == asking.prompt.start and not asking.error:
            self.action_ask(asking.command.word)  # it was opened on the model before this one

    def _fail(self, error: TutorError) -> None:
        self._error = error

    def _ask(self, asking: Asking) -> None:
        self._asking, self._error = asking, None
        self.box.fill(asking.prompt.start)
        if span := asking.error and asking.error.span:
            self.box.cursor_position = max(asking.prompt.start.find(span.text), 0) + span.end

    def _key_lines(self) -> list[Sequence[Key]]:
        width, height = self.app.size
        if game := self.lab.game:
            moves = guide.game_keys(game, self.lab.can_pin)
            always = [("esc", "back" if self._is_just_a_game else "stop playing"), ("?", "help")]
        else:
            moves, stepped = guide.move_keys(self.lab), VIEWS[self.lab.view].stepped
            always = [("←→", "view"), *[("↑↓", stepped)] * bool(stepped), ("?", "help"), ("esc", "back")]
        return guide.in_lines(moves, always, width - 2, most=max(height // _ROWS_FOR_A_KEY_LINE, 2))

    def _bottom(self, area: Region) -> Lines:
        """What lies above the last line of keys: the views and the moves, or else the box."""
        width = area.width + 2
        if not (asking := self._asking):
            keys = self._inset(Group(*(key_line(line, width) for line in self._key_lines()[:-1])), width)
            return keys if self.lab.game else [*self.lines(tabs(self.lab.view, width + 2), width + 2), *keys]
        room, box = width - len(asking.label), self.box
        below = self._inset(asking.below(box.value, box.value[: box.cursor_position], room), width)
        below = below[:_MOST_BELOW] or [[]]
        self._box_place = Region(1 + len(asking.label), area.bottom - len(below) - 1, room, 1)
        above = Group(Text("─" * width, styles.MUTED), Text(asking.label, styles.HEADING))
        return [*self._inset(above, width), *below]

    def _inset(self, renderable: RenderableType, width: int) -> Lines:
        return self.lines(Hanging(Text(" "), renderable), width + 1)
