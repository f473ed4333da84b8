"""Working for a gap restated as a percentage."""

from tutor.engine.percentages import LogPercent, Points, RelativePercent
from tutor.quiz.working.dispatch import step_for, step_of
from tutor.quiz.working.screen import Screen
from tutor.quiz.working.step import Step


@step_for.register
def _from_logs(reading: LogPercent, screen: Screen) -> Step:
    idea = "A gap in logs is the log of a ratio. Undo the log, and see how far that ratio lies from one."
    gap = step_of(reading.gap, screen, "the gap in logs")
    return Step("the percentage", reading.value, "100 × (exp({}) - 1)", (gap,), idea)


@step_for.register
def _points(reading: Points, screen: Screen) -> Step:
    idea = "A proportion is a share of one, and a percentage point is a hundredth of that."
    gap = step_of(reading.gap, screen, "the gap")
    return Step("the answer in percentage points", reading.value, "100 × {}", (gap,), idea)


@step_for.register
def _relative(reading: RelativePercent, screen: Screen) -> Step:
    idea = "A percentage sets a gap against the level from which it starts."
    parts = (step_of(reading.gap, screen, "the gap"), step_of(reading.base, screen, "the starting level"))
    return Step("the percentage", reading.value, "100 × {} / {}", parts, idea)
