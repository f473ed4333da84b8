"""Gather a column from blocks of cells, without keeping an object for each cell."""

import re
from collections import defaultdict
from itertools import count

import numpy as np

from tutor.engine.table import Column, Indices, Labels, Numbers, Vector
from tutor.files.cells import Conventions, TextColumn, interpret
from tutor.files.numerals import read_numeral

_JOINER = "\0"  # the readers let none through
_LEADING_ZERO = re.compile(r"\0\s*0[0-9]")


class ColumnBuilder:
    """Converts cells to numbers for as long as they are plain ones, and to codes from then on.

    The text of the numbers is kept, since a later cell can change what the earlier ones mean.
    """

    def __init__(self, name: str, conventions: Conventions) -> None:
        self._name, self._conventions = name, conventions
        self._gaps = dict.fromkeys(conventions.absent, "nan")
        self._numbers: list[Vector] = []
        self._texts: list[str] = []
        self._codes: list[Indices] = []
        self._spellings: defaultdict[str, int] = defaultdict(count().__next__)

    def add(self, cells: list[str]) -> None:
        if not self._codes:
            text = _JOINER.join(cells)
            if (numbers := self._plain_numbers(cells, text)) is not None:
                self._numbers.append(numbers)
                self._texts.append(text)
                return
            self._give_up_numbers()
        self._encode(cells)

    def column(self, lines: Indices) -> Column:
        if self._codes:
            written = TextColumn(self._name, self.text(), lines)
            self._spellings.clear()  # as large as the text itself
            column = interpret(written, self._conventions)
        else:
            column = Numbers(np.concatenate(self._numbers))
        if isinstance(column, Numbers):
            # With --missing -99, the cell -99.0 is missing too.
            for numeral in filter(None, map(read_numeral, self._conventions.absent)):
                column.values[column.values == numeral.with_point] = np.nan
        return column

    def text(self) -> Labels:
        """The cells exactly as they were written."""
        self._give_up_numbers()
        return Labels(np.concatenate(self._codes), tuple(self._spellings))

    def _plain_numbers(self, cells: list[str], text: str) -> Vector | None:
        """What `interpret` would make of these cells, if `float` alone can tell."""
        habits = self._conventions.habits
        if "_" in text or not text.isascii() or _LEADING_ZERO.search(_JOINER + text):
            return None
        if "." in text and habits.get(".") != ".":
            return None
        if "," in text and habits.get(",") == ",":
            cells = text.replace(",", ".").split(_JOINER)
        if (numbers := _floats(cells)) is not None and np.isfinite(numbers).all():
            return numbers
        gaps = sum(map(self._gaps.__contains__, cells))
        numbers = _floats(list(map(self._gaps.get, cells, cells)))
        return numbers if numbers is not None and np.isfinite(numbers).sum() + gaps == len(cells) else None

    def _give_up_numbers(self) -> None:
        for text in self._texts:
            self._encode(text.split(_JOINER))
        self._texts, self._numbers = [], []

    def _encode(self, cells: list[str]) -> None:
        self._codes.append(np.fromiter(map(self._spellings.__getitem__, cells), np.int32, len(cells)))


def _floats(cells: list[str]) -> Vector | None:
    try:
        return np.fromiter(cells, np.float64, len(cells))
    except ValueError:
        return None
