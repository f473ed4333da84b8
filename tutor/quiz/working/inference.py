"""Working for standard errors, t and F tests, and intervals."""

from dataclasses import replace

import numpy as np

from tutor.engine import readings
from tutor.engine.comparison import cell_weights
from tutor.engine.distributions import critical_t
from tutor.engine.inference import CLASSICAL
from tutor.engine.model import Model
from tutor.engine.numbers import same
from tutor.engine.quantity import Quantity
from tutor.quiz.working.dispatch import step_for, step_of
from tutor.quiz.working.ideas import is_lower_term
from tutor.quiz.working.means import rows_at
from tutor.quiz.working.screen import Screen
from tutor.quiz.working.squares import total_squares
from tutor.quiz.working.step import MOST_TERMS, Step, as_fraction, datum, weighted


@step_for.register
def _standard_error(reading: readings.StandardError, screen: Screen) -> Step:
    return replace(_error(reading, screen), name=reading.name)


@step_for.register
def _t(reading: readings.TStatistic, screen: Screen) -> Step:
    idea = "t counts how many standard errors the estimate lies from zero."
    return _ratio(reading.name, reading, screen).saying(idea)


@step_for.register
def _p(reading: readings.PValue, screen: Screen) -> Step:
    idea = "The p-value is the chance of a t at least this far from zero, if the true value were zero."
    detail = f"Find t, then take both tails of the t distribution with {reading.test.df} df."
    return Step(reading.name, reading.value, parts=(_ratio("t", reading, screen),)).saying(idea, detail)


@step_for.register
def _bound(reading: readings.Bound, screen: Screen) -> Step:
    critical = Step(f"the critical t on {reading.test.df} df", critical_t(0.95, reading.test.df))
    parts = (step_of(_estimate(reading), screen, "the estimate"), critical, _error(reading, screen))
    idea = "On each side of the estimate, the interval reaches the critical t times the standard error."
    return Step(
        reading.name, reading.value, "{} + {} × {}" if reading.is_upper else "{} - {} × {}", parts, idea
    )


@step_for.register
def _f(reading: readings.FStatistic, screen: Screen) -> Step:
    source = "" if screen.source("anova") else screen.source("coefficients", "printout")
    if source and isinstance(reading.against, str) and _is_one_printed_column(reading.model, reading.against):
        t = Step("the size of its t", (reading.test.f or 0.0) ** 0.5, source=source)
        return Step(reading.name, reading.value, "{}²", (t,)).saying("For a single column, F is t squared.")
    idea = "F sets what each added column takes off the sum of squares against the residual variance."
    return _f_ratio(reading.name, reading, screen).saying(idea)


@step_for.register
def _f_p(reading: readings.FPValue, screen: Screen) -> Step:
    test = reading.test
    idea = "The p-value is the chance of an F at least this large, if the added columns truly added nothing."
    detail = f"Find F, then take the upper tail of the F distribution with {test.columns} and {test.df} df."
    return Step("the p-value", reading.value, parts=(_f_ratio("F", reading, screen),)).saying(idea, detail)


def _is_one_printed_column(model: Model, term: str) -> bool:
    """Whether a term's F tests just what the t in its row does."""
    block = model.design.find_block(term)
    is_plain = model.formula.intercept and model.rank == len(model.names)
    return is_plain and len(block.columns) == 1 and not is_lower_term(model, block)


def _estimate(reading: readings.OfEstimate) -> Quantity:
    estimate = reading.estimate
    return estimate if estimate.models == (reading.model,) else estimate.on(reading.model)


def _ratio(name: str, reading: readings.OfEstimate, screen: Screen) -> Step:
    parts = (step_of(_estimate(reading), screen, "the estimate"), _error(reading, screen))
    return Step(name, reading.test.t or 0.0, "{} / {}", parts)


