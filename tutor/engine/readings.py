"""The kinds of number that can be read off a model."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from tutor.engine.changes import on_same_rows
from tutor.engine.design import INTERCEPT
from tutor.engine.fwl import Partialled, partial_out
from tutor.engine.inference import CLASSICAL, FTest, TTest, compare_nested, covariance, term_test
from tutor.engine.model import Model
from tutor.engine.numbers import show, total
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.syntax import Name, unparse
from tutor.engine.table import Value, Vector
from tutor.engine.variables import Factor, level_text
from tutor.errors import TutorError
from tutor.values import frozen


@frozen(eq=False)
class OfCoefficient(Reading):
    coefficient: str

    @cached_property
    def column(self) -> int:
        return self.model.design.find(self.coefficient)

    @property
    def label(self) -> str:
        return self.model.names[self.column]


class Printed(OfCoefficient):
    """R's number for a coefficient, whether or not the data decided it."""

    @property
    def value(self) -> float:
        return float(self.model.estimates[self.column])

    @property
    def name(self) -> str:
        return f"the number that R prints for {self.label}"


class Coefficient(Printed):
    @property
    def name(self) -> str:
        return "the intercept" if self.label == INTERCEPT else f"the coefficient on {self.label}"

    @property
    def combination(self) -> Vector:
        return self.model.unit(self.column)


@frozen(eq=False)
class AtPoint(Reading):
    at: Mapping[str, Value]

    @property
    def place(self) -> str:
        """Where, in words: "Gentoo & male & flipper = 205"."""
        factors = {factor.name: factor for factor in self.model.factors}
        words = []
        for name, value in self.at.items():
            factor, text = factors.get(name), level_text(value)
            is_level = factor is not None and text in factor.levels
            spelt = value if isinstance(value, str) else show(value)
            words.append(
                factor.labels[factor.levels.index(text)] if factor and is_level else f"{name} = {spelt}"
            )
        return " & ".join(words)


class Prediction(AtPoint):
    @cached_property
    def combination(self) -> Vector:
        return self.model.design_row(self.at)

    @property
    def value(self) -> float:
        return total(self.combination * self.model.estimates)

    @property
    def name(self) -> str:
        return f"the prediction for {self.place}" if self.at else "the prediction"


class Effect(AtPoint):
    """What a factor's own columns add at one level. Under effect coding, that level's deviation."""

    @cached_property
    def combination(self) -> Vector:
        if len(self.at) != 1:
            raise TutorError("an effect belongs to one level of one factor", 'Write effect(m, g="b").')
        model = self.model
        block = model.design.find_block(model.factor(*self.at).name)
        weights = np.zeros(len(model.names))
        weights[block.columns] = block.rows(model.point(self.at, block.variables), 1)[0]
        return weights

    @property
    def value(self) -> float:
        return total(self.combination * self.model.estimates)

    @property
    def name(self) -> str:
        return f"the deviation for {self.place}"


class OfRows(AtPoint):
    """Of the rows at some levels, which may be those of columns that the model does not use."""

    @cached_property
    def size_and_mean(self) -> tuple[float, float | None]:
        model = self.model
        factors: dict[str, Factor] = {factor.name: factor for factor in model.frame.factors}
        if not self.at.keys() <= factors.keys():
            terms = " + ".join(f"C({unparse(Name(name))})" for name in self.at)
            model = on_same_rows(model, f"{unparse(model.formula.outcome)} ~ {terms}")
            factors = {factor.name: factor for factor in model.factors}
        levels = [factors[name].find(value) for name, value in self.at.items()]
        groups = model.frame.groups([factors[name] for name in self.at])
        group = groups.find(levels)
        return (0.0, None) if group is None else (float(groups.sizes[group]), float(groups.means[group]))


class Mean(OfRows):
    """An observed mean of the outcome."""

    @property
    def value(self) -> float:
        if (mean := self.size_and_mean[1]) is None:
            raise TutorError(
                f"there are no rows for {self.place}, so no mean", "Ask for a prediction instead."
            )
        return mean

    @property
    def name(self) -> str:
        return f"the mean for {self.place}" if self.at else "the sample mean"


class Count(OfRows):
    @property
    def value(self) -> float:
        return self.size_and_mean[0]

    @property
    def name(self) -> str:
        return f"the number of rows for {self.place}" if self.at else "the number of rows used"


@frozen(eq=False)
class Residual(Reading):
    row: int  # from 1, as the data's table shows it

    @property
    def index(self) -> int:
        return self.model.frame.index_of(self.row)

    @property
    def value(self) -> float:
        return float(self.model.residuals[self.index])

    @property
    def name(self) -> str:
        return f"the residual of row {self.row}"


