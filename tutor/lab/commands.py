"""The one table of all that the lab can be told, and the reading of a typed line."""

from tutor.errors import TutorError, suggest
from tutor.lab.command import Command
from tutor.lab.games import play
from tutor.lab.moves import predictors, rows, terms
from tutor.lab.state import Lab
from tutor.lab.views import VIEWS

UNDO = Command("undo", "u", "", "Take back a move.", lambda lab, _: lab.undone(), suits=lambda lab: lab.past)

MOVES = (
    predictors.BASELINE,
    predictors.CODING,
    terms.INTERCEPT,
    terms.ADD,
    terms.DROP,
    terms.INTERACTION,
    predictors.FACTOR,
    predictors.CENTRE,
    predictors.FOCUS,
    terms.FORMULA,
    UNDO,
    play.PLAY,
    terms.CONSTRAIN,
    rows.EDIT,
    rows.APPEND,
    rows.DELETE,
)
COMMANDS = {one.word: one for one in (*MOVES, *(view.command for view in VIEWS.values()), *play.CONTROLS)}
_ALIASES = {"center": "centre", "number": "factor"}


def read(line: str) -> tuple[Command, str]:
    """A line is a command's word and its text, or a formula. An outcome may be named `plot` or `r`."""
    word, _, text = (part.strip() for part in line.strip().partition(" "))
    command = COMMANDS.get(_ALIASES.get(word.lower(), word.lower()))
    if "~" in line and (command is None or text.startswith("~")):
        return terms.FORMULA, line.strip()
    if command is None:
        remedy = suggest(word, COMMANDS, "commands")
        raise TutorError(f'"{word}" is not a move or a view, and a formula needs a ~', remedy)
    return command, text


def run(lab: Lab, command: Command, text: str = "") -> Lab:
    check_offered(lab, command)
    return command.apply(lab, text)


def check_offered(lab: Lab, command: Command) -> None:
    if not command.is_offered(lab):
        remedy = f"Here you can try: {', '.join(one.word for one in offered(lab) if one.suits(lab))}."
        raise TutorError(f"this page's lab leaves out {command.word}", remedy)


def offered(lab: Lab) -> list[Command]:
    return [move for move in MOVES if move.is_offered(lab)]
