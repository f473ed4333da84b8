"""The sorts of question that can be made from a model: one definition each, and their table."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from tutor.engine.model import Model
from tutor.engine.numbers import listed, same, show_fraction
from tutor.engine.parser import parse
from tutor.engine.readings import Prediction
from tutor.engine.syntax import quote
from tutor.engine.variables import Factor
from tutor.quiz.generated.columns import baseline, crossing, is_dummy_coded, label_of, levels_of
from tutor.quiz.generated.meanings import read_a_coefficient
from tutor.quiz.generated.sketch import (
    MODEL,
    MOST_ROWS,
    Draft,
    Sketch,
    UnsuitedError,
    coef,
    point,
)

_MOST_CODES = 6  # a larger table of them would not fit beside the coefficients
_MOST_COUNTED = 200  # columns: a model that is only counted is still fitted


def coefficient_from_means(sketch: Sketch) -> Draft:
    """One factor's coefficient, from the group means."""
    model = sketch.fit([sketch.a_factor()])
    (factor,), column = model.factors, sketch.pick(range(1, len(model.names)))
    needed = {factor: [baseline(model, factor), *levels_of(model, column).values()]}
    return _asking(sketch, "dummy coefficient", model, column, sketch.cells(model, needed))


def predict_a_cell(sketch: Sketch) -> Draft:
    """A prediction, from the coefficients."""
    model, name = sketch.own_or_part()
    recoded = [f for f in model.factors if model.design.coding_in_use(f) and not is_dummy_coded(model, f)]
    codes = [code for factor in recoded for code in model.design.codings[factor].codes.ravel().tolist()]
    if len(recoded) > 1 or len(codes) > _MOST_CODES or any("." in show_fraction(code) for code in codes):
        model, name, recoded = sketch.fit(sketch.terms()), "part", []
    at = sketch.somewhere(model)
    figures = [sketch.coefficients(model, np.flatnonzero(model.design_row(at)).tolist(), name)]
    figures += [f"codes({name}, {quote(factor.name)})" for factor in recoded]
    return Draft(
        "prediction",
        ask=f"{sketch.introduce(model)} What does it predict for {sketch.say(Prediction(model, at).place)}?",
        given=", ".join(figures),
        answer=f"predict({name}, {point(at)})",
        decimals=sketch.decimals(model),
    )


def compare_two_levels(sketch: Sketch) -> Draft:
    """The gap between two levels, neither of them the baseline."""
    term = sketch.a_factor(least_levels=3)
    model = sketch.fit([term, *(other for other in sketch.terms() if term[0] not in other)])
    block = next(block for block in model.design.blocks if block.term == term)
    columns = sketch.pick_several(block.columns, 2)
    one, other = (sketch.say(label_of(model, column)) for column in columns)
    alike = ", with all else equal" * (len(model.variables) > 1)
    return Draft(
        "comparing two levels",
        ask=f"{sketch.introduce(model)} What is the prediction for {one} minus that for {other}{alike}?",
        given=sketch.coefficients(model, [0, *columns]),
        answer=" - ".join(coef("part", model, column) for column in columns),
        decimals=sketch.decimals(model),
    )


def change_the_baseline(sketch: Sketch) -> Draft:
    """A coefficient after a new baseline or a swap of labels, from the coefficients before it."""
    old = sketch.fit(sketch.terms())
    factor = sketch.pick(old.factors)
    level = sketch.pick(one for one in range(len(factor.levels)) if one != baseline(old, factor))
    new = sketch.let_model("rebased", f"rebase(part, {point({factor.name: factor.levels[level]})})")
    kept = dict(zip(old.names, old.estimates.tolist(), strict=True))
    moved = (c for c, name in enumerate(new.names) if not same(kept.get(name, math.inf), new.estimates[c]))
    column = sketch.pick([0] if sketch.random.random() < 0.3 else moved)
    # Only the old columns of the new baseline, and of the levels that are asked about, can bear on it.
    places = {(factor.name, level), *_places(new, column)}
    needed = (c for c in range(len(old.names)) if _places(old, c) <= places)
    change = f"{sketch.say(factor.labels[level])} becomes the baseline"
    if factor.is_dummy:
        change = f"the 0s and 1s of {sketch.say(factor.name)} trade places"
    return Draft(
        "reversing labels" if len(factor.levels) == 2 else "changing the baseline",
        ask=f"{sketch.introduce(old)} If {change}, what is {sketch.named(new, column)} then?",
        given=sketch.coefficients(old, needed),
        answer=coef("rebased", new, column),
        decimals=sketch.decimals(new, column),
    )


