"""Tables."""

from tutor.course.figure import Figure
from tutor.course.tables import data as _data
from tutor.course.tables import estimates as _estimates
from tutor.course.tables import excerpts as _excerpts
from tutor.course.tables import fwl as _fwl
from tutor.course.tables import matrices as _matrices
from tutor.engine.inference import CLASSICAL, covariance
from tutor.engine.model import Model
from tutor.engine.table import Table, Value
from tutor.errors import TutorError


def table(data: Table, *columns: str) -> Figure:
    """The data with row numbers, or the first rows if it is long: `table(data)`, `table(data, "g", "y")`."""
    return _data.table(data, columns)


def cells(m: Model, /, fitted: bool = False, **levels: list[Value]) -> Figure:
    """Each cell's size and mean: `cells(m)`. `cells(m, fitted=True)` puts the fitted values beside them.

    `cells(m, g=["a", "b"])` lists just the sizes and means at those levels.
    """
    return _excerpts.some_cells(m, levels) if levels else _data.cells(m, fitted)


def rows(m: Model) -> Figure:
    """Each row as data = prediction + residual, with the squared residuals and their sum: `rows(m)`."""
    return _data.rows(m)


def coefficients(m: Model, se: bool | str = False, only: list[str] | None = None) -> Figure:
    """The estimates and what each means: `coefficients(m)`.

    `coefficients(m, se=True)` adds standard errors, t, p and 95% intervals; `se="HC1"` names another kind.
    `coefficients(m, only=["Intercept", "g[b]"])` lists just those estimates.
    """
    if only:
        return _excerpts.some_coefficients(m, only)
    return _estimates.coefficients(m, CLASSICAL if se is True else se or None)


def printout(m: Model, program: str, footer: bool = False) -> Figure:
    """The coefficients as a program prints them: `printout(m, "r")`, or "python" (statsmodels) or "stata".

    `printout(m, "r", footer=True)` adds R's lines for R² and F. Intervals are left off, to fit the screen.
    Names are those that the program gives once the baseline or coding is set on the column itself.

    For a singular design, R prints NA and statsmodels the smallest coefficients that fit. Stata's table omits
    the column that R does, though Stata left to itself may pick another.
    """
    from tutor.course.printouts import programs

    return programs.printout(m, program.lower(), footer)


def equation(m: Model) -> Figure:
    """The fitted equation: `equation(m)`."""
    return _estimates.equation(m)


def compare(m: Model, other: Model, *more: Model) -> Figure:
    """Coefficients side by side, with changes marked, and whether the fit moved: `compare(m1, m2)`."""
    models = (m, other, *more)
    if len(models) > _estimates.MOST_MODELS:
        raise TutorError(f"compare takes at most {_estimates.MOST_MODELS} models", "Make two comparisons.")
    return _estimates.compare(models)


def anova(m: Model) -> Figure:
    """Sums of squares, and an F test of each whole term: `anova(m)`."""
    return _estimates.anova(covariance(m))


def design(m: Model) -> Figure:
    """The design matrix and its dependences: `design(m)`. Equal rows collapse, with a count."""
    return _matrices.design(m)


def codes(m: Model, factor: str, weights: bool = False) -> Figure:
    """A factor's codes: `codes(m, "g")`. `codes(m, "g", weights=True)` adds the weights that they imply."""
    return _matrices.codes(m, factor, weights)


def algebra(m: Model) -> Figure:
    """X'X, its inverse, X'y and b, in fractions where they are exact: `algebra(m)`."""
    return _matrices.algebra(m)


def fwl(m: Model, name: str) -> Figure:
    """A coefficient rebuilt by Frisch-Waugh-Lovell's three steps, with the residuals: `fwl(m, "d")`."""
    return _fwl.fwl(m, name)
