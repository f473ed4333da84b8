"""Turn a terminal's screen into a picture.

    tmux capture-pane -ep | python scripts/screenshot.py out.png [--light]

Needs the DejaVu fonts (Debian's fonts-dejavu).
"""

import argparse
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.style import Style
from rich.terminal_theme import TerminalTheme
from rich.text import Text

FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, BASELINE = 20, 12, 26, 20
PADDING, CORNER = 28, 14


def _theme(background: str, foreground: str, normal: str, bright: str) -> TerminalTheme:
    def colours(codes: str) -> list[ColorTriplet]:
        return [ColorTriplet(*bytes.fromhex(code)) for code in codes.split()]

    return TerminalTheme(*colours(f"{background} {foreground}"), colours(normal), colours(bright))


DARK = _theme(
    "1b1e27",
    "d9dde7",
    "2a2e3a f0717d 92cf82 e8c170 6fa8f7 c792ea 5fc9d8 c5cad6",
    "69708a ff8f99 abe39c f7d68f 92bfff dcb0f7 86dfeb ffffff",
)
LIGHT = _theme(
    "fbfaf7",
    "262a33",
    "262a33 c62f3e 2b7d36 9a6a00 2660c9 9140b8 0b7a8c c9ccd3",
    "727887 de4a58 3a9646 b58106 3f7be6 aa5cd1 1894a8 ffffff",
)

# A font's box-drawing characters do not reach the edges of a taller cell, so these are drawn as rectangles.
# Each digit is the weight of an arm: left, right, up, down.
_ARMS = {
    "─": "1100", "│": "0011", "┌": "0101", "┐": "1001", "└": "0110", "┘": "1010",
    "├": "0111", "┤": "1011", "┬": "1101", "┴": "1110", "┼": "1111",
    "━": "2200", "┃": "0022", "┏": "0202", "┓": "2002", "┗": "0220", "┛": "2020",
    "┣": "0222", "┫": "2022", "┳": "2202", "┻": "2220", "╋": "2222", "╂": "1122", "┿": "2211",
    "╴": "1000", "╶": "0100", "╵": "0010", "╷": "0001", "╸": "2000", "╺": "0200", "╹": "0020", "╻": "0002",
}  # fmt: skip


@dataclass(frozen=True)
class Cell:
    column: int
    row: int
    text: str  # one character, with any accents that combine with it
    style: Style


def screenshot(ansi: str, *, light: bool = False) -> Image.Image:
    """Draw text with ANSI styles on a grid of characters."""
    theme = LIGHT if light else DARK
    lines = Text.from_ansi(ansi.removesuffix("\n")).split(allow_blank=True)
    columns = max(line.cell_len for line in lines)
    size = (columns * CELL_WIDTH + 2 * PADDING, len(lines) * CELL_HEIGHT + 2 * PADDING)
    image = Image.new("RGBA", size)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), CORNER, fill=theme.background_color)

    cells = [cell for row, line in enumerate(lines) for cell in _cells(line, row)]
    for cell in cells:  # every background first, or it would clip the italic letter before it
        left, top = _corner(cell)
        right = left + max(1, cell_len(cell.text)) * CELL_WIDTH
        draw.rectangle((left, top, right - 1, top + CELL_HEIGHT - 1), fill=_colours(cell.style, theme)[1])
    for cell in cells:
        _draw_cell(draw, cell, _colours(cell.style, theme)[0])
    return image


def _cells(line: Text, row: int) -> list[Cell]:
    styles = [Style()] * len(line)
    for start, end, style in line.spans:
        styles[start:end] = [style] * (end - start)
    cells: list[Cell] = []
    column = 0
    for character, style in zip(line.plain, styles, strict=True):
        if cells and cell_len(character) == 0:
            last = cells.pop()
            cells.append(Cell(last.column, row, last.text + character, last.style))
        else:
            cells.append(Cell(column, row, character, style))
            column += cell_len(character)
    return cells


