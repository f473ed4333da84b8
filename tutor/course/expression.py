"""Expressions and text with `{{ values }}` in it, as parsed from a lesson."""

import re
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property

from tutor.course.passage import slot
from tutor.course.source import Problems, Source
from tutor.engine.parser import parse, parse_several
from tutor.engine.syntax import NAME, Call, Literal, Name, Node, descend, names_in
from tutor.errors import TutorError

_CODE_OR_VALUE = re.compile(
    r"^ *+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^ *+(?P=fence)|\Z)"  # fenced code
    r"|(?<![`\\])(?P<ticks>`{1,8})(?!`)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"  # inline code
    r"|\{\{\s(?P<value>(?:[^\n]|\n(?!\n)){0,2000}?)\s\}\}"
    r"|(?P<unclosed>\{\{ |(?<![{\w}^])\{\{[a-z_]\w*+\([^\n{}]*\) ?\}\})",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True, eq=False)
class Expression:
    node: Node
    source: Source

    @classmethod
    def parse(cls, source: Source) -> "Expression":
        with source.blamed():
            return cls(parse(source.text), source)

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


@dataclass(frozen=True, eq=False)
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
                        "this value is not closed properly", remedy, found[0]
                    )
                if found["value"] is None:
                    return found[0]
                values.append(Expression.parse(source.part(*found.span("value"))))
                return slot(len(values) - 1)
            return "?"

        return cls(_CODE_OR_VALUE.sub(take, source.text), tuple(values), source)
