"""Numbers as people write them: `1,234.5`, `1.234,5`, `$12`, `(3.50)`, `45%`."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from tutor.engine.table import Labels, Vector

# What a file's other numbers say about `1.234` and `1,234`: from the mark seen to the decimal mark.
# A mark with no entry could be either.
Habits: TypeAlias = Mapping[str, str]

_AT_ONCE = 50_000
_SIGNS = str.maketrans("−–－’．，", "---'.,")
_UNIT = r"(?:US|R|A|C)?\$|[€£¥₹₩₽₺₪%]"
_NUMERAL = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_UNIT})? ?(?P<inner>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf" ?(?P<after>{_UNIT})?(?P<trailing>-?)"
)
# Thousands come in threes, or in India in twos before the last three.
_GROUPED = r"[1-9]\d{0,2}(?:G\d{3})+|[1-9]\d?(?:G\d\d)+G\d{3}"
_DIGITS = {
    mark: re.compile(rf"(\d*|{_GROUPED.replace('G', groups)})(?:[{mark}](\d*))?")
    for mark, groups in ((".", "[,' ]"), (",", "[.' ]"))
}


class Numeral(NamedTuple):
    """A number's value if the decimal mark is a point, and if it is a comma. None where it cannot be."""

    with_point: float | None
    with_comma: float | None
    unit: str

    def value(self, mark: str) -> float | None:
        return self.with_point if mark == "." else self.with_comma


def read_numeral(text: str) -> Numeral | None:
    """Read a finite number both ways.

    >>> read_numeral("($1,234)")
    Numeral(with_point=-1234.0, with_comma=-1.234, unit='$')
    >>> read_numeral("12,5 %")
    Numeral(with_point=None, with_comma=12.5, unit='%')
    """
    if not text.isascii():
        # Only decimal digits are converted: a footnote's ¹ must not join the number.
        text = "".join(str(unicodedata.decimal(each, each)) for each in text.translate(_SIGNS))
    bracketed = text.startswith("(") and text.endswith(")")
    if not (parts := _NUMERAL.fullmatch(text[1:-1] if bracketed else text)):
        return None
    sign = "-" * bracketed + parts["sign"] + parts["inner"] + parts["trailing"]
    if len(sign) > 1:
        return None
    point, comma = (_value(sign, parts["digits"], parts["exponent"] or "", mark) for mark in ".,")
    if point is None and comma is None:
        return None
    return Numeral(point, comma, (parts["before"] or "") + (parts["after"] or ""))


def _value(sign: str, digits: str, exponent: str, mark: str) -> float | None:
    if not (parts := _DIGITS[mark].fullmatch(digits)):
        return None
    whole = "".join(filter(str.isdigit, parts[1]))
    value = float(f"{sign}{whole}.{parts[2] or 0}{exponent}")
    return value if math.isfinite(value) else None


def by_shape(texts: Sequence[str]) -> Labels:
    """Label each text with the first that has its shape. Numerals that differ in digits 1 to 9 read alike.

    >>> by_shape(["$1,234", "$5,678", "$0,125"]).levels
    ('$1,234', '$0,125')
    """

    def shapes() -> Iterator[str]:
        for block in _blocks(texts):
            for digit in "23456789":
                block = block.replace(digit, "1")
            yield from block.split("\n")

    codes = Labels.of(shapes()).codes
    return Labels(codes, tuple(texts[first] for first in np.unique(codes, return_index=True)[1]))


def magnitudes(texts: Sequence[str], mark: str) -> Vector:
    """Without their signs, the values of texts that `read_numeral` can read with this decimal mark.

    >>> magnitudes(["(1.234,5 €)", "-2e-1"], ",").tolist()
    [1234.5, 0.2]
    """

    def bare() -> Iterator[str]:
        for block in _blocks(texts):
            block = block.translate(_SIGNS).replace("e-", "e~").replace("E-", "e~")
            for character in set(block) - set(f"{mark}eE~\n"):
                block = block if character.isdecimal() else block.replace(character, "")
            yield from block.replace("~", "-").replace(",", ".").split("\n")

    return np.fromiter(map(float, bare()), np.float64, len(texts))


def _blocks(texts: Sequence[str]) -> Iterator[str]:
    """One operation on many lines is far quicker than one on each. No text holds a line break."""
    return ("\n".join(texts[start : start + _AT_ONCE]) for start in range(0, len(texts), _AT_ONCE))


def habits_of(cells: Iterable[str], separator: str) -> Habits:
    """Learn from a file's unambiguous numbers how to read its ambiguous ones.

    Semicolons go with decimal commas. A mark is taken to group thousands only if the separator agrees.

    >>> habits_of(["12,5", "1.234"], ";")
    {'.': ',', ',': ','}
    """
    numerals = filter(None, (read_numeral(cell) for cell in set(cells) if "." in cell or "," in cell))
    proven = {
        "." if numeral.with_comma is None else ","
        for numeral in numerals
        if numeral.with_point is None or numeral.with_comma is None
    }
    if len(proven) == 1:
        (mark,) = proven
        agrees = (mark == ",") == (separator == ";")
        return {".": mark, ",": mark} if agrees else {mark: mark}
    return {} if separator == ";" else {".": "."}
