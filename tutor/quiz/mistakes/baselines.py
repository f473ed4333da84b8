"""Mistakes about one factor: its baseline, its gaps and its columns."""

from collections.abc import Callable, Iterable
from math import prod

import numpy as np

from tutor.engine.adjustment import Carried
from tutor.engine.design import INTERCEPT, Block
from tutor.engine.frame import Groups
from tutor.engine.numbers import same
from tutor.engine.other_programs import uncentred_r2
from tutor.engine.quantity_shape import Shape, average, one_level, origin_of, step
from tutor.engine.readings import ColumnCount, Mean, Prediction, Rank, ResidualDf, RSquared, TStatistic
from tutor.engine.table import Vector
from tutor.engine.variables import Factor
from tutor.quiz.mistakes.catalogue import rule
from tutor.quiz.mistakes.key import MOST_VARIANTS, Key, Slip, Slips, slip
from tutor.quiz.mistakes.wording import EVERYONE, GROUP_MEANS, before, describe, label, was_reversed


@rule(
    "Giving the sample mean for the intercept",
    "The intercept is the prediction where every other column is 0: with dummies, the baseline's.",
    rank=270,
)
def intercept_is_overall_mean(key: Key) -> Slips:
    """The sample mean, given for the intercept, which is the prediction where every other column is 0."""
    if not key.is_intercept or not key.model.variables:
        return
    mean = Mean(key.model, {}).value
    can_be_meant = all(key.coded(one, "Weighted", "Codes", "OneHot") for one in key.model.groupings)
    if not (can_be_meant and same(mean, key.value)):
        pointer = "The intercept is the prediction where every other column is 0. Where is that?"
        yield Slip(mean, EVERYONE, pointer if key.asks_coefficient else "Which group is asked about?")


@rule(
    "Taking a gap the wrong way round", "Subtract the baseline from the named group, in that order.", rank=240
)
def sign_reversed(key: Key) -> Slips:
    """A difference taken the other way round."""
    weights = [weight for weight, _ in key.quantity.terms]
    if gap := key.gap:
        pointer = "A coefficient runs from the baseline to the level that it names."
        is_from_baseline = key.asks_coefficient and _baseline(key, gap.groups) == gap.minus
        turned = gap.shape.at({gap.groups: step(gap.groups, gap.minus, gap.plus)})
        yield slip(turned, pointer if is_from_baseline else "Which group is subtracted from which?")
    elif key.shape.moved if key.shape else not sum(weights) or isinstance(key.reading, Carried | TStatistic):
        yield Slip(-key.value, "the same difference, taken the other way", "What is subtracted from what?")


@rule(
    "Measuring from the wrong baseline", "The baseline is the level with no coefficient of its own.", rank=250
)
def wrong_baseline(key: Key) -> Slips:
    """The coefficient under another baseline: the old one, the last, the largest or the first seen."""
    shape = key.shape
    if not shape or key.column is None or not key.model.formula.intercept:
        return
    for groups, base in _baselines(key, shape):
        if (old := _old_baseline(key, groups)) is not None and old != base:
            yield from _kept(key, shape, groups, old)
        pointer = "The baseline is the level with no column of its own. Which is it here?"
        if not key.asks_coefficient or _baseline(key, groups) != base:
            pointer = "Check which groups are meant."
        for other in _likely_baselines(groups):
            if other not in (base, old) and (moved := _from_baseline(shape, groups, other)):
                yield slip(moved, pointer)


@rule(
    "Giving a group's own mean for a gap", "A dummy's coefficient is a distance from the baseline.", rank=280
)
def level_for_gap(key: Key) -> Slips:
    """A group's own mean or prediction, given for a distance from another group or from a centre."""
    pointer = "That is where one group stands. You need a distance: from where to where?"
    match key.shape:
        case Shape(moved=[Groups() as groups]) as shape:
            weights = shape.weights[groups]
            alone = [level for level in (int(weights.argmax()),) if np.count_nonzero(weights > 0) == 1]
            for level in shape.ends(groups) or alone:
                yield slip(shape.at({groups: one_level(groups, level)}), pointer)
                if shape.controls and not shape.held:
                    yield Slip(
                        groups.means[level], f"the mean for {label(key.model, groups, level)}", pointer
                    )
        case _ if sorted(weight for weight, _ in key.quantity.terms) == [-1, 1]:
            for _, reading in key.quantity.terms:
                if isinstance(reading, Mean | Prediction) and reading.quantity.is_identified:
                    yield Slip(reading.value, reading.name, pointer)


@rule(
    "Measuring a gap from the average of everyone",
    "Dummy coding compares a group with the baseline.",
    rank=290,
)
def gap_from_overall_mean(key: Key) -> Slips:
    """A group's distance from the sample mean, or from the mean of the group means, in place of a gap."""
    if (gap := key.gap) and not gap.shape.held:
        groups, pointer = gap.groups, "Compare with one group, not with an average of all."
        for by_size, centre in ((True, EVERYONE), (False, GROUP_MEANS)):
            value = groups.means[gap.plus] - average(groups, by_size) @ groups.means
            yield Slip(value, f"the mean for {label(key.model, groups, gap.plus)} minus {centre}", pointer)


