"""Expressions and text with `{{ values }}` in it, as parsed from a lesson."""

import re
from contextlib import nullcontext
from functools import cached_property

from tutor.course.passage import slot
from tutor.course.source import Problems, Source
from tutor.engine.parser import parse, parse_several
from tutor.engine.syntax import NAME, Call, Literal, Name, Node, Operation, descend, names_in, quote
from tutor.errors import TutorError
from tutor.values import frozen

_CODE_OR_VALUE = re.compile(
    r"^ *+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^ *+(?P=fence)|\Z)"  # fenced code
    r"|(?<![`\\])(?P<ticks>`{1,8})(?!`)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"  # inline code
    r"|(?P<comment><!--.*?(?:-->|\Z))"
    r"|\{\{\s(?P<value>(?:[^\n]|\n(?!\n)){0,2000}?)\s\}\}"
    r"|(?P<unclosed>\{\{ |(?<![{\w}^])\{\{[a-z_]\w*+(?:\([^\n{}]*\))? ?\}\}(?![}^_$]))",
    re.DOTALL | re.MULTILINE,
)


@frozen(eq=False)
class Expression:
    node: Node
    source: Source

    @classmethod
    def parse(cls, source: Source) -> "Expression":
        if source.text.startswith("{{"):
            raise source.error(
                "this is an expression already", "Remove the braces, which are for text.", "{{"
            )
        with source.blamed():
            node = parse(source.text)
            for part in descend(node):
                if isinstance(part, Operation) and part.operator == "~":
                    remedy = f"Write {quote(part.span.marked)}."
                    raise TutorError("a formula goes in quotes", remedy, span=part.span)
        return cls(node, source)

    @classmethod
    def parse_several(cls, source: Source) -> tuple["Expression", ...]:
        """Expressions separated by commas, or in a list."""
        found: list[Expression] = []
        for item in source.items():
            with item.blamed():
                found += [cls(node, item) for node in parse_several(item.text)]
        return tuple(found)

    def error(self, message: str, remedy: str) -> TutorError:
        span = self.node.span
        return self.source.error_at(span.start, span.end - span.start, message, remedy)

    @cached_property
    def names(self) -> list[str]:
        """The lesson's names that it may read, with those in the equation of a `constrain`."""
        names = names_in(self.node)
        for node in descend(self.node):
            match node:
                case Call(Name("constrain"), (_, Literal(str(equation)))):
                    names += re.findall(NAME, equation)
        return names


@frozen(eq=False)
class Template:
    """Markdown with `slot(i)` where `values[i]` goes."""

    markdown: str
    values: tuple[Expression, ...]
    source: Source

    @classmethod
    def parse(cls, source: Source, problems: Problems | None = None) -> "Template":
        """Given a list of `problems`, it notes a value that cannot be read there, and leaves it out."""
        values: list[Expression] = []

        def take(found: re.Match[str]) -> str:
            with nullcontext() if problems is None else problems.noting():
                if found["unclosed"]:
                    remedy = "Write {{ expression }}, with a space inside each pair of braces."
                    raise source.part(found.start()).error(
                        "this value lacks a space or a brace", remedy, found[0]
                    )
                if found["comment"]:
                    if not found[0].endswith("-->"):
                        remedy = "End it with --> before the next block or page."
                        raise source.error_at(found.start(), 4, "this comment is never closed", remedy)
                    return ""
                if found["value"] is None:
                    return found[0]
                values.append(Expression.parse(source.part(*found.span("value"))))
                return slot(len(values) - 1)
            return "?"

        return cls(_CODE_OR_VALUE.sub(take, source.text), tuple(values), source)
