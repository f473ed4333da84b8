"""The lab."""

from tutor.course.figure import Figure
from tutor.course.invitation import GAMES, MOVES, invite
from tutor.engine.model import Model
from tutor.errors import TutorError, suggest


def lab(m: Model, *moves: str) -> Figure:
    """An invitation to try a model in the lab: `lab(m)`, `lab(m, "baseline", "coding")`, `lab(m, "grow")`.

    With no names, every move is offered. The moves are "baseline", "coding", "intercept", "terms" (add or
    drop), "factor" (number or factor), "centre", "formula", "constrain" and "rows" (edit, add or drop).

    If the first name is a game, the lab opens in it. "squares" moves each group's prediction to beat the sum
    of squares. "slide" slides the constant of a model in the dummy trap, and first sets the trap if need be.
    "grow" grows one group, to part the sample mean from the mean of the group means. "shuffle" shuffles the
    labels and piles up chance gaps. All but "squares" need a factor; "grow" and "shuffle" use the first.
    """
    for name in moves:
        if name not in MOVES | GAMES:
            raise TutorError(f'the lab has no move "{name}"', suggest(name, [*GAMES, *MOVES], "moves"))
        if name in GAMES and name != "squares" and not m.factors:
            raise TutorError(f'"{name}" needs a factor, and {m} has none', "Give it a model with groups.")
    return invite(m, tuple(dict.fromkeys(moves)))
