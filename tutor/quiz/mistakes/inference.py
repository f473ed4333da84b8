"""Mistakes about standard errors and tests, and about what the data can say at all."""

import math
from dataclasses import replace

import numpy as np

from tutor.engine.design import Block
from tutor.engine.fwl import partial_out
from tutor.engine.inference import CLASSICAL, CLUSTER, covariance, se_kind
from tutor.engine.model import Model
from tutor.engine.numbers import same
from tutor.engine.other_programs import minimum_norm
from tutor.engine.readings import Count, FPValue, Mean, OfEstimate, OfTerm, StandardError
from tutor.engine.syntax import Name
from tutor.engine.wrong_methods import se_with_intercept, se_with_raw_outcome, with_missing_as, without_level
from tutor.quiz.mistakes.catalogue import rule
from tutor.quiz.mistakes.key import MOST_VARIANTS, Key, Slip, Slips

_STAR = 0.05
_LOOK_MISSING = ("None", "NA", "N/A", "null")


@rule(
    "Trusting the short regression's standard error",
    "It forgets the degrees of freedom that the controls spent.",
    rank=360,
)
def fwl_standard_error(key: Key) -> Slips:
    """The standard error that Frisch-Waugh-Lovell's short regression prints, forgetting the controls."""
    if not isinstance(key.reading, StandardError) or se_kind(key.reading.kind) != CLASSICAL:
        return
    model, estimate = key.model, Key(key.reading.estimate.on(key.model), {})
    if estimate.column is None or not (estimate.shape and estimate.shape.moved and estimate.shape.controls):
        return
    key.check_refit(len(model.names))
    partialled = partial_out(model, estimate.column)
    equals = "the standard error from the regression of residuals on residuals"
    pointer = "That regression forgets the degrees of freedom that the controls used."
    yield Slip(partialled.naive_se, equals, pointer)
    if model.rank > 2:
        yield Slip(se_with_intercept(partialled), equals, pointer)
        equals = f"the standard error with the controls taken out of {partialled.name} only"
        yield Slip(se_with_raw_outcome(partialled), equals, "What they explain of the outcome is not noise.")


@rule(
    "Giving the classical standard error for a robust one",
    "A small, variable group is measured less precisely than pooling suggests.",
    rank=350,
)
def pooled_standard_error(key: Key) -> Slips:
    """The classical standard error, or what follows from it, where a robust or clustered one is asked for."""
    if not isinstance(reading := key.reading, OfEstimate) or (kind := se_kind(reading.kind)) == CLASSICAL:
        return
    classical = replace(reading, kind=CLASSICAL).value
    if same(classical, key.value) and same(reading.estimate.value, Mean(key.model, {}).value):
        return  # every row counts equally in the sample mean, so pooling loses nothing
    what = "the" if isinstance(reading, StandardError) else "what follows from the"
    pointer = "That pools one spread over all the rows. Let each group have its own."
    if kind.startswith(CLUSTER):
        pointer = "That treats the rows as independent. Rows of one cluster move together."
    yield Slip(classical, f"{what} classical standard error", pointer)


@rule(
    "Giving a number that the data does not decide",
    'Where equally good fits disagree, the answer is "not identified".',
    rank=10,
)
def number_for_unidentified(key: Key) -> Slips:
    """A number for what the data does not decide: 0, R's, or the minimum-norm one that statsmodels prints."""
    if key.quantity.is_identified:
        return
    pointer = "Would every equally good fit give that same number?"
    yield Slip(key.value, "what you get once R has left out a column", pointer)
    if (weights := key.quantity.combination) is not None:
        shortest = minimum_norm(key.quantity.models[0], weights) + key.quantity.constant
        yield Slip(shortest, "what the smallest of the equally good coefficients give", pointer)
    yield Slip(0.0, "a claim that there is nothing there", pointer)


