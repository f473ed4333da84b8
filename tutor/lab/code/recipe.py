"""The steps that fit a model in any language: which columns to read and derive, and the factors' codes."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tutor.engine.design import Part
from tutor.engine.formula import label_of
from tutor.engine.model import Model
from tutor.engine.numbers import spell
from tutor.engine.syntax import Call, Literal, Name, Node, Operation, descend, names_in, unparse
from tutor.engine.table import Labels, Matrix, Vector
from tutor.engine.transforms import bin_names, constants
from tutor.engine.variables import Factor, Variable
from tutor.lab.code.source import find_source
from tutor.lab.code.writing import Identifiers, is_condition
from tutor.values import frozen

_NOT_A_WORD = re.compile(r"t|f|true|false|na|nan|inf|infinity|[^a-z].*", re.IGNORECASE | re.DOTALL)


@frozen
class Coded:
    """A factor as the code sets it up. Its baseline comes first, or its omitted level last, where they may.

    `scheme` names a coding that needs no more said about it. Failing that, there are the `codes`.
    """

    name: str
    levels: tuple[str, ...]
    is_text: bool
    scheme: str | None
    title: str
    labels: tuple[str, ...]
    codes: Matrix
    is_ready: bool  # `cut` has already made a factor with these levels

    def spelt(self, text: Callable[[str], str]) -> list[str]:
        """The levels as literals, given a language's way to write a string."""
        return [text(level) if self.is_text else level for level in self.levels]


class Built(NamedTuple):
    """One of a factor's columns, made by hand."""

    name: str
    factor: Coded
    codes: Vector

    @property
    def level(self) -> int | None:
        """The level that it is the dummy of, if it is one."""
        is_dummy = np.count_nonzero(self.codes) == 1 and self.codes.max() == 1
        return int(self.codes.argmax()) if is_dummy else None


