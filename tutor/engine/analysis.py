"""A fit together with the tests that were asked of it: what a report is made from."""

from collections.abc import Sequence
from functools import cached_property

from tutor.engine.changes import constrain, on_same_rows
from tutor.engine.constraints import parse_combination
from tutor.engine.formula import columns_in
from tutor.engine.fwl import Partialled, partial_out
from tutor.engine.inference import (
    CLASSICAL,
    CLUSTER,
    Covariance,
    FTest,
    TTest,
    compare_nested,
    covariance,
    se_kind,
    term_test,
)
from tutor.engine.model import Model, fit
from tutor.engine.numbers import total
from tutor.engine.parser import parse
from tutor.engine.syntax import Items
from tutor.engine.table import Table, Vector
from tutor.errors import TutorError
from tutor.values import frozen


@frozen
class Request:
    """What to fit and test, as it was typed."""

    formula: str
    se: str = CLASSICAL
    constraints: Sequence[str] = ()
    combinations: Sequence[str] = ()
    against: str | None = None
    fwl: str | None = None

    @property
    def columns(self) -> list[str] | None:
        """The columns of the data that it reads. None if a `.` stands for them all."""
        try:
            formulas = Items(tuple(parse(text) for text in (self.formula, self.against) if text is not None))
        except TutorError:
            return None  # the fit raises it again, with a remedy that knows the columns' names
        names, kind = columns_in(formulas), se_kind(self.se)
        cluster = [kind.removeprefix(CLUSTER)] if kind.startswith(CLUSTER) else []
        return None if "." in names else names + cluster


@frozen
class Estimate:
    """A coefficient, or a combination of them. It has no `test` without residual degrees of freedom."""

    name: str
    value: float
    is_identified: bool
    test: TTest | None


@frozen(eq=False)
class Analysis:
    """`spread` is None if there are no residual degrees of freedom."""

    model: Model
    spread: Covariance | None
    coefficients: tuple[Estimate, ...]
    combinations: tuple[Estimate, ...]
    against: tuple[Model, FTest] | None
    fwl: Partialled | None

    @property
    def robust(self) -> Covariance | None:
        return self.spread if self.spread and self.spread.kind != CLASSICAL else None

    @cached_property
    def terms(self) -> list[tuple[str, FTest]]:
        """The F test of each term, where there are any."""
        if self.spread is None or self.model.constraints:
            return []
        blocks = [block for block in self.model.design.blocks if block.parts]
        return [(block.name, term_test(self.model, block, self.spread)) for block in blocks]


def analyse(request: Request, table: Table) -> Analysis:
    model = fit(request.formula, table)
    for equation in request.constraints:
        model = constrain(model, equation)
    spread = covariance(model, request.se) if model.df else None

    def estimate(name: str, weights: Vector, constant: float = 0.0) -> Estimate:
        test = spread.test(weights, constant) if spread else None
        value = test.estimate if test else total([*(weights * model.estimates), constant])
        return Estimate(name, value, model.solution.identifies(weights), test)

    other = None if request.against is None else on_same_rows(model, request.against)
    return Analysis(
        model,
        spread,
        tuple(estimate(name, model.unit(column)) for column, name in enumerate(model.names)),
        tuple(estimate(text, *parse_combination(text, model.design)) for text in request.combinations),
        (other, compare_nested(other, model, request.se)) if other else None,
        None if request.fwl is None else partial_out(model, model.design.find(request.fwl)),
    )
