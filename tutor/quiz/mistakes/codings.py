"""Mistakes about effect codes and other contrasts."""

import numpy as np

from tutor.engine.comparison import Dimension, implied_weights
from tutor.engine.contrasts import Contrast, Side, as_contrast, as_deviation, as_side
from tutor.engine.frame import Groups
from tutor.engine.numbers import same, show_fraction
from tutor.engine.quantity_shape import Shape, Weights, are_same, average, one_level, origin_of, step
from tutor.engine.readings import Code
from tutor.engine.table import Vector
from tutor.quiz.mistakes.catalogue import rule
from tutor.quiz.mistakes.key import EFFECT_CODINGS, Key, Slip, Slips, slip

_STATED_AS_WEIGHTS = ("Comparisons", "Codes", "Diff", "Helmert")
_INVERSES = "Codes and comparison weights are inverses of each other, not the same table."


@rule(
    "Mixing up the sample mean and the mean of group means",
    "Effect coding counts each group once. Weighted effect coding counts each row once.",
    rank=60,
)
def wrong_centre(key: Key) -> Slips:
    """The sample mean and the mean of the group means, each in the other's place."""
    if not (shape := key.shape):
        return
    swapped: Weights = {
        one: weights
        for one in key.model.groupings
        if one in shape.weights and (weights := _other_centre(key, one, shape.weights[one])) is not None
    }
    if swapped:
        yield slip(shape.at(swapped), "Should each group count once here, or each row?")


@rule(
    "Mixing up an effect-coded coefficient and a whole gap",
    "A deviation is measured from the centre: with two groups, it is half the gap.",
    rank=70,
)
def effect_code_is_full_gap(key: Key) -> Slips:
    """The dummy-coded value for an effect-coded one: with ±1, twice the coefficient. Or the reverse."""
    if not (shape := key.shape):
        return
    if gap := key.gap:
        if len(gap.groups) == 2 and key.coded(gap.groups, "Sum"):
            yield Slip(key.value / 2, "half of the gap", "How many units is it from the code -1 to +1?")
        return
    coded = [one for one in key.model.groupings if one in shape.weights and _is_effect_coded(key, one)]
    moved = [one for one in coded if one in shape.moved]
    pointer = "That is for dummy coding. What do these codes measure from?"
    if key.is_intercept and key.asks_coefficient and coded:
        yield slip(shape.at({one: one_level(one, 0) for one in coded}), pointer)
    elif len(moved) == 1 and (deviation := as_deviation(shape.weights[moved[0]], moved[0])):
        groups, level = moved[0], deviation.plus.levels[0]
        if len(groups) == 2:
            pointer = "The two codes are more than one unit apart. What lies between them, at 0?"
        coding = key.coding(groups)
        omitted = len(groups) - 1 if coding is None or coding.base is None else coding.base
        for base in sorted({0, omitted} - {level}):
            yield slip(shape.at({groups: step(groups, level, base)}), pointer)
    elif len(moved) > 1 and key.asks_coefficient and all(len(one) == 2 for one in moved):
        pointer = "Each factor's two codes are more than one unit apart."
        whole: Weights = {one: np.sign(shape.weights[one]) for one in moved}
        yield slip(shape.at(whole), pointer)
        if all(key.coded(one, "Sum") for one in moved):
            yield Slip(2 * key.value, "the coefficient with one factor's codes a single unit apart", pointer)


@rule(
    "Misjudging the omitted level's deviation",
    "The deviations sum to zero; under weighted coding, once each is multiplied by its group's size.",
    rank=40,
)
def omitted_effect(key: Key) -> Slips:
    """For the omitted level: a deviation of 0, the others' sum, or minus that sum if it is weighted."""
    if not (shape := key.shape):
        return
    for groups in key.model.groupings:
        coding = key.coded(groups, *EFFECT_CODINGS)
        if groups not in shape.weights or not coding or coding.base is None:
            continue
        centre, omitted = origin_of(key.model, groups), one_level(groups, coding.base)
        start = centre * (groups in shape.held)
        if not are_same(shape.weights[groups], start + omitted - centre):
            continue
        printed = 1 - omitted - (len(groups) - 1) * centre
        is_weighted = coding.name == "Weighted"
        pointer = f"All the levels' deviations add up to 0{', weighted by size' if is_weighted else ''}."
        taken = {0: "0", 1: "the sum of the others"} | (
            {-1: "minus the others' plain sum"} if is_weighted else {}
        )
        for sign, words in taken.items():
            value = shape.at({groups: start + sign * printed}).value
            yield Slip(value, f"what you get if {groups.label(coding.base)}'s deviation is {words}", pointer)


