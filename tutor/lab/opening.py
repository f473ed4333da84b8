"""Ways into the lab: from a lesson's model, or by choosing data, an outcome and predictors."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from tutor.course.catalog import BUILT_IN_FOLDER
from tutor.course.invitation import GAMES, Invitation
from tutor.engine.model import fit
from tutor.engine.numbers import show
from tutor.engine.syntax import Name, unparse
from tutor.engine.table import Column, Labels, Numbers, Table
from tutor.errors import TutorError, suggest
from tutor.files.read import read_table
from tutor.hosting import is_hosted
from tutor.lab.games.play import play
from tutor.lab.state import Lab, Source

_LEVELS_NAMED = 4
_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")

# What each built-in data set is, and an outcome and a predictor that make a good start.
_BUILT_IN = {
    "penguins": ("333 penguins of three species", "mass", "species"),
    "legs": ("one human and one cat, small enough to work by hand", "legs", "species"),
    "titanic": ("who survived, by class, sex and age", "survived", "class"),
    "anes": ("944 voters, from liberal to conservative", "placement", "education"),
    "seattle": ("four years of daily temperatures", "temp_max", "month"),
    "grunfeld": ("11 firms' investment over 20 years", "invest", "firm"),
    "rand": ("visits to a doctor, by health", "visits", "health"),
    "penguins-raw": ("the penguins, with their missing values", "mass", "species"),
}
_LEGS = Table.of({"species": ["human", "cat"], "legs": [2, 4]})

Opening: TypeAlias = "Lab | Choice"


@dataclass(frozen=True)
class Choice:
    """A question on the way in. `options` maps each name to a note about it."""

    question: str
    plural: str
    options: Mapping[str, str]
    suggested: tuple[str, ...]
    then: Callable[[Sequence[str]], Opening]
    takes_several: bool = False
    source: Source | None = None

    def answer(self, line: str) -> Opening:
        """Names or their numbers; nothing, to take the suggestion; or a formula, once there is data."""
        if self.source and "~" in line and line not in self.options:
            return on_formula(self.source, line)
        if not line:
            return self.then(self.suggested)
        is_one = line in self.options or not self.takes_several
        separator = "," if "," in line else "+" if "+" in line else None
        return self.then(
            [self._option(part.strip()) for part in ([line] if is_one else line.split(separator))]
        )

    def _option(self, typed: str) -> str:
        numbered = {str(number): name for number, name in enumerate(self.options, 1)}
        if typed not in self.options and typed not in numbered:
            remedy = suggest(typed, self.options, self.plural)
            raise TutorError(f'"{typed}" is not among the {self.plural}', remedy)
        return typed if typed in self.options else numbered[typed]


def on_formula(source: Source, formula: str) -> Lab:
    return Lab(source, fit(formula, source.table))


def from_lesson(invitation: Invitation | None, name: str) -> Opening:
    if invitation is None:
        return choose_data()
    model, offers = invitation.model, invitation.offers
    table = model.frame.original
    has_file = table.file and Path(table.file).suffix in _DATA_SUFFIXES  # and is not written in the lesson
    lab = Lab(Source(name, table, table.file if has_file else None), model)
    lab = replace(lab, offers=offers or lab.offers, view="data" if offers[:1] == ("rows",) else lab.view)
    if offers and offers[0] in GAMES:
        with suppress(TutorError):  # too many groups, say: the lab says so when the game is asked for
            return play(lab, offers[0])
    return lab


def from_command_line(
    data: str | None, formula: str | None, missing: Sequence[str], on_progress: Callable[[float], None]
) -> Opening:
    """`data` is a file, or else the name of built-in data."""
    if data is None:
        return choose_data()
    path = Path(data)
    if data in _BUILT_IN and not path.is_file():
        source = load(data, data_sets()[data])
    else:
        source = Source(path.name, read_table(path, missing=missing or None, on_progress=on_progress), data)
    return choose_outcome(source) if formula is None else on_formula(source, formula)


def data_sets(folder: Path = BUILT_IN_FOLDER) -> dict[str, Path | None]:
    """The files in a course's `data` folder, then the built-in data. No typed text ever becomes a path."""
    own = sorted(
        path
        for path in (folder.glob("data/*") if folder.resolve() != BUILT_IN_FOLDER else ())
        if path.suffix in _DATA_SUFFIXES and path.resolve().is_relative_to(folder.resolve())
    )
    built_in = {
        name: None if name == "legs" else BUILT_IN_FOLDER / "data" / f"{name}.csv" for name in _BUILT_IN
    }
    return {**{path.name: path for path in own}, **built_in}


def load(name: str, path: Path | None) -> Source:
    if path is None:
        return Source(name, _LEGS)
    table = read_table(path)
    if is_hosted():  # errors and generated code name the file
        table = replace(table, file=f"data/{path.name}")
    return Source(name, table, table.file)


def choose_data(folder: Path = BUILT_IN_FOLDER) -> Choice:
    paths = data_sets(folder)
    options = {name: _BUILT_IN[name][0] if name in _BUILT_IN else "from this course" for name in paths}

    def then(names: Sequence[str]) -> Choice:
        return choose_outcome(load(names[0], paths[names[0]]))

    return Choice("Which data?", "data sets", options, (next(iter(paths)),), then)


def choose_outcome(source: Source) -> Choice:
    columns = source.table.columns
    options = {name: _summary(column) for name, column in columns.items() if isinstance(column, Numbers)}
    if not options:
        doubt = next((one.doubt for one in columns.values() if isinstance(one, Labels) and one.doubt), None)
        remedy = 'Give a formula that makes one, such as I(answer == "yes") ~ group.'
        raise doubt or TutorError("no column holds numbers to predict", remedy, file=source.table.file)
    suggested = _suggested(source, 1, options) or (list(options)[-1],)

    def then(names: Sequence[str]) -> Opening:
        return _choose_predictors(source, names[0])

    return Choice(
        "Which outcome do you want to predict?", "outcomes", options, suggested, then, source=source
    )


def _choose_predictors(source: Source, outcome: str) -> Opening:
    columns = {name: column for name, column in source.table.columns.items() if name != outcome}
    options = {name: _summary(column) for name, column in columns.items()}
    factors = [name for name, column in columns.items() if isinstance(column, Labels) and not column.doubt]
    simplest = sorted(factors, key=lambda name: len(source.table) == len(_levels(columns[name])))

    def then(names: Sequence[str]) -> Lab:
        right = " + ".join(unparse(Name(name)) for name in names) or "1"
        return on_formula(source, f"{unparse(Name(outcome))} ~ {right}")

    suggested = _suggested(source, 2, options) or tuple(simplest[:1])
    question = f"What should predict {outcome}?"
    return Choice(question, "columns", options, suggested, then, True, source) if options else then(())


def _suggested(source: Source, place: int, options: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(name for name in _BUILT_IN.get(source.name, ())[place : place + 1] if name in options)


def _levels(column: Column) -> Sequence[str]:
    return column.levels if isinstance(column, Labels) else ()


def _summary(column: Column) -> str:
    gaps = int(column.missing.sum())
    if gaps == len(column):
        return "empty"
    if isinstance(column, Numbers):
        held = (
            f"numbers from {show(float(np.nanmin(column.values)))} to {show(float(np.nanmax(column.values)))}"
        )
    else:
        levels = column.levels
        named = [*levels[:_LEVELS_NAMED], *["..."] * (len(levels) > _LEVELS_NAMED)]
        held = f"{len(levels):,} level{'s' * (len(levels) > 1)}: {', '.join(named)}"
    return f"{held}; {gaps:,} missing" if gaps else held
