"""`simulate` blocks, and the tables drawn from them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from random import Random
from typing import TypeAlias

import numpy as np

from tutor.course.definitions import Definition, check_lengths
from tutor.course.evaluator import Evaluator, as_number
from tutor.course.expression import Expression
from tutor.course.source import Source
from tutor.engine.numbers import decimals_for, rounded
from tutor.engine.quantity import Quantity
from tutor.engine.table import Column, Labels, Numbers, Table
from tutor.engine.work_limit import spend
from tutor.values import frozen

MAX_ROWS = 5000
MAX_WORK = 1_000_000  # rows times the length of the block

NOISE = "noise"

KEYS = {
    "factors": "Lines of `name: level, level`. Each combination is a cell. The first level is the baseline.",
    "constants": "Lines of `name: recipe`, each drawn once for the whole table. They are not columns.",
    "numbers": "Lines of `name: recipe`: numeric columns, drawn for each row.",
    "outcome": "Required. As `numbers`, but a range gives each cell a mean that is easy to work by hand.",
    "rows": "Required. Rows in each cell: a number or a range, or one for each cell with commas between.",
    "require": "A condition that a draw must meet. It may use the block's own name.",
}
_COLUMNS = ("factors", "constants", "numbers", "outcome")
_NUMBER = r"-?[0-9]{1,12}(?:\.[0-9]{1,6})?"
_RANGE = re.compile(rf"({_NUMBER}) *(?:\.\.\.?|…) *({_NUMBER})")
_MEANT_AS_RANGE = re.compile(rf"({_NUMBER}) *(?:[-–:]|to) *({_NUMBER})")


@frozen
class Range:
    """The numbers from `low` to `high`, counted in units of the last decimal that the author typed."""

    low: int
    high: int
    decimals: int = 0

    def pick(self, random: Random) -> float:
        return self.value(random.randint(self.low, self.high))

    def value(self, units: int) -> float:
        return round(units / 10.0**self.decimals, self.decimals)

    def around_a_whole_mean(self, count: int, random: Random) -> list[float]:
        """Values that are pleasant to work by hand: the mean is chosen, and the rows built around it."""
        reach = min(max(1, (self.high - self.low) // 6), (self.high - self.low) // 2)
        mean = random.randint(self.low + reach, self.high - reach)
        offsets = [0] * count
        for giver in range(count - 1 if reach else 0):
            taker = random.randrange(giver + 1, count)
            least, most = (
                -reach - min(-offsets[giver], offsets[taker]),
                reach - max(-offsets[giver], offsets[taker]),
            )
            moved = random.randint(least, most) or most
            offsets[giver] -= moved
            offsets[taker] += moved
        return [self.value(mean + offset) for offset in offsets]


Recipe: TypeAlias = Range | Expression


@frozen(eq=False)
class Simulation(Definition):
    """`constants` are drawn once for a table, `numbers` and `outcome` once for each row."""

    factors: Mapping[str, tuple[str, ...]]
    constants: Mapping[str, Recipe]
    numbers: Mapping[str, Recipe]
    outcome: Mapping[str, Recipe]
    rows: tuple[Range, ...]  # one for each cell
    require: Expression | None

    @classmethod
    def parse(cls, name: str, source: Source) -> "Simulation":
        keys = source.fields(KEYS)
        for key in ("outcome", "rows"):
            if key not in keys:
                example = (
                    '"outcome:" with "y: 10..40" indented below it' if key == "outcome" else '"rows: 2..4"'
                )
                raise source.error(f'this simulation has no "{key}"', f"Add {example}.")
        columns = {key: keys[key].fields() if key in keys else {} for key in _COLUMNS}
        if not columns["outcome"]:
            raise source.error('this "outcome" has no column', 'Indent "y: 10..40" below it.', "outcome")
        names = Counter(name for fields in columns.values() for name in fields)
        check_lengths(names, source)
        if twice := [name for name, count in names.items() if count > 1]:
            raise source.error(f'"{twice[0]}" is defined twice', "Rename one.", twice[0])
        factors = {name: _levels(value) for name, value in columns["factors"].items()}
        recipes = [{name: _recipe(value) for name, value in columns[key].items()} for key in _COLUMNS[1:]]
        rows = _rows(keys["rows"], math.prod(map(len, factors.values())), len(source.text))
        require = Expression.parse(keys["require"]) if "require" in keys else None
        return cls(name, source, factors, recipes[0], recipes[1], recipes[2], rows, require)

    @property
    def expressions(self) -> tuple[Expression, ...]:
        recipes = [*self.constants.values(), *self.numbers.values(), *self.outcome.values()]
        return tuple(recipe for recipe in recipes if isinstance(recipe, Expression))

    def recipes(self) -> Iterator[tuple[Expression, list[str]]]:
        """Each expression, with the block's own names that it may use."""
        known = [NOISE]
        for recipes, more in ((self.constants, self.factors), ({**self.numbers, **self.outcome}, {})):
            for name, recipe in recipes.items():
                if isinstance(recipe, Expression):
                    yield recipe, known.copy()
                known.append(name)
            known += more

    def draw(self, seed: str, outer: Callable[[str], object]) -> Table:
        """A table that depends only on the seed. `outer` gives the values of the lesson's own names."""
        random = Random(seed)
        cells = list(product(*self.factors.values()))
        sizes = [int(size.pick(random)) for size in self.rows]
        spend(
            200
            + len(cells)
            + 15
            * sum(sizes)
            * (len(self.factors) + len(self.constants) + len(self.numbers) + len(self.outcome))
        )
        labels = [cell for cell, size in zip(cells, sizes, strict=True) for _ in range(size)]
        constants: dict[str, object] = {}
        for name, recipe in self.constants.items():
            constants[name] = Quantity(_pick(recipe, constants, random, outer))
        rows = [constants | dict(zip(self.factors, map(_level_value, cell), strict=True)) for cell in labels]

        columns: dict[str, Column] = {}
        for index, (name, levels) in enumerate(self.factors.items()):
            code_of = {level: code for code, level in enumerate(levels)}
            codes = np.array([code_of[cell[index]] for cell in labels], dtype=np.int32)
            columns[name] = Labels(codes, levels, ordered=True)
        for name, recipe in {**self.numbers, **self.outcome}.items():
            if isinstance(recipe, Range) and name in self.outcome:
                values = [value for size in sizes for value in recipe.around_a_whole_mean(size, random)]
            else:
                values = [_pick(recipe, row, random, outer) for row in rows]
            columns[name] = Numbers(np.array(values if isinstance(recipe, Range) else _as_shown(values)))
            for row, value in zip(rows, values, strict=True):
                row[name] = Quantity(value)
        return Table(columns)


