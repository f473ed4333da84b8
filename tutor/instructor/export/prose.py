"""A lesson's Markdown as HTML. Only the tags below are ever made, and nothing is fetched or linked."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.tree import SyntaxTreeNode

from tutor.course.passage import Passage
from tutor.errors import TutorError
from tutor.instructor.export.markup import Child, Markup, joined, tag
from tutor.instructor.export.medium import Medium
from tutor.instructor.export.tables import CELL, HEAD, TABLE
from tutor.render.markdown import tokens

MAX_NESTING = 30

_PLAIN_TAGS = {"p", "em", "strong", "blockquote", "ul", "li", "thead", "tbody", "tr"}
_INDENT = re.compile(r"^ {2,}")


def prose(passage: Passage, medium: Medium) -> Markup:
    return _Writer(passage, medium).nodes(_blocks(passage))


def phrase(passage: Passage, medium: Medium) -> Markup:
    """A passage of one paragraph as running text, such as a choice."""
    blocks = _blocks(passage)
    is_single = [block.type for block in blocks] == ["paragraph"]
    return _Writer(passage, medium).nodes(blocks[0].children if is_single else blocks)


def _blocks(passage: Passage) -> list[SyntaxTreeNode]:
    waiting = list(parsed := tokens(passage))
    while waiting:
        token = waiting.pop()
        if token.level > MAX_NESTING:
            raise TutorError(f"this text nests its emphasis over {MAX_NESTING} deep", "Remove some * or _.")
        waiting += token.children or []
    return SyntaxTreeNode(parsed).children


class _Writer:
    def __init__(self, passage: Passage, medium: Medium) -> None:
        self._passage, self._medium = passage, medium

    def nodes(self, nodes: Sequence[SyntaxTreeNode]) -> Markup:
        return joined(self._node(node) for node in nodes)

    def _node(self, node: SyntaxTreeNode) -> Child:
        inside = self.nodes(node.children)
        match node.type:
            case "text":
                # A solution indents the lines that continue its arithmetic.
                return self._medium.text(_INDENT.sub("\N{EM SPACE}" * 2, self._passage.fill(node.content)))
            case "softbreak":
                return " "
            case "hardbreak":
                return tag("br")
            case "code_inline":
                return tag("code", self._text(node.content))
            case "fence" | "code_block":
                return tag("pre", self._text(node.content.expandtabs(4).rstrip()))
            case "math_inline" | "math_inline_double" | "math_block":
                return self._maths(node.content, is_display=node.type != "math_inline")
            case "link" | "image":
                return self._address(node, inside)
            case "heading":
                return tag("h4", inside)
            case "ordered_list":
                return tag("ol", inside, start=str(node.attrs.get("start", 1)))
            case "table":
                return tag("table", inside, style=TABLE)
            case "th" | "td":
                side = node.attrs.get("style", "text-align:left")
                return tag(node.tag, inside, style=f"{HEAD if node.tag == 'th' else CELL};{side}")
            case "hr":
                return Markup("<hr>")
        return tag(node.tag, inside) if node.tag in _PLAIN_TAGS and not node.hidden else inside

    def _text(self, text: str) -> Markup:
        return self._medium.text(self._passage.fill(text))

    def _address(self, node: SyntaxTreeNode, label: Markup) -> Iterator[Markup]:
        """Spelt out, as on the terminal, since paper has no links."""
        yield label
        if node.markup != "autolink":
            yield self._text(f" ({node.attrs.get('href', node.attrs.get('src'))})")

    def _maths(self, tex: str, is_display: bool) -> Markup:
        try:
            return self._medium.maths(tex, self._passage, is_display)
        except TutorError:
            return tag("code", self._text(tex))
