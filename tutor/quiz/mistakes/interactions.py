"""Mistakes about product terms, and the terms below them."""

from collections.abc import Iterator

import numpy as np

from tutor.engine.comparison import Dimension, variables_of
from tutor.engine.frame import Groups
from tutor.engine.numbers import same, total
from tutor.engine.quantity_shape import Shape, Weights, at_value, average, mean_of, one_level, origin_of
from tutor.engine.readings import Mean
from tutor.engine.syntax import names_in
from tutor.engine.variables import Measure
from tutor.quiz.mistakes.catalogue import rule
from tutor.quiz.mistakes.key import MOST_VARIANTS, Key, Slip, Slips, slip
from tutor.quiz.mistakes.wording import describe, some

_MOST_TERMS = 8  # those of a cell of three crossed factors


@rule(
    "Reading a lower term as an average gap",
    "Beside a product term, it is the gap only where the other variable is at its baseline, or 0.",
    rank=170,
)
def lower_term_is_average(key: Key) -> Slips:
    """For a gap or slope that holds in one place: the additive model's, or its average over all places."""
    if not (shape := key.shape) or not shape.moved or not shape.held:
        return
    noun = "slope" if all(isinstance(one, Measure) for one in shape.moved) else "gap"
    pointer = (
        f"In this model the {noun} changes with {some([one.name for one in shape.held])}. Where is it read?"
    )
    levels = [one for one in key.model.groupings if one in shape.held and shape.level(one) is not None]
    if levels:
        yield slip(shape.at({one: average(one, by_size=False) for one in levels}), pointer)
    blocks = key.model.design.blocks
    own = {variable for one in shape.moved for variable in variables_of(one)}
    has_own_term = any(block.parts and set(block.variables) <= own for block in blocks)
    if has_own_term and key.combination is not None:
        additive = shape.on(key.without(block for block in blocks if len(block.parts) > len(shape.moved)))
        yield Slip(additive.value, f"the {noun} in a model without the product", pointer)


@rule("Reading a product term as a whole gap", "It is how much one gap differs from another.", rank=110)
def product_is_total(key: Key) -> Slips:
    """For a product term: that term plus one lower term, plus both, or the whole cell."""
    if len(ends := _ends(key)) != 2 or not (shape := key.shape):
        return
    pointer = "A product term is how much one gap or slope differs from another."
    tops: Weights = {one: one_level(one, plus) for one, (plus, _) in ends.items() if isinstance(one, Groups)}
    for one, top in tops.items():
        yield slip(shape.at({one: top}), pointer)
    if len(tops) == 2:
        yield _corner_to_corner(shape, ends, pointer)
        yield slip(shape.at(tops), pointer)


@rule("Leaving out a term", "Add every term that is switched on, the lower ones and their product.", rank=160)
def term_left_out(key: Key) -> Slips:
    """A prediction, a gap or a group's slope with one of its terms missing, or its highest term alone."""
    weights, model = key.terms_added, key.model
    if weights is None:
        return
    is_used = np.abs(weights) > 1e-9
    active = [block for block in model.design.blocks if is_used[block.columns].any()]
    if not 1 < len(active) <= _MOST_TERMS or not all(
        map(model.is_identified, np.flatnonzero(is_used).tolist())
    ):
        return
    pointer = "Add up every term that is switched on here."
    if isinstance(key.reading, Mean):  # it may be asked before coefficients have been met
        pointer = "Which group is asked about, and what takes you there?"
    parts = {block: total((weights * model.estimates)[block.columns]) for block in active}
    names = {b: some([model.names[column] for column in b.columns if is_used[column]]) for b in active}
    for block in active:
        rest = [other for other in active if other is not block]
        if block.parts:
            alone = f"the term for {names[rest[0]]} alone" if rest[0].parts else _start(key)
            equals = alone if len(rest) == 1 else f"the sum without {names[block]}"
            yield Slip(key.value - parts[block], equals, pointer)
    if len(active) > 2 and len(active[-1].parts) > 1:
        yield Slip(parts[active[-1]], f"the term for {names[active[-1]]} alone", pointer)


