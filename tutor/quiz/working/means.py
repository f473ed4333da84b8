"""Working from rows to means, and from cell means to any comparison of them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tutor.engine.comparison import cell_weights
from tutor.engine.contrasts import Side, as_contrast, as_deviation, as_side
from tutor.engine.model import Model
from tutor.engine.numbers import same, total
from tutor.engine.table import Indices, Value, Vector
from tutor.engine.variables import Factor, level_text
from tutor.quiz.working.screen import MEANS, Screen
from tutor.quiz.working.step import MOST_TERMS, Step, datum, summed, weighted


def average(name: str, values: Vector) -> Step:
    if len(values) == 1:
        return datum(values[0], name)
    value, parts = total(values) / len(values), tuple(map(datum, values))
    return Step(name, value, f"({' + '.join(['{}'] * len(values))}) / {len(values)}", parts)


def rows_at(model: Model, at: Mapping[str, Value]) -> Indices:
    """The rows at some levels. For data that fit on a screen."""
    factors = {factor.name: factor for factor in model.frame.factors}

    def level(name: str, row: int) -> str:
        if factor := factors.get(name):
            return factor.levels[int(factor.codes[row])]
        cell = model.frame.table.column(name).cell(row)
        return "" if cell is None else level_text(cell)

    is_there = [all(level(name, row) == level_text(at[name]) for name in at) for row in range(model.n)]
    return np.flatnonzero(is_there)


def cell_mean(model: Model, cell: int, screen: Screen) -> Step:
    groups = model.groups
    name = f"the mean for {groups.label(cell)}" if groups.factors else "the sample mean"
    if screen.lists_rows(model) and not screen.source("cells"):
        return average(name, model.outcome.values[rows_at(model, groups.where(cell))])
    return Step(name, float(groups.means[cell]), source=screen.source(*MEANS))


def pooled(name: str, model: Model, cells: list[int], screen: Screen) -> Step:
    """The mean of all the rows in some cells."""
    groups = model.groups
    size = int(groups.sizes[cells].sum())
    value = total(groups.sizes[cells] * groups.means[cells]) / size
    if screen.lists_rows(model) and not screen.source("cells"):
        rows = np.concatenate([rows_at(model, groups.where(cell)) for cell in cells])
        return average(name, model.outcome.values[np.sort(rows)])
    if not 1 < len(cells) <= MOST_TERMS:
        return Step(name, value, source=screen.source(*MEANS) if len(cells) == 1 else "")
    terms = ((datum(groups.sizes[cell]), cell_mean(model, cell, screen)) for cell in cells)
    step = summed(name, value, "{} × {}", terms)
    return replace(step, formula=f"({step.formula}) / {size}")


def from_means(name: str, model: Model, combination: Vector, screen: Screen) -> Step | None:
    """Weights on the coefficients, worked out from cell means. None if means are not enough, or too many."""
    if model.measures:
        return None
    groups, found = model.groups, cell_weights(model, combination)
    weights = found.weights
    if not found.constant and weights.any():
        if side := as_side(weights, groups):
            return _side(model, side, screen).called(name)
        if step := _between_gaps(model, weights, screen):
            return step.called(name)
        if contrast := as_deviation(weights, groups) or as_contrast(weights, groups):
            plus, minus = (_side(model, side, screen) for side in (contrast.plus, contrast.minus))
            return weighted(name, [(contrast.scale, plus), (-contrast.scale, minus)])
    if len(used := np.flatnonzero(weights).tolist()) > MOST_TERMS:
        return None
    return weighted(name, [(weights[cell], cell_mean(model, cell, screen)) for cell in used], found.constant)


def over_strata(name: str, model: Model, column: int, screen: Screen) -> Step | None:
    """A dummy's coefficient as an average of its gaps within strata, where that is what it is."""
    (factor, *others), groups = model.design.block_of(column).variables or (None,), model.groups
    if others or not isinstance(factor, Factor) or len(factor.levels) != 2:
        return None
    weights = cell_weights(model, model.unit(column)).weights
    strata = model.frame.groups([one for one in model.factors if one is not factor])
    stratum_of = strata.of_cell[np.unique(groups.of_cell, return_index=True)[1]]
    terms = []
    for stratum in np.unique(stratum_of[weights != 0]).tolist():
        cells = sorted(np.flatnonzero(stratum_of == stratum).tolist(), key=lambda cell: -weights[cell])
        if len(cells) != 2:
            return None
        label, sides = strata.label(stratum), [cell_mean(model, cell, screen) for cell in cells]
        gap = weighted(f"the gap for {label}", zip((1, -1), sides, strict=True))
        weight = stratum_weight(label, *groups.sizes[cells])
        terms.append((weight, gap, weights[cells[0]], weights[cells[1]]))
    in_all = total(weight.value for weight, *_ in terms)
    if not all(same(weight.value / in_all, plus) and same(plus, -minus) for weight, _, plus, minus in terms):
        return None
    top = summed(name, float(model.estimates[column]), "{} × {}", (term[:2] for term in terms))
    bottom = weighted("the sum of the weights", [(1, weight) for weight, *_ in terms])
    return replace(top, formula=f"({top.formula}) / {{}}", parts=(*top.parts, bottom)).saying(
        f"An adjusted gap is a weighted average of the gaps within each level of {strata.name}.",
        "Weight each gap by the product of its two groups' sizes, over their sum.",
    )


