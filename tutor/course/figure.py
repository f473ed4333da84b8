"""What every figure is: a frozen description, which `render` draws. Tables are made of the parts here."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Literal, Self, TypeAlias

from tutor.engine.numbers import same, show
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.readings import AtPoint, Printed
from tutor.engine.variables import level_text
from tutor.values import frozen

NOT_IDENTIFIED = "not identified"
TIE = "\N{NO-BREAK SPACE}"

Tone: TypeAlias = Literal["plain", "muted", "strong", "accent", "caution"]


@frozen(eq=False)
class Part:
    """A figure or a piece of one. Concealment reaches the parts in its fields, and those in tuples."""

    def concealing(self, key: Quantity | None) -> Self:
        """This figure as a question is given it: without meanings, and without the quantity asked for."""

        def conceal(value: object) -> object:
            if isinstance(value, Part):
                return value.concealing(key)
            return tuple(map(conceal, value)) if isinstance(value, tuple) else value

        return replace(self, **{field.name: conceal(getattr(self, field.name)) for field in fields(self)})


class Figure(Part):
    """Something that `render.figures.draw` can draw."""

    @property
    def kind(self) -> str:
        """The name of its module. A plot is drawn by the namesakes in `render.plots` and `export.plots`."""
        return type(self).__module__.rpartition(".")[2]


@frozen(eq=False)
class Number(Part):
    """A quantity as it is written. `blank` stands in when it, or one that it `reveals`, is asked for."""

    quantity: Quantity
    text: str
    tone: Tone = "plain"
    changed: bool = False
    reveals: tuple[Quantity, ...] = ()
    blank: str = "?"

    @classmethod
    def of(cls, value: float, reading: Reading | None = None, tone: Tone = "plain") -> Self:
        """`reading` says what the number is. It is not evaluated, so a figure can work out many at once."""
        return cls(Quantity(float(value), ((1.0, reading),) if reading else ()), show(float(value)), tone)

    @property
    def value(self) -> float:
        return self.quantity.value

    def written(self, text: str) -> Self:
        return replace(self, text=text)

    def concealing(self, key: Quantity | None) -> Self:
        if key is None or not any(is_same_thing(key, one) for one in (self.quantity, *self.reveals)):
            return self
        return replace(self, text=self.blank, tone="caution", changed=False)

    def __str__(self) -> str:
        return self.text


@frozen(eq=False)
class Note(Figure):
    """Words and numbers that wrap at spaces, but not at a `TIE`. A question leaves out one that explains."""

    pieces: tuple[str | Number, ...]
    tone: Tone = "plain"
    explains: bool = False

    @classmethod
    def of(cls, *pieces: str | Number, tone: Tone = "plain", explains: bool = False) -> Self:
        return cls(pieces, tone, explains)

    def concealing(self, key: Quantity | None) -> Self:
        return replace(self, pieces=()) if self.explains else super().concealing(key)

    def __str__(self) -> str:
        return "".join(map(str, self.pieces)).replace(TIE, " ")


class Verbatim(Note):
    """A line that keeps its spaces, if it fits."""


Cell: TypeAlias = str | Number | Note
Rows: TypeAlias = tuple[tuple[Cell, ...], ...]


@frozen
class Column:
    """Numbers line up on their points. Prose takes the width that is left, and a question leaves it out."""

    heading: str
    holds: Literal["names", "numbers", "prose"] = "numbers"
    brief: tuple[str, ...] = ()  # the lines of a narrower heading, for when the grid is too wide


@frozen(eq=False)
class Grid(Figure):
    """A table. If it is too wide it continues below, repeating its first `stub` columns.

    The last `totals` rows are ruled off, and line up with the rest if they are `sums`.
    If there are `folds`, a tall grid may be cut into pieces that stand side by side, best at those rows.
    A matrix is drawn in brackets, which leave out the stub.
    """

    columns: tuple[Column, ...]
    rows: Rows
    title: str = ""
    stub: int = 1
    totals: int = 0
    sums: bool = True
    folds: tuple[int, ...] | None = None
    is_matrix: bool = False
    explains_mark: bool = True  # the one on changed numbers, with a line below

    @property
    def has_legend(self) -> bool:
        return self.explains_mark and any(is_changed(cell) for row in self.rows for cell in row)

    def concealing(self, key: Quantity | None) -> Self:
        kept = [index for index, column in enumerate(self.columns) if column.holds != "prose"]
        rows = tuple(tuple(row[index] for index in kept) for row in self.rows)
        return Part.concealing(replace(self, columns=tuple(self.columns[i] for i in kept), rows=rows), key)


@frozen(eq=False)
class Stack(Figure):
    """Figures one above another, with a blank line between them if `spaced`."""

    figures: tuple[Figure, ...]
    spaced: bool = False


@frozen(eq=False)
class Beside(Figure):
    """Figures side by side, as many to a row as fit."""

    figures: tuple[Figure, ...]


def is_changed(cell: Cell) -> bool:
    return isinstance(cell, Number) and cell.changed


def noted(figure: Figure, *notes: Note) -> Figure:
    return Stack((figure, *notes)) if notes else figure


def contents(figure: object) -> Iterator[object]:
    """Each number, text or other value in a figure, or in a tuple of them."""
    if isinstance(figure, Part) and not isinstance(figure, Number):
        figure = tuple(getattr(figure, field.name) for field in fields(figure))
    if isinstance(figure, tuple):
        for part in figure:
            yield from contents(part)
    else:
        yield figure


def is_same_thing(one: Quantity, other: Quantity) -> bool:
    """Whether two quantities are one thing, and not two that happen to be equal."""
    return bool(one.terms and other.terms) and same(one.value, other.value) and _what(one) == _what(other)


def _what(quantity: Quantity) -> object:
    match quantity.terms:
        case ((1, AtPoint() as reading),):
            return type(reading), {name: level_text(value) for name, value in reading.at.items()}
        case ((1, Printed() as reading),):
            return reading.label
        case ((1, reading),):
            return reading.name
    return "a sum"  # one sum can be spelt in many ways, so equal sums count as one
