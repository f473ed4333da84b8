"""The classic examples, and a way to read a figure as a terminal would show it."""

import io
from functools import cache
from pathlib import Path

from rich.console import Console

from tutor.engine.table import Table
from tutor.files.read import read_table
from tutor.render.figures import draw

THUMBS = Table.of({"sex": ["female"] * 3 + ["male"] * 3, "thumb": [56, 60, 61, 63, 64, 68]})
SHIFTS = Table.of({"shift": ["day"] * 3 + ["night"] * 2, "units": [18, 21, 27, 23, 29]})
LEGS = Table.of({"species": ["human", "cat"], "legs": [2, 4]})
SALARIES = Table.of(
    {"sex": ["male"] * 6 + ["female"] * 4, "salary": [22, 21.7, 21, 20.5, 21.2, 19, 18, 18.5, 17, 17.5]}
)
CONTROL = Table.of({"d": [0, 0, 1, 1], "x": [0, 1, 1, 2], "y": [10, 12, 17, 20]})
# The cell means are 10, 14, 15 and 26.
DIETS = Table.of(
    {
        "diet": ["old"] * 4 + ["plus"] * 4,
        "sex": ["f", "f", "m", "m"] * 2,
        "y": [9, 11, 13, 15, 14, 16, 25, 27],
    }
)


@cache
def real(name):
    return read_table(Path(__file__).parents[1] / "lessons" / "data" / f"{name}.csv")


def console(width=76, encoding="utf-8"):
    return Console(width=width, file=io.TextIOWrapper(io.BytesIO(), encoding=encoding), color_system=None)


def lines_of(figure, width=76, encoding="utf-8"):
    rendered = console(width, encoding).render_lines(draw(figure), pad=False)
    return ["".join(segment.text for segment in line) for line in rendered]


def text_of(figure, width=76):
    """All its lines, with each run of spaces made one."""
    return "\n".join(" ".join(line.split()) for line in lines_of(figure, width))
