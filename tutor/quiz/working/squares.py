"""Working out sums of squares, and the variances that come from them."""

from tutor.engine.model import Model
from tutor.engine.numbers import same, total
from tutor.quiz.working.estimates import prediction
from tutor.quiz.working.means import average
from tutor.quiz.working.screen import Screen
from tutor.quiz.working.step import MOST_TERMS, Step, as_fraction, datum, summed, weighted

_TOTAL = "the total sum of squares"


def left(name: str, model: Model, screen: Screen, is_asked: bool) -> Step:
    """The sum of squared residuals."""
    if _is_by_hand(model, screen):
        if not model.fits_every_mean:
            residuals = [Step("", one) for one in model.residuals.tolist()]
            return summed(name, model.sse, "{}²", zip(residuals))
        cells = [
            model.groups.levels.tolist().index([f.codes[row] for f in model.factors])
            for row in range(model.n)
        ]
        fitted = [
            prediction(f"the prediction for {model.groups.label(cell)}", model, row, screen).unaliased
            for cell, row in zip(cells, model.design_rows(), strict=True)
        ]
        return summed(
            name, model.sse, "({} - {})²", zip(map(datum, model.outcome.values), fitted, strict=True)
        )
    explained = Step("the part that the model explains", total([model.sst, -model.sse]))
    if not is_asked or explained.value <= 0:
        return Step(name, model.sse)
    idea = "The total sum of squares splits in two: what the model explains, and what its residuals keep."
    return weighted(name, [(1, in_all(model, screen)), (-1, explained)]).saying(idea)


def in_all(model: Model, screen: Screen) -> Step:
    """The total sum of squares."""
    if not _is_by_hand(model, screen) or screen.source("anova"):
        return Step(_TOTAL, model.sst, source=screen.source("anova"))
    outcomes = [*map(datum, model.outcome.values)]
    if not model.solution.has_constant:
        return summed(f"{_TOTAL} around zero", model.sst, "{}²", zip(outcomes))
    mean = average("the sample mean", model.outcome.values)
    return summed(_TOTAL, model.sst, "({} - {})²", ((outcome, mean) for outcome in outcomes))


def variance(model: Model, squares: Step) -> Step:
    df = datum(model.df, "the residual df")
    return Step("the residual variance", model.sse / model.df, "{} / {}", (squares, df))


def share(weight: float, size: int) -> tuple[str, list[Step]]:
    """What one mean adds to an estimate's variance factor, as a formula and its parts."""
    if same(abs(weight), 1):
        return f"1/{size}", []
    fraction = as_fraction(abs(weight))
    return (f"({fraction})²/{size}", []) if fraction else (f"{{}}²/{size}", [datum(abs(weight))])


def _is_by_hand(model: Model, screen: Screen) -> bool:
    return screen.lists_rows(model) and model.n <= MOST_TERMS
