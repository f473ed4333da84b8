"""The lab's figures, worked out off the event loop, and where they go on a screen of any size."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rich.console import RenderableType
from rich.text import Text
from textual.geometry import Region

from tutor.course.figure import Figure
from tutor.lab.change import account, verdict
from tutor.lab.state import Lab
from tutor.lab.views import VIEWS, Listing, look
from tutor.render import lab as drawn
from tutor.render import styles
from tutor.tui.page import Page, centred
from tutor.tui.sheet import Lines, Placed

_FOR_TWO_PANES = 144
_WIDEST = 220
_GUTTER = 4
_LEAST_SPARE = 6  # rows, below which no second figure can fit


@dataclass
class Panels:
    """The chosen view comes first. Others take what room is left, the coefficients before the rest."""

    lab: Lab
    status: list[RenderableType]
    figures: dict[str, Figure | Listing]
    _drawn: dict[tuple[str, int], Lines] = field(default_factory=dict)

    @classmethod
    def of(cls, lab: Lab, width: int) -> "Panels":
        if game := lab.game:
            return cls(lab, [Text(game.task), drawn.view(game.status())], {"game": game.figure()})
        said = Text(
            account(lab) or "Change one thing, and watch what moves.", "" if lab.did else styles.MUTED
        )
        words = list(dict.fromkeys([lab.view, "coefficients", "plot", "design"]))[: 2 + is_wide(width)]
        status: list[RenderableType] = [said, drawn.verdict(verdict(lab.model, lab.was))]
        return cls(lab, status, {word: look(lab, word) for word in words})

    def place(self, page: Page, area: Region) -> Iterator[Placed]:
        chosen, *others = self.figures
        if others and is_wide(page.app.size.width):
            area = centred(area, _WIDEST)
            area, side = area.split_vertical((area.width + _GUTTER) // 2)
            area = area._replace(width=area.width - _GUTTER)
            yield Placed(*side.offset, self._stacked(page, [], others, side, may_crop=True))
            others = []
        lines = self._stacked(page, self._lines(page, chosen, area.width), others, area)
        is_stepped = self.lab.game or VIEWS[chosen].step
        yield page.scrolled(lines, area, "pgup, pgdn" if is_stepped else "up, down")

    def _stacked(
        self, page: Page, lines: Lines, words: list[str], area: Region, may_crop: bool = False
    ) -> Lines:
        for word in words:
            if area.height - len(lines) < _LEAST_SPARE:
                break
            block = self._lines(page, word, area.width)
            joined = [*lines, *[[]] * bool(lines), *block]
            if len(joined) <= area.height:
                lines = joined
            elif may_crop and not lines:
                rest = Text(f"Press {VIEWS[word].key} for the rest.", styles.MUTED)
                return [*block[: area.height - 1], *page.lines(rest, area.width)]
        return lines

    def _lines(self, page: Page, word: str, width: int) -> Lines:
        if (word, width) not in self._drawn:
            self._drawn[word, width] = page.lines(drawn.view(self.figures[word]), width)
        return self._drawn[word, width]


def is_wide(width: int) -> bool:
    return width >= _FOR_TWO_PANES


def tabs(chosen: str, width: int) -> Text:
    """With their keys if there is room; and if there is too little, only those near the chosen one."""
    views = list(VIEWS.values())
    has_keys = sum(len(view.word) + 5 for view in views) <= width
    while sum(len(view.word) + 2 for view in views) > width:
        del views[-1 if chosen not in (view.word for view in views[-2:]) else 0]
    line = Text(no_wrap=True)
    for view in views:
        label = f" {view.key} {view.word} " if has_keys else f" {view.word} "
        line.append(label, styles.HEADING + styles.SELECTED if view.word == chosen else styles.MUTED)
    return line
