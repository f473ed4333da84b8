"""The course laid out on the home screen: whole if it can be, in one column or two, and else scrolling."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text
from textual.geometry import Region

from tutor.course.catalog import BUILT_IN, Course
from tutor.quiz.standing import Overview, Standing
from tutor.render import styles
from tutor.render.layout import Hanging, Spread, spaced
from tutor.render.overview import duration, score, state_mark
from tutor.render.welcome import WELCOME_HEIGHT, welcome
from tutor.tui.page import Page, centred
from tutor.tui.sheet import Lines, Placed

VERBS = {"new": "start", "known": "start", "started": "continue", "finished": "open"}

_DETAIL_HEIGHT = 4
_LIST_WIDTH, _CARD_WIDTH, _WIDEST = 66, 60, 88
_GUTTER = 4
_FOR_TWO_COLUMNS = 72
_FOR_MINUTES, _FOR_SCORES = 46, 63  # the width of a column that has room for them


class _Part(NamedTuple):
    title: str
    minutes: int


_Row = Standing | _Part | None  # None is a blank line


class HomeView:
    def __init__(self, page: Page, course: Course, overview: Overview) -> None:
        self._page, self._course = page, course
        self.overview, self.chosen = overview, overview.current
        self._numbers = {one.entry: number for number, one in enumerate(overview.standings, 1)}
        self._rows = _rows(overview.stops)
        self._columns: Sequence[Sequence[_Row]] = [self._rows]

    @property
    def size(self) -> str:
        lessons = self.overview.standings
        time = duration(sum(one.entry.front.minutes or 0 for one in lessons))
        return f"{len(lessons)} lesson{'s' * (len(lessons) > 1)}" + f", {time}" * bool(time)

    def move(self, by: int) -> None:
        stops = self.overview.stops
        self.chosen = stops[min(max(stops.index(self.chosen) + by, 0), len(stops) - 1)]

    def cross(self, column: int) -> None:
        """Choose the nearest row of the left or the right column."""
        if self._columns[1:]:
            here = next(rows.index(self.chosen) for rows in self._columns if self.chosen in rows)
            beside = ((at, row) for at, row in enumerate(self._columns[column]) if isinstance(row, Standing))
            self.chosen = min(beside, key=lambda pair: abs(pair[0] - here))[1]

    def place(self, area: Region, notice: RenderableType | None) -> Iterator[Placed]:
        self._columns = [self._rows]
        is_wide = area.width >= _LIST_WIDTH + _GUTTER + _CARD_WIDTH * 2 // 3
        if is_wide and (len(self._rows) <= area.height or not self._fits_in_two_columns(area)):
            return self._beside(area, notice)
        return self._above(area, notice)

    def _fits_in_two_columns(self, area: Region) -> bool:
        tallest = max(map(len, _halved(self._rows)))
        return area.width >= _FOR_TWO_COLUMNS and tallest < area.height - _DETAIL_HEIGHT

    def _beside(self, area: Region, notice: RenderableType | None) -> Iterator[Placed]:
        """On a large screen: a welcome, the list, and beside it a card for the chosen lesson."""
        area = centred(area, _LIST_WIDTH + _GUTTER + _CARD_WIDTH)
        spare = area.height - len(self._rows) - WELCOME_HEIGHT - 2
        if self._course.key == BUILT_IN and spare >= 0:
            yield Placed(area.x, area.y + spare // 3, self._page.lines(welcome(area.width), area.width))
            area = area.split_horizontal(spare // 3 + WELCOME_HEIGHT + 2)[1]
        left, right = area.split_vertical(_LIST_WIDTH + _GUTTER)
        yield self._scrolling(left._replace(width=_LIST_WIDTH))
        yield Placed(*right.offset, self._barred(notice or self._card(), right.width)[: right.height])

    def _above(self, area: Region, notice: RenderableType | None) -> Iterator[Placed]:
        """On a small screen: the list, and under it a few lines on the chosen lesson."""
        usual = area.height - _DETAIL_HEIGHT - 1
        is_split = len(self._rows) > usual and self._fits_in_two_columns(area)
        area = centred(area, 2 * _LIST_WIDTH + _GUTTER if is_split else _WIDEST)
        detail = self._barred(notice or self._detail(), area.width)
        room = max(area.height - len(detail) - 1, 3) if notice else usual
        if is_split:
            self._columns = halves = _halved(self._rows)
            width = (area.width - (_GUTTER if area.width > _WIDEST else 2)) // 2
            height = min(max(map(len, halves)), room)
            for x, rows in zip((area.x, area.right - width), halves, strict=True):
                yield Placed(x, area.y, self._drawn(rows[:height], width))
        else:
            height = min(len(self._rows), room)
            yield self._scrolling(area._replace(height=height))
        yield Placed(area.x, area.y + height + 1, detail[: area.height - height - 1])

    def _scrolling(self, area: Region) -> Placed:
        """Only the rows in view are drawn."""
        at, window = self._rows.index(self.chosen), self._page.window
        window.reveal(max(at - 2, 0), at, area.height)
        first = window.top = max(min(window.top, len(self._rows) - area.height + 1), 0)
        first = first if len(self._rows) > area.height else 0
        seen = self._drawn(self._rows[first : first + area.height], area.width)
        lines: Lines = [*[[]] * first, *seen, *[[]] * (len(self._rows) - first - len(seen))]
        return self._page.scrolled(lines, area, keys="")

    def _drawn(self, rows: Sequence[_Row], width: int) -> Lines:
        return self._page.lines(Group(*(self._row(row, width) for row in rows)), width)

    def _row(self, row: _Row, width: int) -> RenderableType:
        if row is None:
            return Text()
        if isinstance(row, _Part):
            time = f" {duration(row.minutes)}" if row.minutes and width < _FOR_MINUTES else ""
            rule = " " + "─" * (width - Text(row.title).cell_len - len(time) - 1)
            return Text.assemble((row.title, styles.STRONG), (rule + time, styles.MUTED), no_wrap=True)
        number = "" if row.is_quiz else f"{self._numbers[row.entry]:>2} "
        name = Text.assemble(
            state_mark(row), " ", (number, styles.MUTED), row.entry.front.title, no_wrap=True
        )
        if row is self.chosen:
            name = Text(f"▶{name.plain[1:]}", styles.HEADING, no_wrap=True)
        if width >= _FOR_SCORES:
            return Spread(name, score(row))
        if width >= _FOR_MINUTES or row.is_quiz:
            return Spread(name, Text(duration(row.entry.front.minutes), styles.MUTED))
        name.truncate(width, overflow="ellipsis")
        return name

    def _barred(self, body: RenderableType, width: int) -> Lines:
        return self._page.lines(Hanging(Text("┃ ", styles.ACCENT), body, repeat=True), width)

    def _detail(self) -> RenderableType:
        head = Spread(self._invitation(), self._facts())
        return Group(head, self.chosen.entry.front.summary, self._advice())

    def _card(self) -> RenderableType:
        entry = self.chosen.entry
        pages = (Text(f"  {title}", styles.MUTED, no_wrap=True) for title in entry.pages)
        parts: list[RenderableType] = [Group(self._invitation(), self._facts()), entry.front.summary]
        parts += filter(None, [self._advice()])
        return spaced([*parts, *[Group(Text("Pages", styles.STRONG), *pages)] * bool(entry.pages)])

    def _invitation(self) -> Text:
        verb = VERBS[self.chosen.state].capitalize()
        return Text(f"{verb}: {self.chosen.entry.front.title}", styles.STRONG)

    def _facts(self) -> Text:
        one = self.chosen
        count = f"{one.possible} question{'s' * (one.possible > 1)}"
        points = f"{one.earned} of {one.possible} {'right' if one.is_quiz else 'points'}"
        facts = (
            "finished" if one.finished else duration(one.entry.front.minutes),
            (points if one.started else count) * bool(one.possible),
        )
        return Text(" · ".join(filter(None, facts)), styles.MUTED)

    def _advice(self) -> Text:
        overview, chosen = self.overview, self.chosen
        unmet = [
            f"{self._numbers[one.entry]} {one.entry.front.title}"
            for one in overview.required(chosen)
            if not one.is_done
        ]
        if chosen.finished:
            return Text("Press r to take it again, with new numbers.", styles.MUTED)
        if chosen.state == "known":
            return Text("By the placement quiz, you know this already.", styles.MUTED)
        if unmet:
            return Text.assemble(("Best after: ", styles.CAUTION), "; ".join(unmet), ".")
        if overview.is_new and chosen is overview.current:
            placement = " Know some already? Try the placement quiz." * overview.stops[0].is_quiz
            return Text(f"Welcome! Press Enter to begin.{placement}", styles.ACCENT)
        return Text()


def _rows(stops: Sequence[Standing]) -> list[_Row]:
    rows: list[_Row] = []
    for (title, _), group in groupby(stops, lambda stop: (stop.entry.front.part, stop.is_quiz)):
        members = list(group)
        part = _Part(title, sum(one.entry.front.minutes or 0 for one in members))
        rows += [None, *[part] * bool(title), *members]
    return rows[1:]


def _halved(rows: Sequence[_Row]) -> list[Sequence[_Row]]:
    """Cut between the two parts that are nearest the middle."""
    gaps = [at for at, row in enumerate(rows) if row is None]
    if not gaps:
        return [rows]
    cut = min(gaps, key=lambda at: max(at, len(rows) - at - 1))
    return [rows[:cut], rows[cut + 1 :]]