def _pick(
    recipe: Recipe, known: Mapping[str, object], random: Random, outer: Callable[[str], object]
) -> float:
    if isinstance(recipe, Range):
        return recipe.pick(random)

    def noise(sd: float) -> Quantity:
        """A random error with mean 0 and this standard deviation: `noise(3)`."""
        return Quantity(random.gauss(0, sd))

    evaluator = Evaluator(lambda name: known[name] if name in known else outer(name), {NOISE: noise})
    with recipe.source.blamed():
        return as_number(evaluator.value(recipe.node)).value


def _as_shown(values: list[float]) -> list[float]:
    """Round a column, so that the numbers that are fitted are the ones that the learner sees."""
    places = max(2, decimals_for(max(map(abs, values), default=0)))
    return [rounded(value, places) for value in values]


def _level_value(level: str) -> object:
    return Quantity(float(level)) if re.fullmatch(_NUMBER, level) else level


def _levels(source: Source) -> tuple[str, ...]:
    levels = tuple(source.words())
    check_lengths(levels, source)
    if len(set(levels)) < max(2, len(levels)):
        raise source.error(
            "a factor needs two or more different levels", "Separate them with commas: day, night."
        )
    return levels


def _recipe(source: Source) -> Recipe:
    if found := _MEANT_AS_RANGE.fullmatch(source.text):
        raise source.error("a range is written with two dots", f"Write {found[1]}..{found[2]}.")
    if not (found := _RANGE.fullmatch(source.text)):
        return Expression.parse(source)
    decimals = max(len(end.partition(".")[2]) for end in found.groups())
    low, high = (round(float(end) * 10**decimals) for end in found.groups())
    if low > high:
        raise source.error("this range runs backwards", f"Write {found[2]}..{found[1]}.")
    return Range(low, high, decimals)


def _rows(source: Source, cells: int, block_length: int) -> tuple[Range, ...]:
    if cells > MAX_ROWS:
        raise source.error(f"these factors make more than {MAX_ROWS:,} cells", "Use fewer levels.")
    spelt = (word if _RANGE.fullmatch(word) else f"{word}..{word}" for word in source.words())
    sizes = [_recipe(source._replace(text=word)) if _RANGE.fullmatch(word) else None for word in spelt]
    ranges = [size for size in sizes if isinstance(size, Range) and size.low >= 0 and not size.decimals]
    if len(ranges) != len(sizes) or len(ranges) not in (1, cells) or not any(size.low for size in ranges):
        remedy = (
            f"Give a number or range such as 2..4 for every cell, or {cells} of them separated by commas."
        )
        raise source.error("this is not a number of rows", remedy)
    most = sum(size.high for size in ranges) * (cells if len(ranges) == 1 else 1)
    if most > (limit := min(MAX_ROWS, MAX_WORK // block_length)):
        raise source.error(f"this could draw {most:,} rows", f"A block of this length may draw {limit:,}.")
    return tuple(ranges * (cells // len(ranges)))
