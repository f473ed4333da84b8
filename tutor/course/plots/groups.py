"""Groups along one axis, with the coefficients drawn on the data."""

from dataclasses import replace

from tutor.course import entries
from tutor.course.figure import Figure, Note, Number, Part
from tutor.engine import readings
from tutor.engine.comparison import cell_weights
from tutor.engine.contrasts import as_contrast, as_deviation, as_side
from tutor.engine.frame import Groups
from tutor.engine.model import Model
from tutor.engine.numbers import same, show_fraction, show_sum
from tutor.engine.summaries import Extent, Tally, extent_of, group_tallies
from tutor.engine.table import Vector, zeroed
from tutor.values import frozen

MOST_GROUPS = 60
MOST_LISTED = 8
MOST_DOTS = 30


@frozen(eq=False)
class Arrow(Part):
    """From `start` to its group's centre. With no start the coefficient is that centre itself.

    An implied arrow belongs to no one coefficient: it is what the others leave for the omitted level.
    """

    label: Note
    start: float | None
    origin: str = ""
    is_implied: bool = False


@frozen(eq=False)
class Group(Part):
    label: str
    tally: Tally
    centre: Number
    arrow: Arrow | None = None


@frozen(eq=False)
class Reference(Part):
    """The intercept, as a line across every group."""

    value: float
    label: Note
    meaning: Note

    def __str__(self) -> str:
        return f"{self.label}, the {self.meaning}" if str(self.meaning) else str(self.label)


@frozen(eq=False)
class GroupPlot(Figure):
    """`centres` says whether the groups' centres are their means or the model's predictions."""

    outcome: str
    extent: Extent
    centres: str
    groups: tuple[Group, ...]
    reference: Reference | None
    notes: tuple[Note, ...]

    @property
    def marked_values(self) -> list[float]:
        """The centres, the starts of the arrows, and the intercept."""
        starts = [g.arrow.start for g in self.groups if g.arrow and g.arrow.start is not None]
        reference = [self.reference.value] if self.reference else []
        return [*(group.centre.value for group in self.groups), *starts, *reference]

    @property
    def has_few_rows(self) -> bool:
        """Whether each row can have a dot of its own."""
        return all(group.tally.counts.sum() <= MOST_DOTS for group in self.groups)


def group_plot(model: Model) -> GroupPlot:
    groups, count = model.groups, min(len(model.groups), MOST_GROUPS)
    fitted = model.fitted_means(groups)
    known = [column for column in range(min(len(model.names), MOST_GROUPS)) if model.is_identified(column)]
    weights = {column: cell_weights(model, model.unit(column)).weights for column in known}
    origin = weights.pop(0, None) if model.formula.intercept else None

    arrows: dict[int, Arrow] = {}
    undrawn = []
    for column, own in weights.items():
        match _arrow(model, column, own, origin, groups, fitted):
            case (group, arrow) if group < count and group not in arrows:
                arrows[group] = arrow
            case _:
                undrawn.append(column)
    if origin is not None and not undrawn and len(arrows) == len(groups) - 1 < MOST_LISTED:
        arrows |= _implied(model, arrows)

    is_mean = model.fits_every_mean
    centres = [
        entries.group_mean(model, groups, group)
        if is_mean
        else Number.of(fitted[group], readings.Prediction(model, groups.where(group)))
        for group in range(count)
    ]
    tallies = group_tallies(model.frame, model.factors, MOST_GROUPS)
    return GroupPlot(
        model.outcome.name,
        extent_of(model.frame, model.outcome),
        "mean" if is_mean else "fitted",
        tuple(Group(groups.label(g), tallies[g], centres[g], arrows.get(g)) for g in range(count)),
        None if origin is None else _reference(model, origin, groups),
        (*_notes(model, undrawn), *entries.left_out(count, len(groups), "groups")),
    )


def _reference(model: Model, weights: Vector, groups: Groups) -> Reference:
    side = as_side(weights, groups) if weights.any() else None
    if side is None or not side.is_everyone:
        meaning = ""
    else:
        meaning = "sample mean" if side.by_size or side.is_single else "mean of group means"
    return Reference(float(model.estimates[0]), entries.named(model, 0), Note.of(meaning, explains=True))


def _arrow(
    model: Model, column: int, weights: Vector, origin: Vector | None, groups: Groups, fitted: Vector
) -> tuple[int, Arrow] | None:
    """The group that a coefficient leads to, and the way there, as its weights on the means have it."""
    if not weights.any() or not model.fits_every_mean:
        return None
    if (
        origin is not None
        and (end := as_side(zeroed(origin + weights, below=1e-9), groups))
        and end.is_single
    ):
        return end.levels[0], Arrow(
            entries.named(model, column, is_step=True), float(model.estimates[0]), "b₀"
        )
    if model.constraints:
        return None
    if (end := as_side(weights, groups)) and end.is_single:
        return end.levels[0], Arrow(entries.named(model, column), None)
    contrast = as_deviation(weights, groups) or as_contrast(weights, groups)
    if contrast is None or not contrast.plus.is_single:
        return None
    if not same(1 / contrast.scale, round(1 / contrast.scale)):
        return None  # a trend may happen to weigh just two groups, but it is no step between them
    group, step = contrast.plus.levels[0], float(model.estimates[column]) / contrast.scale
    label = entries.named(model, column, is_step=True)
    if not same(contrast.scale, 1):
        number = entries.estimate(model, column)
        multiple = replace(Number.of(step, tone="strong"), reveals=(number.quantity,))
        times = f"{show_fraction(1 / contrast.scale)} × {entries.symbol(model, column)} = "
        label = Note.of(entries.tied(times), entries.signed(multiple))
    return group, Arrow(label, float(fitted[group]) - step, str(contrast.minus))


def _implied(model: Model, arrows: dict[int, Arrow]) -> dict[int, Arrow]:
    """Under effect coding the omitted level is reached by all the coefficients together."""
    (group,) = set(range(len(model.groups))) - arrows.keys()
    row = model.design_row(model.groups.where(group))
    if not row[1:].any() or any(arrow.origin != "b₀" for arrow in arrows.values()):
        return {}
    terms = [(float(row[column]), entries.symbol(model, column)) for column in range(1, len(row))]
    label = Note.of(show_sum(terms, times=" "), explains=True)
    return {group: Arrow(label, float(model.estimates[0]), "b₀", is_implied=True)}


def _notes(model: Model, undrawn: list[int]) -> list[Note]:
    notes = []
    if undrawn and len(undrawn) <= MOST_LISTED:
        pieces = [piece for column in undrawn for piece in (", ", *entries.named(model, column).pieces)]
        notes.append(Note.of("Not drawn: ", *pieces[1:], ".", tone="muted"))
    if len(model.solution.null):
        notes.append(Note.of("Coefficients that are not identified are not drawn.", tone="caution"))
    return notes
