"""One true sentence for each coefficient."""

from collections.abc import Sequence

import numpy as np

from tutor.engine.comparison import (
    Comparison,
    Dimension,
    cell_weights,
    comparison_of,
    is_of_observed_means,
    variables_of,
)
from tutor.engine.contrasts import Contrast, Side, as_contrast, as_deviation, as_side, as_sum, as_trend
from tutor.engine.formula import label_of
from tutor.engine.frame import Groups
from tutor.engine.model import Model
from tutor.engine.numbers import listed, same, show, show_fraction, total
from tutor.engine.syntax import Call, Literal, Name, Operation, names_in
from tutor.engine.table import Vector
from tutor.engine.variables import Measure

_MOST_CONTROLS_NAMED = 4


def meaning(model: Model, column: int) -> str:
    """Say what a coefficient is, in the data's own names.

    >>> from tutor.engine.model import fit
    >>> from tutor.engine.table import Table
    >>> meaning(fit("legs ~ species", Table.of({"species": ["cat", "human"], "legs": [4, 2]})), 1)
    'mean for human minus mean for cat'
    """
    if not model.is_identified(column):
        return f"not identified: {_why_not_identified(model, column)}"
    if model.solution.fixes(model.unit(column)):
        return "fixed by the constraint, whatever the data"
    return _of_a_curve(model, column) or _of_weights(model, column) or _of_the_column(model, column)


def _why_not_identified(model: Model, column: int) -> str:
    solution = model.solution
    if solution.omitted[column]:
        is_empty = not model.problem.x[:, column].any()
        return "its column is 0 in every row" if is_empty else "omitted, since earlier columns make it"
    causes = [model.names[cause] for cause in np.flatnonzero(solution.omitted)[solution.null[:, column] != 0]]
    return f"rests on omitting {listed(causes) if len(causes) < 3 else f'{len(causes)} columns'}"


def _of_a_curve(model: Model, column: int) -> str | None:
    """x and I(x^2) cannot be held apart, so neither has a slope of its own."""
    for measure in (one for one in model.measures if one in model.design.block_of(column).product):
        if others := [one for one in model.measures if one is not measure and _overlap(one, measure)]:
            is_curve = all(len(_columns(one)) == 1 for one in (measure, *others))
            reason = "one term of a curve" if is_curve else "cannot change alone"
            return f"{reason}: read it together with {_some([one.name for one in others])}"
    return None


def _of_weights(model: Model, column: int) -> str | None:
    """Speak of observed means wherever a short sentence can, and else of the model's predictions."""
    if not model.measures and len(model.groupings) < 2:
        return _of_cells(model, column)
    comparison = comparison_of(model, column)
    if comparison is None:
        return None if model.measures else _of_cells(model, column)
    if is_of_observed_means(model, comparison):
        return _of_predictions(comparison, "mean") or _of_cells(model, column)
    if model.fits_every_mean and (text := _of_cells(model, column)):
        return text
    text = _of_predictions(comparison, "prediction")
    return f"{text}, which is the sample mean" if text and _is_sample_mean(model, column) else text


def _of_the_column(model: Model, column: int) -> str:
    """What is true of any coefficient."""
    if not model.design.block_of(column).parts:
        return "prediction where every other column is 0"
    others = sum(len(block.columns) for block in model.design.blocks if block.parts) > 1
    return f"slope on its column{', at equal values of the other columns' if others else ''}"


def _is_sample_mean(model: Model, column: int) -> bool:
    """Of all weights on the rows that sum to one, only equal ones have squares that sum to 1/n."""
    reach = model.solution.root[column]
    return same(reach @ reach * model.n, 1) and same(model.estimates[column], model.problem.y_shift)


def _of_cells(model: Model, column: int) -> str | None:
    """From the weights that least squares gives to the observed means."""
    groups, found = model.groups, cell_weights(model, model.unit(column))
    unit = "group" if len(model.groupings) < 2 else "cell"

    def mean_of(side: Side) -> str:
        if side.is_everyone:
            return "sample mean" if side.by_size or side.is_single else f"mean of {unit} means"
        if side.is_single or side.by_size:
            return f"mean for {side.members}{'' if side.is_single else ' pooled'}"
        return f"average of the means for {side.members}"

    weights = found.weights
    if side := as_side(weights, groups):
        text = mean_of(side)
    elif trend := as_trend(weights, groups):
        text = trend
    elif contrast := as_deviation(weights, groups) or as_contrast(weights, groups):
        text = _scaled(f"{mean_of(contrast.plus)} minus {mean_of(contrast.minus)}", contrast.scale)
    else:
        text = as_sum(weights, groups, prefix="mean for ") or ""
    return text + _shifted(found.constant) if text else None


