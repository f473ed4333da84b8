"""A lesson's names, on one draw of its data. Each is worked out when it is first needed, and once."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from tutor.course.definitions import Broken, Data, Definition, Known, Let
from tutor.course.evaluator import Evaluator, as_number
from tutor.course.expression import Expression, Template
from tutor.course.figure import NOT_IDENTIFIED, Figure, contents
from tutor.course.functions.arithmetic import Exact
from tutor.course.lesson import Lesson
from tutor.course.passage import SLOT, Passage
from tutor.course.simulation import Simulation
from tutor.course.vocabulary import kind_of
from tutor.engine.model import Model
from tutor.engine.numbers import show
from tutor.engine.quantity import Quantity
from tutor.engine.table import Table
from tutor.engine.work_limit import Allowance
from tutor.errors import TutorError

Content: TypeAlias = Passage | Figure
_T = TypeVar("_T")

_ALONE = re.compile(rf"^ {{0,3}}{SLOT.pattern}$", re.MULTILINE)


class Scope:
    """`table_of` deals the table of a `simulate` block. All its work is paid for out of `allowance`."""

    def __init__(self, lesson: Lesson, table_of: Callable[[Simulation], Table]) -> None:
        self.lesson, self._table_of = lesson, table_of
        self.allowance = Allowance()
        self._values: dict[Definition, object] = {}
        # So that a page costs nothing more when the learner comes back to it.
        self._results: dict[Expression, object] = {}
        self._shown: set[Expression] = set()

    def with_table(self, block: Simulation, table: Table) -> "Scope":
        """This scope with another table for one block. Whatever does not rest on the block is kept."""
        other, behind = Scope(self.lesson, self._table_of), self.lesson.simulations_of
        other.allowance = self.allowance
        other._values = {one: value for one, value in self._values.items() if block not in behind[one]}
        other._values[block] = table
        return other

    def draw(self, block: Simulation, seed: str) -> Table:
        self._prepare(block.expressions)
        with block.source.blamed(), self.allowance.paying(len(self._values)):
            return block.draw(seed, lambda name: self._named(name, block.source.line))

    def value(self, expression: Expression, local: Mapping[str, object] | None = None) -> object:
        if local:
            return self._evaluate(expression, local)
        if expression not in self._results:
            self._results[expression] = self._evaluate(expression, {})
        return self._results[expression]

    def number(self, expression: Expression) -> Quantity:
        with expression.source.blamed():
            return as_number(self.value(expression))

    def holds(self, expression: Expression, local: Mapping[str, object] | None = None) -> bool:
        return _expect(self.value(expression, local), bool, expression, "a condition", "x > 0, or True")

    def model(self, expression: Expression) -> Model:
        return _expect(self.value(expression), Model, expression, "a model", 'fit("y ~ g", data)')

    def figure(self, expression: Expression) -> Figure:
        return _expect(self._to_show(expression), Figure, expression, "a figure", "table(data) or plot(m)")

    def passage(self, template: Template) -> Passage:
        return Passage(template.markdown, tuple(_as_text(self._to_show(one), one) for one in template.values))

    def content(self, template: Template) -> tuple[Content, ...]:
        """Text, broken wherever a figure stands on a line of its own."""
        values = [self._to_show(expression) for expression in template.values]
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

    def defined(self, definition: Definition) -> object:
        if definition not in self._values:
            match definition:
                case Let():
                    self._values[definition] = self.value(definition.expression)
                case Known():
                    self._values[definition] = definition.value
                case Data():
                    with definition.source.blamed(), self.allowance.paying(1000):
                        self._values[definition] = definition.load()
                case Simulation():
                    self._values[definition] = self._table_of(definition)
                case Broken():
                    raise definition.error.with_traceback(None)
        return self._values[definition]

    def _evaluate(self, expression: Expression, local: Mapping[str, object]) -> object:
        self._prepare([expression])
        line = expression.source.line
        evaluator = Evaluator(lambda name: local[name] if name in local else self._named(name, line))
        with expression.source.blamed(), self.allowance.paying(20):
            return evaluator.value(expression.node)

    def _prepare(self, expressions: Sequence[Expression]) -> None:
        """Work out what they rest on from the top down, so that a long chain needs no deep recursion."""
        needed: set[Definition] = set()
        waiting = self.lesson.used_by(expressions)
        while waiting:
            if (definition := waiting.pop()) not in needed and definition not in self._values:
                needed.add(definition)
                waiting += self.lesson.used_by(definition.expressions)
        if expressions:
            with expressions[0].source.blamed(), self.allowance.paying(5 * len(needed)):
                for definition in sorted(needed, key=lambda one: one.source.line):
                    self.defined(definition)

    def _named(self, name: str, line: int) -> object:
        return self.defined(self.lesson.required(name, line))

    def _to_show(self, expression: Expression) -> object:
        """A value that will be drawn, which takes time for each place where it stands."""
        value = self.value(expression)
        if expression not in self._shown:
            with expression.source.blamed(), self.allowance.paying(_price_to_draw(value)):
                self._shown.add(expression)
        return value


def _price_to_draw(value: object) -> float:
    match value:
        case Figure():
            return 10_000 + sum(20 + (len(part) if isinstance(part, str) else 0) for part in contents(value))
        case list():
            return sum(map(_price_to_draw, value))
        case str() | Model():
            return 100 + 10 * len(str(value))
        case Quantity():
            return 100 + len(value.terms) ** 2
    return 100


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
