"""How a question is answered and marked where the tutor is not at hand: on paper, or in another program.

Each kind of question gives one of these as its `response`, so a format need not know the kinds.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias

from tutor.course.figure import Figure, Number
from tutor.values import frozen

if TYPE_CHECKING:
    from tutor.quiz.problem import Mark


@frozen
class Numerical:
    """A number that agrees with any of `accepted` is right. There are none if the key is not identified."""

    accepted: tuple[float, ...]
    decimals: int
    mistakes: Mapping[float, "Mark"]
    may_be_unidentified: bool


@frozen
class Picked:
    """`marks` has one for each of the prompt's options."""

    marks: tuple["Mark", ...]
    is_multiple: bool = False


@frozen
class Tabular:
    """A figure in which each key of `blanks` holds the place of a number to be given."""

    figure: Figure
    blanks: Mapping[Number, Numerical]


@frozen
class Written:
    """Words or a formula, which only a person or the tutor can judge."""

    instruction: str = ""
    rubric: str = ""


Response: TypeAlias = Numerical | Picked | Tabular | Written
