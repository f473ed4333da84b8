"""Writing one question about a model, as lesson source in which the data's names stay text."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from tutor.course.evaluator import Evaluator
from tutor.engine.codings import TREATMENT
from tutor.engine.decimals import decimals_on_scale
from tutor.engine.formula import Predictor, Term
from tutor.engine.model import Model
from tutor.engine.numbers import decimals_for, listed, rounded, show
from tutor.engine.parser import parse
from tutor.engine.syntax import Call, Literal, Name, Node, names_in, quote, unparse
from tutor.engine.table import Value
from tutor.engine.variables import Factor
from tutor.values import frozen

MODEL = "m"  # what the source calls the model that is practised

# These keep a question and its figure within 80 by 24.
MOST_ROWS = 8
MOST_PREDICTORS = 3

_T = TypeVar("_T")


class UnsuitedError(Exception):
    """The model, or what was picked from it, has no question of this sort."""


@frozen
class Draft:
    """The keys of a `question` block, less its id."""

    concept: str
    ask: str
    given: str = ""
    answer: str = ""
    decimals: int | None = None
    unidentified: str = ""
    choices: str = ""
    hints: str = ""


class Sketch:
    """The `let` lines of one question, each worked out as it is written."""

    def __init__(self, model: Model, random: Random) -> None:
        self.model, self.random = model, random
        self.lets: list[str] = []
        self.values: dict[str, object] = {MODEL: model}

    def let(self, name: str, expression: str) -> object:
        self.values[name] = Evaluator(self.values.__getitem__).value(parse(expression))
        self.lets.append(f"{name} = {expression}")
        return self.values[name]

    def let_model(self, name: str, expression: str) -> Model:
        model = self.let(name, expression)
        assert isinstance(model, Model)
        return model

    def value(self, expression: str) -> str:
        """An expression as prose holds it. Braces in one of the data's names would end it early."""
        if "}}" in expression:
            self.let(name := f"value{len(self.lets)}", expression)
            expression = name
        return f"{{{{ {expression} }}}}"

    def say(self, text: str) -> str:
        return self.value(quote(text))

    def pick(self, items: Iterable[_T]) -> _T:
        return self.pick_several(items, 1)[0]

    def pick_several(self, items: Iterable[_T], count: int) -> list[_T]:
        if len(items := list(items)) < count:
            raise UnsuitedError
        return self.random.sample(items, count)

    def padded(self, needed: Iterable[_T], others: Iterable[_T], count: int) -> list[_T]:
        """What is needed, among others, so that a table does not point to the answer."""
        needed = list(dict.fromkeys(needed))
        spare = [one for one in others if one not in needed]
        return needed + self.random.sample(spare, min(max(count - len(needed), 0), len(spare)))

    def levels(self, predictor: Predictor) -> tuple[str, ...]:
        """None, for a number."""
        variable = self.model.frame.variables[predictor]
        return variable.levels if isinstance(variable, Factor) else ()

    def a_factor(self, least_levels: int = 2) -> Term:
        predictors = self.model.formula.predictors
        return (self.pick(one for one in predictors if len(self.levels(one)) >= least_levels),)

    def somewhere(self, model: Model) -> dict[str, Value]:
        """The predictors of one of the rows, with round numbers."""
        row = self.random.randrange(model.n)
        at: dict[str, Value] = {one.name: one.levels[int(one.codes[row])] for one in model.factors}
        columns = {one.name for one in model.measures if isinstance(one.source, Name)}
        for measure in model.measures:
            if measure.name in columns or not columns.issuperset(names_in(measure.source)):
                near = rounded(float(measure.values[row]), decimals_for(float(measure.values.std()), 2))
                at[measure.name] = float(show(near))
        return at

    def own_or_part(self) -> tuple[Model, str]:
        """The model as it was typed, or else one from `fit`; and its name in the source."""
        if len(self.model.variables) <= MOST_PREDICTORS and self.random.random() < 0.5:
            return self.model, MODEL
        return self.fit(self.terms()), "part"

    def terms(self) -> list[Term]:
        """The model's terms; of a long model, those among a few of its predictors."""
        formula = self.model.formula
        kept = self.padded(self.pick(formula.terms), formula.predictors, MOST_PREDICTORS)
        return [term for term in formula.terms if set(term) <= set(kept)]

    def fit(self, terms: Sequence[Term]) -> Model:
        """Some of the model's terms, on its rows, with an intercept and dummy coding from any baseline."""
        predictors = dict.fromkeys(predictor for term in terms for predictor in term)
        baselines = {one: self._any_baseline(one) for one in predictors if one.is_factor}
        return self.let_model("part", f"refit({MODEL}, {quote(self.formula(terms, baselines))})")

    def formula(
        self, terms: Iterable[Term], codings: Mapping[Predictor, Node] | None = None, intercept: bool = True
    ) -> str:
        coded = codings or {}
        respelt = (tuple(replace(one, coding=coded.get(one, TREATMENT)) for one in term) for term in terms)
        return self.model.formula.with_terms(respelt, intercept)

    def introduce(self, model: Model) -> str:
        """The sentence that says which model a question is about, and how it is coded."""
        own = self.model.formula
        is_plain = own.intercept and all(one.coding == TREATMENT for one in own.predictors)
        is_as_typed = model is self.model or (is_plain and model.formula.terms == own.terms)
        formula = str(own) if is_as_typed else self.formula(model.formula.terms)
        codings = {factor: model.design.coding_in_use(factor) for factor in model.factors}
        baselines, others = [], []
        for factor, coding in codings.items():
            base = None if coding is None or coding.base is None else factor.labels[coding.base]
            if coding and base and coding.name == "Treatment":
                baselines.append(base)
            elif coding:
                others.append(f"{coding.title} of {factor.name}" + (f" that omits {base}" if base else ""))
        said = [f"baseline{'s' * (len(baselines) > 1)} {listed(baselines)}"] * bool(baselines) + others
        return f"The model is {self.say(formula)}{', with ' + self.say(listed(said)) if said else ''}."

    def named(self, model: Model, column: int) -> str:
        is_intercept = not model.design.block_of(column).parts
        return "the intercept" if is_intercept else f"the coefficient on {self.say(model.names[column])}"

    def coefficients(self, model: Model, needed: Iterable[int], name: str = "part") -> str:
        """A figure of the coefficients that are needed, and of as many others as there is room for."""
        columns = self.padded(needed, filter(model.is_identified, range(len(model.names))), MOST_ROWS)
        if len(columns) > MOST_ROWS:
            raise UnsuitedError
        return f"coefficients({name}, only={strings(model.names[column] for column in sorted(columns))})"

    def cells(self, model: Model, needed: Mapping[Factor, Sequence[int]]) -> str:
        """A figure of the means at the levels that are needed, and at as many others as there is room for."""
        sizes = [len(factor.levels) for factor in model.factors]
        is_small = len(sizes) < 3 and sizes[0] < MOST_ROWS and math.prod(sizes[1:]) <= 3
        # The whole table has the usual decimals: two, or three digits of a mean below 1.
        if is_small and (self.decimals(model) <= 2 or abs(model.groups.means).max() < 1):
            return "cells(part)"
        room = MOST_ROWS - 1 if len(sizes) == 1 else 2
        kept = {f: sorted(self.padded(needed[f], range(len(f.levels)), room)) for f in model.factors}
        chosen = (f"{keyword(f.name)}={strings(f.levels[i] for i in levels)}" for f, levels in kept.items())
        return f"cells(part, {', '.join(chosen)})"

    def decimals(self, model: Model, column: int | None = None) -> int:
        return decimals_on_scale(
            model, frozenset() if column is None else model.design.block_of(column).product
        )

    def _any_baseline(self, predictor: Predictor) -> Node:
        return Call(Name("Treatment"), (Literal(self.pick(self.levels(predictor))),))


def keyword(name: str) -> str:
    return unparse(Name(name))


def strings(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(quote, texts))}]"


def point(at: Mapping[str, Value]) -> str:
    """Values as the arguments of `predict`."""
    return ", ".join(f"{keyword(name)}={unparse(Literal(value))}" for name, value in at.items())


def coef(name: str, model: Model, column: int) -> str:
    return f"coef({name}, {quote(model.names[column])})"
