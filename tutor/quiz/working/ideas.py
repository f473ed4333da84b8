"""What a teacher says first about a coefficient or a code, before any number."""

from typing import NamedTuple

from tutor.engine.design import Block
from tutor.engine.model import Model
from tutor.engine.quantity import Quantity
from tutor.engine.readings import Coefficient
from tutor.engine.variables import Factor


class Ideas(NamedTuple):
    """The first two hold when the factor is the model's only predictor."""

    intercept: str
    coefficient: str
    code: str


_ANY_CODING = Ideas(
    "The intercept is the prediction where every other column is zero.",
    "A coefficient is the change in the prediction when its column goes up by one and the others stay put.",
    "A code is the number that a column holds for every row of a level.",
)
_CENTRED = "These codes average zero over the groups, so the intercept is the mean of group means."
_BY_CODING = {
    "Treatment": Ideas(
        "The intercept is the mean of the baseline: the group whose dummies are all zero.",
        "A dummy's coefficient is a gap: the mean of the group that it marks, minus the baseline's.",
        "A dummy answers one question: is this row in the column's own level?",
    ),
    "Sum": Ideas(
        "Under effect coding the intercept is the mean of group means: each counts once, whatever its size.",
        "Under effect coding a coefficient is its group's mean minus the mean of group means.",
        "An effect code marks its own level as a dummy does. The omitted level makes the codes sum to zero.",
    ),
    "Weighted": Ideas(
        "Under weighted effect coding the intercept is the sample mean. Each row counts once.",
        "Under weighted effect coding a coefficient is its group's mean minus the sample mean.",
        "A weighted effect code marks its own level as a dummy does. "
        "The omitted level makes the column sum to zero over the rows.",
    ),
    "Simple": Ideas(
        _CENTRED,
        "Under simple coding a coefficient is its group's mean minus the baseline's.",
        "A simple code is a dummy, less that dummy's average over the levels.",
    ),
    "Helmert": Ideas(
        _CENTRED,
        "A Helmert coefficient sets a level against the average of those before it, "
        "and divides by the number of levels involved.",
        "A Helmert column is minus one at earlier levels and zero at later ones. Its own level balances it.",
    ),
    "Diff": Ideas(
        _CENTRED,
        "Under difference coding a coefficient is its level's mean minus that of the level before.",
        'A difference code is an "at least this level" dummy, less its average over the levels.',
    ),
    "Staircase": Ideas(
        "Staircase codes are all zero at the first level, so the intercept is that level's mean.",
        "Under staircase coding a coefficient is one step: its level's mean minus that of the level before.",
        "A staircase column answers one question: is this row at least at the column's level?",
    ),
    "Poly": Ideas(
        _CENTRED,
        "A polynomial coefficient weights each group's mean by that group's code, and adds them up.",
        "A polynomial column traces a trend. Its codes sum to zero, and their squares to one.",
    ),
}


def idea_of_code(model: Model, column: int) -> str:
    parts = model.design.block_of(column).parts
    if not parts:
        return "The intercept's column is the same in every row, so that every prediction includes it once."
    if len(parts) > 1:
        return "A product term's column is the product of its parts' columns."
    variable = parts[0].variable
    if not isinstance(variable, Factor):
        return "A number goes into its column just as it is."
    return (_BY_CODING["Treatment"] if parts[0].is_in_full else _of_coding(model, variable)).code


def idea_of_coefficient(model: Model, column: int) -> str:
    block = model.design.block_of(column)
    if model.constraints:
        return "Of all the coefficients that are still allowed, least squares takes those that fit best."
    if not model.is_identified(column):
        return "Equally good fits differ in this coefficient, so take all your numbers from one fit."
    if len(model.names) == 1 and not block.parts:
        return "The empty model predicts one number for every row, and the best one is the sample mean."
    if model.fits_every_mean and len(model.variables) == 1:
        if not model.formula.intercept:
            return "With no intercept, a group's own column has to carry its whole mean."
        ideas = _of_coding(model, model.factors[0])
        return ideas.coefficient if block.parts else ideas.intercept
    if not block.parts:
        return _ANY_CODING.intercept
    if len(block.parts) > 1 and not any(part.is_in_full for part in block.parts):
        return _idea_of_product(model, block)
    if is_lower_term(model, block):
        return "Beside a product term, a coefficient holds where the other predictor's columns are zero."
    return _ANY_CODING.coefficient


def idea_of_difference(quantity: Quantity) -> str | None:
    """For one level's coefficient minus another's."""
    match quantity.terms:
        case (weight, Coefficient() as one), (other_weight, Coefficient() as other) if (
            weight == -other_weight
        ):
            if one.model is other.model and quantity.is_identified and not one.quantity.is_identified:
                return "Between equally good fits, both coefficients move alike. That cancels in their gap."
            design = one.model.design
            block = design.block_of(one.column)
            if one.model is other.model and other.column in block.columns and len(block.parts) == 1:
                factor = block.variables[0]
                coding = design.codings.get(factor) if isinstance(factor, Factor) else None
                if coding and coding.base is not None:
                    return "Both coefficients start from the same place, which cancels in their difference."
    return None


def idea_of_sum(quantity: Quantity) -> str | None:
    """For several coefficients of one model, added up to read a prediction, a gap or a slope."""
    terms = [(weight, one) for weight, one in quantity.terms if isinstance(one, Coefficient)]
    if len(terms) < max(2, len(quantity.terms)) or len(quantity.models) > 1 or quantity.constant:
        return None
    design = quantity.models[0].design
    (weight, lowest), *rest = sorted(
        ((weight, design.block_of(one.column)) for weight, one in terms), key=lambda term: len(term[1].parts)
    )
    if weight != 1:
        return None
    if not lowest.parts:
        return "Start from the intercept, and add each term that applies."
    if all(set(lowest.term) < set(block.term) for _, block in rest):
        return (
            "A lower-order term holds where the other predictors' columns are zero. "
            "To read it elsewhere, add what its product terms give there."
        )
    return None


def _idea_of_product(model: Model, block: Block) -> str:
    if len(block.parts) == 3:
        return "A three-way term says how much a product term of two predictors changes with the third."
    if len(block.parts) > 3:
        return "This term says how much the product of all its predictors but one changes with that one."
    what = "slope" if block.product else "gap"
    idea = f"A product term says how much one predictor's {what} changes with another predictor."
    return f"{idea} It holds where any third one's columns are zero." if is_lower_term(model, block) else idea


def is_lower_term(model: Model, block: Block) -> bool:
    return any(set(block.term) < set(other.term) for other in model.design.blocks)


def _of_coding(model: Model, factor: Factor) -> Ideas:
    return _BY_CODING.get("Treatment" if factor.is_dummy else model.design.codings[factor].name, _ANY_CODING)
