"""Noun phrases, in the data's own names, for the numbers that a learner may have given instead."""

from tutor.engine.comparison import Dimension
from tutor.engine.contrasts import Side, as_contrast, as_deviation, as_side
from tutor.engine.frame import Groups
from tutor.engine.model import Model
from tutor.engine.numbers import listed, same, show, show_fraction
from tutor.engine.quantity_shape import Shape
from tutor.engine.variables import Factor, Measure

EVERYONE = "the mean of everyone"
GROUP_MEANS = "the mean of the group means"

_MOST_NAMED = 3


def describe(shape: Shape) -> str:
    """Such as "the mean for Gentoo" or "the gap from day to night at x = 0"."""
    moved = sorted(shape.moved, key=lambda one: isinstance(one, Groups))
    is_observed = shape.model.fits_every_mean
    match moved:
        case [] if is_observed and len(shape.held) == 1 and (side := _side(shape, shape.held[0])):
            return _mean_of(shape.model, side)
        case []:
            text = "the mean" if is_observed else "the prediction"
        case [Groups() as groups]:
            text = _gap(shape, groups, of_means=is_observed and not shape.held)
        case [Measure() as measure]:
            text = _times(shape.weights[measure][1], f"the slope on {measure.name}")
        case _:
            text = _difference_of_differences(shape, moved)
    return text + _place(shape)


def label(model: Model, groups: Groups, level: int) -> str:
    """Once a 0/1 column has been reversed, "d = 1" could mean either group."""
    if len(groups.factors) == 1 and was_reversed(model, groups.factors[0]):
        return f"the group now coded {level}"
    return groups.label(level)


def before(model: Model, factor: Factor) -> Factor | None:
    """A factor as it was in the model that this one was made from. A reversed dummy may have a new name."""
    if model.origin is None or len(model.origin.variables) != len(model.variables):
        return None
    old = model.origin.variables[model.variables.index(factor)]
    return old if isinstance(old, Factor) else None


def was_reversed(model: Model, factor: Factor) -> bool:
    old = before(model, factor) if factor.is_dummy else None
    return old is not None and bool(old.codes[0] != factor.codes[0])


def some(names: list[str]) -> str:
    return listed(names if len(names) <= _MOST_NAMED else [*names[:2], f"{len(names) - 2} more"])


def _gap(shape: Shape, groups: Groups, of_means: bool) -> str:
    model, weights = shape.model, shape.weights[groups]
    contrast = as_contrast(weights, groups) if shape.ends(groups) else None
    if not (contrast := contrast or as_deviation(weights, groups) or as_contrast(weights, groups)):
        return f"a contrast across {groups.name}"
    if of_means:
        text = f"{_mean_of(model, contrast.plus)} minus {_mean_of(model, contrast.minus)}"
    else:
        text = f"the gap from {_name(model, contrast.minus)} to {_name(model, contrast.plus)}"
    return _times(contrast.scale, text)


def _difference_of_differences(shape: Shape, moved: list[Dimension]) -> str:
    inner, outer = moved[:2]
    inner_ends, outer_ends = shape.ends(inner), shape.ends(outer)
    if len(moved) > 2 or not (inner_ends and outer_ends) or isinstance(outer, Measure):
        return f"the {' × '.join(one.name for one in moved)} difference of differences"
    plus, minus = (label(shape.model, outer, end) for end in outer_ends)
    if isinstance(inner, Measure):
        return f"the slope on {inner.name} for {plus} minus that for {minus}"
    gap = " - ".join(label(shape.model, inner, end) for end in inner_ends)
    return f"the ({gap}) gap for {plus} minus that for {minus}"


def _place(shape: Shape) -> str:
    levels, values, averages = [], [], []
    for one in shape.held:
        if isinstance(one, Measure):
            values.append(f"{one.name} = {show(shape.weights[one][1])}")
        elif (level := shape.level(one)) is not None:
            levels.append(label(shape.model, one, level))
        else:
            side = _side(shape, one)
            averages.append(one.name + (" by size" if side and side.by_size else ""))
    among = f" {'among' if shape.moved else 'for'} {' & '.join(levels)}" if levels else ""
    return (
        among
        + (f" at {some(values)}" if values else "")
        + (f", averaged over {some(averages)}" if averages else "")
    )


def _side(shape: Shape, dimension: Dimension) -> Side | None:
    return as_side(shape.weights[dimension], dimension) if isinstance(dimension, Groups) else None


def _name(model: Model, side: Side) -> str:
    return label(model, side.groups, side.levels[0]) if side.is_single else str(side)


def _mean_of(model: Model, side: Side) -> str:
    if side.is_single:
        return f"the mean for {_name(model, side)}"
    if side.is_everyone:
        return EVERYONE if side.by_size else GROUP_MEANS
    return f"the pooled mean for {side.members}" if side.by_size else f"the average for {side.members}"


def _times(scale: float, text: str) -> str:
    return text if same(scale, 1) else f"{show_fraction(scale)} × ({text})"
