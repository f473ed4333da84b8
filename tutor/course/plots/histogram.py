"""A pile of values, with one marked."""

from collections.abc import Sequence

import numpy as np

from tutor.course.entries import tied
from tutor.course.figure import Figure, Note, Number
from tutor.engine import readings
from tutor.engine.model import Model
from tutor.engine.shuffles import count_as_far, every_gap
from tutor.engine.summaries import Tally, binned, extent_of, group_tallies, tally
from tutor.engine.table import Vector
from tutor.values import frozen

MOST_BINS = 40


@frozen(eq=False)
class Histogram(Figure):
    """`plural` is what is counted. With `has_tails`, the bars as far from zero as the mark stand out."""

    title: str
    plural: str
    tally: Tally
    ends: tuple[float, float]
    mark: Number
    mark_name: str
    has_tails: bool = False
    notes: tuple[Note, ...] = ()

    def bins(self, most: int = MOST_BINS) -> tuple[Vector, Vector, float]:
        """Their centres, counts and width."""
        return binned(self.tally, self.ends, min(most, MOST_BINS), keeps_whole=not self.has_tails)


def outcome_histogram(model: Model) -> Histogram:
    extent = extent_of(model.frame, model.outcome)
    (everyone,) = group_tallies(model.frame, (), 1)
    mean = Number.of(model.frame.groups([]).means[0], readings.Mean(model, {}), "strong")
    return Histogram(model.outcome.name, "rows", everyone, (extent.low, extent.high), mean, "mean")


def chance_histogram(
    values: Sequence[float] | Vector, observed: Number, title: str, plural: str = "shuffles"
) -> Histogram:
    """Values that chance gave, such as gaps after shuffling, against the one observed. There may be none yet.

    The axis is centred on zero and reaches past the observed value, so it seldom moves as values pile up.
    """
    pile = np.asarray(values, dtype=float)
    reach = max(1.25 * abs(observed.value), float(np.abs(pile).max(initial=0))) or 1.0
    count = Number.of(count_as_far(pile, observed.value), tone="strong")
    as_far = Note.of(
        count, tied(f" of {len(pile):,}"), f" {plural} are at least as far from 0 as ", observed, "."
    )
    notes = (as_far,) if len(pile) else ()
    return Histogram(title, plural, tally(pile), (-reach, reach), observed, "observed", True, notes)


def every_shuffle(model: Model) -> Histogram:
    gaps = every_gap(model)
    first, second = model.groups.means
    return chance_histogram(gaps, Number.of(second - first, tone="strong"), "gap")
