"""Where the parts of a step go, on a screen of any size."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from rich.console import Group
from rich.text import Text
from textual.geometry import Region

from tutor.quiz.steps import Outcome
from tutor.quiz.walk import Walk
from tutor.render import dialogue, layout, styles
from tutor.render.console import READING_WIDTH
from tutor.tui.page import centred

_CONTENTS_WIDTH = 34
_GUTTER = 4
_FOR_CONTENTS = 122
_FOR_TWO_PANES = 176


class Columns(NamedTuple):
    """`answer` is `main` itself unless there is room to put the question beside its data."""

    contents: Region | None
    main: Region
    answer: Region

    @property
    def is_split(self) -> bool:
        return self.answer != self.main


def columns(area: Region, has_question: bool) -> Columns:
    if area.width < _FOR_CONTENTS:
        return Columns(None, centred(area), centred(area))
    area = centred(area, _CONTENTS_WIDTH + 2 * (_GUTTER + READING_WIDTH))
    contents, rest = area.split_vertical(_CONTENTS_WIDTH + _GUTTER)
    contents = contents._replace(width=_CONTENTS_WIDTH)
    if has_question and area.width >= _FOR_TWO_PANES:
        main, answer = rest.split_vertical(rest.width * 5 // 9)
        return Columns(contents, main._replace(width=main.width - _GUTTER), answer)
    main = rest._replace(width=min(rest.width, READING_WIDTH))
    return Columns(contents, main, main)


def contents(walk: Walk, outcomes: Mapping[int, Outcome], height: int) -> Group:
    """The pages, for a screen wide enough to list them."""
    rows: list[layout.Spread] = []
    current = 0
    for heading, group in groupby(enumerate(walk.steps), key=lambda pair: pair[1].heading):
        positions = [position for position, _ in group]
        if is_here := walk.position in positions:
            current = len(rows)
        name = f"{'▶' if is_here else ' '} {heading or walk.title}"
        marks = (dialogue.OUTCOMES[outcomes[at]] for at in positions if at in outcomes)
        rows.append(
            layout.Spread(Text(name, styles.HEADING if is_here else styles.MUTED), Text.assemble(*marks))
        )
    return Group(*rows[max(current + 2 - height, 0) :][:height])
