"""The data of one fit: its complete rows, its variables, and their reduction to cells."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from tutor.engine.cells import Cells, reduce_rows, sort_into_groups
from tutor.engine.formula import Formula, Predictor, Term, label_of
from tutor.engine.syntax import Items, Name, Node, descend, names_in
from tutor.engine.table import Indices, Mask, Matrix, Table, Vector, zeroed
from tutor.engine.transforms import numbers_of
from tutor.engine.variables import Factor, Measure, Variable, make_variable
from tutor.engine.work_limit import spend
from tutor.errors import TutorError, pointing_at
from tutor.values import frozen

MAGNITUDES = (1e-50, 1e50)  # the ratio of two such sums of squares must still be in the range of a float

_MOST_SHORTENED = 64  # groups; shortening one name looks at them all

Product: TypeAlias = frozenset[Measure]  # the numeric part of a term


@frozen(eq=False)
class Groups:
    """The combinations of some factors' levels that have rows, with their sizes and mean outcomes."""

    factors: tuple[Factor, ...]
    levels: Indices  # group × factor
    sizes: Vector
    means: Vector
    of_cell: Indices

    def __len__(self) -> int:
        return len(self.sizes)

    def where(self, group: int) -> dict[str, str]:
        return {f.name: f.levels[level] for f, level in zip(self.factors, self.levels[group], strict=True)}

    def find(self, levels: Sequence[int]) -> int | None:
        """The group at these levels of the factors, unless no row has them."""
        found = np.flatnonzero((self.levels == levels).all(axis=1))
        return int(found[0]) if len(found) else None

    def points(self, most: int | None = None) -> dict[Variable, Indices]:
        """The first groups, as points of a design."""
        return dict(zip(self.factors, self.levels[:most].T, strict=True))

    @property
    def name(self) -> str:
        """What sets the groups apart: "species", or "income bin" for cuts and thresholds."""
        columns = {name for factor in self.factors for name in names_in(factor.source)}
        if len(columns) == 1 and all(factor.is_binned for factor in self.factors):
            return f"{columns.pop()} bin"
        names = [factor.condition for factor in self.factors]
        return "/".join(names) if len(names) < 4 else f"{names[0]}/.../{names[-1]}"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(self.label, range(len(self))))

    def label(self, group: int) -> str:
        """A group's name. It leaves out any dummy whose value follows from the others'."""
        row = self.levels[group]
        if self._are_exclusive_dummies:
            return self.factors[row.argmax()].condition if row.any() else "the baseline group"
        named = np.ones(len(row), dtype=bool)
        dummies = [place for place, factor in enumerate(self.factors) if factor.is_dummy]
        for place in reversed(dummies if len(self) <= _MOST_SHORTENED else []):
            named[place] = False
            named[place] = not self._is_decided(row, named, place)
        labels = (self.factors[place].labels[row[place]] for place in np.flatnonzero(named).tolist())
        return " & ".join(labels) or "all rows"

    def _is_decided(self, row: Indices, known: Mask, place: int) -> bool:
        """Whether other dummies settle this one. An empty cell of a factor is an accident, not a rule."""
        known = known & [factor.is_dummy for factor in self.factors]
        alike = (self.levels[:, known] == row[known]).all(axis=1)
        return bool((self.levels[alike, place] == row[place]).all())

    @cached_property
    def _are_exclusive_dummies(self) -> bool:
        are_dummies = len(self.factors) > 1 and all(factor.is_dummy for factor in self.factors)
        return are_dummies and bool(self.levels.sum(axis=1).max() == 1)


