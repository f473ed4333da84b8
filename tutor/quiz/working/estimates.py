"""Working for coefficients and predictions, by whichever route the screen allows."""

from dataclasses import replace

import numpy as np

from tutor.engine import readings
from tutor.engine.algebra import normal_equations
from tutor.engine.comparison import cell_weights, comparison_of
from tutor.engine.fwl import partial_out
from tutor.engine.meaning import meaning
from tutor.engine.model import Model
from tutor.engine.numbers import listed, total
from tutor.engine.readings import Effect
from tutor.engine.table import Vector
from tutor.engine.translation import is_swapped
from tutor.engine.variables import Factor
from tutor.quiz.working.adjusted import by_residuals
from tutor.quiz.working.dispatch import step_for
from tutor.quiz.working.ideas import idea_of_coefficient
from tutor.quiz.working.means import from_means, over_strata, pooled
from tutor.quiz.working.printed import from_printed, printed
from tutor.quiz.working.screen import COEFFICIENTS, MEANS, Screen
from tutor.quiz.working.step import MOST_TERMS, Step, weighted
from tutor.quiz.working.writing import capitalised

_ADD_UP = "A prediction is each coefficient times its column's value, all added up."


@step_for.register
def _coefficient(reading: readings.Coefficient, screen: Screen) -> Step:
    model, column = reading.model, reading.column
    on_screen, idea = screen.printed_models(model), idea_of_coefficient(model, column)
    if not model.is_identified(column) or (model in on_screen and reading is not screen.asked):
        return printed(model, column, screen).saying(idea)
    if model.solution.fixes(model.unit(column)):
        facts = (f"Here {listed([*map(str, model.constraints)])}.",)
        fixed = Step(reading.name, reading.value, facts=facts, source="the constraint", is_exact=True)
        return fixed.saying("A constraint holds whatever the data say.")
    name, others = reading.name.replace("the ", "the new ", 1), [one for one in on_screen if one is not model]
    if step := from_printed(name, model, model.unit(column), others, screen):
        idea = "The fit stays the same, so each new coefficient can be made from the old ones."
        return step.saying(idea, _meaning(name, model, column))
    if screen.source("algebra") and (step := _by_algebra(reading.name, model, column)):
        return step
    has_data = screen.lists_rows(model) or screen.source(*MEANS, "fwl")
    if (has_data or not screen.source(*COEFFICIENTS)) and (
        step := _from_data(reading.name, model, column, screen)
    ):
        return step.saying(step.idea or idea, f"{_swap(model)}{step.detail}".strip())
    return printed(model, column, screen).saying(idea, _meaning(reading.name, model, column))


@step_for.register
def _what_r_prints(reading: readings.Printed, screen: Screen) -> Step:
    model, column = reading.model, reading.column
    if model.is_identified(column):
        return step_for(readings.Coefficient(model, reading.label), screen)
    idea = "R omits any column that earlier ones make, as if its coefficient were zero, and fits the rest."
    step = (
        None
        if screen.gives(reading, *COEFFICIENTS)
        else from_means(reading.name, model, model.unit(column), screen)
    )
    omitted = [model.names[one] for one in np.flatnonzero(model.solution.omitted)]
    detail = f"Here it omits {listed(omitted)}." if len(omitted) < 4 else ""
    return (step or screen.look_up(reading, *COEFFICIENTS)).saying(idea, detail)


@step_for.register
def _prediction(reading: readings.Prediction, screen: Screen) -> Step:
    return prediction(reading.name, reading.model, reading.combination, screen)


@step_for.register
def _effect(reading: Effect, screen: Screen) -> Step:
    model, name, row = reading.model, reading.name, reading.combination
    step = from_printed(name, model, row, screen.printed_models(model), screen)
    if (
        step is None
        and row.any()
        and model.fits_every_mean
        and (step := from_means(name, model, row, screen))
    ):
        return step.saying("A level's deviation is how far its prediction lies from the intercept.")
    step = step or from_printed(name, model, row, [model], screen) or Step(name, reading.value)
    return step.saying("To get a level's deviation, multiply each coefficient by that level's code, and add.")


def prediction(name: str, model: Model, row: Vector, screen: Screen) -> Step:
    """`row` is a row of the design matrix."""
    if step := from_printed(name, model, row, screen.printed_models(model), screen):
        return step.saying(_ADD_UP)
    if (model.fits_every_mean or screen.source(*MEANS)) and (step := from_means(name, model, row, screen)):
        return step.saying(_idea_of_means(model, row))
    step = from_printed(name, model, row, [model], screen) or Step(name, total(row * model.estimates))
    return step.saying(_ADD_UP)