@rule(
    "Giving the omitted level the wrong weighted code",
    "It is minus the column's own group size over the omitted group's, so the column sums to zero.",
    rank=50,
)
def weight_ratio_inverted(key: Key) -> Slips:
    """The omitted level's weighted effect code with its ratio upside down, or left at -1."""
    if isinstance(key.reading, Code) and key.value < 0:
        variables = key.model.design.block_of(key.reading.column).variables
        if len(variables) == 1 and any(
            one is variables[0] and coding.name == "Weighted"
            for one, coding in key.model.design.codings.items()
        ):
            pointer = "The column must add up to 0 over all the rows. How many rows share this code?"
            yield Slip(1 / key.value, "the ratio of the two group sizes, upside down", pointer)
            yield Slip(-1, "the code under plain effect coding", pointer)


@rule(
    "Mixing up codes and comparison weights",
    "Each table is the inverse of the other.",
    rank=80,
    roles=("contrast",),
)
def codes_are_weights(key: Key) -> Slips:
    """A comparison's weights used as the codes, or the codes as its weights; Helmert's coefficient unscaled.

    Role `contrast`: a factor whose comparisons the question states as weights. It is needed only where
    the key is a plain gap, in a model that has dummy, effect or staircase codes.
    """
    if isinstance(key.reading, Code):
        yield from _weight_for_code(key, key.reading)
    match key.shape:
        case Shape(moved=[Groups() as groups]) as shape if coding := key.coding(groups):
            weights, is_named = shape.weights[groups], key.roles.get("contrast") == groups.name
            if key.column is None and (is_named or not (key.gap or as_deviation(weights, groups))):
                yield _one_column_of_weights(key, shape, groups)
            elif key.column is not None and (is_named or coding.name in _STATED_AS_WEIGHTS):
                yield from _codes_for_weights(key, shape, groups, key.column)


def _codes_for_weights(key: Key, shape: Shape, groups: Groups, column: int) -> Slips:
    """Each table is the other's inverse, so coding with the weights makes the centred codes the weights."""
    block, weights = key.model.design.block_of(column), shape.weights[groups]
    if len(block.parts) > 1:
        return
    codes = block.parts[0].codes[:, column - block.columns.start]
    if key.coded(groups, "Helmert") and (contrast := as_contrast(weights, groups)):
        units = f"This column's codes are {show_fraction(1 / contrast.scale)} units apart, not 1."
        yield slip(shape.at({groups: weights / contrast.scale}), units)
    elif not are_same(centred := codes - codes.mean(), weights):
        equals = "what you get if the codes and the weights trade places"
        yield Slip(shape.at({groups: centred}).value, equals, _INVERSES)


def _one_column_of_weights(key: Key, shape: Shape, groups: Groups) -> Slip:
    """The slope on one column of codes: the rise from any level to another, over the run of their codes."""
    weights = shape.weights[groups]
    rise = step(groups, int(weights.argmax()), int(weights.argmin()))
    slope = shape.at({groups: rise / np.ptp(weights)}).on(key.with_codes(groups, weights))
    return Slip(slope.value, "the coefficient on a column that has the weights as its codes", _INVERSES)


def _weight_for_code(key: Key, code: Code) -> Slips:
    block = key.model.design.block_of(code.column)
    for groups in key.model.groupings:
        if groups.factors == block.variables and key.coded(groups, "Comparisons", "Diff"):
            level = int(key.model.point(code.at, block.variables)[groups.factors[0]][0])
            weight = implied_weights(key.model, groups.factors[0])[
                1 + code.column - block.columns.start, level
            ]
            if not same(1 + weight, 1 + key.value):
                yield Slip(weight, f"the weight of {groups.label(level)} in the comparison", _INVERSES)


def _is_effect_coded(key: Key, dimension: Dimension) -> bool:
    coding = key.coding(dimension)
    return bool(coding and (coding.name in EFFECT_CODINGS or sorted(coding.codes.flat) == [-1, 1]))


def _other_centre(key: Key, groups: Groups, weights: Vector) -> Vector | None:
    """The same weights, with every average in them taken by size if it was not, and equally if it was."""

    def swapped(side: Side) -> Vector:
        return average(groups, not side.by_size, side.levels)

    if side := as_side(weights, groups):
        return None if side.is_single else swapped(side)
    # With two groups, half a gap is a distance from their centre only if the coding says so.
    is_deviation = len(groups) > 2 or _is_effect_coded(key, groups) or not key.asks_coefficient
    contrast: Contrast | None = as_deviation(weights, groups) if is_deviation else None
    contrast = contrast or as_contrast(weights, groups)
    if not contrast or (contrast.plus.is_single and contrast.minus.is_single):
        return None
    return contrast.scale * (swapped(contrast.plus) - swapped(contrast.minus))
