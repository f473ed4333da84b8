"""What a terminal sends, as key presses. Nothing here waits: the caller says when a pause has come.

Textual's own reader drops Enter sent as LF, types the tail of an unknown or delayed sequence as text, and
reads Esc and a quick 1 as "¡". Over a slow link all of these happen.
"""

import re
from collections.abc import Iterator

from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.events import Key, Paste
from textual.keys import _character_to_key
from textual.message import Message

ESCAPE_SECONDS = 0.1  # a lone Esc is told from the start of a sequence by the pause after it
SEQUENCE_SECONDS = 2.0  # the rest of a sequence, or of a paste, may take this long
MAX_PASTE = 20_000  # characters kept, which is more than any box takes

BACKGROUND_QUERY = "\x1b]11;?\x1b\\"
_BACKGROUND = re.compile(r"\x1b]11;rgba?:" + "/".join([r"([0-9a-fA-F]{2})[0-9a-fA-F]*"] * 3))
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"

_UNFINISHED = re.compile(r"\x1b(\[\[|\[[0-?]{0,32}[ -/]?|O|\][ -~]{0,64}\x1b?)?\Z")
_TOKEN = re.compile(
    r"""
      \x1b \[\[ [A-E]                   # F1 to F5 on the Linux console
    | \x1b \[ [0-?]{0,32} [ -/]? [@-~]  # most keys
    | \x1b O [A-Za-z]                   # F1 to F4, and the keypad
    | \x1b \] [ -~]{0,64} (\a|\x1b\\)   # the answer to a query
    | \x1b [bf\t\x7f]                   # Alt with an editing key
    | .
    """,
    re.VERBOSE | re.DOTALL,
)


class BackgroundColour(Message):
    """The terminal's answer to BACKGROUND_QUERY."""

    def __init__(self, red: int, green: int, blue: int) -> None:
        super().__init__()
        self.is_light = 0.3 * red + 0.59 * green + 0.11 * blue > 128


class Keyboard:
    def __init__(self) -> None:
        self._unread = ""
        self._pasted: str | None = None
        self._previous = ""

    @property
    def patience(self) -> float | None:
        """Seconds of silence after which to call `pause`, or None if nothing is half read."""
        if self._pasted is None and self._unread in ("", "\x1b"):
            return ESCAPE_SECONDS if self._unread else None
        return SEQUENCE_SECONDS

    def feed(self, text: str) -> Iterator[Message]:
        if self._pasted is None and self._unread == "\x1b" and text[:1] not in ("", "[", "O", "]"):
            yield from self.pause()  # Alt would have sent both together
        text, self._unread, at = self._unread + text, "", 0
        while token := _TOKEN.match(text, at):
            if _UNFINISHED.match(text, at):
                self._unread = text[at:]
                return
            at = token.end()
            yield from self._read(token[0])

    def pause(self) -> Iterator[Message]:
        """What looked like the start of something longer was all there is."""
        text, self._unread = self._unread, ""
        for token in [*text] if self._pasted is None else [_PASTE_END]:
            yield from self._read(token)

    def _read(self, token: str) -> Iterator[Message]:
        previous, self._previous = self._previous, token
        if self._pasted is not None:
            if token == _PASTE_END:
                yield Paste(self._pasted)
                self._pasted = None
            elif len(self._pasted) < MAX_PASTE:
                self._pasted += token
        elif token == _PASTE_START:
            self._pasted = ""
        elif colour := _BACKGROUND.match(token):
            yield BackgroundColour(*(int(part, 16) for part in colour.groups()))
        elif previous + token != "\r\n":
            # Until the app takes over the terminal, the terminal turns each Enter into LF.
            yield from _keys("\r" if token == "\n" else token)


def _keys(token: str) -> list[Key]:
    """None for a sequence that names no key."""
    match ANSI_SEQUENCES_KEYS.get(token, token):
        case tuple(keys):
            return [Key(key.value, token if len(token) == 1 else None) for key in keys]
        case str(character) if len(character) == 1:
            return [Key(_character_to_key(character), character)]
    return []
