"""What every screen shares: a title bar, a line of keys, scrolling, help and the way back."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from tutor.errors import TutorError
from tutor.render import styles
from tutor.render.console import READING_WIDTH, Terminal
from tutor.render.layout import Spread
from tutor.tui.sheet import Lines, Placed, Sheet, Window

if TYPE_CHECKING:
    from tutor.lab.opening import Opening
    from tutor.quiz.session import Session
    from tutor.quiz.walk import Walk

SMALLEST = (50, 14)
MARGIN = 2
SCROLL_KEYS = "up, down, pgup, pgdn"

Key = tuple[str, str]  # its name, and what it does
Subject: TypeAlias = "Session | tuple[Session, Walk] | Opening"
Trail: TypeAlias = Sequence[Subject]  # of the open pages, the first opened first

terminal = cache(Terminal)


class Loaded(Message):
    """A page tells the app that it is no longer loading."""


class Page(Screen[None], inherit_bindings=False):
    """A subclass says what to draw; `redraw` is called after anything that may change it."""

    AUTO_FOCUS = ""
    # Textual would send the whole screen twice each time that the reply box comes or goes.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    GUIDE: ClassVar[Sequence[Key]] = ()
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "scroll(-1, 0)"),
        Binding("down", "scroll(1, 0)"),
        Binding("pageup", "scroll(0, -1)"),
        Binding("pagedown", "scroll(0, 1)"),
        Binding("home", "scroll(0, -10000)"),
        Binding("end", "scroll(0, 10000)"),
        Binding("f1,question_mark", "help"),
        Binding("escape", "leave"),
        Binding("ctrl+l", "repaint"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.sheet, self.window = Sheet(), Window()

    @property
    def subject(self) -> "Subject | None":
        """What plain mode would carry on with, in place of this page."""
        return None

    @property
    def trail(self) -> Trail:
        pages = (screen for screen in self.app.screen_stack if isinstance(screen, Page))
        return [page.subject for page in pages if page.subject is not None]

    @property
    def is_loading(self) -> bool:
        """Whether keys are meant for what is about to appear. They wait until the page posts `Loaded`."""
        return False

    @property
    def is_first(self) -> bool:
        """Whether no page lies under this one. Textual's own blank screen does."""
        return len(self.app.screen_stack) <= 2

    @property
    def fits(self) -> bool:
        return self.app.size.width >= SMALLEST[0] and self.app.size.height >= SMALLEST[1]

    def heading(self) -> tuple[Text, Text]:
        """The two ends of the title bar."""
        raise NotImplementedError

    def keys(self) -> Sequence[Key]:
        """For the bottom line, the most needed first: those that do not fit are left off."""
        raise NotImplementedError

    def body(self, area: Region) -> Iterable[Placed]:
        raise NotImplementedError

    def guide(self) -> Sequence[Key]:
        """What the help screen says."""
        return self.GUIDE

    def complain(self, error: TutorError) -> None:
        """Take an error to show at the next redraw. A page that opens others has a place for one."""
        raise error

    async def open(self, make: "Callable[[], Page | None]", in_place: bool = False) -> None:
        """Show the page that `make` gives, over this one or in its place; or else say here why not."""
        try:
            page = make()
        except TutorError as error:
            self.complain(error)
            page = None
        if page is None:
            self.redraw()
        elif in_place:
            await self.app.switch_screen(page)
        else:
            await self.app.push_screen(page)

    def take(self, text: str) -> bool:
        """Take typed text, if this page has a box for it."""
        return False

    def compose(self) -> ComposeResult:
        yield self.sheet

    def on_mount(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        width, height = self.app.size
        if not self.fits:
            offer = "Press p to go on in plain mode, or make" if self.trail else "Make"
            advice = f"This window is too small.\n{offer} it {SMALLEST[0]} by {SMALLEST[1]}. Ctrl+C quits."
            blocks = [Placed(0, 0, self.lines(advice, width))]
        else:
            blocks = [
                Placed(1, 0, self.lines(Spread(*self.heading()), width - 2)),
                *self.body(Region(MARGIN, 2, width - 2 * MARGIN, height - 3)),
                Placed(1, height - 1, self.lines(key_line(self.keys(), width - 2), width - 2)),
            ]
        self.sheet.show(blocks, height)

    def lines(self, renderable: RenderableType, width: int) -> Lines:
        return terminal().lines(renderable, width)

    def scrolled(self, lines: Lines, area: Region, keys: str = SCROLL_KEYS) -> Placed:
        return Placed(area.x, area.y, self.window.view(lines, area.height, keys, terminal().is_ascii))

    def action_scroll(self, lines: int, pages: int) -> None:
        self.window.scroll(lines, pages)
        self.redraw()

    async def action_help(self) -> None:
        from tutor.tui.help import HelpPage

        await self.app.push_screen(HelpPage(self.guide()))

    async def action_leave(self) -> None:
        if self.is_first:
            self.app.exit()
        else:
            await self.app.pop_screen()

    def action_repaint(self) -> None:
        self.refresh()


def centred(area: Region, width: int = READING_WIDTH) -> Region:
    width = min(width, area.width)
    return Region(area.x + (area.width - width) // 2, area.y, width, area.height)


def title_line(name: str, detail: str) -> Text:
    dot = " · " if detail else ""
    return Text.assemble((name, styles.HEADING), (dot, styles.MUTED), (detail, styles.STRONG))


def key_line(keys: Sequence[Key], width: int) -> Text:
    line = Text(no_wrap=True)
    gap = " " * (3 if sum(len(name) + len(action) + 4 for name, action in keys) - 3 <= width else 2)
    for name, action in keys:
        if line.cell_len + len(name) + 1 + len(action) <= width:
            line.append(name, styles.HEADING).append(f" {action}{gap}")
    line.rstrip()
    return line
