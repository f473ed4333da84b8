"""The application: its screens, its keys, and its way out."""

import asyncio
import os
import signal
from collections import deque
from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter

from tutor.tui.colours import Colourless, Darker
from tutor.tui.keyboard import BackgroundColour
from tutor.tui.page import Page, Trail, terminal
from tutor.tui.stylesheet import ParsedOnce

MAX_TYPED_AHEAD = 1000  # keys kept while a page is loading
_WAYS_OUT = ("escape", "ctrl+c", "ctrl+q", "ctrl+z")  # these do not wait


class Tutor(App[Trail]):
    CSS_PATH = "tutor.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", show=False, priority=True),
    ]

    def __init__(self, first: Page) -> None:
        super().__init__(ansi_color=True)
        self.stylesheet = ParsedOnce(variables=self.get_css_variables())
        self._first = first
        self._typed_ahead: deque[events.Key | events.Paste] = deque()
        self._colourless, self._darker = Colourless(terminal().no_color), Darker(enabled=False)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [one for one in (self._darker, self._colourless) if one.enabled]

    def get_driver_class(self) -> type[Driver]:
        if os.name != "posix":
            return super().get_driver_class()
        from tutor.tui.driver import SturdyDriver

        return SturdyDriver

    async def on_mount(self) -> None:
        if os.name == "posix" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, self._stop)
        self.app_resume_signal.subscribe(self, lambda _: self._repaint())
        await self.push_screen(self._first)

    def on_background_colour(self, background: BackgroundColour) -> None:
        if self._darker.enabled != background.is_light:
            self._darker.enabled = background.is_light
            self._repaint()

    async def on_event(self, event: events.Event) -> None:
        """Finish with each key before taking the next.

        Textual would pass keys down the widgets' own queues, where those typed ahead overtake an Enter.
        """
        if not (isinstance(event, events.Key | events.Paste) and isinstance(self.screen, Page)):
            await super().on_event(event)
        elif self.screen.is_loading and isinstance(event, events.Key) and event.key in _WAYS_OUT:
            self._typed_ahead.clear()
            await self._press(self.screen, event)
        elif len(self._typed_ahead) < MAX_TYPED_AHEAD:
            self._typed_ahead.append(event)
            await self.on_loaded()

    async def on_loaded(self) -> None:
        while self._typed_ahead and isinstance(page := self.screen, Page) and not page.is_loading:
            await self._press(page, self._typed_ahead.popleft())

    async def _press(self, page: Page, event: events.Key | events.Paste) -> None:
        if not page.fits:
            await self._offer_plain(page, event.key if isinstance(event, events.Key) else "")
        elif isinstance(event, events.Paste):
            page.take(event.text)
        elif event.is_printable and page.take(event.character or ""):
            return
        elif active := page.active_bindings.get(event.key):
            await self.run_action(active.binding.action, active.node)

    def action_suspend_process(self) -> None:
        if suspend_job := getattr(self._driver, "suspend_job", None):
            suspend_job()

    async def _offer_plain(self, page: Page, key: str) -> None:
        """The page is hidden, so no key may reach it."""
        if key in ("p", "P") and page.trail:
            self.exit(page.trail)
        elif bindings := self._bindings.key_to_bindings.get(key):
            await self.run_action(bindings[0].action)

    def _repaint(self) -> None:
        for screen in self.screen_stack:
            for widget in (screen, *screen.children):
                widget.refresh()

    def _stop(self) -> None:
        from tutor.tui.driver import hang_up

        if not os.isatty(0):
            hang_up()
        self.exit()


def show(first: Page) -> Trail:
    """Run the app, and give what is left for plain mode, if the learner asked for that.

    The mouse is left to the terminal, so that text can be selected and copied.
    """
    app = Tutor(first)
    trail = asyncio.run(app.run_async(mouse=False))
    if os.name == "posix":  # Textual leaves its handlers behind, and they would bring the app's screen back
        for number in (signal.SIGTSTP, signal.SIGCONT):
            signal.signal(number, signal.SIG_DFL)
    if app.return_code:
        raise SystemExit(app.return_code) from app._exception
    return trail or ()
