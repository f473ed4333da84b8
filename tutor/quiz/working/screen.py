"""What a learner can see beside the question, which decides the route that the working takes."""

from dataclasses import replace

from tutor.course.tables.data import MOST_ROWS
from tutor.engine.model import Model
from tutor.engine.quantity import Reading
from tutor.quiz.working.step import Step
from tutor.values import frozen

ROWS = ("table", "rows")
MEANS = ("cells", "plot")
COEFFICIENTS = ("coefficients", "printout", "equation", "compare")
SQUARES = ("anova", "compare", "rows")
WITH_NUMBERS = frozenset([*ROWS, *MEANS, *COEFFICIENTS, *SQUARES, "algebra", "fwl"])

_CALLED = {
    "table": "the table of data",
    "rows": "the table of rows",
    "cells": "the table of means",
    "plot": "the plot",
    "coefficients": "the table of coefficients",
    "printout": "the printout",
    "equation": "the equation",
    "compare": "the comparison of the models",
    "anova": "the table of sums of squares",
    "design": "the design matrix",
    "codes": "the table of codes",
    "algebra": "the matrices",
    "fwl": "the three regressions",
}


@frozen
class Screen:
    """`figures` are named as in a lesson. They are of `models`, if known, and hide what is `asked`."""

    figures: frozenset[str]
    models: tuple[Model, ...]
    asked: Reading | None
    rounds_codes: bool = False  # as a learner does who copies a code as -1.23, and not -146/119

    def only(self, *figures: str) -> "Screen":
        return replace(self, figures=self.figures.intersection(figures))

    def source(self, *figures: str) -> str:
        """What to call the first of these figures that is shown; empty if none is."""
        return next((_CALLED[figure] for figure in figures if figure in self.figures), "")

    def look_up(self, reading: Reading, *figures: str) -> Step:
        return Step(reading.name, reading.value, source=self.source(*figures))

    def gives(self, reading: Reading, *figures: str) -> bool:
        """Whether a number can be read off, from one of these figures or from the question's own words."""
        return reading is not self.asked and (bool(self.source(*figures)) or self.is_in_words)

    def lists_rows(self, model: Model) -> bool:
        return bool(self.source(*ROWS)) and model.n <= MOST_ROWS

    @property
    def is_in_words(self) -> bool:
        """With no figure to give them, the numbers must be in the question's text."""
        return self.figures.isdisjoint(WITH_NUMBERS)

    def printed_models(self, model: Model) -> tuple[Model, ...]:
        """The models whose coefficients may be on the screen, best first."""
        if not self.source(*COEFFICIENTS) and not self.is_in_words:
            return ()
        if self.models:
            return tuple(sorted(self.models, key=lambda one: one is not model))
        return (model, model.origin) if model.origin else (model,)
