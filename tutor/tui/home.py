"""The home screen: the course, how far the learner has come, and where to continue."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from threading import Thread
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.errors import TutorError
from tutor.quiz.session import Session
from tutor.quiz.standing import Overview, Standing
from tutor.render import layout, styles
from tutor.render.overview import advice, nothing_to_review, score, state_mark
from tutor.tui.page import Key, Page, centred
from tutor.tui.sheet import Placed

_DETAIL_HEIGHT = 4
_PAINT_SECONDS = 0.02


class HomePage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)"),
        Binding("down,j", "move(1)"),
        Binding("pageup", "move(-8)"),
        Binding("pagedown", "move(8)"),
        Binding("home", "move(-10000)"),
        Binding("end", "move(10000)"),
        Binding("enter,right", "open(False)"),
        Binding("r", "open(True)"),
        Binding("p", "practise"),
        Binding("m", "progress"),
        Binding("l", "lab"),
        Binding("q", "app.quit"),
        Binding("escape", "move(0)"),
    ]
    GUIDE = (
        ("enter", "Open the marked lesson where you left it."),
        ("up, down", "Choose another lesson. They can be taken in any order."),
        ("r", "Restart the lesson with new numbers. Points already earned are kept."),
        ("p", "Practise: review the concepts that are due, with new numbers."),
        ("m", "Your mastery of each concept, and the mistakes that recur."),
        ("l", "The lab: change a model, and watch what moves."),
        ("q, ctrl+c", "Quit. Your work is saved as you go."),
        ("", ""),
        (
            "",
            "A right first try earns a point. If you miss it, new numbers give a new first try.",
        ),
        ("", ""),
        ("", "With a screen reader, run: tutor --plain"),
    )

    def __init__(self, session: Session, overview: Overview, notice: Text | None = None) -> None:
        super().__init__()
        self._session, self._overview = session, overview
        self._index = overview.standings.index(overview.current)
        self._error: TutorError | None = None
        self._notice, self._due = notice, 0
        self._is_stale = False

    @property
    def chosen(self) -> Standing:
        return self._overview.standings[self._index]

    def on_mount(self) -> None:
        self._count_due_soon()
        # Lessons need numpy. It loads while the learner reads this screen, and not before they see it.
        self.set_timer(0.1, Thread(target=import_module, args=["tutor.tui.lesson"]).start)

    def on_screen_resume(self) -> None:
        if self._is_stale:
            self._is_stale = False
            try:
                self._overview = self._session.overview()
            except TutorError as error:
                self._error = error
            self._index = self._overview.standings.index(self._overview.current)
            self.redraw()
            self._count_due_soon()

    def _count_due_soon(self) -> None:
        """Replaying the learner's history must not hold up the paint, which comes just after the refresh."""
        self.call_after_refresh(self.set_timer, _PAINT_SECONDS, self._count_due)

    def _count_due(self) -> None:
        if any(standing.started for standing in self._overview.standings):
            try:
                self._due = len(self._session.mastery().due)
            except TutorError as error:
                self._error = error
            self.redraw()

    def heading(self) -> tuple[Text, Text]:
        overview = self._overview
        title = Text.assemble(
            ("tutor", styles.HEADING), (" · ", styles.MUTED), (self._session.course.title, styles.STRONG)
        )
        due = Text(f"{self._due} due  " if self._due else "", styles.CAUTION)
        return title, Text.assemble(due, (f"{overview.earned} of {overview.possible} points", styles.MUTED))

    def keys(self) -> Sequence[Key]:
        verb = {"new": "start", "started": "continue", "finished": "open"}[self.chosen.state]
        review = ("p", f"review {self._due} due" if self._due else "practise")
        return [
            ("enter", verb),
            review,
            ("m", "mastery"),
            ("r", "restart"),
            ("l", "lab"),
            ("?", "help"),
            ("q", "quit"),
        ]

    def body(self, area: Region) -> Iterable[Placed]:
        area = centred(area, 88)
        detail = self.lines(layout.problem(self._error) if self._error else self._detail(), area.width)
        rows, chosen = self._rows()
        height = min(len(rows), max(area.height - max(len(detail), _DETAIL_HEIGHT) - 1, 3))
        self.window.reveal(max(chosen - 2, 0), chosen, height)
        yield self.scrolled(self.lines(Group(*rows), area.width), area._replace(height=height), keys="")
        yield Placed(area.x, area.y + height + 1, detail[: area.height - height - 1])

    def action_move(self, by: int) -> None:
        self._index = min(max(self._index + by, 0), len(self._overview.standings) - 1)
        self._error = self._notice = None
        self.redraw()

    async def action_open(self, restart: bool) -> None:
        from tutor.tui.lesson import LessonPage

        try:
            walk = self._session.open(self.chosen.entry, restart)
        except TutorError as error:
            self._error = error
            self.redraw()
        else:
            await self._enter(LessonPage(self._session, walk))

    async def action_practise(self) -> None:
        from tutor.tui.rounds import RoundsPage

        try:
            if review := self._session.review():
                await self._enter(RoundsPage(review))
                return
            self._notice = nothing_to_review(self._overview)
        except TutorError as error:
            self._error = error
        self.redraw()

    async def action_progress(self) -> None:
        from tutor.tui.progress import ProgressPage

        try:
            await self.app.push_screen(ProgressPage(self._overview, self._session.mastery()))
        except TutorError as error:
            self._error = error
            self.redraw()

    async def _enter(self, page: Page) -> None:
        """Open a page on which the learner's standing may change."""
        self._error, self._notice, self._is_stale = None, None, True
        await self.app.push_screen(page)

    async def action_lab(self) -> None:
        from tutor.lab.opening import choose_data
        from tutor.tui.lab.choice import page_for

        await self.app.push_screen(page_for(choose_data(self._session.course.folder)))

    def _rows(self) -> tuple[list[RenderableType], int]:
        """A line for each lesson and each part's title, and which of them is the chosen one."""
        rows: list[RenderableType] = []
        part, chosen = "", 0
        for number, standing in enumerate(self._overview.standings, 1):
            front = standing.entry.front
            if front.part and front.part != part:
                rows += [Text()] * bool(rows) + [Text(part := front.part, styles.MUTED, no_wrap=True)]
            name = Text(f"{'▶' if standing is self.chosen else ' '} {number:>2}  {front.title} ")
            if standing is self.chosen:
                name.stylize(styles.HEADING)
                chosen = len(rows)
            rows.append(layout.Spread(name + state_mark(standing), score(standing)))
        return rows, chosen

    def _detail(self) -> RenderableType:
        chosen = self.chosen
        verb = {"new": "Start", "started": "Continue", "finished": "Look back at"}[chosen.state]
        text = Text.assemble(
            (f"{verb}: {chosen.entry.front.title}", styles.STRONG), "\n", chosen.entry.front.summary
        )
        if tip := advice(self._overview, chosen):
            text.append(f"\n{tip}", styles.MUTED)
        return layout.Hanging(Text("┃ ", styles.ACCENT), self._notice or text, repeat=True)
