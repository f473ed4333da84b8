"""A course's lessons and a learner's standing in them."""

from rich.console import Group
from rich.text import Text

from tutor.quiz.standing import Overview, Standing
from tutor.render import styles
from tutor.render.layout import Spread, meter

_STATES = {"finished": ("✓", styles.GOOD), "started": ("◐", styles.ACCENT), "new": (" ", styles.MUTED)}


def state_mark(standing: Standing) -> Text:
    return Text(*_STATES[standing.state])


def score(standing: Standing) -> Text:
    minutes = standing.entry.front.minutes
    points = f"{standing.earned:>2}/{standing.possible:<2}"
    return Text.assemble(
        (f"{minutes} min  " if minutes else "", styles.MUTED),
        meter(standing.earned, standing.possible),
        " ",
        (points, "" if standing.earned else styles.MUTED),
    )


def advice(overview: Overview, standing: Standing) -> str:
    unmet = [entry.front.title for entry in overview.unmet(standing)]
    return f"Best after: {'; '.join(unmet)}." if unmet else ""


def nothing_to_review(overview: Overview) -> Text:
    return Text.assemble(
        ("Nothing to review yet.", styles.STRONG),
        f" Review brings back questions that you have met, so begin with a lesson:"
        f" {overview.current.entry.front.title}.\n",
        'On your own file: tutor practice DATA.csv "y ~ group"\n',
        "In another course: tutor practice FOLDER",
    )


def points_by_lesson(overview: Overview) -> Group:
    rows = (
        Spread(Text(f"  {one.entry.front.title} ") + state_mark(one), score(one))
        for one in overview.standings
    )
    return Group(Text("Lessons", styles.HEADING), *rows)


def listing(overview: Overview) -> list[Text]:
    """A line for each lesson, in words alone, with the id that opens it."""
    width = max(len(standing.entry.id) for standing in overview.standings)
    lines, part = [], ""
    for standing in overview.standings:
        front = standing.entry.front
        if front.part and front.part != part:
            lines.append(Text(part := front.part, styles.STRONG))
        fresh = f"{front.minutes} min" if front.minutes else "new"
        state = f"{standing.state}, {standing.earned}/{standing.possible}" if standing.started else fresh
        name = (standing.entry.id.ljust(width), styles.ACCENT)
        lines.append(Text.assemble("  ", name, f"  {front.title} ", (f"({state})", styles.MUTED)))
    return lines
