"""A run of Markdown's inline tokens as styled text that wraps around its formulas."""

from collections.abc import Iterator, Sequence

from markdown_it.token import Token
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from tutor.course.passage import Passage
from tutor.errors import printable
from tutor.render import styles
from tutor.render.ascii import to_ascii

# Stands for a space while lines are wrapped, since Rich breaks even at a no-break space.
_GLUE = "\ue002"
_MARKUP = {"strong_open": styles.STRONG, "em_open": styles.EMPHASIS, "link_open": styles.LINK}


def shown(text: str, passage: Passage, ascii_only: bool) -> str:
    """A piece of a passage with its values in, fit for the terminal."""
    text = printable(passage.fill(text))
    return to_ascii(text) if ascii_only else text


class Paragraph(Text):
    """Text that is spelt and wrapped afresh for the terminal that shows it."""

    def __init__(self, tokens: Sequence[Token], passage: Passage) -> None:
        super().__init__()
        self._tokens, self._passage = tokens, passage
        self.append_text(self._text(ascii_only=False))
        self._as_parsed = self.copy()

    def wrapped(self, console: Console, width: int, ascii_only: bool) -> list[Text]:
        lines = list(self._spelt(ascii_only, width).wrap(console, width, overflow="fold"))
        for line in lines:
            line.plain = line.plain.replace(_GLUE, " ")
            line.rstrip()
        return lines

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        lines = self.wrapped(console, options.max_width, options.ascii_only)
        whole = Text("\n", style=self.style, justify=self.justify, end=self.end).join(lines)
        yield from whole.__rich_console__(console, options)

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return self._spelt(options.ascii_only, options.max_width).__rich_measure__(console, options)

    def _spelt(self, ascii_only: bool, width: int) -> Text:
        if self == self._as_parsed:
            return self._text(ascii_only, width)
        # It has been edited since, as any Text may be, so the tokens no longer describe it.
        return Text(to_ascii(self.plain)) if ascii_only else self.copy()

    def _text(self, ascii_only: bool, width: int = 0) -> Text:
        text = Text()
        for piece, style in self._pieces(ascii_only):
            if style.color:  # only formulas and code have one
                piece = piece.replace(" ", _GLUE) if cell_len(piece) <= width else piece
            text.append(piece, style or None)
        return text

    def _pieces(self, ascii_only: bool) -> Iterator[tuple[str, Style]]:
        open_styles = [Style.null()]
        address = ""
        for token in self._tokens:
            style = open_styles[-1]
            if token.type in _MARKUP:
                open_styles.append(style + _MARKUP[token.type])
                if token.type == "link_open" and token.markup != "autolink":
                    address = f" ({token.attrs['href']})"
            elif token.nesting < 0:
                open_styles.pop()
                if token.type == "link_close":
                    yield shown(address, self._passage, ascii_only), styles.MUTED
                    address = ""
            elif token.type.startswith("math_"):
                from tutor.render.maths import inline_maths

                yield inline_maths(token.content, self._passage, ascii_only=ascii_only), style + styles.MATHS
            elif token.type == "code_inline":
                yield shown(token.content, self._passage, ascii_only), style + styles.CODE
            elif token.type == "image":
                yield shown(f"{token.content} ({token.attrs['src']})", self._passage, ascii_only), style
            else:
                content = {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content)
                yield shown(content, self._passage, ascii_only), style
