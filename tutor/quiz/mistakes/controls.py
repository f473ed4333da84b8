"""Mistakes about residuals, controls and Frisch-Waugh-Lovell."""

from tutor.engine.adjustment import Carried, FwlSlope, RawGap, StratumWeight, stratify
from tutor.engine.changes import with_terms
from tutor.engine.comparison import Dimension, variables_of
from tutor.engine.formula import parse_formula
from tutor.engine.frame import Groups
from tutor.engine.fwl import partial_out
from tutor.engine.numbers import total
from tutor.engine.quantity_shape import Shape
from tutor.engine.readings import Coefficient, Mean, Partial, Residual, SumOfSquares
from tutor.engine.syntax import Name, unparse
from tutor.engine.wrong_methods import slope_on_raw_column
from tutor.quiz.mistakes.catalogue import rule
from tutor.quiz.mistakes.key import MOST_VARIANTS, Key, Slip, Slips, blocks_with
from tutor.quiz.mistakes.wording import label, some

_BIAS = "The raw gap is the adjusted gap plus the part that travels with the control."


@rule(
    "Taking a residual from the wrong place",
    "It is the observed value minus this model's prediction for that row.",
    rank=230,
)
def residual_from_wrong_place(key: Key) -> Slips:
    """A residual from the sample mean, or the wrong way round; the total sum of squares for the model's."""
    model = key.model
    pointer = "A residual is the observed value minus this model's prediction for that row."
    has_predictors = model.rank > model.solution.has_constant
    match key.reading:
        case Residual() as residual:
            if has_predictors:
                distance = model.outcome.values[residual.index] - Mean(model, {}).value
                yield Slip(distance, f"row {residual.row}'s distance from the mean of everyone", pointer)
            yield Slip(
                -key.value, "the prediction minus the observed value", "Which is subtracted from which?"
            )
        case Partial() as partial:
            if len(model.variables) > 1:
                values = model.outcome.values if partial.of_outcome else partial.partialled.x
                yield Slip(
                    values[model.frame.index_of(partial.row)] - values.mean(),
                    f"row {partial.row}'s distance from the mean of everyone",
                    "Subtract what the controls predict for that row.",
                )
            yield Slip(
                -key.value, "the prediction minus the observed value", "Which is subtracted from which?"
            )
        case SumOfSquares() if has_predictors:
            yield Slip(model.frame.total_squares, "the sum of squares around the mean of everyone", pointer)


@rule("Giving an observed mean for a prediction", "An additive model need not hit any cell's mean.", rank=190)
def observed_for_fitted(key: Key) -> Slips:
    """A cell's observed mean, for an intercept or prediction in a model that need not hit it."""
    shape, model = key.shape, key.model
    if not shape or shape.moved or model.fits_every_mean or not model.groupings:
        return
    held = (groups for groups in model.groupings if groups in shape.weights)
    levels = {groups: level for groups in held if (level := shape.level(groups)) is not None}
    if len(levels) == len(model.groupings):
        at = {name: value for groups, level in levels.items() for name, value in groups.where(level).items()}
        place = " & ".join(label(model, groups, level) for groups, level in levels.items())
        pointer = "This model need not pass through any group's mean. Work from its coefficients."
        yield Slip(Mean(model, at).size_and_mean[1], f"the observed mean for {place}", pointer)


@rule(
    "Mixing up the raw gap and the adjusted one",
    "With controls, a coefficient compares groups at equal values of them.",
    rank=180,
)
def raw_for_adjusted(key: Key) -> Slips:
    """A gap or slope without its controls: all of them, or each in turn."""
    if not (shape := key.shape) or not shape.moved or not (controls := shape.controls):
        return
    names = some([one.name for one in controls])
    pointer = f"This model compares rows that have the same {names}."
    is_gap = isinstance(shape.moved[0], Groups) and len(shape.moved) == 1
    noun = "gap" if is_gap else "slope" if len(shape.moved) == 1 else "difference"
    yield Slip(_without(key, shape, *controls), f"the raw {noun}, with no controls", pointer)
    for control in controls if 1 < len(controls) <= MOST_VARIANTS else ():
        yield Slip(_without(key, shape, control), f"the {noun} with {control.name} left out", pointer)