@frozen(eq=False)
class Frame:
    """`table` is `original` less the rows with a missing value; `missing` counts those by column.

    The columns of `cells` are the `products`, then the outcome.
    """

    original: Table
    table: Table
    missing: Mapping[str, int]
    outcome: Measure
    variables: Mapping[Predictor, Variable]
    centres: dict[Node, float]
    products: tuple[Product, ...]
    cells: Cells

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return tuple(variable for variable in self.variables.values() if isinstance(variable, Factor))

    def covers(self, formula: Formula) -> bool:
        """Whether the formula can be fitted from these cells."""
        return (
            formula.outcome == self.outcome.source
            and all(predictor in self.variables for predictor in formula.predictors)
            and all(_product(term, self.variables) in (*self.products, frozenset()) for term in formula.terms)
        )

    @cached_property
    def row_numbers(self) -> Indices | range:
        """Each fitted row's number in the original table, counted from 1."""
        if not self.missing:
            return range(1, len(self.table) + 1)
        gaps = np.logical_or.reduce([self.original.column(name).missing for name in self.missing])
        return np.flatnonzero(~gaps) + 1

    def index_of(self, row: int) -> int:
        """Where a row of the original table, counted from 1, is among the rows that were used."""
        if not 1 <= row <= len(self.original):
            raise TutorError(f"there is no row {row}", f"Rows count from 1 to {len(self.original):,}.")
        index = bisect_left(self.row_numbers, row)
        if index == len(self.table) or self.row_numbers[index] != row:
            raise TutorError(f"row {row} has a missing value, so it was not fitted", "Choose another row.")
        return index

    def groups(self, by: Sequence[Factor]) -> Groups:
        cells = self.cells
        levels = cells.levels[:, [self.factors.index(factor) for factor in by]]
        order, starts = sort_into_groups(list(levels.T), len(levels))
        of_cell = np.empty(len(levels), dtype=np.intp)
        of_cell[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(order)))
        sizes = np.bincount(of_cell, cells.sizes).astype(float)
        deviations = np.bincount(of_cell, cells.sizes * cells.means[:, -1]) / sizes
        means = zeroed(deviations + cells.shift[-1], below=1e-14 * self.outcome_range)
        return Groups(tuple(by), levels[order[starts]], sizes, means, of_cell)

    def with_outcome(self, values: Vector) -> "Frame":
        """The same predictors and rows, with other values to predict."""
        outcome = replace(self.outcome, values=values)
        return replace(self, outcome=outcome, cells=_reduce(self.variables, self.products, outcome))

    def product_values(self) -> list[Vector]:
        return [_multiply(product) for product in self.products]

    def product_means(self) -> Matrix:
        """Cell × product: the mean of each product of measures."""
        return self.cells.means[:, :-1] + self.cells.shift[:-1]

    @cached_property
    def total_squares(self) -> float:
        """The sum of squares of the outcome around the sample mean."""
        cells = self.cells
        between = cells.means[:, -1] - np.average(cells.means[:, -1], weights=cells.sizes)
        return float(cells.sizes @ between**2 + cells.spread[:, -1] @ cells.spread[:, -1])

    @cached_property
    def outcome_range(self) -> float:
        return float(np.ptp(self.outcome.values))


def make_frame(formula: Formula, original: Table) -> Frame:
    spend((300 + len(original) / 4) * (1 + len(formula.predictors) + len(formula.terms)))
    table, missing = _complete_rows(formula, original)
    centres: dict[Node, float] = {}
    outcome = Measure(label_of(formula.outcome), formula.outcome, numbers_of(formula.outcome, table, centres))
    variables = _told_apart({one: make_variable(one, table, centres) for one in formula.predictors})
    products = tuple(filter(None, dict.fromkeys(_product(term, variables) for term in formula.terms)))
    cells = _reduce(variables, products, outcome)
    return Frame(original, table, missing, outcome, variables, centres, products, cells)


def _reduce(variables: Mapping[Predictor, Variable], products: Sequence[Product], outcome: Measure) -> Cells:
    columns = [_multiply(product) for product in (*products, frozenset([outcome]))]
    return reduce_rows([one.codes for one in variables.values() if isinstance(one, Factor)], columns)


def _told_apart(variables: dict[Predictor, Variable]) -> dict[Predictor, Variable]:
    factors = {predictor: one for predictor, one in variables.items() if isinstance(one, Factor)}
    uses = Counter(level for factor in factors.values() for level in factor.levels)
    for predictor, factor in factors.items():
        variables[predictor] = replace(factor, is_ambiguous=any(uses[level] > 1 for level in factor.levels))
    return variables


def _product(term: Term, variables: Mapping[Predictor, Variable]) -> Product:
    return frozenset(one for predictor in term if isinstance(one := variables[predictor], Measure))


def _multiply(product: Product) -> Vector:
    first, *others = sorted(product, key=lambda measure: measure.name)
    name, values = first.name, _in_range(first.name, first.values)
    for other in others:
        name = f"{name}:{other.name}"
        values = _in_range(name, values * _in_range(other.name, other.values))
    return values


def _in_range(name: str, values: Vector) -> Vector:
    size = max(-values.min(), values.max())
    if size and not MAGNITUDES[0] < size < MAGNITUDES[1]:
        remedy = f"Change its units, to bring it between {MAGNITUDES[0]} and {MAGNITUDES[1]}."
        raise TutorError(f"{name} is too {'small' if size < 1 else 'large'} to fit", remedy)
    return values


def _complete_rows(formula: Formula, table: Table) -> tuple[Table, dict[str, int]]:
    sources = Items((formula.outcome, *(predictor.source for predictor in formula.predictors)))
    gaps = {}
    for node in descend(sources):
        if isinstance(node, Name):
            with pointing_at(node.span):
                gaps[node.name] = table.column(node.name).missing
    incomplete = np.logical_or.reduce(list(gaps.values()))
    missing = {name: int(gap.sum()) for name, gap in gaps.items() if gap.any()}
    if incomplete.all():
        cause = ", ".join(f"{name} is missing in {count:,}" for name, count in missing.items())
        remedy = f"Of {len(table):,} rows, {cause}." if missing else "Add rows below the header."
        raise TutorError("there are no complete rows to fit", remedy, file=table.file)
    return table.take(~incomplete) if missing else table, missing
