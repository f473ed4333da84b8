"""A course's lessons and a learner's standing in them."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from tutor.hosting import is_hosted
from tutor.quiz.standing import Overview, Standing
from tutor.render import styles
from tutor.render.layout import Hanging, Spread, meter

_ELSEWHERE = (
    '\nOn your own file: tutor practice DATA.csv "y ~ group"\nIn another course: tutor practice FOLDER'
)
_STATES = {
    "finished": ("✓", styles.GOOD),
    "started": ("◐", styles.ACCENT),
    "known": ("~", styles.MUTED),
    "new": (" ", styles.MUTED),
}


def state_mark(standing: Standing) -> Text:
    return Text(*_STATES[standing.state])


def duration(minutes: int | None) -> str:
    """To the nearest hour, once minutes would be hard to picture.

    >>> duration(78), duration(350), duration(None)
    ('78 min', '6 hours', '')
    """
    return "" if not minutes else f"{minutes} min" if minutes < 120 else f"{round(minutes / 60)} hours"


def score(standing: Standing) -> Text:
    minutes = Text(f"{duration(standing.entry.front.minutes)}  ", styles.MUTED)
    points = (f"{standing.earned:>2}/{standing.possible:<2}", "" if standing.earned else styles.MUTED)
    bar = Text.assemble(meter(standing.earned, standing.possible), " ", points)
    return Text.assemble(minutes, bar if standing.possible else " " * bar.cell_len)


def nothing_to_review(overview: Overview) -> Text:
    return Text.assemble(
        ("Nothing to review yet.", styles.STRONG),
        f" Review brings back questions that you have met, so begin with a lesson:"
        f" {overview.current.entry.front.title}.",
        "" if is_hosted() else _ELSEWHERE,
    )


def points_by_lesson(overview: Overview) -> Group:
    rows = (
        Spread(Text(f"  {one.entry.front.title} ") + state_mark(one), score(one))
        for one in overview.standings
    )
    return Group(Text("Lessons", styles.HEADING), *rows)


def listing(stops: Sequence[Standing]) -> list[RenderableType]:
    """A line for each, in words alone, with the id that opens it."""
    width = max(len(standing.entry.id) for standing in stops)
    done = {standing.entry.id for standing in stops if standing.is_done}
    lines: list[RenderableType] = []
    part = ""
    for before, standing in zip([None, *stops], stops, strict=False):
        front = standing.entry.front
        if front.part and front.part != part:
            lines.append(Text(part := front.part, styles.STRONG))
        if standing.started:
            state = standing.state + f", {standing.earned}/{standing.possible}" * bool(standing.possible)
        else:
            state = "known" if standing.is_known else duration(front.minutes) or "new"
            unmet = [name for name in front.requires if name not in done]
            # That a lesson follows the one above it goes without saying.
            if unmet and not (standing.is_known or (before and unmet == [before.entry.id])):
                state += f", after {' and '.join(unmet)}"
        name = Text(f"{'' if standing.is_quiz else '  '}{standing.entry.id}".ljust(width + 4), styles.ACCENT)
        lines.append(Hanging(name, Text.assemble(front.title, (f" ({state})", styles.MUTED))))
    return lines
