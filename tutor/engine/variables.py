"""A formula's predictors worked out on the data: factors, which form groups, and measures, which do not."""

import re
import unicodedata
from functools import cached_property
from typing import TypeAlias

import numpy as np

from tutor.engine.codings import find_level
from tutor.engine.formula import Predictor, label_of
from tutor.engine.numbers import spell
from tutor.engine.syntax import NUMBER, Call, Literal, Name, Node, Operation, unparse
from tutor.engine.table import Indices, Labels, Numbers, Table, Value, Vector
from tutor.engine.transforms import evaluate
from tutor.errors import TutorError, pointing_at, suggest
from tutor.values import frozen

MAX_LEVELS = 1000

_NUMBER = re.compile(rf"[-+]?{NUMBER}")
_VAGUE_LEVEL = re.compile(r"yes|no|true|false|y|n|[-+]?[0-9.]+", re.IGNORECASE)
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


@frozen(eq=False)
class Factor:
    """A variable that splits the rows into groups. A dummy is a numeric column of 0s and 1s."""

    name: str
    source: Node
    levels: tuple[str, ...]
    codes: Indices
    sizes: Vector
    is_dummy: bool = False
    is_ambiguous: bool = False  # another factor has a level of the same name

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The levels as a sentence names them: "Gentoo" speaks for itself, but "yes" and "5" do not."""
        match self.source:
            case Call(Name("cut")):
                return tuple(f"{self.name} {level}" for level in self.levels)
            case Call(Name("I"), (Operation(operator, (left, right)),)) if (
                self.is_dummy and operator in OPPOSITES
            ):
                if isinstance(right, Literal) and _speaks_for_itself(level := right.value):
                    others, own = f"not {level}", f"{level}"
                    return (others, own) if operator == "==" else (own, others)
                signs = (OPPOSITES[operator], operator)
                return tuple(f"{label_of(left)} {_SIGNS.get(sign, sign)} {label_of(right)}" for sign in signs)
        if self.is_ambiguous or not any(map(_speaks_for_itself, self.levels)):
            return tuple(f"{self.name} = {level}" for level in self.levels)
        return self.levels

    def find(self, level: Value) -> int:
        """A level's index. One that is a number may be given as a number."""
        return find_level(level_text(level), self.levels)

    @property
    def condition(self) -> str:
        """Its name; for a dummy such as I(income > 50), what a 1 says."""
        return self.labels[1] if self.is_dummy and self.labels[1] != f"{self.name} = 1" else self.name

    @property
    def is_binned(self) -> bool:
        """Whether it cuts a number at some thresholds."""
        match self.source:
            case Call(Name("cut")) | Call(Name("I"), (Operation("<" | "<=" | ">" | ">="),)):
                return True
        return False


@frozen(eq=False)
class Measure:
    name: str
    source: Node
    values: Vector


Variable: TypeAlias = Factor | Measure


def level_text(value: Value) -> str:
    return value if isinstance(value, str) else spell(value)


def make_variable(predictor: Predictor, table: Table, centres: dict[Node, float]) -> Variable:
    name, source = predictor.name, predictor.source
    column = evaluate(source, table, centres)
    with pointing_at(source.span):
        if isinstance(column, Labels):
            return _factor(predictor, column, table)
        if predictor.is_factor:
            return _factor(predictor, _as_labels(column, name), table)
    ones = column.values == 1
    if ones.any() and not ones.all() and (ones | (column.values == 0)).all():
        sizes = np.array([len(ones) - ones.sum(), ones.sum()], dtype=float)
        return Factor(name, source, ("0", "1"), ones.astype(np.uint8), sizes, is_dummy=True)
    return Measure(name, source, column.values)


def _speaks_for_itself(level: Value) -> bool:
    return isinstance(level, str) and not _VAGUE_LEVEL.fullmatch(level)


def _as_labels(column: Numbers, name: str) -> Labels:
    values, codes = np.unique(column.values, return_inverse=True)
    _check_level_count(len(values), name)
    return Labels(codes, tuple(map(spell, values)), ordered=True)


def _factor(predictor: Predictor, column: Labels, table: Table) -> Factor:
    counts = np.bincount(column.codes, minlength=len(column.levels))
    present = np.flatnonzero(counts)
    if column.doubt and not predictor.order:
        raise column.doubt
    _check_level_count(len(present), predictor.name)
    found = {column.levels[code]: int(code) for code in present}
    if predictor.order:
        levels = _in_stated_order(predictor.order, found, column, table)
    else:
        _check_letter_case(predictor, found, counts, column, table)
        levels = list(found) if column.ordered else _sorted_levels(list(found))
    if len(levels) < 2:
        message = f'{predictor.name} has only one level, "{levels[0]}", so there is nothing to compare'
        raise TutorError(message, "Remove it from the formula.")
    old_codes = [found[level] for level in levels]
    new_codes = np.zeros(len(column.levels), dtype=np.uint16)
    new_codes[old_codes] = range(len(levels))
    sizes = counts[old_codes].astype(float)
    return Factor(predictor.name, predictor.source, tuple(levels), new_codes[column.codes], sizes)


def _sorted_levels(levels: list[str]) -> list[str]:
    """By value if all are numbers, else alphabetically, without regard to case or accents.

    >>> _sorted_levels(["10", "02", "9"]), _sorted_levels(["West", "zone", "Évian", "east"])
    (['02', '9', '10'], ['east', 'Évian', 'West', 'zone'])
    """
    if all(_NUMBER.fullmatch(level) for level in levels):
        return sorted(levels, key=lambda level: (float(level), level))

    def letters(level: str) -> tuple[str, str]:
        decomposed = unicodedata.normalize("NFD", level.casefold())
        return "".join(char for char in decomposed if not unicodedata.combining(char)), level

    return sorted(levels, key=letters)


def _in_stated_order(
    order: tuple[str, ...], found: dict[str, int], column: Labels, table: Table
) -> list[str]:
    for level in order:
        if order.count(level) > 1:
            raise TutorError(f'levels=[...] names "{level}" twice', "Name each level once.")
        if level not in column.levels and found.keys() - set(order):
            raise TutorError(f'there is no level "{level}"', suggest(level, found, "levels"))
    for level, code in found.items():
        if level not in order:
            message = f'"{level}" is not among the levels=[...] of the formula'
            raise table.error_at(_first_row(column, code), message, "Add it there, or correct this row.")
    return [level for level in order if level in found]


def _check_letter_case(
    predictor: Predictor, found: dict[str, int], counts: Indices, column: Labels, table: Table
) -> None:
    commonest: dict[str, str] = {}
    for level in sorted(found, key=lambda level: -counts[found[level]]):
        if (twin := commonest.setdefault(level.lower(), level)) != level:
            spelt = unparse(predictor.source)
            raise table.error_at(
                _first_row(column, found[level]),
                f'"{level}" and "{twin}" in {predictor.name} differ only in letter case',
                f"If they are one group, write lower({spelt}) in the formula or correct the data.\n"
                f"If they are two, list every level: C({spelt}, levels=[...]).",
            )


def _check_level_count(count: int, name: str) -> None:
    if count > MAX_LEVELS:
        raise TutorError(
            f"{name} has {count:,} levels, and a factor may have at most {MAX_LEVELS:,}",
            "If it is an id, leave it out. If it is a number, use it as one, or bin it with cut.",
        )


def _first_row(column: Labels, code: int) -> int:
    return int(np.argmax(column.codes == code))
