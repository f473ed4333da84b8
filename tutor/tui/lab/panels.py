"""The lab's figures, worked out off the event loop, and where they go on a screen of any size."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rich.console import RenderableType
from rich.text import Text
from textual.geometry import Region, Size

from tutor.course.figure import Figure
from tutor.lab.change import now_and_was, verdict
from tutor.lab.moves.terms import CONSTRAIN
from tutor.lab.state import Lab
from tutor.lab.views import VIEWS, Listing, look
from tutor.render import lab as drawn
from tutor.render import styles
from tutor.tui.page import Page
from tutor.tui.sheet import Lines, Placed

_FOR_TWO_PANES = 144
_CELLS_FOR_ONE_MORE = 3200
_GUTTER = 4
_TRAPPED = Text(f"The dummy trap: any intercept fits. Press {CONSTRAIN.key} to pin it.", styles.CAUTION)
_BRIEF = "brief coefficients"
_LEAST_SPARE = 4  # rows, below which no second figure can fit


@dataclass
class Panels:
    """The chosen view comes first. Others take what room is left, the coefficients before the rest."""

    lab: Lab
    status: list[RenderableType]
    figures: dict[str, Figure | Listing]
    _drawn: dict[tuple[str, int], Lines] = field(default_factory=dict)

    @classmethod
    def of(cls, lab: Lab, size: Size) -> "Panels":
        if game := lab.game:
            parts = {"game": game.figure(), "aside": game.aside()}
            status = [Text(game.task), drawn.view(game.status())]
            return cls(lab, status, {name: figure for name, figure in parts.items() if figure})
        wanted = [lab.view, "coefficients", "plot", "design", *["codes"] * bool(lab.model.factors)]
        words = list(dict.fromkeys(wanted))[: 2 + size.area // _CELLS_FOR_ONE_MORE]
        if len(lab.model.names) > size.height and not _has_two_panes(size):
            words = words[:1]  # nothing else would fit, and a long table is slow to work out
        figures = {word: look(lab, word) for word in words}
        if "coefficients" in words[1:]:
            figures[_BRIEF] = now_and_was(lab.model, lab.was, is_brief=True)
        return cls(lab, [drawn.verdict(verdict(lab.model, lab.was)), *[_TRAPPED] * lab.can_pin], figures)

    def place(self, page: Page, area: Region) -> Iterator[Placed]:
        chosen, *others = (word for word in self.figures if word != _BRIEF)
        if others and _has_two_panes(page.app.size):
            area, side = area.split_vertical((area.width + _GUTTER) // 2)
            area = area._replace(width=area.width - _GUTTER)
            yield Placed(*side.offset, self._beside(page, others, side))
            others = []
        lines = self._stacked(page, self._lines(page, chosen, area.width), others, area)
        is_stepped = self.lab.game or VIEWS[chosen].step
        yield page.scrolled(lines, area, "pgup, pgdn" if is_stepped else "up, down")

    def _beside(self, page: Page, words: list[str], area: Region) -> Lines:
        first = self._lines(page, words[0], area.width)
        if len(first) <= area.height:
            return self._stacked(page, first, words[1:], area)
        rest = Text(
            f"Press {VIEWS[words[0]].key} for the rest." if words[0] in VIEWS else "...", styles.MUTED
        )
        return [*first[: area.height - 1], *page.lines(rest, area.width)]

    def _stacked(self, page: Page, lines: Lines, words: list[str], area: Region) -> Lines:
        """Add each figure that fits whole."""
        for word in words:
            room = area.height - len(lines)
            forms = [word, *[_BRIEF] * (word == "coefficients")] if room >= _LEAST_SPARE else []
            blocks = [self._lines(page, form, area.width) for form in forms]
            spaced: list[Lines] = [[[], *block] for block in blocks]
            lines = [*lines, *next((block for block in (*spaced, *blocks) if len(block) <= room), [])]
        return lines

    def _lines(self, page: Page, word: str, width: int) -> Lines:
        if (word, width) not in self._drawn:
            self._drawn[word, width] = page.lines(drawn.view(self.figures[word]), width)
        return self._drawn[word, width]


def _has_two_panes(size: Size) -> bool:
    """A tall screen stacks its figures instead, and so draws each one larger."""
    return size.width >= max(_FOR_TWO_PANES, 4 * size.height)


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
