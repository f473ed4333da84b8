"""Small arrangements of text that screens share."""

from collections.abc import Iterable

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from tutor.errors import TutorError
from tutor.hosting import as_shown
from tutor.render import styles
from tutor.render.ascii import to_ascii
from tutor.values import frozen


@frozen
class Hanging:
    """A label, and beside it a body whose later lines stay clear of the label."""

    label: Text
    body: RenderableType
    style: Style | None = None
    repeat: bool = False  # the label on every line, as for a bar

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        label = Text(to_ascii(self.label.plain), self.label.style) if options.ascii_only else self.label
        narrower = options.update(width=max(options.max_width - label.cell_len, 8), height=None)
        for index, line in enumerate(console.render_lines(self.body, narrower, style=self.style, pad=False)):
            is_labelled = self.repeat or not index
            yield from (
                Text.assemble(label).render(console) if is_labelled else [Segment(" " * label.cell_len)]
            )
            yield from line
            yield Segment.line()


@frozen
class Spread:
    """One line, with `left` and `right` at its two ends. The left gives way."""

    left: Text
    right: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        left = self.left.copy()
        if options.ascii_only:  # spelt as a star, it would read as an interaction
            left.plain = left.plain.replace(" · ", " | ")
        room = max(options.max_width - self.right.cell_len - 1, 0)
        left.truncate(room, overflow="crop" if options.ascii_only else "ellipsis", pad=True)
        yield Text.assemble(left, " ", self.right, no_wrap=True, overflow="crop")


def spaced(renderables: Iterable[RenderableType]) -> Group:
    """One above another, with a blank line between."""
    return Group(*[part for renderable in renderables for part in (Text(), renderable)][1:])


def meter(done: int, possible: int, width: int = 10) -> Text:
    filled = max(done * width // possible, min(done, 1)) if possible else 0
    return Text.assemble(("■" * filled, styles.ACCENT), ("-" * (width - filled), styles.MUTED))


def problem(error: TutorError) -> Text:
    text = Text(str(as_shown(error)))
    text.stylize(styles.STRONG, 0, len(text.plain.partition("\n")[0]))
    text.highlight_regex(r"(?m)^ +\^+$", styles.BAD)
    return text
