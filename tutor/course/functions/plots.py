"""Plots."""

# Each kind is imported when it is first used, since a lesson's first page must not wait for them all.

from tutor.course.figure import Figure
from tutor.engine.inference import CLASSICAL
from tutor.engine.model import Model


def plot(m: Model) -> Figure:
    """The data with the model drawn on it: `plot(m)`.

    One factor gives groups, with the coefficients as arrows. Two give interaction lines, with the additive
    guess and its miss. A numeric predictor gives a scatter, with a line for each group.
    """
    if m.measures:
        from tutor.course.plots.scatter import scatter_plot

        return scatter_plot(m)
    if len(m.factors) == len(m.groupings) == 2:
        from tutor.course.plots.interaction import fits_as_lines, interaction_plot

        if fits_as_lines(m):
            return interaction_plot(m)
    from tutor.course.plots.groups import group_plot

    return group_plot(m)


def residuals(m: Model) -> Figure:
    """Each row's residual, as a stick from its prediction: `residuals(m)`. At most 12 are drawn."""
    from tutor.course.plots.sticks import residual_sticks

    return residual_sticks(m)


def fwl_plot(m: Model, name: str) -> Figure:
    """What the controls leave of the outcome, against what they leave of one column: `fwl_plot(m, "d")`."""
    from tutor.course.plots.scatter import partial_plot

    return partial_plot(m, name)


def intervals(m: Model, se: str = CLASSICAL) -> Figure:
    """The 95% interval of each coefficient but the intercept: `intervals(m)`, `intervals(m, "HC1")`."""
    from tutor.course.plots.intervals import interval_plot

    return interval_plot(m, se)


def histogram(m: Model) -> Figure:
    """The outcome's distribution, with its mean: `histogram(m)`."""
    from tutor.course.plots.histogram import outcome_histogram

    return outcome_histogram(m)


def shuffles(m: Model) -> Figure:
    """The gap under every way of dealing two labels to a few rows, against the real one: `shuffles(m)`."""
    from tutor.course.plots.histogram import every_shuffle

    return every_shuffle(m)
