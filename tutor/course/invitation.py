"""A lesson's invitation to the lab: a model, and the moves or games to try on it."""

from dataclasses import field

from tutor.course.figure import Note
from tutor.engine.model import Model
from tutor.engine.numbers import listed
from tutor.values import frozen

MOVES = {
    "baseline": "choose another baseline",
    "coding": "try another coding",
    "intercept": "turn the intercept off and on",
    "terms": "add or drop a term",
    "factor": "treat a number as a factor",
    "centre": "centre a number",
    "formula": "edit the formula",
    "constrain": "add a constraint",
    "rows": "change the data",
}
GAMES = {
    "squares": "move the predictions, and beat the sum of squares",
    "slide": "slide the constant, and see whether the fit notices",
    "grow": "grow one group, and see which average follows it",
    "shuffle": "shuffle the labels, and see how big a gap chance can make",
}


@frozen(eq=False)
class Invitation(Note):
    """With no `offers`, everything is offered."""

    model: Model = field(kw_only=True)
    offers: tuple[str, ...] = ()


def invite(model: Model, offers: tuple[str, ...]) -> Invitation:
    moves = [MOVES[name] for name in offers if name in MOVES]
    sentences = [GAMES[name] for name in offers if name in GAMES]
    if moves or not offers:
        change = listed(moves, "or") or "change one thing about this model"
        sentences.append(f"{change}, and watch what moves")
    text = " Or ".join(f"{sentence}." for sentence in sentences)
    return Invitation((text[0].upper() + text[1:],), model=model, offers=offers)
