"""Wrong answers made as a learner would make them, with numpy and statsmodels on the rows.

Nothing here calls the rules or the engine's arithmetic. It takes from a model its data, terms and codes, and
from a key which readings it adds up.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce, singledispatch
from math import exp, hypot, prod

import numpy as np
from statsmodels.regression.linear_model import OLS

from tutor.engine import adjustment, percentages, readings
from tutor.engine.model import Model
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.variables import Factor

Planted = Iterator[tuple[str, float]]  # a mistake's name, and its value


@dataclass(frozen=True)
class Fit:
    """Least squares on terms. A term is its parts; a part is a variable and, for a factor, its codes."""

    y: np.ndarray
    terms: tuple

    @classmethod
    def of(cls, model: Model) -> "Fit":
        terms = tuple(tuple((part.variable, part.codes) for part in b.parts) for b in model.design.blocks)
        return cls(model.outcome.values, terms)

    @cached_property
    def blocks(self) -> list[np.ndarray]:
        def times(left: np.ndarray, part: tuple) -> np.ndarray:
            variable, codes = part
            right = codes[variable.codes] if isinstance(variable, Factor) else variable.values[:, None]
            return np.hstack([left * column[:, None] for column in right.T])

        return [reduce(times, term, np.ones((len(self.y), 1))) for term in self.terms]

    @cached_property
    def x(self) -> np.ndarray:
        return np.hstack(self.blocks)

    @cached_property
    def b(self) -> np.ndarray:
        return np.linalg.lstsq(self.x, self.y, rcond=1e-10)[0]

    @property
    def variables(self) -> list[set]:
        return [{variable for variable, _ in term} for term in self.terms]

    def coefficients(self, variables: set) -> np.ndarray:
        ends = np.cumsum([block.shape[1] for block in self.blocks])
        return np.split(self.b, ends)[self.variables.index(variables)]

    def coded(self, factor: Factor, codes: np.ndarray) -> "Fit":
        terms = (tuple((one, codes if one is factor else old) for one, old in term) for term in self.terms)
        return replace(self, terms=tuple(terms))

    def keeping(self, is_kept) -> "Fit":
        kept = (term for term, its in zip(self.terms, self.variables, strict=True) if is_kept(its))
        return replace(self, terms=tuple(kept))

    def left_of(self, values: np.ndarray, column: int) -> np.ndarray:
        others = np.delete(self.x, column, axis=1)
        return values - others @ np.linalg.lstsq(others, values)[0]


def plant(key: Quantity) -> list[tuple[str, float]]:
    """Every mistake that this file knows how to make on a key. There may be none."""
    if not key.is_identified:
        found = _unidentified(key)
    else:
        found = _of_reading(key.reading) if key.reading else _of_sum(key)
    return [(name, float(value)) for name, value in found if np.isfinite(value)]


def dummies(factor: Factor, base: int) -> np.ndarray:
    return np.delete(np.eye(len(factor.levels)), base, axis=1)


def means(model: Model, factor: Factor) -> np.ndarray:
    return np.bincount(factor.codes, model.outcome.values) / np.bincount(factor.codes)


def coding_of(model: Model, variable) -> tuple[str, int | None]:
    """A factor's scheme, and the level that has no column."""
    if not isinstance(variable, Factor):
        return "", None
    coding = model.design.codings.get(variable)
    return (coding.name, coding.base) if coding else ("Treatment", 0)


def _unidentified(key: Quantity) -> Planted:
    yield "number-for-unidentified", 0
    if key.combination is not None and not key.models[0].constraints:
        yield "number-for-unidentified", key.combination @ Fit.of(key.models[0]).b + key.constant


