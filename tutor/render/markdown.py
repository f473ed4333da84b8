"""The dialect of Markdown that lessons are written in."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tutor.course.passage import Passage

# The characters that delimit a slot, written as entities.
_FORGED_SLOT = re.compile("&#(?:x0*e00[01]|0*5734[45]);", re.IGNORECASE)


class _Parser(MarkdownIt):
    """Keeps addresses as typed, since percent-encoding would hide their slots."""

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url

    def normalizeLinkText(self, link: str) -> str:  # noqa: N802
        return link


@cache
def markdown_parser() -> MarkdownIt:
    """CommonMark with tables and maths, in which HTML is only text."""
    parser = _Parser("commonmark", {"html": False}).enable("table")
    return parser.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True
    )


def tokens(passage: Passage) -> list[Token]:
    """The parsed passage, with its slots still to be filled."""
    return markdown_parser().parse(_FORGED_SLOT.sub("\ufffd", passage.markdown))