class Recipe:
    """With `by_hand`, every factor's columns are built one by one, and the formula holds only numbers."""

    def __init__(
        self, model: Model, file: str | None, reserved: Collection[str], by_hand: bool, inline: bool = True
    ) -> None:
        """`inline` says that the language's formulas can hold a transform such as log(x)."""
        self.model, self.by_hand, self.table = model, by_hand, model.frame.original
        self.identifiers = identifiers = Identifiers(reserved)
        used = tuple(dict.fromkeys([*model.formula.columns, *model.frame.missing]))
        self.source = find_source(self.table, used, file)
        kept = {name: identifiers.new(name) for name in used if identifiers.is_free(name)}
        identifiers.reserve(self.source.header if self.source else ())
        self.columns = {name: kept.get(name) or identifiers.new(name) for name in used}
        self.derived: dict[str, Node] = {}
        self.names: dict[Variable, str] = {}  # a transform that stays in the formula has none
        for variable in (model.outcome, *model.variables):
            self._name(variable, inline and not by_hand)
        self.factors = {factor: self._coded(factor) for factor in model.factors if not factor.is_dummy}

    @property
    def renamed(self) -> dict[str, str]:
        return {old: new for old, new in self.columns.items() if old != new}

    @property
    def texts(self) -> list[str]:
        return [name for name in self.columns if isinstance(self.table.column(name), Labels)]

    @property
    def levels(self) -> set[str]:
        columns = (self.table.column(name) for name in self.columns)
        return {level for column in columns if isinstance(column, Labels) for level in column.levels}

    def cells(self, name: str, text: Callable[[str], str], gap: str) -> list[str]:
        """A column as literals, for code that holds its data."""
        cells = map(self.table.column(name).cell, range(len(self.table)))
        return [
            gap if cell is None else text(cell) if isinstance(cell, str) else spell(cell) for cell in cells
        ]

    @property
    def mistakable(self) -> list[str]:
        """The text columns that a reader could take for numbers or for true and false."""
        columns = {name: self.table.column(name) for name in self.columns}
        return [
            name
            for name, column in columns.items()
            if isinstance(column, Labels) and all(map(_NOT_A_WORD.fullmatch, column.levels))
        ]

    @property
    def multiplied(self) -> list[str]:
        """The columns whose arithmetic could overflow, were they read as integers."""
        sources = [self.model.outcome.source, *(variable.source for variable in self.model.variables)]
        risky = (node for source in sources for node in descend(source) if _may_overflow(node))
        names = dict.fromkeys(name for node in risky for name in names_in(node))
        return [self.columns[name] for name in names if name not in self.texts]

    @property
    def warning(self) -> str:
        if self.source and self.source.is_doubtful:
            return "This file needs tidying (its layout, padding, units or dates) before these lines read it."
        return ""

    def right_side(self, spelt: Callable[[Variable], str]) -> list[str]:
        """The formula's terms as they were written, in the pieces between which a line may break."""
        formula, words = self.model.formula, [spelt(variable) for variable in self.model.variables]
        if not is_as_written(self.model):
            return self.expanded(spelt)

        def marked(node: Node) -> Node:
            if isinstance(node, Operation):
                return replace(node, operands=tuple(map(marked, node.operands)))
            is_leaf = node in formula.leaves
            return Name(f"_{formula.predictors.index(formula.leaves[node])}") if is_leaf else node

        pieces = re.split(r"(?<=[-+*]) ", unparse(marked(formula.right)))
        return [re.sub(r"_(\d+)", lambda found: words[int(found[1])], piece) for piece in pieces]

    def expanded(self, spelt: Callable[[Variable], str]) -> list[str]:
        blocks = self.model.design.blocks
        return self._summed([":".join(map(spelt, block.variables)) for block in blocks if block.parts])

    @property
    def built(self) -> list[Built]:
        """The factors' columns that the fit uses."""
        used = {name for term in self.terms.values() for name in term}
        return [one for one in self._built.values() if one.name in used]

    @cached_property
    def terms(self) -> dict[int, tuple[str, ...]]:
        """By hand: what each column that is not omitted is a product of. The intercept is of nothing."""
        return {
            column: tuple(map(self._part_name, block.parts, choice))
            for block in self.model.design.blocks
            for column, choice in zip(block.columns, block.choices(), strict=True)
            if not self.model.solution.omitted[column]
        }

    @property
    def hand_side(self) -> list[str]:
        return self._summed([":".join(term) for term in self.terms.values() if term])

    @property
    def omission(self) -> str:
        count = int(self.model.solution.omitted.sum())
        if not (self.by_hand and count):
            return ""
        columns = f"{count} columns repeat the others and are"
        if count == 1:
            columns = "One column repeats the others and is"
        return f"{columns} left out. Estimates that are not identified rest on that choice."

    @cached_property
    def constraints(self) -> list[tuple[Vector, float]]:
        """Weights on `terms`, and their sum. Any constraint that follows from the others is left out."""
        kept: list[tuple[Vector, float]] = []
        for constraint in self.model.constraints:
            weights = constraint.row(self.model.design)[list(self.terms)]
            if np.linalg.matrix_rank([*(row for row, _ in kept), weights]) > len(kept):
                kept.append((weights, constraint.value))
        return kept

    def _summed(self, terms: list[str]) -> list[str]:
        *first, last = (terms if self.model.formula.intercept else ["0", *terms]) or ["1"]
        return [*(f"{term} +" for term in first), last]

    def _name(self, variable: Variable, inline: bool) -> None:
        source, is_factor = variable.source, isinstance(variable, Factor) and not variable.is_dummy
        others = [one.source for one in (self.model.outcome, *self.model.variables) if one is not variable]
        if isinstance(source, Name) and not (is_factor and any(source.name in names_in(o) for o in others)):
            self.names[variable] = self.columns[source.name]
        elif is_factor or not inline or not names_in(source) or any(map(is_condition, descend(source))):
            self.names[variable] = name = self.identifiers.new(_suggested_name(variable))
            self.derived[name] = source

    def _coded(self, factor: Factor) -> Coded:
        design = self.model.design
        coding, order = design.codings[factor], list(range(len(factor.levels)))
        scheme = coding.name if design.coding_in_use(factor) else "Treatment"
        end = {"Treatment": order[0], "Sum": order[-1]}.get(scheme)
        if end is not None and coding.base not in (None, end) and design.coding_in_use(factor):
            assert coding.base is not None
            # Which of a full set of columns is omitted depends on their order, so that must stay.
            if self.model.solution.omitted.any() and any(p.is_in_full for p in parts_of(self.model, factor)):
                scheme = ""
            else:
                order.insert(end, order.pop(coding.base))
        is_text = self.model.predictor(factor).is_text
        levels = tuple(factor.levels[index] for index in order)
        name = self.names[factor]
        codes, is_ready = coding.codes[order], levels == _bins(factor.source)
        return Coded(name, levels, is_text, scheme or None, coding.title, coding.labels, codes, is_ready)

    @cached_property
    def _built(self) -> dict[tuple[Variable, bytes], Built]:
        built: dict[tuple[Variable, bytes], Built] = {}
        for factor, coded in self.factors.items():
            order = [factor.levels.index(level) for level in coded.levels]
            for part in parts_of(self.model, factor):
                labels = factor.levels if part.is_in_full else coded.labels
                for label, codes in zip(labels, part.codes.T, strict=True):
                    if (key := (factor, label.encode() + codes.tobytes())) not in built:
                        built[key] = Built(self.identifiers.new(f"{coded.name} {label}"), coded, codes[order])
        return built

    def _part_name(self, part: Part, index: int) -> str:
        factor = part.variable
        if not isinstance(factor, Factor) or factor.is_dummy:
            return self.names[factor]
        label = (factor.levels if part.is_in_full else self.factors[factor].labels)[index]
        return self._built[factor, label.encode() + part.codes[:, index].tobytes()].name


