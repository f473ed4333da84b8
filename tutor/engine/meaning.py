"""One true sentence for each coefficient."""

import math
from collections.abc import Sequence

import numpy as np

from tutor.engine.comparison import Comparison, cell_weights, comparison_of, is_of_observed_means
from tutor.engine.contrasts import Axis, Contrast, Side, as_contrast, as_deviation, as_side, as_sum, as_trend
from tutor.engine.design import Points
from tutor.engine.formula import label_of
from tutor.engine.model import Model
from tutor.engine.numbers import listed, same, show, show_fraction, total
from tutor.engine.syntax import Call, Literal, Name, Operation, names_in
from tutor.engine.table import Vector
from tutor.engine.variables import Factor, Measure, Variable


def meaning(model: Model, column: int) -> str:
    """Say what a coefficient is, in the data's own names.

    >>> from tutor.engine.model import fit
    >>> from tutor.engine.table import Table
    >>> meaning(fit("legs ~ species", Table.of({"species": ["cat", "human"], "legs": [4, 2]})), 1)
    'mean for human minus mean for cat'
    """
    if not model.is_identified(column):
        return _why_not_identified(model, column)
    if not model.solution.root[column].any():
        return "fixed by the constraint, whatever the data"
    if curve := _in_a_curve(model, column):
        return curve
    comparison = comparison_of(model, column)
    observed = comparison is not None and is_of_observed_means(model, comparison, column)
    if comparison and observed and len(model.factors) > 1:
        return (
            _of_predictions(model, comparison, "mean")
            or _of_cells(model, column)
            or _of_column(model, column)
        )
    of_predictions = comparison and _of_predictions(model, comparison, "prediction")
    if model.fits_every_mean or not of_predictions:
        return _of_cells(model, column) or of_predictions or _of_column(model, column)
    return of_predictions


def _why_not_identified(model: Model, column: int) -> str:
    omitted = [model.names[index] for index in np.flatnonzero(model.solution.omitted)]
    if model.names[column] in omitted:
        if not model.problem.x[:, column].any():
            return "not identified: its column is zero in every row"
        return "not identified: omitted, since earlier columns make it"
    causes = [name for name, null in zip(omitted, model.solution.null, strict=True) if null[column]]
    return (
        f"not identified: rests on omitting {listed(causes) if len(causes) < 3 else f'{len(causes)} columns'}"
    )


def _in_a_curve(model: Model, column: int) -> str | None:
    """x and I(x^2) cannot be held apart, so neither has a slope of its own."""
    block = model.design.block_of(column)
    for measure in block.product:
        shared = set(names_in(measure.source))
        if others := [
            one.name for one in model.measures if one is not measure and shared & {*names_in(one.source)}
        ]:
            return f"one term of a curve: read it together with {listed(others)}"
    return None


def _of_cells(model: Model, column: int) -> str | None:
    """From the weights that least squares really gives to the cells."""
    blocks = model.design.blocks
    if model.design.block_of(column).product or any(
        b.product and len(b.parts) > len(b.product) for b in blocks
    ):
        return None
    groups, found = model.groups, cell_weights(model, model.unit(column))
    axis = Axis("the cells", groups.labels, groups.sizes)
    noun = "prediction" if model.measures else "mean"
    text = _weighted(found.weights, axis, noun, "group" if len(model.factors) < 2 else "cell")
    if model.measures:
        fitted = total(found.weights * _predictions_at_zero(model))
        if not text or not same(fitted, model.estimates[column]):
            return None
        return text + (_at(model.measures) if total(found.weights) else _held(model.measures))
    text = text or f"a weighted sum of {np.count_nonzero(found.weights)} cell means"
    if found.constant:
        text += f" {'minus' if found.constant < 0 else 'plus'} {show(abs(found.constant))}"
    return text


def _predictions_at_zero(model: Model) -> Vector:
    groups = model.groups
    points: Points = {measure: np.zeros(len(groups)) for measure in model.measures}
    return model.design.rows(
        {**dict(zip(groups.factors, groups.levels.T, strict=True)), **points}, len(groups)
    ) @ (model.estimates)


def _weighted(weights: Vector, axis: Axis, noun: str, unit: str) -> str | None:
    def spoken(side: Side) -> str:
        if side.is_everyone and noun == "mean" and (side.by_size or side.is_single):
            return "sample mean"
        if side.is_single:
            return f"{noun} for {side.members}"
        if side.by_size:
            return f"{noun} for {'all rows' if side.is_everyone else f'{side.members} pooled'}"
        return f"mean of {unit} {noun}s" if side.is_everyone else f"average of the {noun}s for {side.members}"

    if side := as_side(weights, axis):
        return spoken(side)
    if contrast := as_deviation(weights, axis) or as_contrast(weights, axis):
        return _scaled(f"{spoken(contrast.plus)} minus {spoken(contrast.minus)}", contrast.scale)
    return as_trend(weights, axis) or as_sum(weights, axis, prefix=f"{noun} for ")


