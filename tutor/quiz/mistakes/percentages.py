"""Mistakes about percentages, of a log outcome or of a proportion."""

from tutor.engine.percentages import LogPercent, Points, RelativePercent, is_proportion
from tutor.engine.quantity import Quantity
from tutor.engine.quantity_shape import one_level
from tutor.quiz.mistakes.catalogue import rule
from tutor.quiz.mistakes.key import Key, Slip, Slips
from tutor.quiz.mistakes.wording import label


@rule("Misreading a gap in logs as a percentage", "The percentage is 100 × (exp(b) - 1).", rank=20)
def log_points_as_percent(key: Key) -> Slips:
    """For a log outcome's percentage: 100b, 100·exp(b), or the opposite percentage with its sign turned."""
    if isinstance(percent := key.reading, LogPercent):
        gap = percent.gap.value
        yield Slip(100 * gap, "100 times the gap in logs", "That is close only for small gaps. Undo the log.")
        pointer = "How far is that from 100%?"
        yield Slip(100 + key.value, "one geometric mean as a percentage of the other", pointer)
        pointer = "The two directions start from different bases. Turn the gap round before you undo the log."
        yield Slip(
            -percent.restate(-gap), "the opposite comparison's percentage, with its sign turned", pointer
        )
        yield Slip(gap, "the gap in logs", "Undo the log, then make it a percentage.")


@rule(
    "Mixing up percentages and percentage points",
    "A gap between proportions is in percentage points.",
    rank=30,
)
def points_as_percent(key: Key) -> Slips:
    """For a gap between proportions: the relative change in place of percentage points, or the reverse."""
    reading = key.reading
    if isinstance(reading, RelativePercent):
        what = "in percentage points" if is_proportion(key.model) else "times 100"
        yield Slip(100 * reading.gap.value, f"the gap {what}", "How large is that beside where it starts?")
        yield Slip(100 + key.value, "one as a percentage of the other", "How far is that from 100%?")
    elif isinstance(reading, Points):
        yield Slip(reading.gap.value, "the gap as a proportion", "A percentage point is a hundredth.")
        yield from _relative(reading.gap, 100)
    elif key.gap and is_proportion(key.model):
        yield Slip(
            100 * key.value, "the gap in percentage points", "Give it in the outcome's own units, 0 to 1."
        )
        yield from _relative(key.quantity, 1)


def _relative(quantity: Quantity, scale: float) -> Slips:
    if not (gap := Key(quantity, {}).gap):
        return
    start = gap.shape.at({gap.groups: one_level(gap.groups, gap.minus)})
    if base := gap.groups.means[gap.minus] if gap.shape.controls else start.value:
        equals = f"the gap relative to the rate for {label(start.model, gap.groups, gap.minus)}"
        pointer = "A gap between proportions is a plain difference, not a relative change."
        yield Slip(scale * quantity.value / base, equals, pointer)