@rule(
    "Coding the groups 1 and 2",
    "The intercept sits at code 0, which dummy coding gives the baseline.",
    rank=320,
)
def coded_one_two(key: Key) -> Slips:
    """The intercept with the levels coded 1, 2, ..., where no one has code 0."""
    if not key.shape or not key.is_intercept or not key.asks_coefficient:
        return
    pointer = "The intercept sits at code 0. Which group has 0 in every column here?"
    for groups, base in _baselines(key, key.shape):
        if len(groups) == 2:
            value = key.shape.at({groups: one_level(groups, base) + step(groups, base, 1 - base)}).value
            yield Slip(value, f"the intercept if {groups.name} were coded 1 and 2", pointer)
        elif len(groups.factors) == 1:
            numbered = key.with_codes(groups, np.arange(1.0, len(groups) + 1))
            value = float(numbered.estimates[numbered.design.find(INTERCEPT)])
            yield Slip(value, f"the intercept if {groups.name} were one column of 1, 2, 3...", pointer)


@rule(
    "Comparing a group with all the rest",
    "The other groups have their own dummies, so only the baseline is left to compare with.",
    rank=300,
)
def versus_everyone_else(key: Key) -> Slips:
    """A group's mean minus the mean of all other rows. With two groups, that is just the raw gap."""
    if (gap := key.gap) and len(gap.groups) > 2 and not gap.shape.held:
        groups = gap.groups
        others = average(groups, by_size=True, among=[one for one in range(len(groups)) if one != gap.plus])
        equals = f"the mean for {groups.label(gap.plus)} minus the mean of everyone else"
        pointer = "The other groups have columns of their own. Which one group is it compared with?"
        yield Slip(groups.means[gap.plus] - others @ groups.means, equals, pointer)


@rule(
    "Treating labels as quantities",
    "One column of numbers forces the means onto a line. A factor lets each level have its own.",
    rank=330,
)
def codes_as_quantities(key: Key) -> Slips:
    """A gap, or a count of columns, with a factor's labels read as one column of numbers."""
    pointer = "A factor's labels are not amounts: each level gets a mean of its own."
    if (gap := key.gap) and len(gap.groups) > 2 and len(gap.groups.factors) == 1 and not gap.shape.held:
        factor = gap.groups.factors[0]
        if (coding := key.coding(gap.groups)) and len(coding.labels) > 1:
            line = gap.shape.on(key.with_codes(gap.groups, _as_numbers(factor)))
            yield Slip(line.value, f"the gap with {factor.name} fitted as one column of numbers", pointer)
    yield from _recounted(key, lambda _: 1, "with each factor as one column of numbers", pointer)


@rule(
    "Leaving the intercept out of a prediction",
    "Start at the intercept, and add every term that is switched on.",
    rank=150,
)
def forgot_intercept(key: Key) -> Slips:
    """A prediction less the intercept; for the baseline, 0."""
    weights, model = key.terms_added, key.model
    if (
        weights is None
        or not model.formula.intercept
        or not same(weights[0], 1)
        or not model.is_identified(0)
    ):
        return
    if not key.is_intercept or (isinstance(key.reading, Prediction) and model.variables):
        pointer = "Start at the intercept, then add every term that is switched on."
        yield Slip(key.value - model.estimates[0], "what the terms add, without the intercept", pointer)


@rule(
    "Misreading the gap between two levels that are not the baseline",
    "Subtract one coefficient from the other, so that the baseline cancels.",
    rank=140,
)
def non_baseline_pair(key: Key) -> Slips:
    """For a gap between two levels that both have coefficients: one of those, or their sum."""
    if not (gap := key.gap) or key.column is not None:
        return
    origin = origin_of(key.model, gap.groups)
    if np.count_nonzero(origin) == 1 and origin.argmax() in (gap.plus, gap.minus):
        return
    pointer = "Both groups are measured from the same place. How can you make that place cancel?"
    plus, minus = (one_level(gap.groups, level) - origin for level in (gap.plus, gap.minus))
    for weights in (plus, minus):
        yield slip(gap.shape.at({gap.groups: weights}), pointer)
    names = " and ".join(gap.groups.label(level) for level in (gap.plus, gap.minus))
    yield Slip(gap.shape.at({gap.groups: plus + minus}).value, f"the sum of the gaps for {names}", pointer)


@rule(
    "Misjudging what a new baseline changes",
    "The fit stays the same, and every gap is measured afresh from the new baseline.",
    rank=260,
)
def relevel_changes_fit(key: Key) -> Slips:
    """After a new baseline: the old coefficient kept, or just turned round."""
    if not (shape := key.shape) or key.column is None:
        return
    for groups, base in _baselines(key, shape):
        if (old := _old_baseline(key, groups)) is None or old == base:
            continue
        for kept in _kept(key, shape, groups, old):
            yield kept
            if groups in shape.moved and shape.weights[groups].argmax() != old and kept.value is not None:
                yield Slip(-kept.value, "the old coefficient with its sign turned", kept.pointer)


