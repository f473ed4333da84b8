"""What the printouts share: a coefficient's numbers, and lines whose columns never move."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tutor.course import entries
from tutor.course.figure import Note, Number, Verbatim
from tutor.engine import readings
from tutor.engine.design import Part
from tutor.engine.inference import covariance
from tutor.engine.model import Model
from tutor.engine.syntax import Call, Name
from tutor.engine.table import Vector
from tutor.engine.variables import Factor
from tutor.errors import TutorError


class Tested(NamedTuple):
    estimate: Number
    se: Number
    t: Number
    p: Number


def tested(model: Model, column: int, weights: Vector | None = None) -> Tested:
    """One row of a printout. `weights` on the coefficients stand in for the column, if they are given."""
    test = covariance(model).test(model.unit(column) if weights is None else weights)
    if test.t is None or test.p is None:
        raise refusal("any program", "a coefficient with a standard error of zero")
    estimate = Number.of(test.estimate, readings.Printed(model, model.names[column]))
    of = model, entries.estimate(model, column).quantity
    return Tested(
        estimate,
        Number.of(test.se, readings.StandardError(*of)),
        Number.of(test.t, readings.TStatistic(*of)),
        Number.of(test.p, readings.PValue(*of)),
    )


def has_levels(part: Part) -> bool:
    """To other programs, a column of 0s and 1s is a number."""
    return isinstance(part.variable, Factor) and not part.variable.is_dummy


def label(part: Part, index: int) -> str:
    """What one of a factor's columns has between its brackets."""
    return part.names[index][len(part.variable.name) + 1 : -1]


def coding_of(model: Model, part: Part) -> str:
    """The name of a factor's coding in one term."""
    return "OneHot" if part.is_in_full else model.design.codings[model.factor(part.variable.name)].name


def require_columns(model: Model, program: str, *functions: str) -> None:
    """Refuse a predictor that is neither a plain column nor one of these functions of one."""
    for variable in model.variables:
        match variable.source:
            case Name():
                pass
            case Call(Name(function), (Name(),)) if function in functions:
                pass
            case _:
                raise refusal(program, f"the transformed predictor {variable.name}")


def require_lower_terms(model: Model, program: str) -> None:
    """Programs other than R have their own ways to fill in for a missing lower-order term."""
    for block in model.design.blocks:
        if len(block.parts) > 1 and any(part.is_in_full for part in block.parts):
            raise refusal(program, f"{block.name} without its lower-order terms")


def refusal(program: str, what: str) -> TutorError:
    return TutorError(f"printout cannot show what {program} prints for {what}", "Use coefficients(...).")


def line(*pieces: str | Number) -> Note:
    return Verbatim.of(*pieces)


def aligned(cells: Sequence[str | Number], widths: Sequence[int]) -> list[str | Number]:
    """Cells set to the right of their columns. A concealed number leaves its column as wide."""
    return [
        cell.rjust(width)
        if isinstance(cell, str)
        else replace(cell, text=cell.text.rjust(width), blank="?".rjust(width))
        for cell, width in zip(cells, widths, strict=True)
    ]
