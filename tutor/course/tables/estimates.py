"""The coefficients: as a table, as an equation, beside another model's, and tested term by term."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tutor.course import entries
from tutor.course.figure import NOT_IDENTIFIED, TIE, Cell, Column, Figure, Grid, Note, Number, Stack, noted
from tutor.engine import readings
from tutor.engine.changes import same_data, same_fit
from tutor.engine.inference import CLASSICAL, Covariance, FTest, covariance, term_test
from tutor.engine.meaning import meaning
from tutor.engine.model import Model
from tutor.engine.numbers import listed, same, show, show_p

MOST_COEFFICIENTS = 60
MOST_MODELS = 8
NO_F = entries.muted("There is no F where the fit is exact or the clusters are too few.")


def coefficients(
    model: Model,
    se: str | None,
    most: int = MOST_COEFFICIENTS,
    most_dependences: int = entries.MOST_DEPENDENCES,
) -> Figure:
    """`se` is the kind of standard error, if there are to be tests."""
    spread = covariance(model, se) if se else None
    is_singular = bool(len(model.solution.null))
    body = []
    for column, name in enumerate(model.names[:most]):
        row: list[Cell] = [Note.of(entries.symbol(model, column), tone="accent"), name]
        row.append(entries.estimate(model, column))
        if is_singular:
            row.append(entries.printed(model, column, "muted"))
        if spread:
            row += _tests(spread, column)
        body.append((*row, meaning(model, column).removeprefix(f"{NOT_IDENTIFIED}: ")))
    headings = ["estimate", *["R prints"] * is_singular, *(["SE", "t", "p", "95% from", "to"] if se else [])]
    stub = (Column("", "names"), Column("coefficient", "names"))
    grid = Grid((*stub, *map(Column, headings), Column("meaning", "prose")), tuple(body), stub=2)
    left_out = entries.left_out(most, len(model.names), "coefficients")
    return noted(grid, *left_out, *entries.dependences(model, most_dependences))


def _tests(spread: Covariance, column: int) -> list[Cell]:
    model = spread.model
    if not model.is_identified(column):
        return [""] * 5
    test, of = spread.test(model.unit(column)), (model, entries.estimate(model, column).quantity, spread.kind)
    return [
        Number.of(test.se, readings.StandardError(*of)),
        "" if test.t is None else Number.of(test.t, readings.TStatistic(*of)).written(show(test.t, 2)),
        "" if (p := test.p) is None else _as_p(Number.of(p, readings.PValue(*of))),
        *entries.interval(spread, column),
    ]


def _as_p(number: Number) -> Number:
    return number.written(show_p(number.value))


def equation(model: Model) -> Figure:
    omitted = model.omitted_names
    multipliers = {
        column: Number.of(model.estimates[column], readings.Coefficient(model, name), "strong")
        for column, name in enumerate(model.names)
        if not model.solution.omitted[column]
    }
    written = Note.of(
        entries.tied(f"predicted {model.outcome.name} ="), " ", *entries.linear(model, multipliers)
    )
    if not omitted:
        return written
    without = listed(omitted) if len(omitted) < 4 else f"{len(omitted)} columns"
    return noted(
        written, Note.of(f"One of many equally good fits: this one omits {without}.", tone="caution")
    )


def compare(models: Sequence[Model]) -> Figure:
    letters = [chr(ord("A") + index) for index in range(len(models))]
    names = list(dict.fromkeys(name for model in models for name in model.names))
    lines: list[tuple[str, list[Number | None]]] = [
        (name, [entries.estimate(m, m.names.index(name)) if name in m.names else None for m in models])
        for name in names[:MOST_COEFFICIENTS]
    ]
    lines.append(("sum of residuals²", [entries.squares(model) for model in models]))
    lines.append(("R²", [None if m.r2 is None else Number.of(m.r2, readings.RSquared(m)) for m in models]))
    body = tuple((name, *marking_changes(numbers)) for name, numbers in lines)
    titles = (f"{letters[index]}:{TIE}{_title(model, models[:index])}" for index, model in enumerate(models))
    return Stack(
        (
            *(Note.of(title, tone="accent") for title in titles),
            Grid((Column("coefficient", "names"), *map(Column, letters)), body, totals=2, sums=False),
            *entries.left_out(MOST_COEFFICIENTS, len(names), "coefficients"),
            Note.of(_verdict(models, letters), explains=True),
        )
    )


def _title(model: Model, earlier: Sequence[Model]) -> str:
    """A reversed 0/1 column keeps its name, so the formula alone would not tell two such models apart."""
    twin = next((other for other in earlier if str(other) == str(model)), None)
    if twin is None or twin.frame is model.frame:
        return str(model)
    return f"{model}, {'with 0 and 1 swapped' if model.origin is twin else 'on other data'}"


def marking_changes(numbers: Sequence[Number | None]) -> list[Cell]:
    """Mark each number that is new or differs from the one on its left. Only those stand out."""
    return [
        replace(now, tone="muted" if now.text == NOT_IDENTIFIED else "plain", changed=_differs(now, was))
        if now
        else ""
        for was, now in pairwise([numbers[0], *numbers])
    ]


def _differs(now: Number, was: Number | None) -> bool:
    if was is None or NOT_IDENTIFIED in (now.text, was.text):
        return was is None or now.text != was.text
    return not same(now.value, was.value)


def _verdict(models: Sequence[Model], letters: Sequence[str]) -> str:
    fits: list[list[int]] = []
    for index, model in enumerate(models):
        if fit := next((fit for fit in fits if same_fit(models[fit[0]], model)), None):
            fit.append(index)
        else:
            fits.append([index])
    if len(fits) == 1:
        return "Same fit: no fitted value moves."
    if not all(same_data(models[0], model) for model in models):
        return "Different fits, to different rows or outcomes."
    alike = [listed([letters[index] for index in fit]) for fit in fits if len(fit) > 1]
    return (
        f"Same fit for {', and for '.join(alike)} only." if alike else "Different fits: fitted values move."
    )


def anova(spread: Covariance) -> Figure:
    """A robust F is no ratio of mean squares, so those are left out with the residuals."""
    model, is_classical = spread.model, spread.kind == CLASSICAL
    blocks = [block for block in model.design.blocks if block.parts]
    tests = {block.name: term_test(model, block, spread) for block in blocks[:MOST_COEFFICIENTS]}
    body = [_term_row(model, term, test, is_classical) for term, test in tests.items()]
    if is_classical:
        df, left = (
            Number.of(model.df, readings.ResidualDf(model)),
            replace(entries.squares(model), tone="plain"),
        )
        body.append(("residuals", df, left, Number.of(model.residual_variance), "", ""))
    # With several terms the squares need not add up, and a total would say that they do.
    if adds_up := is_classical and len(blocks) == 1 and model.formula.intercept:
        body.append(("total", Number.of(model.n - 1), Number.of(model.sst), "", "", ""))
    headings = ("df", "sum of squares", *["mean square"] * is_classical, "F", "p")
    notes = entries.left_out(MOST_COEFFICIENTS, len(blocks), "terms")
    if len(blocks) > 1:
        notes.append(entries.muted("Each term is tested after all that do not contain it (Type II)."))
    if not is_classical and any(test.columns and test.f is None for test in tests.values()):
        notes.append(NO_F)
    grid = Grid((Column("term", "names"), *map(Column, headings)), tuple(body), totals=int(adds_up))
    return noted(grid, *notes)


def _term_row(model: Model, term: str, test: FTest, is_classical: bool) -> tuple[Cell, ...]:
    df = Number.of(test.columns, readings.ColumnCount(model, term))
    mean_square: Cell = Number.of(test.squares / test.columns) if test.columns else ""
    f = "" if test.f is None else Number.of(test.f, readings.FStatistic(model, term), "strong")
    p = "" if test.p is None else _as_p(Number.of(test.p, readings.FPValue(model, term)))
    return term, df, Number.of(test.squares), *[mean_square] * is_classical, f, p
