"""The way into the lab: a list to choose data, an outcome or predictors from."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.console import Group
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.errors import TutorError
from tutor.hosting import is_hosted
from tutor.lab.opening import Choice, Opening
from tutor.lab.state import Lab
from tutor.render import layout, styles
from tutor.tui.lab.background import Background
from tutor.tui.lab.page import LabPage
from tutor.tui.page import Key, Loaded, Page, centred
from tutor.tui.sheet import Lines, Placed


def page_for(opening: Opening) -> Page:
    return LabPage(opening) if isinstance(opening, Lab) else ChoicePage(opening)


class ChoicePage(Page):
    """One screen asks each question in turn, and gives way to the lab."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
        Binding("home", "move(-10000)"),
        Binding("end", "move(10000)"),
        Binding("space", "tick"),
        Binding("enter,right", "choose"),
        Binding("escape,left", "back"),
    ]
    GUIDE = (
        ("up, down", "Move through the list."),
        ("home, end", "Go to its first or last name."),
        ("letters", "Jump to the name that starts with them."),
        ("space", "Tick a predictor, to take several."),
        ("enter", "Take those that are ticked, or else the marked one."),
        ("esc", "Go back a question."),
        ("", ""),
        ("", "" if is_hosted() else "For a file of your own, run: tutor lab FILE"),
    )

    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self._background = Background(self)
        self._earlier: list[Choice] = []
        self._index, self._typed = 0, ""
        self._error: TutorError | None = None
        self._put(choice)

    @property
    def subject(self) -> Choice:
        return self._choice

    @property
    def is_loading(self) -> bool:
        return self._background.is_busy

    def heading(self) -> tuple[Text, Text]:
        source = self._choice.source
        name = f" · {source.name}" if source else ""
        title = Text.assemble(("Lab", styles.HEADING), (name, styles.STRONG))
        return title, Text("working..." * self._background.is_busy, styles.CAUTION)

    def keys(self) -> Sequence[Key]:
        several = [("space", "tick")] * self._choice.takes_several
        return [
            ("enter", "choose"),
            ("up/down", "move"),
            ("a-z", "jump"),
            *several,
            ("esc", "back"),
            ("?", "help"),
        ]

    def body(self, area: Region) -> Iterable[Placed]:
        area = centred(area, 88)
        yield Placed(area.x, area.y, self.lines(Text(self._choice.question, styles.STRONG), area.width)[:1])
        problem: Lines = self.lines(layout.problem(self._error), area.width)[:5] if self._error else []
        height = area.height - 2 - len(problem)
        pad = min(max(map(cell_len, self._names)), area.width // 2)
        rows = self.lines(Group(*(self._row(name, pad) for name in self._names)), area.width)
        self.window.reveal(self._index, self._index, height)
        yield self.scrolled(rows, Region(area.x, area.y + 2, area.width, height), keys="")
        yield Placed(area.x, area.bottom - len(problem), problem)

    def take(self, text: str) -> bool:
        """Letters add to a name's start while some name has it. Otherwise they begin a new one."""
        if not text.isalnum():
            return False
        count = len(self._names)
        for typed, skipped in ((self._typed + text, not self._typed), (text, True)):
            for at in ((self._index + skipped + step) % count for step in range(count)):
                if self._names[at].casefold().startswith(typed.casefold()):
                    self.action_move(at - self._index)
                    self._typed = typed
                    return True
        return True

    def action_move(self, by: int) -> None:
        self._typed = ""
        self._index, self._error = min(max(self._index + by, 0), len(self._names) - 1), None
        self.redraw()

    def action_tick(self) -> None:
        if self._choice.takes_several:
            self._ticked ^= {self._names[self._index]}
            self.action_move(0)

    def action_choose(self) -> None:
        names = [name for name in self._names if name in self._ticked] or [self._names[self._index]]
        choice = self._choice
        self._background.run(lambda: choice.then(names), self._arrive, self._fail)

    async def action_back(self) -> None:
        if self._earlier and not self._background.is_busy:
            self._put(self._earlier.pop())
            self.redraw()
        else:
            await self.action_leave()

    def _arrive(self, opening: Opening) -> None:
        if isinstance(opening, Choice):
            self._earlier.append(self._choice)
            self._put(opening)
        elif self.is_active:
            self.app.switch_screen(LabPage(opening))
        self.app.post_message(Loaded())

    def _fail(self, error: TutorError) -> None:
        self._error = error
        self.app.post_message(Loaded())

    def _put(self, choice: Choice) -> None:
        self._choice, self._names = choice, list(choice.options)
        self._index = self._names.index(choice.suggested[0]) if choice.suggested else 0
        self._ticked: set[str] = set()
        self._typed = ""
        self._error = None

    def _row(self, name: str, pad: int) -> Text:
        is_here = name == self._names[self._index]
        tick = f"[{'x' if name in self._ticked else ' '}] " * self._choice.takes_several
        label = f"{'▶' if is_here else ' '} {tick}{set_cell_size(name, pad)}  "
        note = (self._choice.options[name], styles.MUTED)
        return Text.assemble(
            (label, styles.HEADING if is_here else ""), note, no_wrap=True, overflow="ellipsis"
        )