def _of_sum(key: Quantity) -> Planted:
    weights, parts = [weight for weight, _ in key.terms], [reading for _, reading in key.terms]
    kinds = {type(part) for part in parts}
    if key.constant or len(key.models) != 1:
        return
    if sorted(weights) in ([-1, 1], [-1, -1, 1, 1]) and len(kinds) == 1:
        yield "sign-reversed", -key.value
    if kinds == {readings.Coefficient}:
        terms = {part.model.design.block_of(part.column) for part in parts}
        if sorted(weights) == [-1, 1] and len(terms) == 1:
            yield "non-baseline-pair", parts[weights.index(1)].value
            yield "non-baseline-pair", parts[0].value + parts[1].value
        elif min(weights) > 0 and len(terms) == len(parts) > 1:
            for weight, part in key.terms:
                name = "forgot-intercept" if part.label == "Intercept" else "term-left-out"
                yield name, key.value - weight * part.value
    elif kinds <= {readings.Prediction, readings.Mean} and sorted(weights) == [-1, 1]:
        yield "level-for-gap", parts[weights.index(1)].value
    elif kinds <= {readings.Prediction, readings.Mean} and sorted(weights) == [-1, -1, 1, 1]:
        yield "single-difference", weights[0] * parts[0].value + weights[1] * parts[1].value


@singledispatch
def _of_reading(reading: Reading) -> Planted:
    return iter(())


@_of_reading.register
def _(key: readings.Coefficient) -> Planted:
    model = key.model
    if model.constraints or model.rank < len(model.names):
        return
    block = model.design.block_of(key.column)
    index = key.column - block.columns.start
    if not model.formula.intercept:
        if block.parts[0].is_in_full and len(block.parts) == 1 and index:
            yield "no-intercept-is-new-model", key.value - Fit.of(model).b[block.columns.start]
    elif not block.parts:
        yield from _of_intercept(model)
    else:
        yield "sign-reversed", -key.value
        yield from _with_other_terms(key, set(block.variables), index)
        if len(block.parts) == 1 and isinstance(block.variables[0], Factor):
            yield from _of_level(key, block.variables[0], index)


def _of_intercept(model: Model) -> Planted:
    fit, y = Fit.of(model), model.outcome.values
    schemes = {coding_of(model, factor)[0] for factor in model.factors}
    if schemes - {"Weighted"}:
        yield "intercept-is-overall-mean", y.mean()
    if schemes == {"Weighted"} and len(model.variables) == 1:
        yield "wrong-centre", means(model, model.factors[0]).mean()
    if schemes != {"Treatment"} or len(model.groupings) < len(model.factors):
        return
    for factor in model.factors:
        count, base = len(factor.levels), coding_of(model, factor)[1]
        other = count - 1 if base != count - 1 else 0
        yield "wrong-baseline", fit.coded(factor, dummies(factor, other)).b[0]
        numbers = 1 + dummies(factor, base) if count == 2 else np.arange(1.0, count + 1)[:, None]
        yield "coded-one-two", fit.coded(factor, numbers).b[0]
    at_baseline = np.all([factor.codes == coding_of(model, factor)[1] for factor in model.factors], axis=0)
    if at_baseline.any() and not model.fits_every_mean:
        yield "observed-for-fitted", y[at_baseline].mean()


def _with_other_terms(key: readings.Coefficient, own: set, index: int) -> Planted:
    """Mistakes about a coefficient's controls, the products above it and the terms below it."""
    model, fit = key.model, Fit.of(key.model)
    if len(model.groupings) < len(model.factors) or (
        len(own) > 1 and any({v} not in fit.variables for v in own)
    ):
        return
    tied = set().union(*(term for term in fit.variables if own <= term))
    if tied > own:
        yield (
            "lower-term-is-average",
            fit.keeping(lambda term: len(term) <= len(own)).coefficients(own)[index],
        )
    elif set(model.variables) - own:
        yield "raw-for-adjusted", fit.keeping(lambda term: term <= own).coefficients(own)[index]
        slope = np.polyfit(fit.x[:, key.column], fit.left_of(fit.y, key.column), 1)[0]
        yield "residualise-y-only", slope
    if len(own) > 1 and all(coding_of(model, one)[0] in ("Treatment", "") for one in own):
        parts = model.design.column_parts[key.column]
        for variable, part in zip(model.design.block_of(key.column).variables, parts, strict=True):
            lower = ":".join(one for one in parts if one != part)
            if isinstance(variable, Factor) and lower in model.names and len(own) < 4:
                name = "product-is-total" if len(own) == 2 else "three-way-misread"
                yield name, key.value + fit.b[model.names.index(lower)]