def _idea_of_means(model: Model, row: Vector) -> str:
    if np.count_nonzero(cell_weights(model, row).weights) == 1:
        return "With a coefficient to spend on each group, least squares predicts the group's own mean."
    if model.fits_every_mean:
        return "This cell has no rows, so the model builds its prediction from the means of other cells."
    return "A model of factors alone predicts a weighted sum of the cell means."


def _from_data(name: str, model: Model, column: int, screen: Screen) -> Step | None:
    if not screen.source("fwl") and (step := _between_lines(name, model, column)):
        return step
    by_means = from_means(name, model, model.unit(column), screen)
    if model.constraints or (model.fits_every_mean and not screen.source("fwl")):
        return by_means
    if by_means:
        detail = "Least squares makes it a weighted sum of the cell means. The cells' sizes set the weights."
        by_means = over_strata(name, model, column, screen) or replace(by_means, detail=detail)
    if not model.design.block_of(column).parts:
        return by_means or _through_the_means(name, model, screen)
    if (
        by_means
        and not screen.source("fwl")
        and (model.n > MOST_TERMS or screen.source(*MEANS) or by_means.idea)
    ):
        return by_means
    return by_residuals(name, partial_out(model, column), screen)


def _between_lines(name: str, model: Model, column: int) -> Step | None:
    """Where each group has a line of its own, a coefficient compares those lines' slopes or heights."""
    groups = model.groups
    has_own_lines = len(model.factors) == len(model.measures) == 1 and model.rank == 2 * len(groups)
    comparison = comparison_of(model, column) if has_own_lines and len(groups) <= MOST_TERMS else None
    if comparison is None or comparison.controls or comparison.constant:
        return None
    (factor,), (measure,), count = model.factors, model.measures, len(groups)
    at_zero, at_one = (
        model.design.rows({factor: np.arange(count), measure: np.full(count, x)}, count) for x in (0.0, 1.0)
    )
    is_slope = bool(model.design.block_of(column).product)
    values = (at_one - at_zero if is_slope else at_zero) @ model.estimates
    lines = [
        Step(f"the {'slope' if is_slope else 'height'} for {label}", float(value))
        for label, value in zip(factor.labels, values, strict=True)
    ]
    step = weighted(name, zip(comparison.weights[model.groupings[0]], lines, strict=True))
    what = "slopes" if is_slope else f"heights at {measure.name} = 0"
    return replace(step, detail=f"This model gives each group a line of its own. Use the lines' {what}.")


def _through_the_means(name: str, model: Model, screen: Screen) -> Step | None:
    """The intercept, from the other coefficients."""
    if len(model.names) > MOST_TERMS // 2:
        return None
    everyone = model.frame.groups(())
    parts = [pooled("the sample mean", model, [*range(len(model.groups))], screen)]
    for column, label in enumerate(model.names[1:], 1):
        mean = float(model.group_totals(everyone, model.unit(column))[0]) / model.n
        is_centred = abs(mean) * model.n**0.5 < 1e-12 * np.linalg.norm(model.problem.x[:, column])
        parts += [printed(model, column, screen), Step(f"the mean of {label}", 0.0 if is_centred else mean)]
    formula = "{}" + " - {} × {}" * (len(model.names) - 1)
    detail = "The fit passes through the means, so take each other term's average off the sample mean."
    return Step(name, float(model.estimates[0]), formula, tuple(parts), detail=detail)


def _by_algebra(name: str, model: Model, column: int) -> Step | None:
    found = normal_equations(model)
    if found.inverse is None or model.constraints or len(model.names) > MOST_TERMS:
        return None
    totals = [Step(f"X'y for {label}", float(one)) for label, one in zip(model.names, found.xty, strict=True)]
    return weighted(name, zip(found.inverse[column], totals, strict=True)).saying(
        "The coefficients are (X'X)⁻¹ times X'y.",
        f"Multiply the inverse's row for {model.names[column]} by X'y, entry by entry, and add up.",
    )


def _meaning(name: str, model: Model, column: int) -> str:
    return f'{_swap(model)}{capitalised(name)} means "{meaning(model, column)}".'


def _swap(model: Model) -> str:
    """A reversed 0/1 column keeps its name, so its groups need introducing."""
    for new, old in zip(model.variables, model.origin.variables if model.origin else (), strict=False):
        if isinstance(new, Factor) and isinstance(old, Factor) and new.is_dummy and is_swapped(new, old):
            return f"The rows that had {old.labels[1]} now have {new.labels[0]}, and the other way round. "
    return ""
