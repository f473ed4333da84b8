"""The Rich console that every front end draws with."""

import os
import re
import sys
from typing import IO

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments

from tutor.errors import printable
from tutor.render.ascii import to_ascii

READING_WIDTH = 100  # longer lines of prose are hard to follow


def locale_is_ascii() -> bool:
    """Whether the user's locale asks for ASCII, as LANG=C does."""
    # Python answers the C locale by setting LC_CTYPE and its UTF-8 mode, whatever the terminal can show.
    is_coerced = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") in ("C.UTF-8", "C.utf8")
    names = (os.environ.get(name) for name in ("LC_ALL", *(() if is_coerced else ("LC_CTYPE",)), "LANG"))
    return os.name == "posix" and not re.search("utf-?8", next(filter(None, names), "C"), re.IGNORECASE)


def is_bare_console() -> bool:
    """The Linux console or a DEC terminal, whose fonts lack our subscripts and braille in any locale."""
    return re.match(r"linux|vt\d", os.environ.get("TERM", "")) is not None


class Terminal(Console):
    """Strings are never markup here, and no control character in one reaches the screen."""

    def __init__(
        self, file: IO[str] | None = None, width: int | None = None, is_ascii: bool | None = None
    ) -> None:
        self.is_ascii = (locale_is_ascii() or is_bare_console()) if is_ascii is None else is_ascii
        super().__init__(file=file, markup=False, emoji=False, highlight=False, width=width)
        self.no_color = self.no_color or re.match(r"vt\d", os.environ.get("TERM", "")) is not None
        self._line_width = width or (min(self.width, READING_WIDTH) if self.file.isatty() else 80)

    @property
    def encoding(self) -> str:
        return "ascii" if self.is_ascii else super().encoding

    def spelt(self, text: str) -> str:
        return to_ascii(printable(text)) if self.options.ascii_only else printable(text)

    def lines(self, renderable: RenderableType, width: int) -> list[list[Segment]]:
        """A renderable as lines of at most `width` cells, with no padding."""
        options = self.options.update(width=max(width, 1), height=None)
        spell = to_ascii if options.ascii_only else str
        return [
            [Segment(spell(printable(text)), style) for text, style, _ in Segment.simplify(line)]
            for line in self.render_lines(renderable, options, pad=False)
        ]

    def say(self, *renderables: RenderableType) -> None:
        """Print each renderable in turn, and flush."""
        segments = []
        for renderable in renderables:
            for *line, last in (one or [Segment("")] for one in self.lines(renderable, self._line_width)):
                segments += [*line, Segment(last.text.rstrip(), last.style), Segment.line()]
        self.print(Segments(segments), crop=False, end="")
