"""Now beside was: what a move did to the coefficients, and whether it moved the fit."""

from dataclasses import replace
from typing import TypeAlias

from tutor.course import entries
from tutor.course.figure import NOT_IDENTIFIED, Cell, Column, Figure, Grid, Note, Number, noted
from tutor.course.tables.estimates import MOST_COEFFICIENTS, marking_changes
from tutor.engine.changes import same_data, same_fit
from tutor.engine.formula import label_of
from tutor.engine.meaning import meaning
from tutor.engine.model import Model
from tutor.engine.numbers import same, show
from tutor.lab.moves.predictors import uncentred
from tutor.lab.state import LIFTED, UNDONE, Lab
from tutor.values import frozen

_Key: TypeAlias = frozenset[str]


@frozen
class Verdict:
    """`is_same` is None before the first move."""

    is_same: bool | None
    detail: str

    @property
    def lead(self) -> str:
        return {True: "Same fit:", False: "New fit:", None: "Fit:"}[self.is_same]


def verdict(now: Model, was: Model | None) -> Verdict:
    r2 = [] if now.r2 is None else [f"R² is {show(now.r2, 3)}"]
    if was is None:
        return Verdict(None, ", and ".join([*r2, f"the sum of squares is {_brief(now.sse)}."]))
    if same_fit(now, was):
        stays = [f"{one}, as before." for one in r2 if same(now.sst, was.sst)]
        return Verdict(True, " ".join(["no fitted value moved.", *stays]))
    if now.outcome.name != was.outcome.name:
        return Verdict(False, " ".join(["another outcome.", *(f"{one}." for one in r2)]))
    moves = [_moved("rows", was.n, now.n, 0)] * (now.n != was.n)
    if now.r2 is not None and was.r2 is not None:
        moves.append(_moved("R²", was.r2, now.r2, 3))
    moves.append(_moved("sum of squares", was.sse, now.sse))
    is_subtle = same(now.sse, was.sse) and same_data(now, was)
    return Verdict(False, ", ".join(["fitted values moved"] * is_subtle + moves) + ".")


def _moved(name: str, was: float, now: float, decimals: int | None = None) -> str:
    before, after = (_brief(one) if decimals is None else show(one, decimals) for one in (was, now))
    return f"{name} still {after}" if same(was, now) else f"{name} {before} → {after}"


def _brief(squares: float) -> str:
    return show(squares, 0 if squares > 1e4 else None)


def account(lab: Lab) -> str:
    """What the last move did, with any side effect."""
    is_lifted = lab.was and lab.was.constraints and not lab.model.constraints
    aside = ", and the constraint is lifted" * bool(is_lifted and lab.did not in (UNDONE, LIFTED))
    return f"{lab.did}{aside}." if lab.did else ""


def now_and_was(now: Model, was: Model | None, is_brief: bool = False) -> Figure:
    """A coefficient that has gone keeps a row. A brief table does without those, and without meanings."""
    before = {key: column for column, key in enumerate(_keys(was))} if was else {}
    keys = _keys(now)

    def old(key: _Key) -> Number | None:
        return replace(entries.estimate(was, before[key]), tone="muted") if was and key in before else None

    body: list[tuple[Cell, ...]] = []
    for column, (name, key) in enumerate(zip(now.names[:MOST_COEFFICIENTS], keys, strict=False)):
        numbers: list[Cell] = [estimate := entries.estimate(now, column)]
        if was:
            numbers = [marking_changes([old(key), estimate])[1], old(key) or ""]
        symbol = Note.of(entries.symbol(now, column), tone="accent")
        words = [] if is_brief else [meaning(now, column).removeprefix(f"{NOT_IDENTIFIED}: ")]
        body.append((symbol, name, *numbers, *words))
    if was and not is_brief:
        gone = sorted(before.keys() - keys, key=before.__getitem__)[: MOST_COEFFICIENTS - len(body)]
        body += [("", was.names[before[key]], entries.muted("gone"), old(key) or "", "") for key in gone]
    headings = map(Column, ["now", "was"] if was else ["estimate"])
    prose = [] if is_brief else [Column("meaning", "prose")]
    columns = (Column("", "names"), Column("coefficient", "names"), *headings, *prose)
    left_out = entries.left_out(MOST_COEFFICIENTS, len(now.names), "coefficients")
    return noted(
        Grid(columns, tuple(body), stub=2, explains_mark=False), *left_out, *entries.dependences(now)
    )


def _keys(model: Model) -> list[_Key]:
    """What pairs a coefficient with its old self, even once centring has renamed it."""
    bare = {one.name: label_of(uncentred(one.source)) for one in model.measures}
    if len({*bare.values()}) < len(bare):  # x and center(x) are both there
        bare = {}
    return [frozenset(bare.get(part, part) for part in parts) for parts in model.design.column_parts]
