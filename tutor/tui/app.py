"""The application: its screens, its keys, and its way out."""

import asyncio
import os
import signal
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver

from tutor.tui.page import Page


class Tutor(App[None]):
    CSS_PATH = "tutor.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True)]

    def __init__(self, first: Page) -> None:
        super().__init__(ansi_color=True)
        self._first = first

    def get_driver_class(self) -> type[Driver]:
        if os.name != "posix":
            return super().get_driver_class()
        from tutor.tui.driver import SturdyDriver

        return SturdyDriver

    async def on_mount(self) -> None:
        if os.name == "posix" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, self._stop)
        await self.push_screen(self._first)

    async def on_event(self, event: events.Event) -> None:
        """Finish with each key before taking the next.

        Textual would pass keys down the widgets' own queues, where those typed ahead overtake an Enter.
        """
        if not (isinstance(event, events.Key | events.Paste) and isinstance(page := self.screen, Page)):
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            page.take(event.text)
        elif event.is_printable and page.take(event.character or ""):
            return
        elif active := page.active_bindings.get(event.key):
            await self.run_action(active.binding.action, active.node)

    def _stop(self) -> None:
        from tutor.tui.driver import hang_up

        if not os.isatty(0):
            hang_up()
        self.exit()


def show(first: Page) -> None:
    """Run the app. The mouse is left to the terminal, so that text can be selected and copied."""
    app = Tutor(first)
    app.run(mouse=False)
    if app.return_code:
        raise SystemExit(app.return_code)
