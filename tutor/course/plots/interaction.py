"""Two factors: one along the axis, and a line for each level of the other."""

import numpy as np

from tutor.course import entries
from tutor.course.figure import Figure, Note, Number, Part
from tutor.engine import readings
from tutor.engine.model import Model
from tutor.engine.table import Indices, Matrix, Value, Vector
from tutor.engine.variables import Factor
from tutor.values import frozen

MOST_LINES = 5
MOST_STOPS = 12
MOST_GUESSES = 4
MOST_VALUES_WRITTEN = 8


@frozen(eq=False)
class Guess(Part):
    """Where a cell would be without the product term. A question leaves out `worked`, which says so."""

    value: float
    miss: Note
    worked: Note


@frozen(eq=False)
class Stop(Part):
    """One cell. `mean` is given only if the fit may miss it."""

    fitted: Number
    mean: Number | None = None
    guess: Guess | None = None
    is_empty: bool = False


@frozen(eq=False)
class Series(Part):
    label: str
    stops: tuple[Stop, ...]


@frozen(eq=False)
class InteractionPlot(Figure):
    title: str
    factor: str
    levels: tuple[str, ...]
    series: tuple[Series, ...]

    @property
    def stops(self) -> list[Stop]:
        return [stop for series in self.series for stop in series.stops]

    @property
    def marked_values(self) -> list[float]:
        return [one.value for stop in self.stops for one in (stop.fitted, stop.mean, stop.guess) if one]

    @property
    def has_few_stops(self) -> bool:
        """Whether each can have its value written beside it."""
        return len(self.stops) <= MOST_VALUES_WRITTEN


def _roles(model: Model) -> tuple[Factor, Factor]:
    """The factor along the axis, and the one with the fewer levels, which makes the lines."""
    along, lines = sorted(model.factors, key=lambda factor: -len(factor.levels))
    return along, lines


def fits_as_lines(model: Model) -> bool:
    """Whether the lines are few and short enough, and have a value at every stop."""
    along, lines = _roles(model)
    if len(along.levels) > MOST_STOPS or len(lines.levels) > MOST_LINES:
        return False
    return all(model.solution.identifies(row) for row in _every_cell(model)[1])


def _every_cell(model: Model) -> tuple[Indices, Matrix]:
    """Each cell's levels, line by line, and its row of the design."""
    along, lines = _roles(model)
    cells = np.indices((len(lines.levels), len(along.levels))).reshape(2, -1)
    return cells.T, model.design.rows({lines: cells[0], along: cells[1]}, cells.shape[1])


def interaction_plot(model: Model) -> InteractionPlot:
    along, lines = _roles(model)
    groups = model.frame.groups([lines, along])
    found = {(line, stop): group for group, (line, stop) in enumerate(groups.levels.tolist())}
    cells, rows = _every_cell(model)
    products = rows * _is_product(model)
    has_guesses = np.count_nonzero(products.any(axis=1)) <= MOST_GUESSES

    stops = []
    for (line, stop), row, product in zip(cells.tolist(), rows, products, strict=True):
        at: dict[str, Value] = {along.name: along.levels[stop], lines.name: lines.levels[line]}
        fitted, group = entries.prediction(model, at, row), found.get((line, stop))
        mean = None if group is None else Number.of(groups.means[group], readings.Mean(model, at))
        place = f"{along.labels[stop]} & {lines.labels[line]}"
        guess = _guess(model, place, row, product) if has_guesses and product.any() else None
        if mean and model.fits_every_mean:
            stops.append(Stop(mean, guess=guess))
        else:
            stops.append(Stop(fitted, mean, guess, mean is None))
    size = len(along.levels)
    series = (Series(label, tuple(stops[i * size : (i + 1) * size])) for i, label in enumerate(lines.labels))
    title = f"{'mean' if model.fits_every_mean else 'fitted'} {model.outcome.name}"
    return InteractionPlot(title, along.name, along.levels, tuple(series))


def _is_product(model: Model) -> Vector:
    """1 for the columns of the product term, if both factors also enter alone: it is what they miss."""
    sizes = [len(block.parts) for block in model.design.blocks]
    both_enter_alone = sizes.count(1) == 2
    marks = [both_enter_alone and size == 2 for size in sizes]
    return np.repeat(marks, [len(block.columns) for block in model.design.blocks]).astype(float)


def _guess(model: Model, place: str, row: Vector, product: Vector) -> Guess | None:
    if not model.solution.identifies(product):
        return None
    guess, miss = entries.combined(model, row - product), entries.step(model, product)
    worked = Note.of(f"Additive guess for {place}: ", guess, ", off by ", *miss.pieces, ".", explains=True)
    return Guess(guess.value, miss, worked)
