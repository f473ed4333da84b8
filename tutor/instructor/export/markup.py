"""HTML and XML, built so that text cannot become markup: only `Markup` is left unescaped."""

import re
from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from tutor.errors import printable

GENERATOR = "regression-tutor export"  # near the start of every file, which marks it as ours

_VOID = {"meta", "img", "br"}
_NOT_XML = re.compile("[\ufffe\uffff]")


class Markup(str):
    """Any operation on one gives a plain `str`, which is escaped again."""


Child: TypeAlias = "str | Iterable[Child] | None"


def joined(*children: Child) -> Markup:
    """
    >>> joined("a < b", [Markup("<br>"), None])
    'a &lt; b<br>'
    """
    return Markup("".join(map(_written, children)))


def tag(element: str, /, *children: Child, **attributes: str | float | None) -> Markup:
    """In an attribute's name `_` stands for a hyphen, or for nothing at the end.

    >>> tag("p", "<b>", class_='a"b', stroke_width=1 / 3)
    '<p class="a&quot;b" stroke-width="0.33">&lt;b&gt;</p>'
    """
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    if element in _VOID:
        return Markup(f"<{element}{written}>")
    return Markup(f"<{element}{written}>{joined(*children)}</{element}>")


def lines(children: Iterable[Child]) -> Markup:
    """Each on a line of its own in the source."""
    return joined("\n", ((child, "\n") for child in children if child))


def _written(child: Child) -> str:
    if isinstance(child, Markup):
        return child
    return escape(_legal(child), quote=False) if isinstance(child, str) else joined(*child or ())


def _value(value: str | float) -> str:
    return escape(_legal(value)) if isinstance(value, str) else f"{round(value, 2) + 0:g}"


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text))
