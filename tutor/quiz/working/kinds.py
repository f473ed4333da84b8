"""How each kind of reading is worked out. A new kind needs one more definition here."""

import math
from dataclasses import replace
from functools import singledispatch

import numpy as np

from tutor.engine import readings
from tutor.engine.comparison import cell_weights
from tutor.engine.design import Block, Part
from tutor.engine.distributions import critical_t
from tutor.engine.inference import CLASSICAL
from tutor.engine.model import Model, level_text
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.variables import Factor
from tutor.quiz.working import adjusted, estimates, means, squares
from tutor.quiz.working.ideas import idea_of_code
from tutor.quiz.working.screen import COEFFICIENTS, MEANS, ROWS, SQUARES, Screen
from tutor.quiz.working.step import MOST_TERMS, Step, datum, summed, weighted


def step_of(quantity: Quantity, screen: Screen, name: str = "the answer") -> Step:
    if quantity.reading:
        return step_for(quantity.reading, screen)
    if len(quantity.terms) > MOST_TERMS:
        return Step(
            name, quantity.value, idea=f"This is a sum of {len(quantity.terms)} numbers from the fit."
        )
    steps = [step_for(reading, screen) for _, reading in quantity.terms]
    if len(quantity.models) > 1:
        steps = [
            _of_model(step, one.model, quantity) for step, (_, one) in zip(steps, quantity.terms, strict=True)
        ]
    step = weighted(
        name, zip((weight for weight, _ in quantity.terms), steps, strict=True), quantity.constant
    )
    ideas = list(dict.fromkeys(one.idea for one in steps if one.idea))
    return step.saying(
        " ".join(ideas) if 0 < len(ideas) < 3 else "Find each piece first, and then put them together."
    )


def _of_model(step: Step, model: Model, quantity: Quantity) -> Step:
    twin_of_origin = model.origin in quantity.models and str(model.origin) == str(model)
    return replace(step, name=f"{step.name} {'after the swap' if twin_of_origin else f'in {model}'}")


@singledispatch
def step_for(reading: Reading, screen: Screen) -> Step:
    return Step(reading.name, reading.value, idea=f"You are looking for {reading.name}.")


step_for.register(readings.Coefficient, estimates.coefficient)


@step_for.register
def _printed(reading: readings.Printed, screen: Screen) -> Step:
    model = reading.model
    idea = "R omits any column that earlier ones make, which sets its coefficient to zero, and fits the rest."
    if model.is_identified(reading.column):
        return step_for(readings.Coefficient(model, reading.label), screen)
    step = None
    if not screen.gives(reading, *COEFFICIENTS):
        step = means.from_means(reading.name, model, model.unit(reading.column), screen)
    return (step or screen.look_up(reading, *COEFFICIENTS)).saying(idea)


@step_for.register
def _prediction(reading: readings.Prediction, screen: Screen) -> Step:
    return estimates.prediction(reading.name, reading.model, reading.combination, screen)


@step_for.register
def _mean(reading: readings.Mean, screen: Screen) -> Step:
    model, name, cells = reading.model, reading.name, _cells_of(reading)
    idea = "A mean is the sum of the outcomes, divided by the number of rows."
    if len(cells) == 1 and screen.gives(reading, "cells"):
        return screen.look_up(reading, *MEANS).saying(idea)
    if screen.lists_rows(model):
        rows = f"the rows for {reading.place}" if reading.at else "every row"
        step = means.average(name, model.outcome.values[means.rows_at(model, reading.at)])
        return step.saying(idea, f"Use {model.outcome.name} in {rows}.")
    if len(cells) == 1 and model.fits_every_mean:
        row = model.design_row({**model.groups.where(cells[0])})
        if step := estimates.from_printed(name, model, row, screen.printed_models(model), screen):
            return step.saying(
                "This model predicts each group's own mean, so its coefficients give the means back."
            )
    if len(cells) > 1 and not screen.gives(reading):
        idea = "Every row counts once, so each group's mean counts as many times as the group has rows."
        return means.pooled(name, model, cells, screen).saying(idea)
    return screen.look_up(reading, *(MEANS if len(cells) == 1 else ())).saying(idea)


