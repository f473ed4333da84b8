"""A lesson's Markdown, drawn for the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from functools import cached_property
from itertools import groupby

from markdown_it.token import Token
from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, JustifyMethod, RenderableType
from rich.segment import Segment
from rich.text import Text

from tutor.course.passage import Passage
from tutor.render import styles
from tutor.render.markdown import tokens
from tutor.render.paragraph import Paragraph, shown, wrapped
from tutor.values import frozen

_CODE_INDENT = 2
_MATHS_INDENT = 4
_JUSTIFY: dict[object, JustifyMethod] = {"text-align:right": "right", "text-align:center": "center"}


def prose(passage: Passage, lead: Text | None = None) -> RenderableType:
    """The passage at whatever width it is given, with no blank line before or after. `lead` opens it."""
    return _Prose(passage, lead)


def inline(passage: Passage) -> Text:
    """A short passage, such as a choice or a hint, as running text. Each further block starts a line."""
    run: list[Token] = []
    for token in tokens(passage):
        if token.content:
            body = token.children or [token.copy(content=token.content.strip("\n"))]
            run += [Token("hardbreak", "br", 0), *body]
    return Paragraph(run[1:], passage)


def _led(parsed: list[Token], lead: Text) -> list[Token]:
    if not parsed or parsed[0].type != "paragraph_open":
        parsed = [*tokens(Passage("&nbsp;")), *parsed]
    opening = Token("text", "", 0, content=f"{lead.plain} ", meta={"style": lead.style})
    parsed[1].children = [opening, *(parsed[1].children or [])]
    return parsed


@frozen
class _Block:
    token: Token
    children: list["_Block"] = field(default_factory=list)

    @property
    def run(self) -> Sequence[Token]:
        """The inline tokens of a paragraph, a heading or a cell."""
        return self.children[0].token.children or []


@frozen
class _Prose:
    passage: Passage
    lead: Text | None

    @cached_property
    def blocks(self) -> list[_Block]:
        open_lists: list[list[_Block]] = [[]]
        for token in _led(tokens(self.passage), self.lead) if self.lead else tokens(self.passage):
            if token.nesting < 0:
                open_lists.pop()
                continue
            open_lists[-1].append(block := _Block(token))
            if token.nesting > 0:
                open_lists.append(block.children)
        return open_lists[0]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        for line in _Column(self.passage, console, options, options.max_width).blocks(self.blocks):
            yield from line.render(console, end="\n")


@frozen
class _Column:
    """Draws blocks as lines that are at most `width` wide."""

    passage: Passage
    console: Console
    options: ConsoleOptions
    width: int
    list_depth: int = 0

    def blocks(self, blocks: Sequence[_Block], *, tight: bool = False) -> list[Text]:
        return _joined([self.block(block) for block in blocks], tight=tight)

    def block(self, block: _Block) -> list[Text]:
        match block.token.type:
            case "paragraph_open":
                return self.paragraph(block.run)
            case "heading_open":
                return [Text.assemble(Text(style=styles.HEADING) + line) for line in self.wrapped(block.run)]
            case "bullet_list_open" | "ordered_list_open":
                return self.items(block)
            case "blockquote_open":
                bar = Text(self.spelt("┃ "), styles.ACCENT)
                return _prefixed(self.narrower(2).blocks(block.children), bar, bar)
            case "table_open":
                return self.table(block)
            case "math_block":
                return self.maths(block.token.content)
            case "hr":
                return [Text.assemble((self.spelt("─") * self.width, styles.MUTED))]
        return self.code(block.token.content)

    def narrower(self, by: int) -> "_Column":
        return replace(self, width=max(2, self.width - by))

    def spelt(self, text: str) -> str:
        return shown(text, self.passage, self.options.ascii_only)

    def wrapped(self, run: Sequence[Token]) -> list[Text]:
        return wrapped(run, self.passage, self.console, self.width, self.options.ascii_only)

    def paragraph(self, run: Sequence[Token]) -> list[Text]:
        """Running text, with any `$$` formula in it set apart."""
        parts = []
        for displayed, group in groupby(
            run, lambda token: token.type == "math_inline_double" and not token.level
        ):
            if displayed:
                parts += [self.maths(token.content) for token in group]
                continue
            first, *rest = group
            if first.type in ("text", "softbreak"):
                first = Token("text", "", 0, content=first.content.lstrip(), meta=first.meta)
            parts.append(self.wrapped([first, *rest]))
        return _joined(parts)

    def items(self, block: _Block) -> list[Text]:
        count = len(block.children)
        if block.token.type == "ordered_list_open":
            start = int(block.token.attrs.get("start", 1))
            markers = [f"{number}. " for number in range(start, start + count)]
        else:
            markers = [self.spelt("•–"[self.list_depth % 2] + " ")] * count
        indent = len(markers[-1])
        inside = replace(self.narrower(indent), list_depth=self.list_depth + 1)
        tight = any(child.token.hidden for item in block.children for child in item.children)
        items = [
            _prefixed(
                inside.blocks(item.children, tight=tight) or [Text()],
                Text(marker.rjust(indent), styles.ACCENT),
                Text(" " * indent),
            )
            for marker, item in zip(markers, block.children, strict=True)
        ]
        return _joined(items, tight=tight)

    def code(self, source: str) -> list[Text]:
        """Verbatim. A line that is too long goes on below, after a mark that says so."""
        lines = self.spelt(source.expandtabs(4)).strip("\n").split("\n")
        margin = self.margin(lines, _CODE_INDENT)
        drawn = []
        for line in map(str.rstrip, lines):
            head = chop_cells(line, self.width)[0] if line else ""
            drawn.append(Text.assemble(margin, (head, styles.CODE)))
            for piece in chop_cells(line[len(head) :], max(2, self.width - 2)):
                if piece:
                    drawn.append(Text.assemble((self.spelt("↪ "), styles.MUTED), (piece, styles.CODE)))
        return drawn

    def maths(self, tex: str) -> list[Text]:
        from tutor.render.maths import display_maths

        lines = display_maths(tex, self.width, self.passage, ascii_only=self.options.ascii_only)
        margin = self.margin(lines, _MATHS_INDENT)
        text = Text.assemble(("\n".join(margin + line for line in lines), styles.MATHS))
        return list(text.wrap(self.console, self.width, overflow="fold"))

    def margin(self, lines: Sequence[str], wanted: int) -> str:
        return " " * min(wanted, self.width - max(map(cell_len, lines)))

    def table(self, block: _Block) -> list[Text]:
        from rich import box
        from rich.table import Table

        head, *body = (row.children for section in block.children for row in section.children)
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style=styles.MUTED)
        for cell in head:
            justify = _JUSTIFY.get(cell.token.attrs.get("style"), "left")
            table.add_column(Paragraph(cell.run, self.passage), justify=justify, overflow="fold")
        for row in body:
            table.add_row(*(Paragraph(cell.run, self.passage) for cell in row))
        options = self.options.update(width=self.width, height=None)
        lines = self.console.render_lines(table, options, pad=False)
        return [Text.assemble(*((piece.text, piece.style or "") for piece in line)) for line in lines]


def _joined(parts: Sequence[list[Text]], *, tight: bool = False) -> list[Text]:
    """The lines of the parts that have any, with a blank line between parts unless `tight`."""
    lines: list[Text] = []
    for part in parts:
        if any(line.plain.strip() for line in part):
            lines += part if tight or not lines else [Text(), *part]
    return lines


def _prefixed(lines: Sequence[Text], first: Text, others: Text) -> list[Text]:
    prefixed = [Text.assemble(others if index else first, line) for index, line in enumerate(lines)]
    for line in prefixed:
        line.rstrip()
    return prefixed
