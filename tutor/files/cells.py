"""What a column's text means: numbers, dates or labels, or a doubt about which."""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutor.engine.table import Column, Indices, Labels, Numbers
from tutor.errors import TutorError
from tutor.files.dates import read_date
from tutor.files.numerals import Habits, Numeral, read_numeral

MISSING = ("NA", "N/A", "#N/A", "NaN", ".")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
_QUOTED_LENGTH = 40


def tidy(cell: str) -> str:
    r"""Remove differences that no one can see: padding, kinds of space, and how an accent is stored.

    >>> tidy(" New\u00a0York ")
    'New York'
    """
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    return " ".join(cell.split())


@dataclass(frozen=True)
class Conventions:
    """How one file writes its values. `missing` is the user's own list of spellings, if they gave one."""

    habits: Habits
    missing: Sequence[str] | None

    @property
    def absent(self) -> frozenset[str]:
        return frozenset(["", *map(tidy, MISSING if self.missing is None else self.missing)])


@dataclass(frozen=True)
class TextColumn:
    """A column as it was written, with the line of each row."""

    name: str
    labels: Labels
    lines: Indices

    def respelt(self, spellings: Sequence[str | None]) -> "TextColumn":
        """Give each level a new spelling. Equal ones merge, and None is missing."""
        merged = Labels.of([*spellings, None])
        if merged.levels == self.labels.levels:
            return self
        return replace(self, labels=Labels(merged.codes[self.labels.codes], merged.levels))

    def without(self, absent: Container[str]) -> "TextColumn":
        return self.respelt([None if level in absent else level for level in self.labels.levels])

    def doubting(self, level: str, problem: str, remedy: str) -> Labels:
        """The labels, with a doubt placed at the first row that holds `level`."""
        row = np.argmax(self.labels.codes == self.labels.levels.index(level))
        message = f'"{_shortened(level)}" in column "{self.name}" {problem}'
        return replace(self.labels, doubt=TutorError(message, remedy, line=int(self.lines[row])))

    def is_mostly(self, kind: Mapping[str, object]) -> bool:
        """Whether half of the rows, or most of the distinct values, are among `kind`."""
        members = np.array([level in kind for level in self.labels.levels], dtype=bool)
        if not members.any():
            return False
        rows = members[self.labels.codes[~self.labels.missing]]
        return bool(rows.mean() >= 0.5 or members.mean() > 0.5)


def interpret(written: TextColumn, conventions: Conventions) -> Column:
    """Decide what a column holds. Each distinct spelling is read once."""
    written = written.respelt([tidy(level) for level in written.labels.levels])
    column = written.without(conventions.absent)
    levels = column.labels.levels
    numerals = {level: numeral for level in levels if (numeral := read_numeral(level))}
    # Among numbers, n/a can only be N/A. Among labels, Na may be sodium.
    folded = {spelling.casefold() for spelling in conventions.absent}
    numeric = column.without({level for level in levels if level.casefold() in folded})
    if not levels or (numeric.is_mostly(numerals) and not _are_codes(numerals)):
        return _numbers(numeric, numerals, conventions.habits)
    if dates := _dates(column):
        return dates
    if conventions.missing is None and "NA" in written.labels.levels and all(map(_is_two_capitals, levels)):
        return written.without(conventions.absent - {"NA"}).doubting(
            "NA",
            f'could be a missing value, or a code like "{levels[0]}"',
            'If it is missing, add --missing NA. If it is a code, add --missing "".',
        )
    if conventions.missing is None and (gap := next(filter(_looks_missing, levels), None)):
        return column.doubting(gap, "looks like a missing value", _remedy(gap, "If it is a level"))
    return column.labels


def _are_codes(numerals: Mapping[str, Numeral]) -> bool:
    return all(map(str.isdigit, numerals)) and any(len(text) > 1 and text[0] == "0" for text in numerals)


def _is_two_capitals(level: str) -> bool:
    return len(level) == 2 and level.isalpha() and level.isupper()


def _looks_missing(level: str) -> bool:
    """Other programs' spellings of a gap, and a spreadsheet's errors, such as #DIV/0!."""
    return level in ("n/a", "nan", "<NA>") or (
        level[0] == "#" and bool(re.fullmatch(r"#[A-Z/0]+[!?]", level))
    )


def _numbers(column: TextColumn, numerals: Mapping[str, Numeral], habits: Habits) -> Column:
    levels = column.labels.levels
    for level in levels:
        if level not in numerals:
            return column.doubting(level, "is not a number", _remedy(level, "If the column holds labels"))

    units = {numeral.unit: text for text, numeral in reversed(list(numerals.items()))}
    if "%" not in units:
        units.pop("", None)  # a currency sign is often on the first row alone
    if len(units) > 1:
        first, second, *_ = sorted(units.values(), key=levels.index)
        return column.doubting(second, f'is not in the unit of "{first}"', "Use one unit in a column.")

    unreadable = {mark: [text for text in numerals if numerals[text].value(mark) is None] for mark in ".,"}
    mark = min(unreadable, key=lambda mark: len(unreadable[mark]))
    if unreadable[mark]:
        other = unreadable["," if mark == "." else "."][0]
        problem = f'has another decimal mark than "{other}"'
        return column.doubting(unreadable[mark][0], problem, "Use one decimal mark in a column.")
    if not any(unreadable.values()):
        text = next((text for text, each in numerals.items() if each.with_point != each.with_comma), None)
        if text and not (mark := habits.get("," if "," in text else ".", "")):
            return column.doubting(
                text,
                f"could be {numerals[text].with_point:.15g} or {numerals[text].with_comma:.15g}",
                "Save the column without thousands separators or, if these are decimals, with four of them.",
            )
    values = [numerals[level].value(mark) for level in levels]
    return Numbers(np.array([*values, None], dtype=np.float64)[column.labels.codes])


def _dates(column: TextColumn) -> Labels | None:
    levels = column.labels.levels
    by_day, by_month = (
        {level: date for level in levels if (date := read_date(level, day_first=day_first))}
        for day_first in (True, False)
    )
    dates = max(by_day, by_month, key=len)
    if not column.is_mostly(dates):
        return None
    remedy = "Write dates with the year first, as in 2024-01-31."
    for level in levels:
        if level not in dates:
            return column.doubting(level, "is not a date like the others", remedy)
        if len(by_day) == len(by_month) == len(levels) and by_day[level] != by_month[level]:
            return column.doubting(level, f"could be {by_day[level]} or {by_month[level]}", remedy)
    return column.respelt([dates[level] for level in levels]).labels


def _remedy(level: str, otherwise: str) -> str:
    return (
        f'Correct it or, if it stands for a missing value, add --missing "{_shortened(level)}".\n'
        f"{otherwise}, list the levels in the formula: C(column, levels=[...])."
    )


def _shortened(level: str) -> str:
    return level if len(level) <= _QUOTED_LENGTH else f"{level[:_QUOTED_LENGTH]}..."
