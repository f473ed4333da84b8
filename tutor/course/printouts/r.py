"""R's `summary(lm(...))`, with its rules for digits."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tutor.course.figure import Note, Number
from tutor.course.printouts import lines
from tutor.course.printouts.lines import Tested, aligned, line
from tutor.engine import readings
from tutor.engine.design import Part
from tutor.engine.model import Model
from tutor.engine.other_programs import overall

_DIGITS = 4
_EPSILON = 2.0**-52
_HEADINGS = ("Estimate", "Std. Error", "t value", "Pr(>|t|)")
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
_NAMED_CODINGS = ("Treatment", "OneHot", "Weighted", "Comparisons")


def printout(model: Model) -> list[Note]:
    lines.require_columns(model, "R", "log")
    kept = [column for column, is_gone in enumerate(model.solution.omitted) if not is_gone]
    rows = dict(zip(kept, _written([lines.tested(model, column) for column in kept]), strict=True))
    names = _names(model)
    stub = max(map(len, names))
    widths = [
        1 + max(len(str(cell)) for cell in cells) for cells in zip(_HEADINGS, *rows.values(), strict=True)
    ]
    gone = len(names) - len(kept)
    notes = [
        line("Coefficients:", f" ({gone} not defined because of singularities)" * bool(gone)),
        line(" " * stub, *aligned(_HEADINGS, widths)),
    ]
    for column, name in enumerate(names):
        stars = [_stars(rows[column].p)] if column in rows else []
        notes.append(line(name.ljust(stub), *aligned(rows.get(column, ["NA"] * 4), widths), *stars))
    has_stars = any(row.p.value < max(_STARS) for row in rows.values())
    return notes + [line("---"), line(_LEGEND)] * has_stars


def footer(model: Model) -> list[Note]:
    whole = overall(model)
    test = whole.test
    df = Number.of(model.df, readings.ResidualDf(model))
    notes = [line(f"Residual standard error: {_alone(whole.sigma)} on ", df, " degrees of freedom")]
    if model.dropped:
        notes.append(
            line(f"  ({model.dropped} observation{'s' * (model.dropped > 1)} deleted due to missingness)")
        )
    if test.f is None or test.p is None:
        return notes
    r2 = Number.of(whole.r2, readings.RSquared(model)).written(f"{whole.r2:.4g}")
    term = model.design.blocks[-1].name
    f = Number.of(test.f, readings.FStatistic(model, term)).written(f"{test.f:.4g}")
    p = Number.of(test.p, readings.FPValue(model, term))
    p = p.written("< 2.2e-16" if test.p < _EPSILON else _alone(test.p))
    return [
        *notes,
        line("Multiple R-squared:  ", r2, f",    Adjusted R-squared:  {whole.adjusted_r2:.4g}"),
        line("F-statistic: ", f, f" on {test.columns} and ", df, " DF,  p-value: ", p),
    ]


def _names(model: Model) -> list[str]:
    return [
        ":".join(_name(model, part, index) for part, index in zip(block.parts, choice, strict=True))
        or "(Intercept)"
        for block in model.design.blocks
        for choice in block.choices()
    ]


def _name(model: Model, part: Part, index: int) -> str:
    """R numbers the columns of a matrix of codes that has no names, as `contr.sum` has none."""
    stem = part.variable.name
    if not lines.has_levels(part):
        return stem
    coding = lines.coding_of(model, part)
    if coding == "Poly":
        return stem + (f".{'LQC'[index]}" if index < 3 else f"^{index + 1}")
    return stem + (lines.label(part, index) if coding in _NAMED_CODINGS else str(index + 1))


def _written(rows: Sequence[Tested]) -> list[Tested]:
    """As `printCoefmat` does: estimates and standard errors share their decimals."""
    sizes = [number.value for row in rows for number in (row.estimate, row.se)]
    places = max(1, _DIGITS - 1 - math.floor(math.log10(min(abs(size) for size in sizes if size))))
    shared = _format([round(size, places) for size in sizes], _DIGITS)
    ts = _format([round(row.t.value, _DIGITS - 1) for row in rows], _DIGITS)
    texts = zip(shared[::2], shared[1::2], ts, _p_values([row.p.value for row in rows]), strict=True)
    return [Tested(*map(Number.written, row, text)) for row, text in zip(rows, texts, strict=True)]


def _p_values(ps: Sequence[float]) -> list[str]:
    """As `format.pval` does: the small and the very small are written apart."""
    texts: dict[float, str] = {}
    for group in ([p for p in ps if p >= 1e-4], [p for p in ps if _EPSILON <= p < 1e-4]):
        texts |= zip(group, _format(group, _DIGITS - 1), strict=True)
    tiny = "< 2e-16" if any(len(text) > 6 for text in texts.values()) else "<2e-16"
    return [texts.get(p, tiny) for p in ps]


def _format(values: Sequence[float], digits: int) -> list[str]:
    """R's `format`: the fewest decimals that give each value its digits, or exponents if they are shorter.

    >>> _format([3706.164, 26.92], 4), _format([0.00001234, 5.0], 3)
    (['3706.16', '26.92'], ['1.23e-05', '5.00e+00'])
    """
    spelt = [f"{abs(value):.{digits - 1}e}".split("e") for value in values]
    needs = [(len(mantissa.rstrip("0")) - 2, int(power)) for mantissa, power in spelt]
    fixed = [f"{value:.{max(0, *(after - power for after, power in needs))}f}" for value in values]
    scientific = [f"{value:.{max(after for after, _ in needs)}e}" for value in values]
    return min(fixed, scientific, key=lambda texts: max(map(len, texts), default=0))


def _alone(value: float) -> str:
    return _format([float(f"{value:.{_DIGITS}g}")], _DIGITS)[0]


def _stars(p: Number) -> Number:
    """They are the p-value in another form, and are concealed with it."""
    stars = next((stars for limit, stars in _STARS.items() if p.value <= limit), "")
    return replace(p, text=f" {stars}", blank="")
