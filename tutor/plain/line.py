"""Reading one typed line at a time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tutor.errors import TutorError
from tutor.hosting import as_shown
from tutor.render.console import Terminal
from tutor.store.database import StoreError

MAX_LINE = 20_000  # the rest of a longer line is passed over, not kept


class QuitError(Exception):
    """The learner typed `quit`, or the input ended."""


class Dialogue(Terminal):
    def __init__(self) -> None:
        super().__init__()
        self.is_live = sys.stdin is not None and sys.stdin.isatty()

    @contextmanager
    def surviving_errors(self) -> Iterator[None]:
        """Print an error and carry on, unless progress cannot be saved."""
        try:
            yield
        except StoreError:
            raise
        except TutorError as error:
            print(self.spelt(str(as_shown(error))), file=sys.stderr, flush=True)

    def ask(self, prompt: str = "> ") -> str:
        """The next line. Piped input is not echoed by a terminal, so the prompt's line is ended for it."""
        self.file.write(self.spelt(prompt))
        self.file.flush()
        line = rest = sys.stdin.buffer.readline(MAX_LINE) if sys.stdin else b""
        while rest and not rest.endswith(b"\n") and len(rest) == MAX_LINE:
            rest = sys.stdin.buffer.readline(MAX_LINE)
        if not (self.is_live and line):
            self.say("")
        text = line.decode("utf-8-sig", errors="replace").strip()
        if not line or text.lower() in ("quit", "exit"):
            raise QuitError
        return text
