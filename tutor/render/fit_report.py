"""The report of `tutor fit`, put together from the figures that lessons use."""

import math
from collections.abc import Iterator, Sequence

from tutor.course.entries import muted, tied
from tutor.course.figure import NOT_IDENTIFIED, Cell, Column, Figure, Grid, Note, Stack
from tutor.course.tables.data import cells
from tutor.course.tables.estimates import NO_F, anova, coefficients
from tutor.course.tables.fwl import fwl
from tutor.engine.analysis import Analysis, Estimate
from tutor.engine.codings import SCHEMES
from tutor.engine.frame import Groups
from tutor.engine.inference import CLASSICAL, CLUSTER, Covariance, FTest, TTest
from tutor.engine.model import Model
from tutor.engine.numbers import counted, listed, show, show_p, total

MOST_CELLS = 24
MOST_SIZES = 12


def fit_report(analysis: Analysis) -> Figure:
    return Stack(tuple(_sections(analysis)), spaced=True)


def _sections(analysis: Analysis) -> Iterator[Figure]:
    model, spread = analysis.model, analysis.spread
    count = math.prod(len(factor.levels) for factor in model.factors)
    shows_cells = 1 < count <= MOST_CELLS and len(model.groupings) == len(model.factors)
    yield Stack((Note.of(str(model), tone="strong"), _rows_used(model), _closeness(model)))
    yield Stack(tuple(_factor(model, one, with_sizes=not shows_cells) for one in model.groupings))
    if shows_cells:
        yield cells(model, with_fit=False)
    yield coefficients(model, None, most=len(model.names), most_dependences=len(model.names))
    if spread:
        yield from _t_tests(analysis.coefficients, spread)
        yield from _terms(spread)
    else:
        reason = "No residual degrees of freedom: the model spends every row on its coefficients"
        yield Note.of(f"{reason}, so there are no standard errors or tests.", tone="caution")
    if analysis.combinations:
        yield Stack(
            (Note.of("Combinations, against 0", tone="accent"), *map(_combination, analysis.combinations))
        )
    if analysis.against:
        yield _nested(model, *analysis.against, analysis.robust)
    if analysis.fwl:
        title = f"Frisch-Waugh-Lovell for {analysis.fwl.name}"
        title += f", with {_errors(analysis.robust)}" if analysis.robust else ""
        yield Stack((Note.of(title, tone="accent"), fwl(model, analysis.fwl.name, analysis.robust)))


def _rows_used(model: Model) -> Note:
    used = counted(model.n, "row")
    if not model.dropped:
        return Note.of(f"{used}, none dropped.")
    costs = ", ".join(tied(f"{name} {count:,}") for name, count in model.frame.missing.items())
    return Note.of(f"{used} used; {model.dropped:,} dropped for a missing value ({costs}).")


def _closeness(model: Model) -> Figure:
    if model.r2 is None:
        return Note.of(f"{model.outcome.name} never varies, so there is no R².")
    summary = f"R² {show(model.r2)}"
    if not model.solution.has_constant:
        summary += ", measured from zero, since this model cannot fit a constant"
    if model.df:
        summary += f". Residual SD {show(math.sqrt(model.residual_variance))} on {model.df:,} df"
    parts = {"total": model.sst, "model": total([model.sst, -model.sse]), "residual": model.sse}
    whole, explained, left = (tied(f"{show(value)} {name}") for name, value in parts.items())
    return Stack((Note.of(f"{summary}."), Note.of(f"Squares: {whole} = {explained} + {left}.")))


def _factor(model: Model, groups: Groups, with_sizes: bool) -> Note:
    first, *others = groups.factors
    if coding := model.design.coding_in_use(first):
        text = coding.title
        if coding.base is not None:
            text += f", {SCHEMES[coding.name].role} {first.levels[coding.base]}"
    elif first.is_dummy:
        text = "columns of 0s and 1s" if others else "a column of 0s and 1s, baseline 0"
    else:
        text = "a column for every level"
    if with_sizes and len(groups) > MOST_SIZES:
        extremes = dict.fromkeys(f"{size:,.0f}" for size in (groups.sizes.min(), groups.sizes.max()))
        text += f". Rows: {' to '.join(extremes)} in each of {len(groups):,} groups"
    elif with_sizes:
        labels = groups.labels if first.is_dummy else first.levels
        sizes = (tied(f"{label} ({size:,.0f})") for label, size in zip(labels, groups.sizes, strict=True))
        text += f". Rows: {', '.join(sizes)}"
    return Note.of(f"{listed([factor.name for factor in groups.factors])}: {text}.")


def _errors(spread: Covariance) -> str:
    if spread.kind.startswith(CLUSTER):
        return f"errors clustered by {spread.kind.removeprefix(CLUSTER)} ({spread.df + 1:,} clusters)"
    return f"{spread.kind} standard errors"


def _t_tests(estimates: Sequence[Estimate], spread: Covariance) -> Iterator[Grid]:
    columns = (Column("coefficient", "names"), *map(Column, ("estimate", "SE", "t", "p", "95% from", "to")))
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (Note.of(one.name), show(one.value), *_written(one.test))
        for one in estimates
        if one.is_identified and one.test
    )
    if rows:
        yield Grid(columns, rows, f"Each against 0, with {_errors(spread)}")


def _combination(estimate: Estimate) -> Note:
    if not estimate.is_identified:
        return Note.of(f"{estimate.name} is {NOT_IDENTIFIED}: equally good fits disagree about it.")
    parts = [f"{estimate.name} = {show(estimate.value)}"]
    if estimate.test:
        se, t, p, low, high = _written(estimate.test)
        parts += map(tied, [f"SE {se}", f"t {t}", f"p {p}", f"95% from {low} to {high}"] if t else ["SE 0"])
    return Note.of(f"{', '.join(parts)}.")


def _written(test: TTest) -> tuple[str, ...]:
    """SE, t, p and the ends of the interval."""
    if test.t is None or test.p is None:
        return "0", "", "", "", ""
    return show(test.se), show(test.t, 2), show_p(test.p), *map(show, test.interval())


def _terms(spread: Covariance) -> Iterator[Figure]:
    if spread.model.variables and not spread.model.constraints:
        errors = "" if spread.kind == CLASSICAL else f", with {_errors(spread)}"
        yield Stack((Note.of(f"Each whole term{errors}", tone="accent"), anova(spread)))


def _nested(model: Model, other: Model, test: FTest, robust: Covariance | None) -> Figure:
    small, large = sorted((other, model), key=lambda one: one.rank)
    models = [
        muted(f"{size}: {one}, which leaves {show(one.sse)} on {tied(f'{one.df:,} df')}.")
        for size, one in (("Smaller", small), ("Larger", large))
    ]
    title = (
        f"Wald F between two models, with {_errors(robust)}" if robust else "Classical F between two models"
    )
    columns = (Column("", "names"), *map(Column, ("df", "sum of squares", "F", "p")))
    f, p = ("", "") if test.f is None or test.p is None else (show(test.f), show_p(test.p))
    row = (Note.of("what the larger adds"), str(test.columns), show(test.squares), f, p)
    no_f = [NO_F] if test.columns and not f else []
    return Stack((Grid(columns, (row,), title), *no_f, *models))
