"""Plots."""

# Each kind is imported when it is first used, since a lesson's first page must not wait for them all.

from tutor.course.figure import Figure
from tutor.engine.model import Model


def plot(m: Model) -> Figure:
    """The data with the model drawn on it: `plot(m)`."""
    from tutor.course.plots.groups import group_plot

    return group_plot(m)