def change_the_coding(sketch: Sketch) -> Draft:
    """A coefficient under another coding, from the group means."""
    (predictor,) = sketch.a_factor()
    levels = sketch.levels(predictor)
    # An effect needs every mean, and a difference only two.
    coding = sketch.pick(["Sum", "Weighted"]) if len(levels) < MOST_ROWS else "Diff"
    spelt = coding if coding == "Diff" else f"{coding}({quote(sketch.pick(levels))})"
    formula = sketch.model.formula.with_terms(
        [(replace(predictor, is_factor=True, coding=parse(spelt)),)], True
    )
    model = sketch.let_model("part", f"refit({MODEL}, {quote(formula)})")
    column = sketch.pick(range(coding == "Diff", len(model.names)))
    given = sketch.cells(model, {model.factors[0]: range(max(column - 3, 0), column + 1)})
    concept = {"Sum": "effect coding", "Weighted": "weighted effect coding", "Diff": "custom comparisons"}
    return _asking(sketch, concept[coding], model, column, given)


def count_columns(sketch: Sketch) -> Draft:
    """The width of a design, from the numbers of levels."""
    terms = sketch.terms()
    if len(crossed := sketch.padded([], [term[0] for term in terms if len(term) == 1], 2)) == 2:
        terms = sketch.pick([terms, crossing(tuple(crossed))])
    levels = {one: len(sketch.levels(one)) or 2 for term in terms for one in term}
    width = sum(math.prod(levels[one] - 1 for one in term) for term in terms)
    if not any(one.is_factor for one in levels) or width > max(len(sketch.model.names), _MOST_COUNTED):
        raise UnsuitedError
    formula = sketch.formula(terms, intercept=sketch.random.random() < 0.7)
    sketch.let("part", f"refit({MODEL}, {quote(formula)})")
    facts = [
        f"{sketch.say(one.name)} " + (f"has {levels[one]} levels" if one.is_factor else "is a number")
        for one in levels
    ]
    return Draft(
        "design matrix",
        ask=f"Here {listed(facts)}. How many columns has the design matrix of {sketch.say(formula)}, in all?",
        answer="columns(part)",
        decimals=0,
    )


def product_from_means(sketch: Sketch) -> Draft:
    """A product term from four cell means. Where a cell is empty, the point is that it is not identified."""
    crossed = [term for term in sketch.model.formula.terms if len(term) > 1]
    pairs = [pair for term in crossed for pair in combinations(term, 2)]
    model = sketch.fit(crossing(sketch.pick(one for one in pairs if all(map(sketch.levels, one)))))
    column = sketch.pick(model.design.blocks[-1].columns)
    needed = {factor: [baseline(model, factor), level] for factor, level in levels_of(model, column).items()}
    return _asking(sketch, "product terms", model, column, sketch.cells(model, needed))


def gap_in_another_group(sketch: Sketch) -> Draft:
    """A gap or a slope away from the baseline: a lower term plus the product term."""
    pair = sketch.pick(term for term in sketch.model.formula.terms if len(term) == 2)
    model = sketch.fit(crossing(pair))
    product = sketch.pick(model.design.blocks[-1].columns)
    columns = [model.names.index(part) for part in model.design.column_parts[product]]
    where = sketch.pick(column for column in columns if levels_of(model, column))
    (own,) = set(columns) - {where}
    asked = f"the slope on {sketch.say(model.names[own])}"
    for factor in levels_of(model, own):
        ends = sketch.say(label_of(model, own)), sketch.say(factor.labels[baseline(model, factor)])
        asked = "the prediction for {} minus that for {},".format(*ends)
    return Draft(
        "simple gaps" if levels_of(model, own) else "group slopes",
        ask=f"{sketch.introduce(model)} What is {asked} among {sketch.say(label_of(model, where))}?",
        given=sketch.coefficients(model, [0, *columns, product]),
        answer=f"{coef('part', model, own)} + {coef('part', model, product)}",
        decimals=sketch.decimals(model, own),
    )