class SumOfSquares(Reading):
    name = "the sum of squared residuals"

    @property
    def value(self) -> float:
        return self.model.sse


class RSquared(Reading):
    name = "R²"

    @property
    def value(self) -> float:
        if self.model.r2 is None:
            raise TutorError("the outcome never varies, so there is no R²", "Use data in which it does.")
        return self.model.r2


@frozen(eq=False)
class Code(OfCoefficient):
    """One entry of the design: a column's value at some levels."""

    at: Mapping[str, Value]

    @property
    def value(self) -> float:
        block = self.model.design.block_of(self.column)
        points = self.model.point(self.at, block.variables)
        return float(block.rows(points, 1)[0, self.column - block.columns.start])

    @property
    def name(self) -> str:
        place = Prediction(self.model, self.at).place or "every row"
        return f"the code for {place} in the column {self.label}"


@frozen(eq=False)
class Partial(OfCoefficient):
    """A row's residual once the other columns are taken out of the outcome, or of the column itself."""

    of_outcome: bool
    row: int

    @cached_property
    def partialled(self) -> Partialled:
        return partial_out(self.model, self.column)

    @property
    def value(self) -> float:
        residuals = self.partialled.y_residuals if self.of_outcome else self.partialled.x_residuals
        return float(residuals[self.model.frame.index_of(self.row)])

    @property
    def name(self) -> str:
        what = self.model.outcome.name if self.of_outcome else self.label
        return f"what the controls leave of {what} in row {self.row}"


@frozen(eq=False)
class OfEstimate(Reading):
    """Of any weighted sum of one model's coefficients, under some kind of standard error."""

    estimate: Quantity
    kind: str = CLASSICAL

    @cached_property
    def test(self) -> TTest:
        estimate = self.estimate if self.estimate.models == (self.model,) else self.estimate.on(self.model)
        if (combination := estimate.combination) is None:
            raise TutorError("this is not made of one model's coefficients", "Use coef(...) or predict(...).")
        if not estimate.is_identified:
            raise TutorError(f"{estimate.name} is not identified", "It has no standard error or test.")
        return covariance(self.model, self.kind).test(combination, estimate.constant)


class StandardError(OfEstimate):
    @property
    def value(self) -> float:
        return self.test.se

    @property
    def name(self) -> str:
        return (
            f"the {'' if self.kind == CLASSICAL else f'{self.kind} '}standard error of {self.estimate.name}"
        )


class TStatistic(OfEstimate):
    @property
    def value(self) -> float:
        return _defined(self.test.t)

    @property
    def name(self) -> str:
        return f"t for {self.estimate.name}"


class PValue(OfEstimate):
    @property
    def value(self) -> float:
        return _defined(self.test.p)

    @property
    def name(self) -> str:
        return f"the p-value of {self.estimate.name}"


@frozen(eq=False)
class Bound(OfEstimate):
    is_upper: bool = False

    @property
    def value(self) -> float:
        return self.test.interval()[self.is_upper]

    @property
    def name(self) -> str:
        return f"the {'upper' if self.is_upper else 'lower'} end of the 95% interval for {self.estimate.name}"


@frozen(eq=False)
class OfTerm(Reading):
    """Of a whole term, or of all that the model adds to a smaller one."""

    against: str | Model

    @cached_property
    def test(self) -> FTest:
        if isinstance(self.against, Model):
            return compare_nested(self.against, self.model)
        return term_test(self.model, self.model.design.find_block(self.against))

    @property
    def subject(self) -> str:
        return self.against if isinstance(self.against, str) else f"{self.model} against {self.against}"


class FStatistic(OfTerm):
    @property
    def value(self) -> float:
        return _defined(self.test.f)

    @property
    def name(self) -> str:
        return f"F for {self.subject}"


class FPValue(OfTerm):
    @property
    def value(self) -> float:
        return _defined(self.test.p)

    @property
    def name(self) -> str:
        return f"the p-value of F for {self.subject}"


@frozen(eq=False)
class ColumnCount(Reading):
    term: str | None = None

    @property
    def value(self) -> float:
        return len(self.model.design.find_block(self.term).columns if self.term else self.model.names)

    @property
    def name(self) -> str:
        return f"the number of columns for {self.term}" if self.term else "the number of columns"


class Rank(Reading):
    name = "the number of independent columns"

    @property
    def value(self) -> float:
        return self.model.rank


class ResidualDf(Reading):
    name = "the residual degrees of freedom"

    @property
    def value(self) -> float:
        return self.model.df


def _defined(statistic: float | None) -> float:
    if statistic is None:
        raise TutorError("this test is not defined", "The fit is exact, or there is nothing left to test.")
    return statistic