def _of_level(key: readings.Coefficient, factor: Factor, index: int) -> Planted:
    model, fit = key.model, Fit.of(key.model)
    (scheme, base), mean, count = coding_of(model, factor), means(model, factor), len(factor.levels)
    if any(factor in term and len(term) > 1 for term in fit.variables):
        return
    if scheme == "Helmert":
        yield "codes-are-weights", (index + 2) * key.value
    elif scheme in ("Comparisons", "Diff") and not key.label.startswith(f"{factor.name}[other"):
        weights = np.linalg.inv(np.column_stack([np.ones(count), model.design.codings[factor].codes]))[1:].T
        yield "codes-are-weights", fit.coded(factor, weights).coefficients({factor})[index]
    if base is None or len(model.groupings) < len(model.factors):
        return
    level = index + (index >= base)
    if len(model.variables) == 1:
        yield "level-for-gap", mean[level]
    if scheme in ("Sum", "Weighted"):
        yield (
            "effect-code-is-full-gap",
            fit.coded(factor, dummies(factor, base)).coefficients({factor})[index],
        )
        if len(model.variables) == 1:
            yield "wrong-centre", mean[level] - (fit.y.mean() if scheme == "Sum" else mean.mean())
    elif scheme == "Treatment":
        yield "gap-from-overall-mean", mean[level] - fit.y.mean()
        yield from _of_strata(model, factor, level, base)
        if count > 2:
            yield "versus-everyone-else", mean[level] - fit.y[factor.codes != level].mean()
            line = fit.coded(factor, np.arange(count, dtype=float)[:, None])
            yield "codes-as-quantities", line.coefficients({factor})[0] * (level - base)
        for other in {0, count - 1} - {level, base}:
            refit = fit.coded(factor, dummies(factor, other))
            yield "wrong-baseline", refit.coefficients({factor})[level - (level > other)]


def _of_strata(model: Model, factor: Factor, level: int, base: int) -> Planted:
    if len(model.variables) == len(model.factors) == 2:
        y, control = model.outcome.values, next(one for one in model.factors if one is not factor)
        sides = [
            [y[(control.codes == stratum) & (factor.codes == side)] for side in (level, base)]
            for stratum in range(len(control.levels))
        ]
        if len(both := [(one, other) for one, other in sides if len(one) and len(other)]) > 1:
            gaps = [one.mean() - other.mean() for one, other in both]
            yield "wrong-stratum-weights", np.mean(gaps)
            yield "wrong-stratum-weights", np.average(gaps, weights=[len(a) + len(b) for a, b in both])


@_of_reading.register
def _(key: readings.Prediction) -> Planted:
    model = key.model
    schemes = {coding_of(model, factor)[0] for factor in model.factors}
    if model.constraints or model.rank < len(model.names) or not model.formula.intercept or not schemes:
        return
    parts = key.combination * Fit.of(model).b
    yield "forgot-intercept", key.value - parts[0]
    for column in np.flatnonzero(key.combination)[1:] if schemes == {"Treatment"} else ():
        yield "term-left-out", key.value - parts[column]
    point = model.point(key.at, model.factors)
    in_cell = np.all([factor.codes == point[factor][0] for factor in model.factors], axis=0)
    if in_cell.any() and not model.fits_every_mean:
        yield "observed-for-fitted", model.outcome.values[in_cell].mean()


@_of_reading.register
def _(key: readings.Effect) -> Planted:
    (name, level), model = next(iter(key.at.items())), key.model
    factor = model.factor(name)
    scheme, base = coding_of(model, factor)
    if scheme in ("Sum", "Weighted") and factor.levels[base] == level:
        printed = Fit.of(model).coefficients({factor}).sum()
        for value in (0, printed, -printed)[: 2 + (scheme == "Weighted")]:
            yield "omitted-effect", value


@_of_reading.register
def _(key: readings.Code) -> Planted:
    variables = key.model.design.block_of(key.column).variables
    if len(variables) == 1 and coding_of(key.model, variables[0])[0] == "Weighted" and key.value < 0:
        yield "weight-ratio-inverted", 1 / key.value
        yield "weight-ratio-inverted", -1


