"""Working for residuals, their sum of squares, and R²."""

from tutor.engine import readings
from tutor.engine.model import Model
from tutor.engine.numbers import total
from tutor.quiz.working.dispatch import step_for
from tutor.quiz.working.estimates import prediction
from tutor.quiz.working.means import average
from tutor.quiz.working.screen import ROWS, SQUARES, Screen
from tutor.quiz.working.step import MOST_TERMS, Step, datum, summed, weighted


@step_for.register
def _residual(reading: readings.Residual, screen: Screen) -> Step:
    model, row = reading.model, reading.index
    outcome = datum(model.outcome.values[row], f"the row's {model.outcome.name}")
    predicted = prediction("its prediction", model, model.design_rows(slice(row, row + 1))[0], screen)
    step = weighted(reading.name, [(1, outcome), (-1, predicted.unaliased)])
    return step.saying("A residual is what the model misses: the row's outcome minus its prediction.")


@step_for.register
def _sum_of_squares(reading: readings.SumOfSquares, screen: Screen) -> Step:
    model, name = reading.model, reading.name
    idea = "Take each row's outcome minus its prediction, square it, and add up the squares."
    if screen.gives(reading, *SQUARES):
        return screen.look_up(reading, *SQUARES).saying(idea)
    if _is_by_hand(model, screen):
        return _row_by_row(name, model, screen).saying(idea)
    explained = Step("the part explained", total([model.sst, -model.sse]), source=screen.source("anova"))
    if reading is not screen.asked or explained.value <= 0:
        return Step(name, model.sse).saying(idea)
    idea = "The total sum of squares splits in two: what the model explains, and what its residuals keep."
    return weighted(name, [(1, total_squares(model, screen)), (-1, explained)]).saying(idea)


@step_for.register
def _r_squared(reading: readings.RSquared, screen: Screen) -> Step:
    idea = "R² is the share of the total sum of squares that the model takes away."
    if screen.gives(reading, "compare"):
        return screen.look_up(reading, "compare").saying(idea)
    parts = (step_for(readings.SumOfSquares(reading.model), screen), total_squares(reading.model, screen))
    return Step(reading.name, reading.value, "1 - {} / {}", parts, idea)


def total_squares(model: Model, screen: Screen) -> Step:
    name = f"the total sum of squares{'' if model.solution.has_constant else ' around zero'}"
    if not _is_by_hand(model, screen) or screen.source("anova"):
        return Step(name, model.sst, source=screen.source("anova"))
    outcomes = [*map(datum, model.outcome.values)]
    if not model.solution.has_constant:
        return summed(name, model.sst, "{}²", zip(outcomes))
    mean = average("the sample mean", model.outcome.values)
    return summed(name, model.sst, "({} - {})²", ((outcome, mean) for outcome in outcomes))


def _row_by_row(name: str, model: Model, screen: Screen) -> Step:
    if model.fits_every_mean:
        fitted = [
            prediction("its prediction", model, row, screen.only(*ROWS)).unaliased
            for row in model.design_rows()
        ]
    else:
        fitted = [Step("", one) for one in model.fitted.tolist()]
    return summed(name, model.sse, "({} - {})²", zip(map(datum, model.outcome.values), fitted, strict=True))


def _is_by_hand(model: Model, screen: Screen) -> bool:
    return screen.lists_rows(model) and model.n <= MOST_TERMS