def _of_predictions(comparison: Comparison, noun: str) -> str | None:
    """From each dimension's own weights: a slope, a gap or a gap between gaps, and where it is taken."""
    moved = {one: weights for one, weights in comparison.weights.items() if not total(weights)}
    slopes = [_unshifted(one)[0] for one in moved if isinstance(one, Measure)]
    gaps = [(weights, one) for one, weights in moved.items() if isinstance(one, Groups)]
    held = {one: weights for one, weights in comparison.weights.items() if one not in moved}
    zeroed = [_unshifted(one)[1] for one in held if isinstance(one, Measure)]
    places = [as_side(weights, one) for one, weights in held.items() if isinstance(one, Groups)]
    levels = [place.members for place in places if place and place.is_single]
    averages = [place for place in places if place and not place.is_single]

    subject = f"slope on {slopes[0]}" if slopes else ""
    if len(slopes) > 1:
        subject = f"change in the {subject} per unit of {' and of '.join(slopes[1:])}"
    text = _compared(subject, gaps, noun) if gaps else subject or noun
    if text is None or None in places:
        return None
    if text == "mean" and averages:
        if not levels and all(side.is_everyone and not side.by_size for side in averages):
            return "mean of cell means" + _shifted(comparison.constant)
        text = "cell mean"
    if levels:
        text += f"{', among' if gaps else ' for'} {' & '.join(levels)}"
    if zeroed:
        text += f"{',' if gaps and (subject or levels) else ''} at {_some(zeroed)}"
    if averages:
        text += f", averaged {listed([*map(_averaged, averages)])}"
    return text + _shifted(comparison.constant, ",") + _controlled(comparison)


def _compared(subject: str, gaps: Sequence[tuple[Vector, Groups]], noun: str) -> str | None:
    """Apply each factor's contrast in turn to what the one before it left."""
    scale, text = 1.0, subject
    for depth, (weights, groups) in enumerate(gaps, 1):
        trend = as_trend(weights, groups)
        # Between two levels "half the gap" says the same as "minus the average", and nests better.
        deviation = as_deviation(weights, groups) if len(gaps) == 1 or len(weights) > 2 else None
        if not trend and (contrast := deviation or as_contrast(weights, groups)):
            scale *= contrast.scale
            text = _difference(text, contrast, noun) if depth == len(gaps) else _gap(text, contrast)
        elif shape := trend or ((spelt := as_sum(weights, groups)) and f"contrast ({spelt})"):
            text = f"{shape} in the {text}" if text else shape
        else:
            return None
    return _scaled(text, scale)


def _gap(of: str, contrast: Contrast) -> str:
    """A contrast as a noun, for another to compare."""
    sides = [str(contrast.plus), str(contrast.minus)]
    pair = (" - " if all(side.isalnum() for side in sides) else " minus ").join(sides)
    return f"({pair}) difference in the {of}" if of else f"({pair}) gap"


def _difference(of: str, contrast: Contrast, noun: str) -> str:
    plus, minus = contrast.plus, contrast.minus
    if not of:
        prefix = "mean for " if noun == "mean" and plus.is_single and minus.is_single else ""
        return f"{prefix}{plus} minus {prefix}{minus}"
    first = f"{of} for {plus}" if plus.is_single else f"{of} averaged {_averaged(plus)}"
    return f"{first} minus the same {f'for {minus}' if minus.is_single else f'averaged {_averaged(minus)}'}"


def _averaged(side: Side) -> str:
    return (
        f"over {side.groups.name if side.is_everyone else side.members}{' by size' if side.by_size else ''}"
    )


def _scaled(text: str, scale: float) -> str:
    if same(scale, 1):
        return text
    return f"{'half of' if same(scale, 0.5) else f'{show_fraction(scale)} ×'} ({text})"


def _shifted(constant: float, pause: str = "") -> str:
    return f"{pause} {'minus' if constant < 0 else 'plus'} {show(abs(constant))}" if constant else ""


def _controlled(comparison: Comparison) -> str:
    """Name what is held equal. Nothing made from the very column that is compared can be."""
    compared = [one for one, weights in comparison.weights.items() if not total(weights)]
    if not compared:
        return f", for any {_some([one.name for one in comparison.controls])}" if comparison.controls else ""
    equal, entangled = {}, []
    for control in comparison.controls:
        if any(isinstance(one, Groups) and _overlap(one, control) for one in compared):
            entangled.append(control.name)
        else:
            is_of_one_column = isinstance(control, Measure) and len(_columns(control)) == 1
            equal[_columns(control)[0] if is_of_one_column else control.name] = control
    beyond = f", beyond the part due to {_some(entangled)}" if entangled else ""
    return beyond + (f", at equal {_some(list(equal))}" if equal else "")


def _some(names: Sequence[str]) -> str:
    if len(names) <= _MOST_CONTROLS_NAMED:
        return listed(names)
    return f"{', '.join(names[:2])} and {len(names) - 2} more"


def _columns(dimension: Dimension) -> list[str]:
    return [name for variable in variables_of(dimension) for name in names_in(variable.source)]


def _overlap(one: Dimension, other: Dimension) -> bool:
    return not set(_columns(one)).isdisjoint(_columns(other))


def _unshifted(measure: Measure) -> tuple[str, str]:
    """What a measure is a shift of, and where it is zero."""
    match measure.source:
        case Call(Name("center"), (inner,)):
            return label_of(inner), f"average {label_of(inner)}"
        case Call(Name("I"), (Operation("-", (Name(name), Literal(float(origin)))),)):
            return name, f"{name} = {show(origin)}"
    return measure.name, f"{measure.name} = 0"
