"""The design matrix: which columns a formula makes, by R's rules, and their values."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tutor.engine.codings import Coding, apply_coding
from tutor.engine.formula import Formula, Predictor, Term, term_name
from tutor.engine.frame import Frame, Product
from tutor.engine.table import Indices, Matrix, Vector
from tutor.engine.variables import Factor, Measure, Variable
from tutor.engine.work_limit import spend
from tutor.errors import TutorError, suggest
from tutor.values import frozen

MAX_COLUMNS = 2000
INTERCEPT = "Intercept"

Points: TypeAlias = Mapping[Variable, NDArray[Any]]  # a level's index for a factor, a value for a measure

_ZERO_AND_ONE = np.array([[0.0], [1.0]])


class Part(NamedTuple):
    """What one variable brings to a term. For a number, `codes` has its column's values at 0 and at 1."""

    variable: Variable
    names: tuple[str, ...]
    codes: Matrix
    is_in_full: bool = False  # a column for every level, whatever the factor's coding


@frozen(eq=False)
class Block:
    """The columns of one term: every product of its parts' columns, the first part varying fastest."""

    term: Term
    parts: tuple[Part, ...]
    columns: range

    @property
    def name(self) -> str:
        return term_name(self.term) or INTERCEPT

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(part.variable for part in self.parts)

    @property
    def product(self) -> Product:
        return frozenset(variable for variable in self.variables if isinstance(variable, Measure))

    def choices(self) -> Iterator[tuple[int, ...]]:
        """For each column, which column of each part it multiplies."""
        return (choice[::-1] for choice in product(*(range(len(p.names)) for p in reversed(self.parts))))

    def choice(self, column: int) -> list[int]:
        """The one of `choices` that makes this column of the design."""
        shape = [len(part.names) for part in self.parts]
        return [int(index) for index in np.unravel_index(column - self.columns.start, shape, order="F")]

    def rows(self, points: Points, count: int) -> Matrix:
        # The price allows for multiplying these rows by a square matrix, which is what they are made for.
        spend(10 + count * len(self.columns) * (1 / 20 + self.columns.stop / 2000))
        columns = np.ones((count, 1))
        for variable, _, codes, _ in self.parts:
            if isinstance(variable, Factor):
                columns = (codes[points[variable]][:, :, None] * columns[:, None, :]).reshape(count, -1)
            elif variable in points:
                columns = columns * points[variable][:, None]
        return columns

    def at_levels(self, weights: Vector, levels: Mapping[Factor, Indices]) -> Vector:
        """This term's share of `weights` on the design's columns, at each of some combinations of levels."""
        shape = [len(part.names) for part in self.parts]
        table = weights[self.columns.start : self.columns.stop].reshape(shape, order="F")
        spend(30 + math.prod(len(part.codes) for part in self.parts) / 5)
        for part in self.parts:
            table = np.tensordot(table, part.codes, axes=(0, 1))
        return np.asarray(table[tuple(levels[v] if isinstance(v, Factor) else 1 for v in self.variables)])


