"""The programs that there are printouts for, and the limits that they share."""

from tutor.course.figure import Figure, Stack
from tutor.course.printouts import lines, python, r, stata
from tutor.course.tables.estimates import MOST_COEFFICIENTS
from tutor.engine.model import Model
from tutor.errors import TutorError, suggest

WIDEST = 76
PROGRAMS = {"r": r.printout, "python": python.printout, "stata": stata.printout}


def printout(model: Model, program: str, has_footer: bool) -> Figure:
    if program not in PROGRAMS:
        raise TutorError(f'there is no printout for "{program}"', suggest(program, PROGRAMS, "programs"))
    if has_footer and program != "r":
        raise TutorError("only R's printout has a footer", "Leave out footer=True.")
    if model.constraints:
        raise lines.refusal("any program", "a constrained model")
    if len(model.names) > MOST_COEFFICIENTS:
        raise TutorError(f"a printout has at most {MOST_COEFFICIENTS} coefficients", "Drop a term.")
    notes = PROGRAMS[program](model)
    if has_footer:
        notes += [lines.line(" "), *r.footer(model)]
    if (width := max(len(str(note).rstrip()) for note in notes)) > WIDEST:
        remedy = "Shorten the names of columns or levels, or use coefficients(...)."
        raise TutorError(f"this printout is {width} columns wide, past the limit of {WIDEST}", remedy)
    return Stack(tuple(notes))