def _error(reading: readings.OfEstimate, screen: Screen) -> Step:
    model, estimate = reading.model, _estimate(reading)
    is_asked = reading is screen.asked and isinstance(reading, readings.StandardError)
    is_of_one = isinstance(estimate.reading, readings.Coefficient)
    error = Step(
        "its standard error",
        reading.test.se,
        source=screen.source("coefficients", "printout") if is_of_one else "",
    )
    if is_asked and reading.kind == "HC2" and (unpooled := _unpooled(error, model, estimate)):
        return unpooled
    if reading.kind != CLASSICAL:
        return error.saying(
            "This standard error assumes no common spread: it is built from the residuals themselves."
        )
    error = error.saying("A standard error grows with the residuals' spread, and shrinks with more rows.")
    if (combination := estimate.combination) is None or (
        not is_asked and (error.source or screen.is_in_words)
    ):
        return error
    variance = _variance(model, screen)
    weights = cell_weights(model, combination).weights if model.fits_every_mean else np.zeros(0)
    if not 0 < len(used := np.flatnonzero(weights).tolist()) <= MOST_TERMS:
        reach = combination @ model.solution.root
        factor = datum(float(reach @ reach), "the factor from (X'X)⁻¹")
        return replace(error, formula="sqrt({} × {})", parts=(variance, factor))
    shares, factors = zip(
        *(_share(abs(weights[cell]), model.groups.sizes[cell]) for cell in used), strict=True
    )
    is_plain = np.allclose(abs(weights[used]), 1)
    return replace(
        error,
        formula=f"sqrt({{}} × ({' + '.join(shares)}))",
        parts=(variance, *(part for parts in factors for part in parts)),
        detail="Each mean in the estimate adds the residual variance over its group's size"
        + ("." if is_plain else ", times its weight squared."),
    )


def _unpooled(error: Step, model: Model, estimate: Quantity) -> Step | None:
    """For a plain gap between two means, HC2 is Welch's standard error."""
    if not model.fits_every_mean or estimate.combination is None:
        return None
    groups, weights = model.groups, cell_weights(model, estimate.combination).weights
    if len(used := np.flatnonzero(weights).tolist()) != 2 or not np.allclose(abs(weights[used]), 1):
        return None
    parts = []
    for cell in used:
        variance = model.outcome.values[rows_at(model, {**groups.where(cell)})].var(ddof=1)
        parts.append(Step(f"the variance for {groups.label(cell)}", float(variance)))
        parts.append(datum(groups.sizes[cell], f"the size of {groups.label(cell)}"))
    idea = "A robust standard error pools nothing. Each mean brings its own group's variance, over its size."
    return replace(error, formula="sqrt({} / {} + {} / {})", parts=tuple(parts)).saying(idea)


def _share(weight: float, size: float) -> tuple[str, list[Step]]:
    """What one mean adds to an estimate's variance, in residual variances: a formula and its parts."""
    if same(weight, 1):
        return f"1/{size:.0f}", []
    fraction = as_fraction(weight)
    return (f"({fraction})²/{size:.0f}", []) if fraction else (f"{{}}²/{size:.0f}", [datum(weight)])


def _variance(model: Model, screen: Screen) -> Step:
    parts = (step_for(readings.SumOfSquares(model), screen), datum(model.df, "the residual df"))
    return Step("the residual variance", model.sse / model.df, "{} / {}", parts)


def _f_ratio(name: str, reading: readings.OfTerm, screen: Screen) -> Step:
    test, large = reading.test, reading.model
    drop = Step("the drop in the sum of squares", test.squares, source=screen.source("anova"))
    if isinstance(reading.against, Model):
        small, large = sorted((reading.against, large), key=lambda model: model.rank)
        before, after = (step_for(readings.SumOfSquares(one), screen) for one in (small, large))
        drop = weighted(drop.name, [(1, replace(before, name="the smaller model's sum")), (-1, after)])
    elif len(large.design.blocks) == 2 and large.formula.intercept and not drop.source:
        after = step_for(readings.SumOfSquares(large), screen)
        drop = weighted(drop.name, [(1, total_squares(large, screen)), (-1, after)])
    each = Step("the drop per column", test.squares / test.columns, "{} / {}", (drop, datum(test.columns)))
    return Step(name, test.f or 0.0, "{} / {}", (each, _variance(large, screen)))