@frozen(eq=False)
class Design:
    blocks: tuple[Block, ...]
    codings: Mapping[Factor, Coding]

    @cached_property
    def column_parts(self) -> tuple[tuple[str, ...], ...]:
        return tuple(
            tuple(part.names[index] for part, index in zip(block.parts, choice, strict=True)) or (INTERCEPT,)
            for block in self.blocks
            for choice in block.choices()
        )

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(":".join(parts) for parts in self.column_parts)

    def block_of(self, column: int) -> Block:
        return next(block for block in self.blocks if column in block.columns)

    def coding_in_use(self, factor: Factor) -> Coding | None:
        """None for a column of 0s and 1s, and for a factor that every term gives all its columns."""
        parts = (part for block in self.blocks for part in block.parts if part.variable is factor)
        return None if all(part.is_in_full for part in parts) else self.codings.get(factor)

    def find(self, name: str) -> int:
        """A coefficient's column. Its parts may come in any order; a term of one column may stand for it."""
        if name in self.names:
            return self.names.index(name)
        wanted = _loosely(INTERCEPT if name.lower().strip("()") == "intercept" else name)
        known = [
            *enumerate(self.names),
            *((b.columns[0], b.name) for b in self.blocks if len(b.columns) == 1),
        ]
        for column, candidate in known:
            if _loosely(candidate) == wanted:
                return column
        raise TutorError(f'there is no coefficient "{name}"', self._remedy(name))

    def find_block(self, name: str) -> Block:
        for block in self.blocks:
            if _loosely(block.name) == _loosely(name):
                return block
        raise TutorError(f'there is no term "{name}"', suggest(name, [b.name for b in self.blocks], "terms"))

    def rows(self, points: Points, count: int) -> Matrix:
        """Rows of the design matrix. A measure that `points` leaves out counts as 1."""
        return np.hstack([block.rows(points, count) for block in self.blocks])

    def slots(self, products: Sequence[Product]) -> Indices:
        """For each column, which product of measures multiplies its codes; -1 if none does."""
        slots = [products.index(block.product) if block.product else -1 for block in self.blocks]
        return np.repeat(slots, [len(block.columns) for block in self.blocks])

    def _remedy(self, name: str) -> str:
        for factor, coding in self.codings.items():
            if coding.base is not None and f"{factor.name}[{factor.levels[coding.base]}]" in name.split(":"):
                return f"{factor.levels[coding.base]} has no column of its own under {coding.title}."
        return suggest(name, self.names, "coefficients")


def make_design(formula: Formula, frame: Frame) -> Design:
    codings = {
        factor: apply_coding(predictor.coding, factor.levels, factor.sizes)
        for predictor in formula.predictors
        if predictor.is_factor and isinstance(factor := frame.variables[predictor], Factor)
    }
    blocks = [Block((), (), range(1))] if formula.intercept else []
    for term, in_full in zip(formula.terms, _factors_in_full(formula), strict=True):
        parts = tuple(_part(frame.variables[predictor], codings, predictor in in_full) for predictor in term)
        start = blocks[-1].columns.stop if blocks else 0
        stop = start + math.prod(len(part.names) for part in parts)
        if stop > MAX_COLUMNS:
            message = (
                f"{term_name(term)} takes the model to {stop:,} columns, past the limit of {MAX_COLUMNS:,}"
            )
            raise TutorError(message, "Cross fewer factors, or merge their rare levels.")
        spend(sum(20 + part.codes.size / 4 for part in parts) + 10 * (stop - start) * len(parts))
        blocks.append(Block(term, parts, range(start, stop)))
    if not blocks:
        raise TutorError("this model has no columns", "For the empty model, which has one, write y ~ 1.")
    design = Design(tuple(blocks), codings)
    _check_names(design.names)
    return design


def _factors_in_full(formula: Formula) -> Iterator[set[Predictor]]:
    """R's rule: a factor gets a column for every level where no earlier term holds the rest of its term.

    With no intercept, so does the first factor of the first term that has one.
    """
    lacks_constant = not formula.intercept
    earlier: list[set[Predictor]] = [set()]
    for term in formula.terms:
        factors = [predictor for predictor in term if predictor.is_factor]
        coded = [one for one in factors if any(set(term) - {one} <= other for other in earlier)]
        if lacks_constant and factors:
            lacks_constant, coded = False, [one for one in coded if one != factors[0]]
        yield set(factors) - set(coded)
        earlier.append(set(term))


def _part(variable: Variable, codings: Mapping[Factor, Coding], in_full: bool) -> Part:
    if isinstance(variable, Measure) or variable.is_dummy:
        return Part(variable, (variable.name,), _ZERO_AND_ONE)
    coding = codings[variable]
    labels, codes = (
        (variable.levels, np.eye(len(variable.levels))) if in_full else (coding.labels, coding.codes)
    )
    return Part(variable, tuple(f"{variable.name}[{label}]" for label in labels), codes, in_full)


def _check_names(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise TutorError(f'two coefficients would be named "{twice}"', "Rename a column, or drop a term.")


def _loosely(name: str) -> list[str]:
    return sorted(re.sub(r"[\s`'\"]", "", name).replace("**", "^").split(":"))
