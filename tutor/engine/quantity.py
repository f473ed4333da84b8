"""Numbers that remember how they were made, and so can bring their own hints, solutions and mistakes."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Self

import numpy as np

from tutor.engine.model import Model
from tutor.engine.numbers import same, show_sum, total
from tutor.engine.solver import without_noise
from tutor.engine.table import Vector
from tutor.values import frozen


@frozen(eq=False)
class Reading(ABC):
    """One number read off a model. Each kind is a subclass, in `readings`."""

    model: Model

    @property
    @abstractmethod
    def value(self) -> float: ...

    @property
    @abstractmethod
    def name(self) -> str:
        """A noun phrase: "the intercept", "the mean for night"."""

    @property
    def combination(self) -> Vector | None:
        """The weights on the model's coefficients that give it, if there are any."""
        return None

    def on(self, model: Model) -> Self:
        """The same thing, asked of another model."""
        return replace(self, model=model)

    @property
    def quantity(self) -> "Quantity":
        return Quantity(self.value, ((1.0, self),))


@frozen(eq=False)
class Quantity:
    """A weighted sum of readings, plus a constant. With no readings it is a bare number."""

    value: float
    terms: tuple[tuple[float, Reading], ...] = ()

    @property
    def constant(self) -> float:
        return total([self.value, *(-weight * reading.value for weight, reading in self.terms)])

    @property
    def reading(self) -> Reading | None:
        """The reading that this is, if it is just one."""
        is_one = len(self.terms) == 1 and self.terms[0][0] == 1 and not self.constant
        return self.terms[0][1] if is_one else None

    @property
    def models(self) -> tuple[Model, ...]:
        return tuple(dict.fromkeys(reading.model for _, reading in self.terms))

    @property
    def name(self) -> str:
        return show_sum([*((weight, reading.name) for weight, reading in self.terms), (self.constant, "")])

    @property
    def combination(self) -> Vector | None:
        """Its weights on the coefficients, if it is made of those of one model and nothing else."""
        is_linear = len(self.models) == 1 and all(r.combination is not None for _, r in self.terms)
        return self._weights_in(self.models[0]) if is_linear else None

    @property
    def is_identified(self) -> bool:
        """False if equally good fits disagree on it. Its value then rests on which columns were omitted."""
        return all(model.solution.identifies(self._weights_in(model)) for model in self.models)

    def on(self, model: Model) -> "Quantity":
        return sum(
            (reading.on(model).quantity * weight for weight, reading in self.terms), Quantity(self.constant)
        )

    def __float__(self) -> float:
        return self.value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quantity | float | int) and same(self.value, float(other))

    def __add__(self, other: "Quantity") -> "Quantity":
        weights = {reading: weight for weight, reading in self.terms}
        for weight, reading in other.terms:
            weights[reading] = total([weights.get(reading, 0), weight])
        terms = tuple((weight, reading) for reading, weight in weights.items() if weight)
        return Quantity(total([self.value, other.value]), terms)

    def __sub__(self, other: "Quantity") -> "Quantity":
        return self + other * -1

    def __mul__(self, factor: float) -> "Quantity":
        terms = tuple((weight * factor, reading) for weight, reading in self.terms) if factor else ()
        return Quantity(self.value * factor + 0.0, terms)

    def __truediv__(self, divisor: float) -> "Quantity":
        terms = tuple((weight / divisor, reading) for weight, reading in self.terms)
        return Quantity(self.value / divisor + 0.0, terms)

    def _weights_in(self, model: Model) -> Vector:
        rows = [
            weight * combination
            for weight, reading in self.terms
            if reading.model is model and (combination := reading.combination) is not None
        ]
        return without_noise(np.ones(len(rows)), np.reshape(rows, (len(rows), len(model.names))))