@rule(
    "Counting a column for every level",
    "A full set of dummies adds up to the intercept, so one goes.",
    rank=310,
)
def one_dummy_per_level(key: Key) -> Slips:
    """Columns or degrees of freedom counted with a column for every level: k for k - 1."""
    pointer = "A full set of dummies adds up to a column that is already there."
    yield from _recounted(key, lambda factor: len(factor.levels), "with a column for every level", pointer)


@rule(
    "Misreading a model with no intercept",
    "It is the same fit, and its coefficients are group means.",
    rank=90,
)
def no_intercept_is_new_model(key: Key) -> Slips:
    """Without an intercept: a gap given for a coefficient that is now a level, or R² measured from zero."""
    model = key.model
    if model.formula.intercept or not model.solution.has_constant:
        return
    if isinstance(key.reading, RSquared):
        pointer = "Dropping the intercept moved no fitted value. What should the model be compared with?"
        yield Slip(uncentred_r2(model), "R² measured from zero, not from the sample mean", pointer)
    if key.shape and key.asks_coefficient and key.column is not None:
        in_full = [part.variable for part in model.design.block_of(key.column).parts if part.is_in_full]
        for groups in model.groupings:
            if (
                groups in key.shape.held
                and groups.factors[0] in in_full
                and (level := key.shape.level(groups))
            ):
                gap = Shape(model, {**key.shape.weights, groups: step(groups, level, 0)})
                yield slip(gap, "With no intercept there is no baseline to compare with.")


def _baseline(key: Key, groups: Groups) -> int | None:
    origin = origin_of(key.model, groups)
    coding = key.coded(groups, "Simple")
    return coding.base if coding else int(origin.argmax()) if np.count_nonzero(origin) == 1 else None


def _baselines(key: Key, shape: Shape) -> list[tuple[Groups, int]]:
    """Each factor that a coefficient holds at one level or measures from one, with that level."""
    found = []
    for groups in key.model.groupings:
        if groups in shape.weights:
            ends = shape.ends(groups)
            if (level := ends[1] if ends else shape.level(groups)) is not None:
                found.append((groups, level))
    return found[:MOST_VARIANTS]


def _old_baseline(key: Key, groups: Groups) -> int | None:
    """The baseline before the last change, if that change moved it."""
    model, factor = key.model, groups.factors[0]
    if len(groups.factors) > 1 or not model.origin or not (old := before(model, factor)):
        return None
    if old.is_dummy:
        level = int(was_reversed(model, factor))
    elif (coding := model.origin.design.codings[old]).name in ("Treatment", "Simple"):
        level = factor.levels.index(old.levels[coding.base or 0])
    else:
        return None
    return None if _baseline(key, groups) in (None, level) else level


def _likely_baselines(groups: Groups) -> list[int]:
    if len(groups) <= MOST_VARIANTS:
        return list(range(len(groups)))
    first_seen = [int(groups.factors[0].codes[0])] if len(groups.factors) == 1 else []
    return list(dict.fromkeys([0, len(groups) - 1, int(groups.sizes.argmax()), *first_seen]))


def _from_baseline(shape: Shape, groups: Groups, base: int) -> Shape | None:
    """With two groups, the other baseline turns a gap round. With more, the level may have no gap left."""
    if not (ends := shape.ends(groups)):
        return shape.at({groups: one_level(groups, base)})
    if ends[0] != base:
        return shape.at({groups: step(groups, ends[0], base)})
    return shape.at({groups: step(groups, ends[1], base)}) if len(groups) == 2 else None


def _kept(key: Key, shape: Shape, groups: Groups, old: int) -> Slips:
    change = "the swap" if len(groups) == 2 else "the baseline changed"
    pointer = "Which group is coded 0 now?" if len(groups) == 2 else "Which level is the baseline now?"
    was = _from_baseline(shape, groups, old) or shape.at({groups: -shape.weights[groups]})
    noun = "the intercept" if key.is_intercept else "the coefficient"
    yield Slip(was.value, f"{noun} before {change}" if key.asks_coefficient else describe(was), pointer)


def _as_numbers(factor: Factor) -> Vector:
    try:
        return np.array(factor.levels, dtype=float)
    except ValueError:
        return np.arange(1.0, len(factor.levels) + 1)


def _recounted(key: Key, width: Callable[[Factor], int], how: str, pointer: str) -> Slips:
    """A count of columns, or of what they leave, if each factor brought `width` of them to its terms."""

    def columns(blocks: Iterable[Block]) -> int:
        return sum(prod(width(one) for one in b.variables if isinstance(one, Factor)) for b in blocks)

    design = key.model.design
    match key.reading:
        case ColumnCount(term=str(term)):
            count = columns([design.find_block(term)])
        case ColumnCount() | Rank():
            count = columns(design.blocks)
        case ResidualDf():
            count = key.model.n - columns(design.blocks)
        case _:
            return
    if count != key.value:
        yield Slip(count, f"the count {how}", pointer)
