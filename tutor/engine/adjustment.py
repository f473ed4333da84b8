"""Readings of what controls do to a gap: its raw size, the part they carry, and how strata are weighed."""

from functools import cached_property

import numpy as np

from tutor.engine.frame import Groups
from tutor.engine.fwl import GapSplit, Partialled, Route, partial_out, split_gap
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.engine.readings import AtPoint, Coefficient, OfCoefficient
from tutor.engine.table import Vector
from tutor.engine.variables import Factor
from tutor.errors import TutorError
from tutor.values import frozen


class FwlSlope(Coefficient):
    """A coefficient, reached as the slope of one residual on another."""

    @cached_property
    def partialled(self) -> Partialled:
        return partial_out(self.model, self.column)

    @property
    def value(self) -> float:
        return self.partialled.slope

    @property
    def name(self) -> str:
        return f"the slope of what the controls leave of {self.model.outcome.name} on that of {self.label}"


class OfSplit(OfCoefficient):
    @cached_property
    def split(self) -> GapSplit:
        if (split := split_gap(self.model, self.column)) is None:
            raise TutorError(f"{self.label} has no raw gap", "Name the coefficient of a predictor.")
        return split


class RawGap(OfSplit):
    @property
    def value(self) -> float:
        return self.split.raw

    @property
    def name(self) -> str:
        return f"the raw gap for {self.label}"


@frozen(eq=False)
class Carried(OfSplit):
    """The part of a raw gap that travels with the controls, or with one term or column of them."""

    control: str | None = None

    @cached_property
    def routes(self) -> tuple[Route, ...]:
        if self.control is None:
            return self.split.routes
        design = self.model.design
        is_column = self.control in design.names
        columns = [design.find(self.control)] if is_column else design.find_block(self.control).columns
        names = {design.names[column] for column in columns}
        if not (routes := tuple(route for route in self.split.routes if route.name in names)):
            raise TutorError(f"{self.control} is not a control for {self.label}", "Name another term.")
        return routes

    @property
    def value(self) -> float:
        return total(route.carried for route in self.routes)

    @property
    def name(self) -> str:
        return f"the part of the raw gap for {self.label} that travels with {self.control or 'the controls'}"


@frozen(eq=False)
class Strata:
    """The gap between two groups in each stratum (0 if it lacks either), and the rows on each side."""

    groups: Groups
    gaps: Vector
    plus_sizes: Vector
    minus_sizes: Vector

    @property
    def ols_weights(self) -> Vector:
        """n₀n₁/n, as shares: how least squares averages the gaps of a two-level factor."""
        return _shares(self.plus_sizes * self.minus_sizes / self.groups.sizes)

    @property
    def size_weights(self) -> Vector:
        return _shares((self.plus_sizes + self.minus_sizes) * self.has_both)

    @property
    def equal_weights(self) -> Vector:
        return _shares(self.has_both)

    @property
    def has_both(self) -> Vector:
        return np.asarray(self.plus_sizes * self.minus_sizes > 0, dtype=float)

    def average(self, weights: Vector) -> float:
        return total(weights * self.gaps)


def stratify(model: Model, compared: Groups, plus: int, minus: int) -> Strata:
    """Split one gap by every combination of the model's other factors."""
    cells = model.frame.cells
    groups = model.frame.groups([factor for factor in model.factors if factor not in compared.factors])
    sizes, means = [], []
    for side in (plus, minus):
        rows = cells.sizes * (compared.of_cell == side)
        sizes.append(np.bincount(groups.of_cell, rows).astype(float))
        means.append(np.bincount(groups.of_cell, rows * cells.means[:, -1]) / sizes[-1].clip(min=1))
    return Strata(groups, (means[0] - means[1]) * (sizes[0] * sizes[1] > 0), *sizes)


@frozen(eq=False)
class StratumWeight(AtPoint):
    """The share that one stratum's gap has in the coefficient of a two-level factor."""

    factor: str

    @cached_property
    def strata(self) -> Strata:
        model, factor = self.model, self.model.factor(self.factor)
        strata = stratify(model, model.frame.groups([factor]), 1, 0)
        is_plain = len(factor.levels) == 2 and not model.measures and not model.constraints
        is_alone = sum(factor in block.variables for block in model.design.blocks) == 1
        if not (is_plain and is_alone and model.rank == len(strata.groups) + 1):
            remedy = "Fit a two-level factor beside one other factor, with nothing else: y ~ d + g."
            raise TutorError(f"the coefficient on {self.factor} is no average of gaps in strata", remedy)
        return strata

    @cached_property
    def stratum(self) -> int:
        groups = self.strata.groups
        levels = [self._level_of(factor) for factor in groups.factors]
        if (found := groups.find(levels)) is None:
            raise TutorError(f"there are no rows for {self.place}", "Name another stratum.")
        return found

    @property
    def value(self) -> float:
        return float(self.strata.ols_weights[self.stratum])

    @property
    def name(self) -> str:
        return f"the weight of {self.place} in the {self.factor} gap"

    def _level_of(self, factor: Factor) -> int:
        if factor.name not in self.at:
            raise TutorError(f"a stratum needs a level of {factor.name}", f"Add {factor.name}=...")
        return factor.find(self.at[factor.name])


def _shares(weights: Vector) -> Vector:
    return np.asarray(weights / (weights.sum() or 1))