def parts_of(model: Model, factor: Factor) -> Iterator[Part]:
    return (part for block in model.design.blocks for part in block.parts if part.variable is factor)


def is_as_written(model: Model) -> bool:
    """False if the formula names a predictor only to remove it, which the code would then have to read."""
    return set(model.formula.leaves.values()) == set(model.formula.predictors)


def is_tidy(model: Model) -> bool:
    """Whether each term adds just what the earlier ones lack, so that all programs give it the same columns.

    R's rule is cruder than that of statsmodels: for `y ~ a:b` they give one fit, but other coefficients.
    """
    spanned: set[tuple[frozenset[Variable], frozenset[Variable]]] = set()
    for block in model.design.blocks:
        factors = [p for p in block.parts if isinstance(p.variable, Factor) and not p.variable.is_dummy]
        numbers = frozenset(block.variables) - {part.variable for part in factors}
        coded = {part.variable for part in factors if not part.is_in_full}
        for size in range(len(factors) + 1):
            for subset in map(frozenset, combinations([part.variable for part in factors], size)):
                if ((numbers, subset) in spanned) == (coded <= subset):
                    return False
                spanned.add((numbers, subset))
    return True


def _bins(node: Node) -> tuple[str, ...]:
    match node:
        case Call(Name("cut"), (_, breaks)):
            return bin_names(sorted(set(constants(breaks))))
    return ()


def _may_overflow(node: Node) -> bool:
    match node:
        case Operation("^", (_, power)):
            return power != Literal(2.0)
        case Operation("*", operands):
            return all(map(names_in, operands))
    return False


def _suggested_name(variable: Variable) -> str:
    match variable.source:
        case Name():
            return f"{variable.name} factor"
        case Call(Name("cut" | "lower" as function)):
            return f"{variable.name} {'bin' if function == 'cut' else function}"
        case Call(Name("I"), (inner,)):
            return label_of(inner)
    return variable.name