@step_for.register
def _count(reading: readings.Count, screen: Screen) -> Step:
    groups, cells = reading.model.groups, _cells_of(reading)
    idea = (
        "Count the rows. Any with a missing value are left out."
        if reading.model.dropped
        else "Count the rows."
    )
    if 1 < len(cells) <= MOST_TERMS and screen.source("cells", "design"):
        sizes = [datum(groups.sizes[cell], f"the size of {groups.label(cell)}") for cell in cells]
        return summed(reading.name, reading.value, "{}", zip(sizes)).saying("Add up the sizes of the groups.")
    return replace(screen.look_up(reading, "cells", *ROWS, "design"), idea=idea, is_exact=True)


def _cells_of(reading: readings.OfRows) -> list[int]:
    """The model's cells that hold the reading's rows; none, if the rows are picked by some other column."""
    groups = reading.model.groups
    places = {factor.name: place for place, factor in enumerate(groups.factors)}
    is_inside = np.full(len(groups), reading.at.keys() <= places.keys())
    for name in reading.at.keys() & places.keys():
        level = groups.factors[places[name]].levels.index(level_text(reading.at[name]))
        is_inside &= groups.levels[:, places[name]] == level
    return [int(cell) for cell in np.flatnonzero(is_inside)]


@step_for.register
def _residual(reading: readings.Residual, screen: Screen) -> Step:
    model, row = reading.model, reading.index
    outcome = datum(model.outcome.values[row], f"the row's {model.outcome.name}")
    predicted = estimates.prediction(
        "its prediction", model, model.design_rows(slice(row, row + 1))[0], screen
    )
    step = weighted(reading.name, [(1, outcome), (-1, predicted.unaliased)])
    return step.saying("A residual is what the model misses: the row's outcome minus its prediction.")


@step_for.register
def _sum_of_squares(reading: readings.SumOfSquares, screen: Screen) -> Step:
    idea = "Take each row's outcome minus its prediction, square it, and add up the squares."
    if screen.gives(reading, *SQUARES):
        return screen.look_up(reading, *SQUARES).saying(idea)
    step = squares.left(reading.name, reading.model, screen, is_asked=reading is screen.asked)
    return step if step.idea else step.saying(idea)


@step_for.register
def _r_squared(reading: readings.RSquared, screen: Screen) -> Step:
    idea = "R² is the share of the total sum of squares that the model takes away."
    if screen.gives(reading, "compare"):
        return screen.look_up(reading, "compare").saying(idea)
    parts = (step_for(readings.SumOfSquares(reading.model), screen), squares.in_all(reading.model, screen))
    return Step(reading.name, reading.value, "1 - {} / {}", parts, idea)


@step_for.register
def _code(reading: readings.Code, screen: Screen) -> Step:
    model, block = reading.model, reading.model.design.block_of(reading.column)
    idea = idea_of_code(model, reading.column)
    points = model.point(reading.at, block.variables)
    choice = list(block.choices())[reading.column - block.columns.start]
    codes = [
        _own_code(model, part, index, points[part.variable][0], screen)
        for part, index in zip(block.parts, choice, strict=True)
    ]
    if len(codes) > 1:
        return Step(reading.name, reading.value, " × ".join(["{}"] * len(codes)), tuple(codes), idea)
    return replace(codes[0] if codes else datum(1), name=reading.name, idea=idea)


