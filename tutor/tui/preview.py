"""The author's screen: a lesson with its keys and problems, read again whenever it is saved."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tutor.course.catalog import Entry
from tutor.engine.numbers import counted
from tutor.errors import TutorError
from tutor.quiz.preview import Preview
from tutor.render import styles
from tutor.render.preview import proof_sheet
from tutor.tui.page import Key, Page, centred, title_line
from tutor.tui.sheet import Lines, Placed


class PreviewPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "more"),
        Binding("right", "turn(1)"),
        Binding("left,escape", "turn(-1)"),
        Binding("home", "turn(-9999)"),
        Binding("end", "turn(9999)"),
        Binding("f4,a,r", "redraw(1)"),
        Binding("A,R", "redraw(-1)"),
        Binding("k", "answers"),
        Binding("e", "problem"),
        Binding("tab", "lesson(1)"),
        Binding("shift+tab", "lesson(-1)"),
        Binding("q,f9", "leave"),
    ]
    GUIDE = (
        ("", "Save the lesson in your editor, and this screen follows. No progress is recorded."),
        ("", ""),
        ("left, right", "The step before, and the next. home and end go to the first and last."),
        ("enter", "Scroll on, and then go to the next step."),
        ("r, f4", "New numbers: the next seed. R goes back one."),
        ("k", "Hide or show the key, the wrong replies that are recognised, the hints and the solution."),
        ("e", "The next step that has a problem."),
        ("tab", "The next lesson, if you gave a folder."),
        ("q", "Quit."),
        ("", ""),
        ("", "Problems are those of this one draw. tutor check tries many."),
    )

    def __init__(
        self, entries: Sequence[Entry], open_preview: Callable[[Entry], Preview], saves: AsyncIterator[None]
    ) -> None:
        super().__init__()
        self._entries, self._open_preview, self._saves = entries, open_preview, saves
        self.preview = open_preview(entries[0])
        self._with_answers = True
        self._drawn: dict[int, Lines] = {}  # by width

    def on_mount(self) -> None:
        self.run_worker(self._follow())

    def heading(self) -> tuple[Text, Text]:
        preview, count = self.preview, len(self.preview.problems)
        page = preview.step.heading if preview.step else ""
        title = title_line(preview.title, page)
        place = f"seed {preview.seed}  {preview.position + bool(preview.steps)}/{len(preview.steps)}"
        problems = f"{counted(count, 'problem')}  " if count else ""
        return title, Text.assemble((problems, styles.BAD), (place, styles.MUTED))

    def keys(self) -> Sequence[Key]:
        return [
            ("left/right", "turn"),
            *[("e", "problem")] * bool(self.preview.problems),
            ("r", "new numbers"),
            ("k", "hide keys" if self._with_answers else "show keys"),
            ("q", "quit"),
            *[("tab", "next lesson")] * (len(self._entries) > 1),
            ("?", "help"),
        ]

    def body(self, area: Region) -> Iterable[Placed]:
        area = centred(area)
        if area.width not in self._drawn:
            sheet = proof_sheet(self.preview.proof(), self._with_answers)
            self._drawn[area.width] = self.lines(sheet, area.width)
        yield self.scrolled(self._drawn[area.width], area)

    def action_more(self) -> None:
        if self.window.has_more:
            self.action_scroll(0, 1)
        else:
            self.action_turn(1)

    def action_turn(self, by: int) -> None:
        self.preview.go_to(self.preview.position + by)
        self._show(from_top=True)

    def action_redraw(self, by: int) -> None:
        self.preview.redraw(by)
        self._show()

    def action_answers(self) -> None:
        self._with_answers = not self._with_answers
        self._show()

    def action_problem(self) -> None:
        self.preview.to_next_problem()
        self._show(from_top=True)

    def action_lesson(self, by: int) -> None:
        if len(entries := self._entries) > 1:
            place = (entries.index(self.preview.entry) + by) % len(entries)
            self.preview = self._open_preview(entries[place])
            self._show(from_top=True)

    async def _follow(self) -> None:
        try:
            async for _ in self._saves:
                self.preview.reload()
                self._show(from_top=bool(self.preview.proof().problems))
        except TutorError as error:
            self.preview.problems = [error, *self.preview.problems]
            self._show(from_top=True)

    def _show(self, from_top: bool = False) -> None:
        self._drawn.clear()
        if from_top:
            self.window.top = 0
        self.redraw()
