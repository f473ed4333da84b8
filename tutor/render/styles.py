"""Every style that the product uses.

The background is the terminal's own, light or dark, so these keep to attributes and to the ANSI colours that
read on both: no black, white or bright colour. Colour never carries meaning alone;
a word, a symbol or an attribute says the same thing.
"""

from rich.style import Style

ACCENT = Style(color="cyan")
HEADING = Style(color="cyan", bold=True)
MUTED = Style(dim=True)
STRONG = Style(bold=True)
EMPHASIS = Style(italic=True)
LINK = Style(underline=True)
SELECTED = Style(reverse=True)

GOOD = Style(color="green", bold=True)
BAD = Style(color="red", bold=True)
CAUTION = Style(color="yellow", bold=True)

CODE = Style(color="green")
MATHS = Style(color="cyan")
CHANGED = Style(color="magenta", bold=True)

# Red and green come last, since they also mean wrong and right, and many people cannot tell them apart.
GROUPS = tuple(Style(color=name) for name in ("cyan", "magenta", "yellow", "blue", "green", "red"))

# Many terminals keep the same cyan, yellow and green on white, where they are hard to read.
_DARKER = {"cyan": "color(24)", "yellow": "color(130)", "green": "color(28)"}


def on_light(style: Style) -> Style:
    """The style for a background that is known to be light."""
    darker = _DARKER.get(style.color.name) if style.color else None
    return style + Style(color=darker) if darker else style