def _own_code(model: Model, part: Part, index: int, at: float, screen: Screen) -> Step:
    factor, name = part.variable, f"the code in {part.names[index]}"
    if not isinstance(factor, Factor):
        return datum(at, f"the value of {factor.name}")
    level, coding = int(at), model.design.codings.get(factor)
    value = float(part.codes[level, index])
    if coding is None or part.is_in_full or coding.base is None:
        detail = f"The levels of {factor.name} run from {factor.levels[0]} to {factor.levels[-1]}."
        return Step(name, value, detail=detail, is_exact=True)
    role = "baseline" if coding.name in ("Treatment", "Simple") else "omitted level"
    own = factor.levels.index(coding.labels[index])
    detail = f"This column belongs to {factor.labels[own]}, and the {role} is {factor.labels[coding.base]}."
    if coding.name == "Weighted" and level == coding.base:
        sizes = tuple(datum(factor.sizes[one], f"the size of {factor.labels[one]}") for one in (own, level))
        return Step(name, value, "-{} / {}", sizes, detail=detail, is_exact=True)
    return Step(name, value, detail=detail, is_exact=True)


@step_for.register
def _partial(reading: readings.Partial, screen: Screen) -> Step:
    model, found = reading.model, reading.partialled
    step = adjusted.left_over(reading.name, found, reading.of_outcome, model.frame.index_of(reading.row))
    what = model.outcome.name if reading.of_outcome else reading.label
    return step.saying(f"This is a residual: from the regression of {what} on {adjusted.controls(found)}.")


@step_for.register
def _standard_error(reading: readings.StandardError, screen: Screen) -> Step:
    model = reading.model
    if reading.kind != CLASSICAL:
        idea = "This standard error lets the errors' spread differ, so it is built from the residuals one by one."
        return screen.look_up(reading, "coefficients").saying(idea)
    idea = "A standard error grows with the spread of the residuals, and shrinks as more rows bear on the estimate."
    is_of_one = isinstance(reading.estimate.reading, readings.Coefficient)
    if is_of_one and screen.gives(reading, "coefficients"):
        return screen.look_up(reading, "coefficients").saying(idea)
    combination = _estimate(reading).combination
    assert combination is not None
    variance, weights = squares.variance(model, step_for(readings.SumOfSquares(model), screen)), None
    if model.fits_every_mean:
        weights = cell_weights(model, combination).weights
    if weights is None or not 0 < len(used := np.flatnonzero(weights)) <= MOST_TERMS:
        reach = combination @ model.solution.root
        share = datum(reach @ reach, "its variance factor from (X'X)⁻¹")
        return Step(reading.name, reading.value, "sqrt({} × {})", (variance, share), idea)
    shares = [squares.share(float(weights[cell]), int(model.groups.sizes[cell])) for cell in used]
    formula = f"sqrt({{}} × ({' + '.join(formula for formula, _ in shares)}))"
    detail = "Each mean in the estimate adds the residual variance, times its weight squared, over its group's size."
    parts = (variance, *(part for _, parts in shares for part in parts))
    return Step(reading.name, reading.value, formula, parts, idea, detail)


def _estimate(reading: readings.OfEstimate) -> Quantity:
    estimate = reading.estimate
    return estimate if estimate.models == (reading.model,) else estimate.on(reading.model)


def _estimate_and_error(reading: readings.OfEstimate, screen: Screen) -> tuple[Step, Step]:
    error = step_for(readings.StandardError(reading.model, reading.estimate, reading.kind), screen)
    return step_of(_estimate(reading), screen, "the estimate"), replace(error, name="its standard error")


@step_for.register
def _t(reading: readings.TStatistic, screen: Screen) -> Step:
    idea = "t counts how many standard errors the estimate lies from zero."
    return Step(reading.name, reading.value, "{} / {}", _estimate_and_error(reading, screen), idea)


@step_for.register
def _p(reading: readings.PValue, screen: Screen) -> Step:
    t = replace(
        step_for(readings.TStatistic(reading.model, reading.estimate, reading.kind), screen), name="t"
    )
    idea = "The p-value is the chance of a t at least this far from zero, if the true value were zero."
    detail = f"Find t, then take both tails of the t distribution with {reading.test.df} degrees of freedom."
    return Step(reading.name, reading.value, parts=(t,), idea=idea, detail=detail)


