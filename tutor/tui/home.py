"""The home screen: the course, how far the learner has come, and where to continue."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from threading import Thread
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.errors import TutorError
from tutor.hosting import is_hosted
from tutor.quiz.session import Session
from tutor.quiz.standing import Overview, Standing
from tutor.render import layout, styles
from tutor.render.overview import nothing_to_review
from tutor.tui.home_view import VERBS, HomeView
from tutor.tui.page import Key, Page, title_line
from tutor.tui.sheet import Placed

if TYPE_CHECKING:
    from tutor.course.search import Place

_FOR_EVERY_KEY = 104
_PAINT_SECONDS = 0.02


class HomePage(Page):
    """Each screen's code is imported as it is opened, so that this one is painted first."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)"),
        Binding("down,j", "move(1)"),
        Binding("left", "cross(0)"),
        Binding("right", "cross(1)"),
        Binding("pageup", "move(-8)"),
        Binding("pagedown", "move(8)"),
        Binding("home", "move(-10000)"),
        Binding("end", "move(10000)"),
        Binding("enter", "learn(False)"),
        Binding("r", "learn(True)"),
        Binding("p", "practise"),
        Binding("m", "progress"),
        Binding("l", "lab"),
        Binding("g", "look_up('glossary')"),
        Binding("slash", "look_up('search')"),
        Binding("q", "app.quit"),
        Binding("escape", "move(0)"),
    ]
    GUIDE = (
        ("enter", "Open the marked lesson or quiz where you left it."),
        ("arrows", "Choose another. They can be taken in any order."),
        ("r", "Restart it with new numbers. Points already earned are kept."),
        ("p", "Practise: review the concepts that are due, with new numbers."),
        ("m", "Your progress: points, concepts, and the mistakes that recur."),
        ("l", "The lab: change a model, and watch what moves."),
        ("g", "The glossary."),
        ("/", "Search the course."),
        ("q, ctrl+c", "Quit. Your work is saved as you go."),
        ("", ""),
        ("", "✓ finished   ◐ started   ~ known already, by the placement quiz"),
        ("", ""),
        ("", "A right first try earns a point. If you miss it, new numbers give a new first try."),
        ("", ""),
        ("", f"With a screen reader, {'sign in with ssh -T' if is_hosted() else 'run: tutor --plain'}"),
    )

    def __init__(self, session: Session, overview: Overview, notice: Text | None = None) -> None:
        super().__init__()
        self._session = session
        self._view = HomeView(self, session.course, overview)
        self._notice: RenderableType | None = notice
        self._due = 0
        self._is_stale = False

    @property
    def subject(self) -> Session:
        return self._session

    @property
    def chosen(self) -> Standing:
        return self._view.chosen

    def on_mount(self) -> None:
        self._count_due_soon()
        # Lessons need numpy. It loads while the learner reads this screen, and not before they see it.
        self.set_timer(0.1, Thread(target=import_module, args=["tutor.tui.lesson"]).start)

    def on_screen_resume(self) -> None:
        if self._is_stale:
            self._is_stale = False
            try:
                self._view = HomeView(self, self._session.course, self._session.overview())
            except TutorError as error:
                self.complain(error)
            self.redraw()
            self._count_due_soon()

    def complain(self, error: TutorError) -> None:
        self._notice = layout.problem(error)

    def heading(self) -> tuple[Text, Text]:
        overview = self._view.overview
        title = title_line("tutor", self._session.course.title)
        due = Text(f"{self._due} due  " if self._due else "", styles.CAUTION)
        standing = self._view.size if overview.is_new else overview.points
        return title, Text.assemble(due, (standing, styles.MUTED))

    def keys(self) -> Sequence[Key]:
        """A newcomer has nothing to practise. On a narrow screen, search stands for the glossary too."""
        is_new, is_wide = self._view.overview.is_new, self.app.size.width >= _FOR_EVERY_KEY
        return [
            ("enter", VERBS[self.chosen.state]),
            *[("r", "restart")] * (is_wide and self.chosen.started),
            *[("p", "review" if self._due else "practise"), ("m", "progress")] * (not is_new),
            ("l", "lab"),
            *[("g", "glossary")] * (is_new or is_wide),
            ("/", "search"),
            ("?", "help"),
            ("q", "quit"),
        ]

    def body(self, area: Region) -> Iterable[Placed]:
        return self._view.place(area, self._notice)

    def action_move(self, by: int) -> None:
        self._view.move(by)
        self._notice = None
        self.redraw()

    def action_cross(self, column: int) -> None:
        self._view.cross(column)
        self.action_move(0)

    async def action_learn(self, restart: bool) -> None:
        from tutor.tui.lesson import page_for

        await self._enter(lambda: page_for(self._session, self.chosen.entry, restart))

    async def action_practise(self) -> None:
        await self._enter(self._review)

    async def action_progress(self) -> None:
        from tutor.tui.progress import ProgressPage

        await self.open(lambda: ProgressPage(self._view.overview, self._session.mastery()))

    async def action_lab(self) -> None:
        from tutor.lab.opening import choose_data
        from tutor.tui.lab.choice import page_for

        await self.open(lambda: page_for(choose_data(self._session.course.folder)))

    async def action_look_up(self, word: str) -> None:
        from tutor.tui.lookup import LookupPage

        await self.open(lambda: LookupPage(self._session.index, word, "", self._page_at))

    async def _enter(self, make: Callable[[], Page | None]) -> None:
        """Open a page on which the learner's standing may change."""
        self._notice = None
        await self.open(make)
        self._is_stale = self.app.screen is not self

    def _page_at(self, place: "Place") -> Page:
        from tutor.tui.lesson import LessonPage

        self._is_stale = True
        return LessonPage(self._session, self._session.open_at(place))

    def _review(self) -> Page | None:
        from tutor.tui.rounds import RoundsPage

        if review := self._session.review():
            return RoundsPage(self._session, review)
        self._notice = nothing_to_review(self._view.overview)
        return None

    def _count_due_soon(self) -> None:
        """Replaying the learner's history must not hold up the paint, which comes just after the refresh."""
        self.call_after_refresh(self.set_timer, _PAINT_SECONDS, self._count_due)

    def _count_due(self) -> None:
        if not self._view.overview.is_new:
            try:
                self._due = len(self._session.mastery().due)
            except TutorError as error:
                self.complain(error)
            self.redraw()