@rule(
    "Mishandling a missing label",
    "A missing label is not the baseline, and a level called None is not missing.",
    rank=380,
)
def missing_label_mishandled(key: Key) -> Slips:
    """Rows with no label counted as the baseline, or a level called None dropped as missing."""
    model = key.quantity.models[0]
    if model.constraints or not (key.shape or isinstance(key.reading, Count)):
        return
    for factor in [one for one in model.factors if isinstance(one.source, Name)][:MOST_VARIANTS]:
        if factor.name in model.frame.missing:
            key.check_rows()
            coding = model.design.codings.get(factor)
            base = factor.levels[coding.base or 0 if coding and coding.name == "Treatment" else 0]
            equals = f"what you get if the rows with no {factor.name} count as {base}"
            pointer = "A missing label is not the baseline. Such rows are left out."
            yield from _if_moved(key, with_missing_as(model, factor, base), equals, pointer)
        for level in (one for one in _LOOK_MISSING if one in factor.levels):
            key.check_rows()
            equals = f"what you get without the rows whose {factor.name} is {level}"
            pointer = f"Here {level} is a level like any other, not a missing value."
            yield from _if_moved(key, without_level(model, factor, level), equals, pointer)


@rule(
    "Ignoring what two coefficients share",
    "Both hold the baseline's noise, which cancels in their difference.",
    rank=340,
)
def covariance_ignored(key: Key) -> Slips:
    """The standard error of a sum of coefficients, from their own standard errors alone."""
    if not isinstance(key.reading, StandardError):
        return
    model, weights = key.model, key.reading.estimate.on(key.model).combination
    if weights is None or not 1 < len(used := np.flatnonzero(weights).tolist()) <= MOST_VARIANTS:
        return
    if se_kind(key.reading.kind) != CLASSICAL:
        key.check_rows()
    spread = covariance(model, key.reading.kind)
    errors = [spread.test(weights * model.unit(column)).se for column in used if model.is_identified(column)]
    if len(errors) == len(used):
        if not same(independent := math.hypot(*errors), key.value):
            pointer = "They share some of their noise. What happens to that part?"
            yield Slip(independent, "the standard error if the coefficients were independent", pointer)
        yield Slip(sum(errors), "the sum of the standard errors", "Standard errors do not add.")


@rule(
    "Judging a factor by its stars",
    "Test all its columns together: F does not depend on the baseline.",
    rank=370,
)
def stars_judge_factor(key: Key) -> Slips:
    """For the test of a factor: its smallest printed p-value, or the test once starless levels are merged."""
    if not isinstance(key.reading, OfTerm) or not (block := _tested(key.reading)) or len(block.columns) < 2:
        return
    model = key.model
    key.check_refit(len(model.names))
    spread = covariance(model)
    printed = [
        spread.test(model.unit(column)).p if model.is_identified(column) else None for column in block.columns
    ]
    pointer = "That depends on the baseline. Test all of the term's columns together."
    if isinstance(key.reading, FPValue) and (known := [p for p in printed if p is not None]):
        yield Slip(min(known), f"the smallest p-value among the coefficients of {block.name}", pointer)
    starred = [p is not None and p < _STAR for p in printed]
    for groups in model.groupings:
        if (
            groups.factors == block.variables
            and key.coded(groups, "Treatment")
            and 0 < sum(starred) < len(starred)
        ):
            merged = key.with_codes(groups, block.parts[0].codes[:, starred])
            value = replace(key.reading, model=merged, against=block.name).value
            yield Slip(value, "the test once the levels without a star are merged into the baseline", pointer)


def _tested(test: OfTerm) -> Block | None:
    if isinstance(test.against, str):
        return test.model.design.find_block(test.against)
    smaller = {block.name for block in test.against.design.blocks}
    added = [block for block in test.model.design.blocks if block.name not in smaller]
    return added[0] if len(added) == 1 else None


def _if_moved(key: Key, refit: Model, equals: str, pointer: str) -> Slips:
    """Most numbers of a saturated model do not depend on the rows of another group."""
    moved = key.quantity.on(refit)
    if moved.is_identified and not same(moved.value, key.value):
        yield Slip(moved.value, equals, pointer)