@step_for.register
def _bound(reading: readings.Bound, screen: Screen) -> Step:
    estimate, error = _estimate_and_error(reading, screen)
    df = reading.test.df
    reach = Step(f"the critical t on {df} df", critical_t(0.95, df))
    idea = "The interval reaches the same distance each side of the estimate: the critical t times the standard error."
    formula = f"{{}} {'+' if reading.is_upper else '-'} {{}} × {{}}"
    return Step(reading.name, reading.value, formula, (estimate, reach, error), idea)


@step_for.register
def _f(reading: readings.FStatistic, screen: Screen) -> Step:
    test, name = reading.test, "the drop in the sum of squares"
    large, drop = reading.model, Step(name, test.squares, source=screen.source("anova"))
    if isinstance(reading.against, Model):
        small, large = sorted((reading.against, large), key=lambda model: model.rank)
        before, after = (step_for(readings.SumOfSquares(one), screen) for one in (small, large))
        before = replace(before, name="the smaller model's sum of squares")
        drop = weighted(name, [(1, before), (-1, after)])
    variance = squares.variance(large, step_for(readings.SumOfSquares(large), screen))
    idea = "F sets what each added column takes off the sum of squares against the residual variance."
    parts = (drop, datum(test.columns, "the number of columns added"), variance)
    return Step(reading.name, reading.value, "({} / {}) / {}", parts, idea)


@step_for.register
def _f_p(reading: readings.FPValue, screen: Screen) -> Step:
    test, f = (
        reading.test,
        replace(step_for(readings.FStatistic(reading.model, reading.against), screen), name="F"),
    )
    idea = "The p-value is the chance of an F at least this large, if the added columns' true coefficients were zero."
    detail = f"Find F, then take the upper tail of the F distribution with {test.columns} and {test.df} degrees of freedom."
    return Step(reading.name, reading.value, parts=(f,), idea=idea, detail=detail)


@step_for.register
def _columns(reading: readings.ColumnCount, screen: Screen) -> Step:
    design = reading.model.design
    idea = "A factor needs one column fewer than it has levels, unless nothing else stands for the level left out."
    if any(len(block.parts) > 1 for block in design.blocks):
        idea += " A product term multiplies its parts' counts."
    if reading.term or len(design.blocks) == 1:
        block = design.find_block(reading.term) if reading.term else design.blocks[0]
        return replace(_columns_of(block), name=reading.name, idea=idea)
    if len(design.blocks) > MOST_TERMS:
        return replace(datum(reading.value, reading.name), idea=idea)
    return summed(reading.name, reading.value, "{}", zip(map(_columns_of, design.blocks))).saying(idea)


def _columns_of(block: Block) -> Step:
    terms, parts = [], []
    for variable, names, _, _ in block.parts:
        if isinstance(variable, Factor) and not variable.is_dummy:
            fewer = len(variable.levels) - len(names)
            terms.append(f"({{}} - {fewer})" if fewer > 0 else "{}")
            parts.append(datum(len(names) + max(fewer, 0), f"the number of levels of {variable.name}"))
    formula = terms[0].strip("()") if len(terms) == 1 else " × ".join(terms)
    name = f"the count for {block.name if block.parts else 'the intercept'}"
    return Step(
        name, math.prod(len(part.names) for part in block.parts), formula, tuple(parts), is_exact=True
    )


@step_for.register
def _rank(reading: readings.Rank, screen: Screen) -> Step:
    model = reading.model
    columns = datum(len(model.names), "the number of columns")
    if reading is not screen.asked and model.rank == len(model.names):
        return columns
    lost = "that earlier ones make" + (", or that a constraint settles" if model.constraints else "")
    parts = (columns, datum(len(model.names) - model.rank, f"the number {lost}"))
    idea = "A column counts only if the columns before it cannot make it."
    return Step(reading.name, reading.value, "{} - {}", parts, idea, is_exact=True)


@step_for.register
def _df(reading: readings.ResidualDf, screen: Screen) -> Step:
    model = reading.model
    parts = (datum(model.n, "the number of rows"), step_for(readings.Rank(model), screen))
    idea = "Each row brings a degree of freedom, and each independent column, the intercept included, spends one."
    return Step(reading.name, reading.value, "{} - {}", parts, idea, is_exact=True)