@_of_reading.register
def _(key: readings.Residual) -> Planted:
    y = key.model.outcome.values
    yield "residual-from-wrong-place", -key.value
    if key.model.variables:
        yield "residual-from-wrong-place", y[key.index] - y.mean()


@_of_reading.register
def _(key: readings.SumOfSquares) -> Planted:
    if key.model.variables:
        yield "residual-from-wrong-place", key.model.outcome.values.var() * key.model.n


@_of_reading.register
def _(key: readings.RSquared) -> Planted:
    if not key.model.formula.intercept and key.model.factors:
        fit = Fit.of(key.model)
        yield "no-intercept-is-new-model", 1 - np.sum((fit.y - fit.x @ fit.b) ** 2) / np.sum(fit.y**2)


@_of_reading.register
def _(key: readings.ColumnCount) -> Planted:
    design = key.model.design
    blocks = [design.find_block(key.term)] if key.term else design.blocks
    full = sum(prod(len(one.levels) for one in b.variables if isinstance(one, Factor)) for b in blocks)
    if full > key.value:
        yield "one-dummy-per-level", full


@_of_reading.register
def _(key: readings.ResidualDf) -> Planted:
    model = key.model
    if len(model.variables) == len(model.factors) == 1 and model.formula.intercept:
        yield "one-dummy-per-level", model.n - len(model.factors[0].levels) - 1


@_of_reading.register
def _(key: readings.Partial) -> Planted:
    yield "residual-from-wrong-place", -key.value


@_of_reading.register
def _(key: readings.TStatistic) -> Planted:
    yield "sign-reversed", -key.value


@_of_reading.register
def _(key: readings.StandardError) -> Planted:
    model, weights = key.model, key.estimate.combination
    if (
        weights is None
        or key.estimate.models != (model,)
        or model.constraints
        or model.rank < len(model.names)
    ):
        return
    fit, used = Fit.of(model), np.flatnonzero(weights)
    classical = OLS(fit.y, fit.x).fit()
    if key.kind != "classical":
        yield "pooled-standard-error", np.sqrt(weights @ classical.cov_params() @ weights)
    elif len(used) == 2:
        yield "covariance-ignored", hypot(*(weights * classical.bse)[used])
    elif len(used) == 1 and used[0] and len(model.variables) == len(fit.terms) - 1 > 1:
        short = OLS(fit.left_of(fit.y, used[0]), fit.left_of(fit.x[:, used[0]], used[0])).fit()
        yield "fwl-standard-error", short.bse[0]


@_of_reading.register
def _(key: readings.FPValue) -> Planted:
    if isinstance(key.against, str) and len(columns := key.model.design.find_block(key.against).columns) > 1:
        fit = Fit.of(key.model)
        yield "stars-judge-factor", OLS(fit.y, fit.x).fit().pvalues[columns].min()


@_of_reading.register
def _(key: adjustment.RawGap) -> Planted:
    if len(key.model.variables) > 1:
        yield "bias-sign", 2 * Fit.of(key.model).b[key.column] - key.value


@_of_reading.register
def _(key: adjustment.Carried) -> Planted:
    yield "sign-reversed", -key.value


@_of_reading.register
def _(key: adjustment.StratumWeight) -> Planted:
    controls = [factor for factor in key.model.factors if factor.name != key.factor]
    point = key.model.point(key.at, controls)
    yield "wrong-stratum-weights", np.all([one.codes == point[one][0] for one in controls], axis=0).mean()


@_of_reading.register
def _(key: percentages.LogPercent) -> Planted:
    gap = key.gap.value
    for value in (gap, exp(gap), 1 - exp(-gap)):
        yield "log-points-as-percent", 100 * value


@_of_reading.register
def _(key: percentages.Points) -> Planted:
    model = key.model
    if isinstance(key.gap.reading, readings.Coefficient) and len(model.variables) == len(model.factors) == 1:
        scheme, base = coding_of(model, model.factors[0])
        if scheme == "Treatment" and (rate := means(model, model.factors[0])[base]):
            yield "points-as-percent", key.value / rate


@_of_reading.register
def _(key: percentages.RelativePercent) -> Planted:
    yield "points-as-percent", 100 * key.gap.value