def _corner(cell: Cell) -> tuple[int, int]:
    return PADDING + cell.column * CELL_WIDTH, PADDING + cell.row * CELL_HEIGHT


def _colours(style: Style, theme: TerminalTheme) -> tuple[ColorTriplet, ColorTriplet]:
    ink = (style.color or Color.default()).get_truecolor(theme)
    paper = (style.bgcolor or Color.default()).get_truecolor(theme, foreground=False)
    if style.reverse:
        ink, paper = paper, ink
    return (blend_rgb(ink, paper, 0.42) if style.dim else ink), paper


def _draw_cell(draw: ImageDraw.ImageDraw, cell: Cell, ink: ColorTriplet) -> None:
    left, top = _corner(cell)
    if cell.style.underline:
        draw.line((left, top + BASELINE + 3, left + CELL_WIDTH - 1, top + BASELINE + 3), ink)
    if cell.text in _ARMS:
        _draw_arms(draw, left, top, [int(weight) for weight in _ARMS[cell.text]], ink)
    elif "\u2500" <= cell.text <= "\u259f" or "\u239b" <= cell.text <= "\u23b3":
        draw.bitmap((left, top), _stretched(cell.text), ink)
    elif cell.text != " ":
        font = _font_for(cell.text[0], bool(cell.style.bold), bool(cell.style.italic))
        middle = left + cell_len(cell.text) * CELL_WIDTH / 2
        letter, *accents = cell.text
        draw.text((middle, top + BASELINE), letter, ink, font, anchor="ms")
        for accent in accents:  # the font places them for a short letter
            lift = min(0, font.getbbox(letter)[1] - font.getbbox("x")[1])
            draw.text((middle, top + BASELINE + lift), accent, ink, font, anchor="ms")


def _draw_arms(draw: ImageDraw.ImageDraw, left: int, top: int, weights: list[int], ink: ColorTriplet) -> None:
    x, y = left + CELL_WIDTH // 2, top + CELL_HEIGHT // 2
    ends = [(left, y), (left + CELL_WIDTH, y), (x, top), (x, top + CELL_HEIGHT)]
    for (end_x, end_y), half in zip(ends, weights, strict=True):
        if half:
            box = (min(x - half, end_x), min(y - half, end_y), max(x + half, end_x), max(y + half, end_y))
            draw.rectangle((box[0], box[1], box[2] - 1, box[3] - 1), fill=ink)


@cache
def _stretched(character: str) -> Image.Image:
    """A block, corner or piece of a tall bracket, scaled to fill its cell so that it meets its neighbours."""
    font = _font("DejaVuSansMono.ttf", 4 * FONT_SIZE)
    ascent, descent = font.getmetrics()
    mask = Image.new("L", (round(font.getlength("M")), ascent + descent - 2))
    ImageDraw.Draw(mask).text((0, -1), character, 255, font)
    return mask.resize((CELL_WIDTH, CELL_HEIGHT), Image.Resampling.BOX)


@cache
def _font_for(character: str, bold: bool, italic: bool) -> ImageFont.FreeTypeFont:
    """The first font that has the character, as a terminal would choose."""
    face = "Bold" * bold + "Oblique" * italic
    names = [f"DejaVuSansMono{'-' * bool(face)}{face}.ttf", "DejaVuSansMono.ttf", "DejaVuSans.ttf"]
    for font in map(_font, names):
        if bytes(font.getmask(character)) != bytes(font.getmask("\uffff")):
            break
    return font


@cache
def _font(name: str, size: int = FONT_SIZE) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, size, layout_engine=ImageFont.Layout.BASIC)


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw the ANSI text on standard input as a PNG.")
    parser.add_argument("picture", type=Path)
    parser.add_argument("--light", action="store_true", help="use a light background")
    arguments = parser.parse_args()
    screenshot(sys.stdin.buffer.read().decode(), light=arguments.light).save(arguments.picture)


if __name__ == "__main__":
    main()
