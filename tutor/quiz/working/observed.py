"""Working for what is read straight from the data: means and counts."""

from dataclasses import replace

import numpy as np

from tutor.engine import readings
from tutor.engine.variables import level_text
from tutor.quiz.working.dispatch import step_for
from tutor.quiz.working.means import average, pooled, rows_at
from tutor.quiz.working.printed import from_printed
from tutor.quiz.working.screen import MEANS, Screen
from tutor.quiz.working.step import MOST_TERMS, Step, datum, summed


@step_for.register
def _mean(reading: readings.Mean, screen: Screen) -> Step:
    model, name, cells = reading.model, reading.name, _cells_of(reading)
    idea = "A mean is the sum of the outcomes, divided by the number of rows."
    if len(cells) == 1 and screen.gives(reading, "cells"):
        return screen.look_up(reading, *MEANS).saying("The group means are given, so you need no rows.")
    if screen.lists_rows(model):
        rows = f"the rows for {reading.place}" if reading.at else "every row"
        values = model.outcome.values[rows_at(model, reading.at)]
        return average(name, values).saying(idea, f"Use {model.outcome.name} in {rows}.")
    if len(cells) == 1 and model.fits_every_mean:
        row = model.design_row({**model.groups.where(cells[0])})
        if step := from_printed(name, model, row, screen.printed_models(model), screen):
            return step.saying(
                "This model predicts each group's own mean, so its coefficients give the means back."
            )
    if len(cells) > 1 and not screen.gives(reading):
        idea = "Every row counts once, so each group's mean counts as many times as the group has rows."
        return pooled(name, model, cells, screen).saying(idea)
    return screen.look_up(reading, *(MEANS if len(cells) == 1 else ())).saying(idea)


@step_for.register
def _count(reading: readings.Count, screen: Screen) -> Step:
    model, cells = reading.model, _cells_of(reading)
    if 1 < len(cells) <= MOST_TERMS and screen.source("cells", "design"):
        sizes = [datum(model.groups.sizes[cell], f"the size of {model.groups.label(cell)}") for cell in cells]
        return summed(reading.name, reading.value, "{}", zip(sizes)).saying("Add up the sizes of the groups.")
    idea = f"Count the rows{f' for {reading.place}' if reading.at else ''}."
    detail = "Leave out any row with a missing value." if model.dropped else ""
    return replace(screen.look_up(reading, "cells", "design"), is_exact=True).saying(idea, detail)


def _cells_of(reading: readings.OfRows) -> list[int]:
    """The model's cells that hold the reading's rows; none, if the rows are picked by some other column."""
    groups = reading.model.groups
    places = {factor.name: place for place, factor in enumerate(groups.factors)}
    is_inside = np.full(len(groups), reading.at.keys() <= places.keys())
    for name in reading.at.keys() & places.keys():
        level = groups.factors[places[name]].levels.index(level_text(reading.at[name]))
        is_inside &= groups.levels[:, places[name]] == level
    return [int(cell) for cell in np.flatnonzero(is_inside)]
