"""Ways into the lab: from a lesson's model, or by choosing data, an outcome and predictors."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from tutor.course.catalog import BUILT_IN_FOLDER
from tutor.course.invitation import GAMES, Invitation
from tutor.course.samples import SAMPLES, read_data, read_sample
from tutor.engine.model import fit
from tutor.engine.numbers import show
from tutor.engine.syntax import Name, unparse
from tutor.engine.table import Column, Labels, Numbers
from tutor.errors import TutorError, suggest
from tutor.files.read import read_table
from tutor.hosting import is_hosted
from tutor.lab.games.play import play
from tutor.lab.state import Lab, Source
from tutor.values import frozen

_LEVELS_NAMED = 4
_MOST_LEVELS_SUGGESTED = 20  # a column with more is likely to hold ids or dates
_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")

Opening: TypeAlias = "Lab | Choice"


@frozen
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
    table = read_data(data, missing, on_progress=on_progress)
    source = Source(Path(data).name, table, table.file)
    return choose_outcome(source) if formula is None else on_formula(source, formula)


def data_sets(folder: Path = BUILT_IN_FOLDER) -> dict[str, Path | None]:
    """The files in a course's `data` folder, then the built-in data. No typed text ever becomes a path."""
    own = sorted(
        path
        for path in (folder.glob("data/*") if folder.resolve() != BUILT_IN_FOLDER else ())
        if path.suffix in _DATA_SUFFIXES and path.resolve().is_relative_to(folder.resolve())
    )
    return {**{path.name: path for path in own}, **dict.fromkeys(SAMPLES)}


def load(name: str, path: Path | None) -> Source:
    table = read_table(path) if path else read_sample(name)
    if is_hosted() and table.file:  # errors and generated code name the file
        table = replace(table, file=f"data/{Path(table.file).name}")
    return Source(name, table, table.file)


def choose_data(folder: Path = BUILT_IN_FOLDER) -> Choice:
    paths = data_sets(folder)
    options = {name: SAMPLES[name].about if name in SAMPLES else "from this course" for name in paths}

    def then(names: Sequence[str]) -> Choice:
        return choose_outcome(load(names[0], paths[names[0]]))

    return Choice("Which data?", "data sets", options, (next(iter(paths)),), then)


def choose_outcome(source: Source) -> Choice:
    columns = source.table.columns
    numeric = [name for name, column in columns.items() if isinstance(column, Numbers)]
    if not numeric:
        doubt = next(filter(None, map(_doubt, columns.values())), None)
        remedy = 'Give a formula that makes one, such as I(answer == "yes") ~ group.'
        raise doubt or TutorError("no column holds numbers to predict", remedy, file=source.table.file)
    # A column that one typo spoils is listed too, with the typo, or it would seem not to have been read.
    options = {name: _summary(one) for name, one in columns.items() if name in numeric or _doubt(one)}
    sample = SAMPLES.get(source.name)
    suggested = (sample.outcome if sample and sample.outcome in numeric else numeric[-1],)

    def then(names: Sequence[str]) -> Opening:
        return _choose_predictors(source, names[0])

    return Choice(
        "Which outcome do you want to predict?", "outcomes", options, suggested, then, source=source
    )


def _choose_predictors(source: Source, outcome: str) -> Opening:
    columns = {name: column for name, column in source.table.columns.items() if name != outcome}
    options = {name: _summary(column) for name, column in columns.items()}
    factors = {name: one for name, one in columns.items() if isinstance(one, Labels) and not one.doubt}
    most = min(_MOST_LEVELS_SUGGESTED, len(source.table) - 1)
    simplest = sorted(factors, key=lambda name: not 1 < len(factors[name].levels) <= most)

    def term(name: str) -> str:
        merges = name in factors and _differs_in_case(factors[name])
        return f"lower({unparse(Name(name))})" if merges else unparse(Name(name))

    def then(names: Sequence[str]) -> Lab:
        return on_formula(source, f"{unparse(Name(outcome))} ~ {' + '.join(map(term, names)) or '1'}")

    sample = SAMPLES.get(source.name)
    suggested = (sample.predictor,) if sample and sample.predictor in options else tuple(simplest[:1])
    question = f"What should predict {outcome}?"
    return Choice(question, "columns", options, suggested, then, True, source) if options else then(())


def _doubt(column: Column) -> TutorError | None:
    return column.doubt if isinstance(column, Labels) else None


def _lowered(column: Labels) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str.lower, column.levels)))


def _differs_in_case(column: Labels) -> bool:
    return len(_lowered(column)) < len(column.levels)


def _summary(column: Column) -> str:
    if doubt := _doubt(column):
        return f"line {doubt.line}: {doubt.message}"
    gaps = int(column.missing.sum())
    if gaps == len(column):
        return "empty"
    if isinstance(column, Numbers):
        held = (
            f"numbers from {show(float(np.nanmin(column.values)))} to {show(float(np.nanmax(column.values)))}"
        )
    else:
        merges = _differs_in_case(column)
        levels = _lowered(column) if merges else column.levels
        named = [*levels[:_LEVELS_NAMED], *["..."] * (len(levels) > _LEVELS_NAMED)]
        count = f"{len(levels):,} level{'s' * (len(levels) > 1)}{', ignoring letter case' * merges}"
        held = f"{count}: {', '.join(named)}"
    return f"{held}; {gaps:,} missing" if gaps else held
