"""All that the lab knows. A command makes a new state, so a slow one can run while the old one is shown."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self, TypeVar

from tutor.course.invitation import GAMES, MOVES
from tutor.engine.model import Model
from tutor.engine.table import Table
from tutor.engine.variables import Variable
from tutor.errors import TutorError
from tutor.lab.games.game import Game
from tutor.values import frozen

UNDONE, LIFTED = "Undone", "No constraints"
MOST_UNDOS = 100
_FEW_COLUMNS = 4
_ROWS_REMEMBERED = 10_000_000  # a model may hold its own copy of the data, so big data gets fewer undos

_Variable = TypeVar("_Variable", bound=Variable)


@frozen(eq=False)
class Source:
    """The data as it came. `file` is where generated code can read it, if anywhere."""

    name: str
    table: Table
    file: str | None = None


@frozen(eq=False)
class Lab:
    """`did` says what turned `was` into `model`.

    The learner's attention is on one predictor (`focus`), one coefficient (`column`) and one `row`.
    """

    source: Source
    model: Model
    offers: tuple[str, ...] = (*MOVES, *GAMES)
    was: Model | None = None
    did: str = ""
    past: tuple[Model, ...] = ()
    view: str = "coefficients"
    game: Game | None = None
    focus: int = 0
    column: str = ""
    row: int = 0

    @property
    def table(self) -> Table:
        return self.model.frame.original

    @property
    def columns(self) -> list[str]:
        """The data's columns that are shown and edited: all, if they are few, and else the model's."""
        names, used = list(self.table.columns), set(self.model.formula.columns)
        return names if len(names) <= _FEW_COLUMNS else [name for name in names if name in used]

    @property
    def chosen_row(self) -> int:
        """An undo may leave fewer rows than `row` counts."""
        return self.row % len(self.table)

    @property
    def focused(self) -> Variable | None:
        variables = self.model.variables
        return variables[self.focus % len(variables)] if variables else None

    @property
    def can_pin(self) -> bool:
        """Whether the model is in the dummy trap, and the learner may choose its constant."""
        return "constrain" in self.offers and self.model.formula.intercept and not self.model.is_identified(0)

    def favourite(self, suitable: Sequence[_Variable]) -> _Variable | None:
        """The predictor that a move acts on: the focused one if it suits, and else the first that does."""
        return next((one for one in suitable if one is self.focused), next(iter(suitable), None))

    def on(self, variable: Variable) -> Self:
        return replace(self, focus=self.model.variables.index(variable))

    def moved(self, model: Model, did: str) -> Self:
        kept = min(max(_ROWS_REMEMBERED // len(self.table), 3), MOST_UNDOS)
        # Without its origin, a model does not keep all those before it alive.
        model = replace(model, origin=None)
        past = (*self.past, self.model)[-kept:]
        return replace(self, model=model, was=self.model, did=did, past=past, game=None)

    def undone(self) -> Self:
        if not self.past:
            raise TutorError("there is nothing to undo", "Make a move first.")
        return replace(self, model=self.past[-1], was=self.model, did=UNDONE, past=self.past[:-1], game=None)
