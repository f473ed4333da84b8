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
_BREAKS = {"softbreak": " ", "hardbreak": "\n"}


def shown(text: str, passage: Passage, ascii_only: bool) -> str:
    """A piece of a passage with its values in, fit for the terminal."""
    text = printable(passage.fill(text))
    return to_ascii(text) if ascii_only else text


def wrapped(
    run: Sequence[Token], passage: Passage, console: Console, width: int, ascii_only: bool
) -> list[Text]:
    """Lines in which no formula or piece of code is broken, unless it is wider than a line."""
    lines = list(_styled(run, passage, ascii_only, glue_within=width).wrap(console, width, overflow="fold"))
    for line in lines:
        line.plain = line.plain.replace(_GLUE, " ").rstrip()
    return lines


class Paragraph(Text):
    """Text that is spelt and wrapped afresh for the terminal that shows it.

    Joining it to other text, as `Console.print` does with a bare Text, makes it ordinary Unicode text.
    Inside a Group, a Table or any other renderable it stays itself.
    """

    def __init__(self, run: Sequence[Token], passage: Passage) -> None:
        super().__init__()
        self._run, self._passage = run, passage
        self._as_parsed = _styled(run, passage, ascii_only=False)
        self.append_text(self._as_parsed)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        if self == self._as_parsed:
            lines = wrapped(self._run, self._passage, console, options.max_width, options.ascii_only)
        else:
            lines = [self._spelt(options.ascii_only)]
        whole = Text("\n", style=self.style, justify=self.justify, end=self.end).join(lines)
        yield from whole.__rich_console__(console, options)

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return self._spelt(options.ascii_only).__rich_measure__(console, options)

    def _spelt(self, ascii_only: bool) -> Text:
        if not ascii_only:
            return self.copy()
        # Like any Text it may have been edited, and then the tokens no longer describe it.
        edited = self != self._as_parsed
        return Text(to_ascii(self.plain)) if edited else _styled(self._run, self._passage, ascii_only=True)


def _styled(run: Sequence[Token], passage: Passage, ascii_only: bool, glue_within: int = 0) -> Text:
    text = Text()
    open_styles = [Style.null()]
    address = ""

    def add_whole(piece: str, style: Style) -> None:
        text.append(piece.replace(" ", _GLUE) if cell_len(piece) <= glue_within else piece, style)

    for token in run:
        style = token.meta.get("style", open_styles[-1])
        if token.type in _MARKUP:
            open_styles.append(style + _MARKUP[token.type])
            if token.type == "link_open" and token.markup != "autolink":
                address = f" ({token.attrs['href']})"
        elif token.nesting < 0:
            open_styles.pop()
            if token.type == "link_close":
                text.append(shown(address, passage, ascii_only), styles.MUTED)
                address = ""
        elif token.type.startswith("math_"):
            from tutor.render.maths import inline_maths

            add_whole(inline_maths(token.content, passage, ascii_only=ascii_only), style + styles.MATHS)
        elif token.type == "code_inline":
            add_whole(shown(token.content, passage, ascii_only), style + styles.CODE)
        elif token.type == "image":
            text.append(shown(f"{token.content} ({token.attrs['src']})", passage, ascii_only), style)
        else:
            text.append(shown(_BREAKS.get(token.type, token.content), passage, ascii_only), style)
    return text
