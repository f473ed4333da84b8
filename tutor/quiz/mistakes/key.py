"""A question's key as the rules see it, and what a rule hands back."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from tutor.engine.changes import recode, with_terms
from tutor.engine.codings import Coding
from tutor.engine.comparison import Dimension, variables_of
from tutor.engine.design import INTERCEPT, Block
from tutor.engine.frame import Groups
from tutor.engine.model import Model
from tutor.engine.numbers import spell
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.quantity_shape import Shape, are_same, shape_of
from tutor.engine.readings import Coefficient
from tutor.engine.table import Matrix, Vector
from tutor.errors import TutorError
from tutor.quiz.mistakes.wording import describe
from tutor.values import frozen

# Past these a rule gives fewer values, or none. Marking must be instant, and many values would name guesses.
MOST_VARIANTS = 4  # baselines, controls or terms that one rule tries
MOST_CODED = 24  # levels of a factor that is given other codes
MOST_COLUMNS = 64  # of a model that is fitted again
MOST_CELLS = 5_000
MOST_ROWS = 25_000  # where a rule has to go back to the rows

EFFECT_CODINGS = ("Sum", "Weighted")


class Slip(NamedTuple):
    """A wrong value (None if the data does not decide it), a noun phrase for it, and the way on."""

    value: float | None
    equals: str
    pointer: str


Slips: TypeAlias = Iterator[Slip]


class Gap(NamedTuple):
    """One group minus another."""

    shape: Shape
    groups: Groups
    plus: int
    minus: int


def slip(shape: Shape, pointer: str) -> Slip:
    """The answer to a neighbouring question, which names itself."""
    return Slip(shape.value, describe(shape), pointer)


@frozen(eq=False)
class Key:
    quantity: Quantity
    roles: Mapping[str, str]
    _refits: dict[tuple[Block, ...], Model] = field(default_factory=dict)

    @property
    def value(self) -> float:
        return self.quantity.value

    @cached_property
    def reading(self) -> Reading | None:
        return self.quantity.reading

    @property
    def model(self) -> Model:
        """For observed means that their own model does not fit, one that does."""
        return self.shape.model if self.shape else self.quantity.models[0]

    @cached_property
    def shape(self) -> Shape | None:
        with suppress(TutorError):  # means by a column that cannot be a factor
            return shape_of(self.quantity)
        return None

    @cached_property
    def combination(self) -> Vector | None:
        """Its weights on its own model's coefficients, even if it was spelt as observed means."""
        if self.shape and self.shape.model in self.quantity.models:
            return self.shape.combination
        return None if self.quantity.constant else self.quantity.combination

    @property
    def terms_added(self) -> Vector | None:
        """Its combination, unless it takes an average, which no one finds by adding up printed terms."""
        shape = self.shape
        groups = [one for one in shape.weights if isinstance(one, Groups)] if shape else []
        is_plain = not shape or all(shape.ends(one) or shape.level(one) is not None for one in groups)
        return self.combination if is_plain else None

    @cached_property
    def column(self) -> int | None:
        """The coefficient that it is, however it was spelt."""
        if isinstance(self.reading, Coefficient):
            return self.reading.column
        if self.combination is None:
            return None
        column = int(self.combination.argmax())
        return column if are_same(self.combination, self.model.unit(column)) else None

    @property
    def is_intercept(self) -> bool:
        return self.column is not None and self.model.names[self.column] == INTERCEPT

    @property
    def asks_coefficient(self) -> bool:
        return isinstance(self.reading, Coefficient)

    @cached_property
    def gap(self) -> Gap | None:
        match self.shape:
            case Shape(moved=[Groups() as groups]) if ends := self.shape.ends(groups):
                return Gap(self.shape, groups, *ends)
        return None

    def coding(self, dimension: Dimension) -> Coding | None:
        """None for a number, or for dummies that the data brings."""
        first = variables_of(dimension)[0]
        return next((coding for one, coding in self.model.design.codings.items() if one is first), None)

    def coded(self, dimension: Dimension, *names: str) -> Coding | None:
        """Its coding, if that has one of these names."""
        coding = self.coding(dimension)
        return coding if coding and coding.name in names else None

    def without(self, dropped: Iterable[Block]) -> Model:
        """The model less some terms."""
        gone = set(dropped)
        kept = tuple(block for block in self.model.design.blocks if block.term and block not in gone)
        if kept not in self._refits:
            self.check_refit(sum(len(block.columns) for block in kept))
            terms = [block.term for block in kept]
            self._refits[kept] = with_terms(self.model, terms, self.model.solution.has_constant)
        return self._refits[kept]

    def with_codes(self, groups: Groups, codes: Matrix) -> Model:
        """The model with a row of `codes` for each level of a factor."""
        if len(groups.factors) > 1 or len(groups) > MOST_CODED:
            raise TooLargeError
        self.check_refit(len(self.model.names))
        model = self.model if self.model.formula.intercept else self.without(())  # else codes are ignored
        rows = (f"[{', '.join(map(spell, row))}]" for row in np.reshape(codes, (len(groups), -1)).tolist())
        return recode(model, groups.factors[0].name, f"[{', '.join(rows)}]")

    def check_refit(self, columns: int) -> None:
        if columns > MOST_COLUMNS or len(self.model.frame.cells.sizes) > MOST_CELLS:
            raise TooLargeError

    def check_rows(self) -> None:
        if len(self.model.frame.original) > MOST_ROWS:
            raise TooLargeError


class TooLargeError(TutorError):
    """Ends a rule, which keeps the values that it has given so far."""

    def __init__(self) -> None:
        super().__init__("this wrong value would take too long to find", "Do without it.")


def blocks_with(model: Model, *dimensions: Dimension) -> list[Block]:
    """The terms that hold any of these dimensions."""
    variables = {variable for one in dimensions for variable in variables_of(one)}
    return [block for block in model.design.blocks if not variables.isdisjoint(block.variables)]
