"""A sheet to draw a plot on, as SVG. Groups differ in shape and are named, so black ink is enough."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from tutor.course.figure import Note
from tutor.engine.numbers import round_step
from tutor.instructor.export.markup import Markup, tag
from tutor.render.lines import Space
from tutor.render.scale import ends_of, ticks_between
from tutor.values import frozen

WIDTH = 640
LINE = 16  # the height of a line of text
INK, GREY, FAINT = "#111", "#555", "#e2e2e2"

_COLOURS = ("#0b5cad", "#b8480a", "#12774f", "#8d3b9c", "#7a6400", "#444")
_SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m0-5l4.7 8.4h-9.4z",
    "m-3.6-3.6h7.2v7.2h-7.2z",
    "m0-5l5 5l-5 5l-5-5z",
    "m0 5l4.7-8.4h-9.4z",
    "m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
)
_LETTER = 7.2  # a generous average, since the reader's font is unknown
_LONGEST_NAME = 28
_HYPHEN = re.compile(r"(?<![^\s(=])-(?=[0-9\sb])")


@frozen
class Axis:
    """Puts `low` at `first` and `high` at `last`."""

    low: float
    high: float
    first: float
    last: float

    @classmethod
    def over(cls, values: Iterable[float], first: float, last: float, margin: float = 0.05) -> Self:
        low, high = ends_of(values)
        return cls(low - margin * (high - low), high + margin * (high - low), first, last)

    def __call__(self, value: float) -> float:
        return self.first + (value - self.low) / (self.high - self.low) * (self.last - self.first)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def ticks(self, apart: float) -> list[tuple[float, str]]:
        """
        >>> Axis(17, 31, 0, 140).ticks(apart=40)
        [(30.0, '20'), (80.0, '25'), (130.0, '30')]
        """
        step = round_step((self.high - self.low) * apart / abs(self.last - self.first))
        return [(round(self(value), 2), text) for value, text in ticks_between(self.low, self.high, step)]


@dataclass
class Drawing:
    """`notes` go below it."""

    height: float
    notes: Sequence[Note] = ()
    _parts: list[Markup] = field(default_factory=list)
    _labels: list[Markup] = field(default_factory=list)

    def svg(self, description: str) -> Markup:
        return tag(
            "svg",
            self._parts,
            self._labels,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {self.height:g}",
            width=WIDTH,
            height=self.height,
            role="img",
            aria_label=description,
            font_family="Helvetica, Arial, sans-serif",
            font_size=13,
        )

    def line(
        self, *points: tuple[float, float], ink: str = INK, width: float = 1, is_dashed: bool = False
    ) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        dashes = "5 4" if is_dashed else None
        self._parts.append(
            tag("polyline", points=path, fill="none", stroke=ink, stroke_width=width, stroke_dasharray=dashes)
        )

    def arrow(self, start: float, end: float, y: float, ink: str, is_dashed: bool = False) -> None:
        head = math.copysign(min(8, abs(end - start)), end - start)
        self.line((start, y), (end - head, y), ink=ink, width=1.6, is_dashed=is_dashed)
        self.line((start, y - 4), (start, y + 4), ink=ink, width=1.6)
        self._parts.append(tag("path", d=f"M{end:.1f} {y:.1f}l{-head:.1f} -4v8z", fill=ink))

    def bar(self, left: float, right: float, floor: float, height: float, ink: str, opacity: float) -> None:
        size = {"x": left, "y": floor - height, "width": right - left, "height": height}
        self._parts.append(tag("rect", fill=ink, fill_opacity=opacity, stroke=ink, stroke_width=0.5, **size))

    def marks(
        self, points: Iterable[tuple[float, float]], group: int = 0, size: float = 1, is_open: bool = False
    ) -> None:
        shape, ink = _SHAPES[group % len(_SHAPES)], colour(group)
        if path := "".join(f"M{x / size:.1f} {y / size:.1f}{shape}" for x, y in points):
            fill, opacity = "#fff" if is_open else ink, 1 if size >= 1 else 0.5
            self._parts.append(
                tag("path", d=path, transform=f"scale({size})", fill=fill, stroke=ink, opacity=opacity)
            )

    def text(
        self, x: float, y: float, text: object, anchor: str = "start", ink: str = INK, is_bold: bool = False
    ) -> None:
        """Centred on `y`, on top of all lines and with a white edge, and moved to stay on the sheet."""
        if words := _HYPHEN.sub("−", str(text)):
            before = text_width(words) * {"start": 0, "middle": 0.5, "end": 1}[anchor]
            x = max(min(x, WIDTH - text_width(words) + before), before)
            edge = {
                "stroke": "#fff",
                "stroke_width": "3",
                "stroke_linejoin": "round",
                "paint_order": "stroke",
            }
            weight = "bold" if is_bold else None
            self._labels.append(
                tag("text", words, x=x, y=y + 4.5, text_anchor=anchor, fill=ink, font_weight=weight, **edge)
            )

    def x_axis(self, axis: Axis, y: float, title: str) -> None:
        self.line((axis.first, y), (axis.last, y), ink=GREY)
        longest = text_width(*(text for _, text in axis.ticks(45)))
        for x, text in axis.ticks(max(45, longest + 12)):
            self.line((x, y), (x, y + 5), ink=GREY)
            self.text(x, y + 15, text, "middle", GREY)
        self.text((axis.first + axis.last) / 2, y + 33, title, "middle")

    def y_axis(self, axis: Axis, right: float, title: str) -> float:
        """With a faint rule at each tick. Gives the left edge of the room for data."""
        ticks = axis.ticks(28)
        left = text_width(*(text for _, text in ticks)) + 10
        for y, text in ticks:
            self.line((left, y), (right, y), ink=FAINT)
            self.text(left - 6, y, text, "end", GREY)
        self.line((left, axis.first), (left, axis.last), ink=GREY)
        self.text(0, axis.last - 14, title)
        return left


def colour(group: int) -> str:
    return _COLOURS[group % len(_COLOURS)]


def text_width(*texts: object) -> float:
    return _LETTER * max((len(str(text)) for text in texts), default=0)


def short(name: str, most: int = _LONGEST_NAME) -> str:
    return Space(most).cut(name, most)


def spread(heights: Sequence[float], apart: float, lowest: float) -> list[float]:
    """Move labels, in their order, until none is on another or below `lowest`.

    >>> spread([50, 10, 52], 10, 55)
    [45, 10, 55]
    """
    order = sorted(range(len(heights)), key=heights.__getitem__)
    moved, edge = list(heights), -math.inf
    for index in order:
        edge = moved[index] = max(moved[index], edge + apart)
    edge = lowest + apart
    for index in reversed(order):
        edge = moved[index] = min(moved[index], edge - apart)
    return moved
