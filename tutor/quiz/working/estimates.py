"""Working out coefficients and predictions by whichever route the screen allows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tutor.engine import readings
from tutor.engine.algebra import normal_equations
from tutor.engine.fwl import partial_out
from tutor.engine.meaning import meaning
from tutor.engine.model import Model
from tutor.engine.numbers import listed
from tutor.engine.table import Vector
from tutor.engine.translation import is_swapped, translate
from tutor.engine.variables import Factor
from tutor.quiz.working.adjusted import by_residuals
from tutor.quiz.working.ideas import idea_of_coefficient
from tutor.quiz.working.means import from_means
from tutor.quiz.working.screen import COEFFICIENTS, MEANS, Screen
from tutor.quiz.working.step import MOST_TERMS, Step, weighted
from tutor.quiz.working.writing import capitalised

_SAME_FIT = "Both models make the same predictions, so the old coefficients are enough to give the new ones."
_ADD_UP = "A prediction is each coefficient times its column's value, all added up."


def coefficient(reading: readings.Coefficient, screen: Screen) -> Step:
    model, column, name = reading.model, reading.column, reading.name
    if not model.is_identified(column) or (
        screen.gives(reading, *COEFFICIENTS) and _is_printed(model, screen)
    ):
        return _printed(model, column, screen)
    if model.solution.fixes(model.unit(column)):
        rules = listed([str(one) for one in model.constraints])
        idea = "A constraint holds whatever the data say."
        return Step(name, reading.value, idea=idea, facts=(f"Here {rules}.",), source="the constraint")
    idea = idea_of_coefficient(model, column)
    means = f"{_swap(model)}{capitalised(name)} stands for this: {meaning(model, column)}."
    others = [one for one in screen.printed_models(model) if one is not model]
    if step := from_printed(
        f"the new {name.removeprefix('the ')}", model, model.unit(column), others, screen
    ):
        return step.saying(f"{idea} {_SAME_FIT}", means)
    if "algebra" in screen.figures and (step := _by_algebra(name, model, column)):
        return step.saying(
            "The coefficients are (X'X)⁻¹ times X'y.", "Take this coefficient's row of the inverse."
        )
    has_data = screen.lists_rows(model) or screen.source(*MEANS) or "fwl" in screen.figures
    if screen.source(*COEFFICIENTS) and _is_printed(model, screen) and not has_data:
        return _printed(model, column, screen).saying(idea, means)
    if step := _from_data(name, model, column, screen):
        return step.saying(idea, step.detail or _swap(model).strip())
    return Step(name, reading.value).saying(idea, means)


def prediction(name: str, model: Model, row: Vector, screen: Screen) -> Step:
    """`row` is a row of the design matrix."""
    if step := from_printed(name, model, row, screen.printed_models(model), screen):
        return step.saying(_ADD_UP)
    if model.fits_every_mean and (step := from_means(name, model, row, screen)) and step.is_alias:
        return step.saying("This model can fit every group's mean, so least squares predicts just that.")
    if screen.source(*MEANS) and (step := from_means(name, model, row, screen)):
        return step.saying("A model of factors alone predicts a weighted sum of the cell means.")
    step = from_printed(name, model, row, [model], screen) or Step(name, float(row @ model.estimates))
    return step.saying(_ADD_UP)


def from_printed(
    name: str, model: Model, row: Vector, printed: Sequence[Model], screen: Screen
) -> Step | None:
    """Weights on a model's coefficients, from those of the first of the `printed` models that will do."""
    for other in printed:
        found = (row, 0.0) if other is model else translate(model, row, other)
        if found is None or len(used := np.flatnonzero(found[0]).tolist()) > MOST_TERMS:
            continue
        steps = [_printed(other, column, screen) for column in used]
        if other is not model:
            steps = [replace(one, name=one.name.replace("the ", "the old ", 1)) for one in steps]
        return weighted(name, zip(found[0][used], steps, strict=True), found[1])
    return None


def _is_printed(model: Model, screen: Screen) -> bool:
    return model in screen.printed_models(model)


def _printed(model: Model, column: int, screen: Screen) -> Step:
    if model.is_identified(column):
        return screen.look_up(readings.Coefficient(model, model.names[column]), *COEFFICIENTS)
    fact = "Equally good fits differ in their coefficients but agree on this total, so R's will do."
    return replace(screen.look_up(readings.Printed(model, model.names[column]), *COEFFICIENTS), facts=(fact,))


def _from_data(name: str, model: Model, column: int, screen: Screen) -> Step | None:
    is_tiny = model.n <= MOST_TERMS and not screen.source("cells")
    prefers_residuals = "fwl" in screen.figures or (is_tiny and not model.fits_every_mean)
    is_slope = bool(model.design.block_of(column).parts)
    can_partial = is_slope and not model.constraints
    if not (can_partial and prefers_residuals) and (
        step := from_means(name, model, model.unit(column), screen)
    ):
        if model.fits_every_mean or model.constraints:
            return step
        return replace(
            step, detail="Least squares makes it a weighted sum of cell means. Their sizes set the weights."
        )
    if can_partial:
        return by_residuals(name, partial_out(model, column))
    return None if model.constraints else _through_the_means(name, model)


def _through_the_means(name: str, model: Model) -> Step | None:
    """The intercept, from the other coefficients."""
    if len(model.names) > MOST_TERMS:
        return None
    everyone = model.frame.groups(())
    terms = [(1.0, Step("the sample mean", float(everyone.means[0])))]
    for column in range(1, len(model.names)):
        mean = float(model.group_totals(everyone, model.unit(column))[0]) / model.n
        is_centred = abs(mean) * model.n**0.5 < 1e-12 * np.linalg.norm(model.problem.x[:, column])
        terms.append((0 if is_centred else -mean, _printed(model, column, Screen(frozenset(), (), None))))
    detail = "The fit passes through the means. From the sample mean, take each coefficient times its column's mean."
    return replace(weighted(name, terms), detail=detail)


def _by_algebra(name: str, model: Model, column: int) -> Step | None:
    found = normal_equations(model)
    if found.inverse is None or model.constraints or len(model.names) > MOST_TERMS:
        return None
    totals = [
        Step(f"the entry of X'y for {label}", one)
        for label, one in zip(model.names, found.xty.tolist(), strict=True)
    ]
    return weighted(name, zip(found.inverse[column], totals, strict=True))


def _swap(model: Model) -> str:
    """A reversed 0/1 column keeps its name, so its groups need introducing."""
    for new, old in zip(model.variables, model.origin.variables if model.origin else (), strict=False):
        if isinstance(new, Factor) and isinstance(old, Factor) and new.is_dummy and is_swapped(new, old):
            return f"After the swap, {new.labels[1]} marks the rows that had {old.labels[0]}. "
    return ""
