"""A fitted model, and what can be read straight off it."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from tutor.engine.constraints import Constraint, restrict
from tutor.engine.design import Design, Points, make_design
from tutor.engine.formula import Formula, Predictor, parse_formula
from tutor.engine.frame import Frame, Groups, make_frame
from tutor.engine.numbers import show_sum
from tutor.engine.solver import Problem, Solution, make_problem, solve
from tutor.engine.syntax import names_in
from tutor.engine.table import Indices, Labels, Matrix, Table, Value, Vector
from tutor.engine.transforms import evaluate
from tutor.engine.variables import Factor, Measure, Variable
from tutor.engine.work_limit import spend
from tutor.errors import TutorError, suggest
from tutor.values import frozen


@frozen(eq=False)
class Model:
    """`origin` is the model that this one was made from by a new baseline, coding or constraint."""

    formula: Formula
    frame: Frame
    design: Design
    problem: Problem
    solution: Solution
    constraints: tuple[Constraint, ...] = ()
    origin: "Model | None" = None

    def __str__(self) -> str:
        return " where ".join([str(self.formula), *map(str, self.constraints)])

    __repr__ = __str__

    @property
    def names(self) -> tuple[str, ...]:
        return self.design.names

    @property
    def estimates(self) -> Vector:
        """R's numbers, with 0 for an omitted column. Not all need be identified."""
        return self.solution.estimates

    @property
    def omitted_names(self) -> list[str]:
        return [self.names[column] for column in np.flatnonzero(self.solution.omitted)]

    @property
    def outcome(self) -> Measure:
        return self.frame.outcome

    @property
    def n(self) -> int:
        return len(self.frame.table)

    @property
    def dropped(self) -> int:
        return len(self.frame.original) - self.n

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df(self) -> int:
        return self.n - self.rank

    @property
    def sse(self) -> float:
        return self.solution.sse

    @property
    def residual_variance(self) -> float:
        return self.sse / self.df

    @property
    def sst(self) -> float:
        """Squares around the sample mean where the columns can make a constant, and else around zero."""
        centre = 0 if self.solution.has_constant else self.problem.y_shift
        return self.frame.total_squares + self.n * centre**2

    @property
    def r2(self) -> float | None:
        """None if the outcome never varies."""
        if not self.frame.outcome_range and (self.solution.has_constant or not self.sst):
            return None
        share = 1 - self.sse / self.sst
        return share if abs(share) > 1e-14 else 0.0

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(self.frame.variables[predictor] for predictor in self.formula.predictors)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return tuple(variable for variable in self.variables if isinstance(variable, Factor))

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(variable for variable in self.variables if isinstance(variable, Measure))

    @cached_property
    def groups(self) -> Groups:
        """The cells of this model's factors."""
        return self.frame.groups(self.factors)

    @cached_property
    def groupings(self) -> tuple[Groups, ...]:
        """Each factor's own groups, except that dummies which together spell out one factor count as one."""
        found: list[Groups] = []
        for factor in self.factors:
            home = next((groups for groups in found if self._belongs_with(factor, groups)), None)
            if home is None:
                found.append(self.frame.groups([factor]))
            else:
                found[found.index(home)] = self.frame.groups([*home.factors, factor])
        return tuple(found)

    @property
    def fits_every_mean(self) -> bool:
        """Whether it is saturated: its predictions are the observed cell means."""
        return not self.measures and self.rank == len(self.groups)

    @cached_property
    def dependencies(self) -> tuple[str, ...]:
        """Each way in which the columns repeat themselves, as an equation: `Intercept = human + cat`."""
        equations = []
        for weights in self.solution.dependencies:
            terms = [(float(weights[column]), self.names[column]) for column in np.flatnonzero(weights)]
            sign = np.sign(terms[0][0])
            left, right = ([(abs(w), name) for w, name in terms if w * side > 0] for side in (sign, -sign))
            equations.append(f"{show_sum(left, times='*')} = {show_sum(right, times='*')}")
        return tuple(equations)

    def unit(self, column: int) -> Vector:
        """The weights on the coefficients that pick out one of them."""
        return np.eye(1, len(self.names), column).ravel()

    def is_identified(self, column: int) -> bool:
        return not self.solution.null[:, column].any()

    def variable(self, name: str) -> Variable:
        """The predictor of this name; a factor, if a column is in the model both as a factor and a number."""
        for variable in sorted(self.variables, key=lambda one: isinstance(one, Measure)):
            if variable.name == name:
                return variable
        known = [variable.name for variable in self.variables]
        raise TutorError(f'"{name}" is not a predictor in {self.formula}', suggest(name, known, "predictors"))

    def factor(self, name: str) -> Factor:
        variable = self.variable(name)
        if isinstance(variable, Measure):
            raise TutorError(
                f"{name} is a number here, not a factor", f"To make it a factor, write C({name})."
            )
        return variable

    def predictor(self, variable: Variable) -> Predictor:
        return self.formula.predictors[self.variables.index(variable)]

    def point(self, at: Mapping[str, Value], variables: Sequence[Variable]) -> Points:
        """Read values of the data's columns, or of the predictors themselves, as one point of the design."""
        for name in at:
            if all(name != variable.name for variable in self.variables):
                self.frame.table.column(name)
        return {variable: np.array([self._coordinate(variable, at)]) for variable in variables}

    def design_row(self, at: Mapping[str, Value]) -> Vector:
        """The weights on the coefficients that give the prediction at a point."""
        return np.asarray(self.design.rows(self.point(at, self.variables), 1)[0])

    def design_rows(self, rows: Indices | slice = slice(None)) -> Matrix:
        points: Points = {v: (v.codes if isinstance(v, Factor) else v.values)[rows] for v in self.variables}
        return self.design.rows(points, len(self.outcome.values[rows]))

    def times(self, weights: Vector) -> Vector:
        """The design matrix times weights on its columns: a value for each row."""
        levels = {factor: factor.codes for factor in self.factors}
        spend(self.n * (1 + len(self.design.blocks)) / 20)
        result = np.zeros(self.n)
        for block in self.design.blocks:
            result += math.prod((one.values for one in block.product), start=block.at_levels(weights, levels))
        return result

    def group_totals(self, groups: Groups, weights: Vector) -> Vector:
        """`times(weights)` summed within each group, at no cost in the rows."""
        frame, cells = self.frame, self.frame.cells
        levels = dict(zip(frame.factors, cells.levels.T, strict=True))
        product_means = dict(zip(frame.products, frame.product_means().T, strict=True))
        cell_means = np.zeros(len(cells.sizes))
        for block in self.design.blocks:
            cell_means += block.at_levels(weights, levels) * product_means.get(block.product, 1.0)
        return np.bincount(groups.of_cell, cells.sizes * cell_means).astype(float)

    def fitted_means(self, groups: Groups) -> Vector:
        return self.group_totals(groups, self.estimates) / groups.sizes

    @cached_property
    def residuals(self) -> Vector:
        residuals = self.outcome.values - self.times(self.estimates)
        residuals[np.abs(residuals) < 1e-13 * self.frame.outcome_range] = 0
        return residuals if self.sse else np.zeros(self.n)

    @property
    def fitted(self) -> Vector:
        return self.outcome.values - self.residuals

    def _belongs_with(self, dummy: Factor, groups: Groups) -> bool:
        """Whether a dummy splits at most one of the groups of other dummies, as one more level would."""
        if not dummy.is_dummy or not groups.factors[0].is_dummy:
            return False
        codes = self.frame.cells.levels[:, self.frame.factors.index(dummy)]
        if np.count_nonzero(np.bincount(2 * groups.of_cell + codes)) > len(groups) + 1:
            return False
        beside = {one for block in self.design.blocks if dummy in block.variables for one in block.variables}
        return beside.isdisjoint(groups.factors)

    def _coordinate(self, variable: Variable, at: Mapping[str, Value]) -> float:
        value = at.get(variable.name)
        columns = names_in(variable.source)
        is_level = isinstance(variable, Factor) and value in variable.levels
        if not is_level and all(column in at for column in columns):
            row = Table.of({column: [at[column]] for column in columns})
            column = evaluate(variable.source, row, self.frame.centres)
            value = column.cell(0) if isinstance(column, Labels) else float(column.values[0])
        if value is None:
            raise TutorError(f"a prediction needs a value of {columns[0]}", f"Add {columns[0]}=...")
        if isinstance(variable, Factor):
            return variable.find(value)
        if isinstance(value, str):
            raise TutorError(f'{variable.name} is a number, and "{value}" is not', "Leave out the quotes.")
        return value


def fit(formula: str, table: Table) -> Model:
    """Fit a formula by least squares.

    >>> fit("legs ~ species", Table.of({"species": ["cat", "human"], "legs": [4, 2]})).estimates.round(9)
    array([ 4., -2.])
    """
    parsed = parse_formula(formula, table)
    return fit_frame(parsed, make_frame(parsed, table))


def fit_frame(
    formula: Formula, frame: Frame, constraints: Sequence[Constraint] = (), origin: Model | None = None
) -> Model:
    design = make_design(formula, frame)
    problem = make_problem(design, frame)
    solution = solve(problem, restrict(constraints, design) if constraints else None)
    return Model(formula, frame, design, problem, solution, tuple(constraints), origin)