def _of_predictions(model: Model, comparison: Comparison, noun: str) -> str | None:
    """From each variable's own weights: a slope, a gap, a gap between gaps, and where it is taken."""
    weights = comparison.weights
    slopes = [v.name for v, w in weights.items() if isinstance(v, Measure) and not total(w)]
    zeroed = [v for v, w in weights.items() if isinstance(v, Measure) and total(w)]
    factors = [(w, _axis(v)) for v, w in weights.items() if isinstance(v, Factor)]
    places = [as_side(w, axis) or as_sum(w, axis) for w, axis in factors if total(w)]
    moves = [(w, axis) for w, axis in factors if not total(w)]
    if None in places:
        return None

    subject = f"slope on {slopes[0]}" if slopes else ""
    if len(slopes) > 1:
        subject = f"change in the {subject} per unit of {' and of '.join(slopes[1:])}"
    text = _compared(subject, moves, noun) if moves else subject or noun
    if text is None:
        return None
    if levels := [str(place) for place in places if isinstance(place, Side) and place.is_single]:
        text += f"{', among' if moves else ' for'} {' & '.join(levels)}"
    if averages := [place for place in places if not (isinstance(place, Side) and place.is_single)]:
        if text == "mean" and all(isinstance(a, Side) and a.is_everyone and not a.by_size for a in averages):
            return "mean of cell means"
        text += _averaged(averages)
    return text + _at(zeroed) + _held(comparison.controls)


def _compared(subject: str, moves: Sequence[tuple[Vector, Axis]], noun: str) -> str | None:
    """Apply each factor's contrast in turn to what the one before it left."""
    scale, text = 1.0, subject
    for depth, (weights, axis) in enumerate(moves):
        contrast = _best_contrast(weights, axis, alone=len(moves) == 1)
        is_last = depth == len(moves) - 1
        if contrast is None:
            if not (shape := as_trend(weights, axis) or as_sum(weights, axis)):
                return None
            shape = shape if "trend" in shape else f"contrast ({shape})"
            text = f"{shape} in the {text}" if text else shape
            continue
        scale *= contrast.scale
        plus, minus = contrast.plus, contrast.minus
        if not text and is_last:
            prefix = "mean for " if noun == "mean" and plus.is_single and minus.is_single else ""
            text = f"{prefix}{plus} minus {prefix}{minus}"
        elif not text:
            text = f"({plus} - {minus}) gap"
        elif is_last:
            text = f"{text} for {plus} minus the same for {minus}"
        else:
            text = f"({text} for {plus} minus that for {minus})"
    return _scaled(text, scale)


def _best_contrast(weights: Vector, axis: Axis, alone: bool) -> Contrast | None:
    # Between two levels "half the gap" says the same as "minus the average", and nests better.
    readings = (as_deviation, as_contrast) if alone or len(weights) > 2 else (as_contrast,)
    return next((found for read in readings if (found := read(weights, axis))), None)


def _of_column(model: Model, column: int) -> str:
    if len(model.names) == 1:
        return "change in the prediction per unit of its column"
    if not model.design.block_of(column).parts:
        return "prediction where every other column is 0"
    return "change in the prediction per unit of its column, at equal values of the other columns"


def _axis(factor: Factor) -> Axis:
    return Axis(factor.name, factor.labels, factor.sizes)


def _scaled(text: str, scale: float) -> str:
    if math.isclose(scale, 1):
        return text
    return f"{'half of' if math.isclose(scale, 0.5) else f'{show_fraction(scale)} ×'} ({text})"


def _averaged(places: Sequence[Side | str | None]) -> str:
    phrases = []
    for place in places:
        if not isinstance(place, Side):
            phrases.append(f"as ({place})")
        else:
            over = place.axis.name if place.is_everyone else place.members
            phrases.append(f"over {over}{' by size' if place.by_size else ''}")
    return f", averaged {listed(phrases)}"


def _at(measures: Sequence[Measure]) -> str:
    return f" at {listed([_zero_of(measure) for measure in measures])}" if measures else ""


def _zero_of(measure: Measure) -> str:
    match measure.source:
        case Call(Name("center"), (inner,)):
            return f"average {label_of(inner)}"
        case Call(Name("I"), (Operation("-", (Name(name), Literal(float(origin)))),)):
            return f"{name} = {show(origin)}"
    return f"{measure.name} = 0"


def _held(controls: Sequence[Variable]) -> str:
    if len(controls) > 4:
        return f", at equal values of the other {len(controls)} predictors"
    return f", at equal {listed([control.name for control in controls])}" if controls else ""
