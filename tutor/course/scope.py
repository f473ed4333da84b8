"""A lesson's names, on one draw of its data. Each is worked out when it is first needed, and once."""

import re
from collections.abc import Callable, Mapping
from typing import TypeAlias, TypeVar

from tutor.course.definitions import Data, Definition, Known, Let
from tutor.course.evaluator import Evaluator, UnknownNameError, as_number
from tutor.course.expression import Expression, Template
from tutor.course.figure import NOT_IDENTIFIED, Figure
from tutor.course.functions.arithmetic import Exact
from tutor.course.lesson import Lesson
from tutor.course.passage import SLOT, Passage
from tutor.course.simulation import Simulation
from tutor.course.vocabulary import kind_of
from tutor.engine.model import Model
from tutor.engine.numbers import show
from tutor.engine.quantity import Quantity
from tutor.engine.table import Table
from tutor.errors import TutorError, suggest

Content: TypeAlias = Passage | Figure
_T = TypeVar("_T")

_ALONE = re.compile(rf"^ {{0,3}}{SLOT.pattern}$", re.MULTILINE)


class Scope:
    """`table_of` deals the table of a `simulate` block."""

    def __init__(self, lesson: Lesson, table_of: Callable[[Simulation], Table]) -> None:
        self.lesson, self._table_of = lesson, table_of
        self._values: dict[Definition, object] = {}

    def with_table(self, block: Simulation, table: Table) -> "Scope":
        """This scope with another table for one block. Whatever does not rest on the block is kept."""
        other = Scope(self.lesson, self._table_of)
        other._values = {
            definition: value
            for definition, value in self._values.items()
            if block not in self.lesson.behind(definition.expressions)
        }
        other._values[block] = table
        return other

    def draw(self, block: Simulation, seed: str) -> Table:
        return block.draw(seed, lambda name: self._named(name, block.source.line))

    def value(self, expression: Expression, local: Mapping[str, object] | None = None) -> object:
        # From the top down, so that a long chain of names needs no deep recursion.
        for definition in self.lesson.behind([expression]):
            self.defined(definition)
        line, local = expression.source.line, local or {}
        evaluator = Evaluator(lambda name: local[name] if name in local else self._named(name, line))
        with expression.source.blamed():
            return evaluator.value(expression.node)

    def number(self, expression: Expression) -> Quantity:
        with expression.source.blamed():
            return as_number(self.value(expression))

    def holds(self, expression: Expression, local: Mapping[str, object] | None = None) -> bool:
        return _expect(self.value(expression, local), bool, expression, "a condition", "x > 0, or True")

    def model(self, expression: Expression) -> Model:
        return _expect(self.value(expression), Model, expression, "a model", 'fit("y ~ g", data)')

    def figure(self, expression: Expression) -> Figure:
        return _expect(self.value(expression), Figure, expression, "a figure", "table(data) or plot(m)")

    def passage(self, template: Template) -> Passage:
        return Passage(template.markdown, tuple(_as_text(self.value(one), one) for one in template.values))

    def content(self, template: Template) -> tuple[Content, ...]:
        """Text, broken wherever a figure stands on a line of its own."""
        values = [self.value(expression) for expression in template.values]
        markdown, start = template.markdown, 0
        breaks = [found for found in _ALONE.finditer(markdown) if isinstance(values[int(found[1])], Figure)]
        drawn = {int(found[1]) for found in breaks}
        pairs = enumerate(zip(values, template.values, strict=True))
        texts = tuple("" if index in drawn else _as_text(*pair) for index, pair in pairs)
        parts: list[object] = []
        for found in breaks:
            parts += [Passage(markdown[start : found.start()], texts), values[int(found[1])]]
            start = found.end()
        parts.append(Passage(markdown[start:], texts))
        return tuple(
            p for p in parts if isinstance(p, Figure) or (isinstance(p, Passage) and p.markdown.strip())
        )

    def _named(self, name: str, line: int) -> object:
        if definition := self.lesson.definition(name, line):
            return self.defined(definition)
        if later := [one for one in self.lesson.definitions if one.name == name]:
            remedy = f"It is defined on line {later[0].source.line}. Move that above this."
            raise UnknownNameError(f'"{name}" is used before it is defined', remedy)
        known = dict.fromkeys(one.name for one in self.lesson.definitions if one.source.line < line)
        raise UnknownNameError(f'there is no name "{name}"', suggest(name, known, "names"))

    def defined(self, definition: Definition) -> object:
        if definition not in self._values:
            match definition:
                case Let():
                    self._values[definition] = self.value(definition.expression)
                case Known():
                    self._values[definition] = definition.value
                case Data():
                    self._values[definition] = definition.load()
                case Simulation():
                    self._values[definition] = self._table_of(definition)
        return self._values[definition]


def _expect(value: object, kind: type[_T], expression: Expression, wanted: str, example: str) -> _T:
    if isinstance(value, kind):
        return value
    with expression.source.blamed():
        raise TutorError(
            f"this is {kind_of(value)}, not {wanted}", f"Write, say, {example}.", span=expression.node.span
        )


def _as_text(value: object, expression: Expression) -> str:
    match value:
        case Quantity() if not value.is_identified:
            return NOT_IDENTIFIED
        case Quantity():
            return show(value.value, value.decimals if isinstance(value, Exact) else None)
        case bool():
            return "yes" if value else "no"
        case str() | Model():
            return str(value)
        case list():
            return ", ".join(_as_text(item, expression) for item in value)
    remedy = "Put it on a line of its own." if isinstance(value, Figure) else "Show it with table(...)."
    raise expression.source.error(f"{kind_of(value)} cannot go inside text", remedy)
