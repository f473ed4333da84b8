"""Which levels the columns of a dummy-coded model stand for."""

from tutor.engine.formula import Term
from tutor.engine.model import Model
from tutor.engine.variables import Factor


def is_dummy_coded(model: Model, factor: Factor) -> bool:
    coding = model.design.coding_in_use(factor)
    return coding is not None and coding.name == "Treatment"


def baseline(model: Model, factor: Factor) -> int:
    coding = model.design.codings.get(factor)
    return (coding and coding.base) or 0


def levels_of(model: Model, column: int) -> dict[Factor, int]:
    """For each factor in a column, the level that switches it on."""
    block = model.design.block_of(column)
    return {
        part.variable: int(part.codes[:, index].argmax())
        for part, index in zip(block.parts, block.choice(column), strict=True)
        if isinstance(part.variable, Factor)
    }


def label_of(model: Model, column: int) -> str:
    return " & ".join(factor.labels[level] for factor, level in levels_of(model, column).items())


def crossing(pair: Term) -> list[Term]:
    """The terms of `a * b`."""
    return [pair[:1], pair[1:], pair]