def stratum_weight(label: str, plus: float, minus: float) -> Step:
    sizes = (datum(plus), datum(minus), datum(plus + minus))
    return Step(f"the weight for {label}", float(plus * minus / (plus + minus)), "{} × {} / {}", sizes)


def _side(model: Model, side: Side, screen: Screen) -> Step:
    cells = list(side.levels)
    if side.is_single:
        return cell_mean(model, cells[0], screen)
    if side.by_size:
        name = "the sample mean" if side.is_everyone else f"the pooled mean for {_members(side)}"
        return pooled(name, model, cells, screen)
    unit = "group" if len(model.groupings) < 2 else "cell"
    name = f"the mean of {unit} means" if side.is_everyone else f"the average for {_members(side)}"
    if len(cells) > MOST_TERMS:
        return Step(name, float(side.groups.means[cells].mean()))
    return weighted(name, [(1 / len(cells), cell_mean(model, cell, screen)) for cell in cells])


def _members(side: Side) -> str:
    """A level's name, if the side is all of that level's cells."""
    for factor, levels in zip(side.groups.factors, side.groups.levels.T, strict=True):
        level = int(levels[side.levels[0]])
        if tuple(np.flatnonzero(levels == level).tolist()) == side.levels:
            return factor.labels[level]
    return side.members


def _between_gaps(model: Model, weights: Vector, screen: Screen, among: tuple[str, ...] = ()) -> Step | None:
    """A product term as one gap minus another, each of which may itself be a gap between gaps."""
    used, levels = np.flatnonzero(weights), model.groups.levels
    varying = [place for place in range(levels.shape[1]) if len(set(levels[used, place])) > 1]
    if len(used) != 2 ** len(varying) or total(weights) or not np.allclose(np.abs(weights[used]), 1):
        return None
    name = f"the {'gap' if len(used) == 2 else 'change in the gap'} for {' & '.join(among)}" if among else ""
    if len(used) == 2:
        return weighted(name, [(weights[cell], cell_mean(model, cell, screen)) for cell in used.tolist()])
    # The baseline's cell sets the direction in which both gaps are taken.
    place, factor = varying[-1], model.factors[varying[-1]]
    if len(pair := sorted(set(levels[used, place].tolist()))) != 2:
        return None
    base = model.design.codings[factor].base if factor in model.design.codings else 0
    low, high = pair[::-1] if pair[1] == base else pair
    halves = [
        _between_gaps(
            model, sign * weights * (levels[:, place] == level), screen, (factor.labels[level], *among)
        )
        for sign, level in ((1, high), (-1, low))
    ]
    return weighted(name, [(1, halves[0]), (-1, halves[1])]) if halves[0] and halves[1] else None
