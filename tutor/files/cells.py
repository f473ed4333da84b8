"""What a column's text means: numbers, dates or labels, or a doubt about which."""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from tutor.engine.table import Column, Indices, Labels, Mask, Numbers
from tutor.errors import TutorError
from tutor.files.dates import read_date
from tutor.files.numerals import Habits, Numeral, by_shape, magnitudes, read_numeral
from tutor.values import frozen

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


@frozen
class Conventions:
    """How one file writes its values. `missing` is the user's own list of spellings, if they gave one."""

    habits: Habits
    missing: Sequence[str] | None

    @property
    def absent(self) -> frozenset[str]:
        return frozenset(["", *map(tidy, MISSING if self.missing is None else self.missing)])


@frozen
class TextColumn:
    """A column as it was written, with the line of each row."""

    name: str
    labels: Labels
    lines: Indices

    def respelt(self, spellings: Sequence[str | None]) -> "TextColumn":
        """Give each level a new spelling. Equal ones merge, and None is missing."""
        if tuple(spellings) == self.labels.levels:
            return self
        merged = Labels.of([*spellings, None])
        return replace(self, labels=Labels(merged.codes[self.labels.codes], merged.levels))

    def without(self, absent: Container[str]) -> "TextColumn":
        levels = self.labels.levels
        kept = np.array([level not in absent for level in levels], dtype=bool)
        if kept.all():
            return self
        codes = np.append(np.where(kept, kept.cumsum() - 1, -1), -1).astype(np.int32)
        return replace(self, labels=Labels(codes[self.labels.codes], tuple(compress(levels, kept))))

    def doubting(self, level: str, problem: str, remedy: str) -> Labels:
        """The labels, with a doubt placed at the first row that holds `level`."""
        row = np.argmax(self.labels.codes == self.labels.levels.index(level))
        message = f'"{_shortened(level)}" in column "{self.name}" {problem}'
        return replace(self.labels, doubt=TutorError(message, remedy, line=int(self.lines[row])))

    def is_mostly(self, members: Mask) -> bool:
        """Whether half of the rows, or most of the distinct values, have a level that `members` marks."""
        if not members.any():
            return False
        rows = members[self.labels.codes[~self.labels.missing]]
        return bool(rows.mean() >= 0.5 or members.mean() > 0.5)


def interpret(written: TextColumn, conventions: Conventions) -> Column:
    """Decide what a column holds. Of the spellings that have one shape, only the first is studied."""
    written = written.respelt([tidy(level) for level in written.labels.levels])
    column = written.without(conventions.absent)
    levels = column.labels.levels
    # Among numbers, n/a can only be N/A. Among labels, Na may be sodium.
    folded = {spelling.casefold() for spelling in conventions.absent}
    numeric = column.without({level for level in levels if level.casefold() in folded})
    shapes = by_shape(numeric.labels.levels)
    numerals = {text: numeral for text in shapes.levels if (numeral := read_numeral(text))}
    is_numeral = np.array([text in numerals for text in shapes.levels], dtype=bool)[shapes.codes]
    if not levels or (numeric.is_mostly(is_numeral) and not _are_codes(numerals)):
        return _numbers(numeric, shapes, numerals, conventions.habits)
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


def _numbers(column: TextColumn, shapes: Labels, numerals: Mapping[str, Numeral], habits: Habits) -> Column:
    levels = column.labels.levels
    for level in shapes.levels:
        if level not in numerals:
            return _not_a_number(column, level)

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
    signs = np.array([numeral.value(mark) for numeral in numerals.values()], dtype=np.float64)
    values = np.copysign(magnitudes(levels, mark), signs[shapes.codes])
    if np.isinf(values).any():
        return _not_a_number(column, levels[np.isinf(values).argmax()])
    return Numbers(np.append(values, np.nan)[column.labels.codes])


def _not_a_number(column: TextColumn, level: str) -> Labels:
    return column.doubting(level, "is not a number", _remedy(level, "If the column holds labels"))


def _dates(column: TextColumn) -> Labels | None:
    levels = column.labels.levels
    by_day, by_month = (
        {level: date for level in levels if (date := read_date(level, day_first=day_first))}
        for day_first in (True, False)
    )
    dates = max(by_day, by_month, key=len)
    if not column.is_mostly(np.array([level in dates for level in levels], dtype=bool)):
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
