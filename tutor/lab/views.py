"""Ways to look at the lab's model."""

from collections.abc import Callable
from dataclasses import replace

from tutor.course import entries
from tutor.course.figure import Cell, Column, Figure, Grid, Note, Stack, noted
from tutor.course.functions import plots, tables
from tutor.course.tables.data import ROW, datum
from tutor.engine.model import Model
from tutor.engine.table import Labels
from tutor.errors import TutorError
from tutor.lab.change import now_and_was
from tutor.lab.command import Command
from tutor.lab.state import Lab
from tutor.values import frozen

ROWS_AT_ONCE = 12
_MOST_COLUMNS = 12


@frozen(eq=False)
class Listing:
    """Code, whose lines must stay as they are."""

    text: str


@frozen
class View:
    """`aim` takes what is typed after the word. `step` is for the arrow keys, which then move `stepped`."""

    word: str
    key: str
    help: str
    figure: Callable[[Lab], Figure | Listing]
    usage: str = ""
    aim: Callable[[Lab, str], Lab] | None = None
    step: Callable[[Lab, int], Lab] | None = None
    stepped: str = ""

    @property
    def command(self) -> Command:
        return Command(self.word, self.key, self.usage, self.help, self._open, shows="view")

    def _open(self, lab: Lab, text: str) -> Lab:
        if text and not self.aim:
            raise TutorError(f"{self.word} takes nothing after it", f"Type just {self.word}.")
        return replace(self.aim(lab, text) if text and self.aim else lab, view=self.word, game=None)


def look(lab: Lab, word: str) -> Figure | Listing:
    """A view that this model cannot give says why not."""
    try:
        return VIEWS[word].figure(lab)
    except TutorError as error:
        return Stack((Note.of(f"Nothing to show: {error.message}.", tone="caution"), Note.of(error.remedy)))


def _codes(lab: Lab) -> Figure:
    if (factor := lab.favourite(lab.model.factors)) is None:
        raise TutorError("only a factor has codes", "Add one to the model.")
    return tables.codes(lab.model, factor.name, weights=True)


def _fwl_column(lab: Lab) -> int:
    model = lab.model
    if lab.column in model.names:
        return model.names.index(lab.column)
    return next((block.columns[0] for block in model.design.blocks if lab.focused in block.variables), 0)


def _fwl(lab: Lab) -> Figure:
    name = lab.model.names[_fwl_column(lab)]
    # The plot comes first, so that a small screen shows it whole.
    caption = Note.of(f"{name} is the slope of residual on residual. The steps are below.", tone="accent")
    plot = Stack((caption, plots.fwl_plot(lab.model, name)))
    return Stack((plot, tables.fwl(lab.model, name)), spaced=True)


def _at_coefficient(lab: Lab, name: str) -> Lab:
    return replace(lab, column=lab.model.names[lab.model.design.find(name)])


def _next_coefficient(lab: Lab, by: int) -> Lab:
    names = lab.model.names
    return replace(lab, column=names[(_fwl_column(lab) + by) % len(names)])


def _data(lab: Lab) -> Figure:
    table, chosen = lab.table, lab.chosen_row
    first = chosen - chosen % ROWS_AT_ONCE
    rows = range(first, min(first + ROWS_AT_ONCE, len(table)))
    names = lab.columns[:_MOST_COLUMNS]
    body = tuple(
        (
            Note.of("▶" * (row == chosen), tone="accent"),
            Note.of(str(row + 1), tone="accent" if row == chosen else "muted"),
            *(datum(table.column(name).cell(row)) for name in names),
            *_fitted_and_residual(lab.model, row),
        )
        for row in rows
    )
    data = (Column(name, "names" if isinstance(table.column(name), Labels) else "numbers") for name in names)
    grid = Grid((Column(""), ROW, *data, Column("fitted"), Column("residual")), body, stub=2)
    part = entries.muted(f"Rows {first + 1:,} to {rows.stop:,} of {len(table):,}.")
    return noted(grid, *[part] * (len(rows) < len(table)))


def _fitted_and_residual(model: Model, row: int) -> tuple[Cell, ...]:
    try:
        return entries.row_parts(model, model.frame.index_of(row + 1))[:2]
    except TutorError:
        return entries.muted("not used"), ""


def _at_row(lab: Lab, text: str) -> Lab:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(lab.table)):
        raise TutorError(f"there is no row {text}", f"Rows count from 1 to {len(lab.table):,}.")
    return replace(lab, row=int(text) - 1)


def _next_row(lab: Lab, by: int) -> Lab:
    return replace(lab, row=min(max(lab.chosen_row + by, 0), len(lab.table) - 1))


def _code(language: str) -> Callable[[Lab], Listing]:
    def listing(lab: Lab) -> Listing:
        from tutor.lab.code import translate

        is_unedited = lab.table is lab.source.table
        return Listing(translate(lab.model, language, lab.source.file if is_unedited else None))

    return listing


_ALL = (
    View("coefficients", "1", "Now beside was, with meanings.", lambda lab: now_and_was(lab.model, lab.was)),
    View("plot", "2", "The model drawn on the data.", lambda lab: plots.plot(lab.model)),
    View("design", "3", "The design matrix.", lambda lab: tables.design(lab.model)),
    View(
        "codes", "4", "A factor's codes, and the weights that they imply.", _codes,
        "[FACTOR]", aim=lambda lab, name: lab.on(lab.model.factor(name)),
    ),
    View("algebra", "5", "X'X, its inverse, X'y and b.", lambda lab: tables.algebra(lab.model)),
    View("cells", "6", "Cell means against fitted values.", lambda lab: tables.cells(lab.model, fitted=True)),
    View(
        "fwl", "7", "One coefficient by Frisch-Waugh-Lovell's three steps.", _fwl,
        "[COEFFICIENT]", _at_coefficient, _next_coefficient, "coefficient",
    ),
    View("data", "8", "Each row, its fit and its residual.", _data, "[ROW]", _at_row, _next_row, "row"),
    View("r", "R", "The same model in R.", _code("r")),
    View("python", "P", "The same model in statsmodels.", _code("python")),
    View("stata", "S", "The same model in Stata.", _code("stata")),
)  # fmt: skip
VIEWS = {view.word: view for view in _ALL}