@rule("Taking the controls out of the outcome alone", "They must come out of the predictor too.", rank=200)
def residualise_y_only(key: Key) -> Slips:
    """The outcome's residuals regressed on the column itself, from which the controls were not removed."""
    model = key.model
    has_controls = isinstance(key.reading, FwlSlope) or (key.shape and key.shape.moved and key.shape.controls)
    if has_controls and key.column is not None and not key.is_intercept and model.rank > 2:
        key.check_refit(len(model.names))
        name = model.names[key.column]
        equals = f"the slope with the controls taken out of {model.outcome.name} only"
        yield Slip(
            slope_on_raw_column(partial_out(model, key.column)), equals, f"Take them out of {name} too."
        )


@rule(
    "Adjusting a gap in the wrong direction",
    "The raw gap is the adjusted gap plus the part that travels with the control.",
    rank=220,
    roles=("control",),
)
def bias_sign(key: Key) -> Slips:
    """The part that travels with a control, added where it should be taken away, or the other way round.

    Role `control`: that control's column. It is needed only where the key is a coefficient of a model
    that lacks it, or to single out one control of several.
    """
    carried = [weight * one.value for weight, one in key.quantity.terms if isinstance(one, Carried)]
    named, shape = key.roles.get("control"), key.shape
    added, taken = "the raw gap plus the part that travels", "the adjusted gap minus the part that travels"
    if carried and len(key.quantity.terms) > len(carried):
        yield Slip(key.value - 2 * total(carried), "what you get with the carried part's sign turned", _BIAS)
    elif isinstance(key.reading, RawGap) and key.reading.split.routes:
        split = key.reading.split
        yield Slip(split.adjusted - split.carried, f"{taken} with the controls", _BIAS)
    elif shape and shape.moved:
        chosen = [one for one in shape.controls if variables_of(one)[0].name == named] or shape.controls
        if named and all(one.name != named for one in key.model.variables):
            if isinstance(key.reading, Coefficient):
                yield Slip(
                    2 * _with_control(key, key.reading, named) - key.value, f"{taken} with {named}", _BIAS
                )
        elif chosen and (raw := _without(key, shape, *chosen)) is not None:
            yield Slip(2 * raw - key.value, f"{added} with {some([one.name for one in chosen])}", _BIAS)


@rule(
    "Averaging the gaps of strata with the wrong weights",
    "Least squares favours strata that are large and evenly split.",
    rank=210,
)
def wrong_stratum_weights(key: Key) -> Slips:
    """The gaps within strata averaged equally, or by size. Least squares weighs each by n₀n₁/n."""
    pointer = "Least squares favours strata that are both large and evenly split."
    if isinstance(weight := key.reading, StratumWeight):
        strata = weight.strata
        yield Slip(strata.size_weights[weight.stratum], f"{weight.place}'s share of the rows", pointer)
        yield Slip(strata.equal_weights[weight.stratum], "an equal share for each stratum", pointer)
    elif (gap := key.gap) and gap.shape.controls and not gap.shape.held and not key.model.measures:
        strata = stratify(key.model, gap.groups, gap.plus, gap.minus)
        if strata.has_both.sum() > 1:
            gaps = f"the gaps within each {strata.groups.name}"
            yield Slip(strata.average(strata.equal_weights), f"the plain average of {gaps}", pointer)
            yield Slip(strata.average(strata.size_weights), f"the size-weighted average of {gaps}", pointer)


def _without(key: Key, shape: Shape, *controls: Dimension) -> float | None:
    return shape.on(key.without(blocks_with(key.model, *controls))).value


def _with_control(key: Key, coefficient: Coefficient, control: str) -> float:
    key.check_rows()
    key.check_refit(len(key.model.names))
    wider = parse_formula(f"{key.model.formula} + {unparse(Name(control))}", key.model.frame.original)
    return coefficient.on(with_terms(key.model, wider.terms, wider.intercept)).value