@rule(
    "Reading a gap at the wrong value",
    "Where slopes differ the gap moves, and the printed one is at 0.",
    rank=130,
)
def gap_at_zero(key: Key) -> Slips:
    """Where slopes differ: the gap read at 0, at the mean, or where 0 was before centring."""
    if not (shape := key.shape) or not any(isinstance(one, Groups) for one in shape.moved):
        return
    for measure in [one for one in shape.held if isinstance(one, Measure)][:MOST_VARIANTS]:
        here, spread = shape.weights[measure][1], abs(float(measure.values[0])) + 1
        column = names_in(measure.source)[0]
        pointer = f"The slopes differ, so the gap depends on {column}. At which value is it wanted?"
        for value, place in _landmarks(key, measure, column):
            if not same(spread + value, spread + here):
                there = shape.at({measure: at_value(value)})
                yield Slip(there.value, f"the gap {place}" if place else describe(there), pointer)


@rule(
    "Stopping at one difference",
    "Subtract the control group's change from the treated group's.",
    rank=120,
    roles=("treated",),
)
def single_difference(key: Key) -> Slips:
    """For a difference in differences: one group's change alone, or the gap in one period alone.

    Role `treated`: the treated group's level. With it, the feedback speaks of changes and periods.
    """
    ends = {one: pair for one, pair in _ends(key).items() if isinstance(one, Groups)}
    if not (shape := key.shape) or not len(ends) == len(shape.moved) == 2:
        return
    pointer = "That is one difference. You need the difference between two of them."
    if "treated" in key.roles:
        pointer = f"Take the change for {key.roles['treated']}, less the change that the others saw."
    for side in (0, 1):
        for groups, pair in ends.items():
            yield slip(shape.at({groups: one_level(groups, pair[side])}), pointer)


@rule("Misreading a three-way term", "It is the difference between two differences of differences.", rank=100)
def three_way_misread(key: Key) -> Slips:
    """For a three-way term: a two-way term within one stratum, or the far cell minus the baseline."""
    if len(ends := _ends(key)) != 3 or not (shape := key.shape):
        return
    pointer = "A three-way term is the difference between two differences of differences."
    strata = {one: pair for one, pair in ends.items() if isinstance(one, Groups)}
    for groups, pair in strata.items():
        for level in pair:
            yield slip(shape.at({groups: one_level(groups, level)}), pointer)
    if len(strata) == 3:
        yield _corner_to_corner(shape, ends, pointer)


def _ends(key: Key) -> dict[Dimension, tuple[int, int]]:
    """The two ends of each of the key's differences, if all are plain ones."""
    if not (shape := key.shape):
        return {}
    ends = {one: pair for one in shape.moved if (pair := shape.ends(one))}
    return ends if len(ends) == len(shape.moved) else {}


def _corner_to_corner(shape: Shape, ends: dict[Dimension, tuple[int, int]], pointer: str) -> Slip:
    far, near = (shape.at({one: one_level(one, pair[side]) for one, pair in ends.items()}) for side in (0, 1))
    first, second = far.value, near.value
    value = None if first is None or second is None else first - second
    return Slip(value, f"{describe(far)} minus {describe(near)}", pointer)


def _start(key: Key) -> str:
    if not key.shape or not key.model.fits_every_mean:
        return "the intercept alone"
    return describe(key.shape.at({one: origin_of(key.model, one) for one in key.shape.weights}))


def _landmarks(key: Key, measure: Measure, column: str) -> Iterator[tuple[float, str]]:
    yield 0.0, ""
    yield mean_of(key.model, measure), f"at the mean of {column}"
    zero, one = (float(key.model.point({column: value}, [measure])[measure][0]) for value in (0.0, 1.0))
    if zero and same(one, zero + 1):
        yield zero, f"at {column} = 0, as before centring"