def adjust_a_gap(sketch: Sketch) -> Draft:
    """The raw gap, from the adjusted one and the part that a control carries."""
    term = sketch.a_factor()
    control = sketch.pick(one for one in sketch.model.formula.predictors if one != term[0])
    model = sketch.fit([term, (control,)])
    own, its = model.design.blocks[1:]
    if len(its.columns) > 1 or len(model.solution.null):
        raise UnsuitedError
    column, (factor,) = sketch.pick(own.columns), own.variables
    assert isinstance(factor, Factor)
    name = quote(model.names[column])
    gap = sketch.value(f"carried(part, {name}) / {coef('part', model, its.columns[0])}")
    one, base = sketch.say(label_of(model, column)), sketch.say(factor.labels[baseline(model, factor)])
    return Draft(
        "raw and adjusted gaps",
        ask=f"{sketch.introduce(model)} The mean of the column {sketch.say(model.names[its.columns[0]])}"
        f" for {one} minus its mean for {base} is {gap}."
        f" What would {sketch.named(model, column)} be without {sketch.say(control.name)} in the model?",
        given=sketch.coefficients(model, [0, column, *its.columns]),
        answer=f"raw_gap(part, {name})",
        decimals=sketch.decimals(model),
    )


def rebuild_by_residuals(sketch: Sketch) -> Draft:
    """A coefficient from the sums of Frisch-Waugh-Lovell's residuals."""
    if len(terms := [term for term in sketch.terms() if len(term) == 1]) < 2:
        raise UnsuitedError
    model = sketch.fit(terms)
    column = sketch.pick(filter(model.is_identified, range(1, len(model.names))))
    name, x, y = quote(model.names[column]), sketch.say(model.names[column]), sketch.say(model.outcome.name)
    xx, yy, xy = (sketch.value(f'fwl_sum(part, {name}, "{a}", "{b}")') for a, b in ("xx", "yy", "xy"))
    return Draft(
        "Frisch-Waugh-Lovell",
        ask=f"{sketch.introduce(model)} Both {x} and {y} are regressed on its other columns."
        f" The squared residuals of {x} sum to {xx}, and those of {y} to {yy}."
        f" The products of the two residuals sum to {xy}. What is {sketch.named(model, column)}?",
        answer=f"fwl_slope(part, {name})",
        decimals=sketch.decimals(model, column),
    )


def _places(model: Model, column: int) -> set[tuple[str, int]]:
    return {(factor.name, level) for factor, level in levels_of(model, column).items()}


def _asking(sketch: Sketch, concept: str, model: Model, column: int, given: str) -> Draft:
    """Every key of a singular model may be "not identified", so that the instruction tells nothing."""
    return Draft(
        concept,
        ask=f"{sketch.introduce(model)} What is {sketch.named(model, column)}?",
        given=given,
        answer=coef("part", model, column),
        decimals=sketch.decimals(model),
        unidentified="allowed" if len(model.solution.null) else "",
    )


# A round asks them in this order, which is roughly that of the course.
SORTS: Mapping[str, Callable[[Sketch], Draft]] = {
    sort.__name__.replace("_", "-"): sort
    for sort in (
        coefficient_from_means,
        read_a_coefficient,
        predict_a_cell,
        compare_two_levels,
        change_the_baseline,
        count_columns,
        change_the_coding,
        adjust_a_gap,
        rebuild_by_residuals,
        product_from_means,
        gap_in_another_group,
    )
}
