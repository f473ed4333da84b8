"""What a learner knows of each concept, and the mistakes that they keep making."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from tutor.quiz.mastery import LEVELS, SHAKY, Concept, Mastery
from tutor.quiz.mistakes.catalogue import correction_of
from tutor.render import styles
from tutor.render.layout import Hanging, Spread, meter

_LEVEL_WIDTH = max(map(len, LEVELS))
_GROWTH = "A concept grows when you get it right on different days, without hints."


def mastery_report(known: Mastery, in_words: bool = False) -> Iterator[RenderableType]:
    """A section for the recurring mistakes, and one for the concepts. `in_words` suits a screen reader."""
    if known.mistakes:
        yield Group(
            Text("Mistakes that recur", styles.HEADING), *(_mistake(*pair) for pair in known.mistakes)
        )
    heading = Text("Concepts", styles.HEADING)
    if not known.concepts:
        yield Group(heading, "None yet. They appear here as you answer questions.")
        return
    rows = ((_sentence if in_words else _row)(concept, known) for concept in known.concepts)
    legend = Spread(heading, Text("first tries  review     ", styles.MUTED))
    yield Group(heading if in_words else legend, *rows, Text(_GROWTH, styles.MUTED))


def _mistake(name: str, times: int) -> RenderableType:
    correction = correction_of(name)
    title = Text.assemble((correction.mistake, styles.STRONG), (f" ({times} times)", styles.MUTED))
    return Hanging(Text("  - "), Group(title, *filter(None, [correction.remedy])))


def _row(concept: Concept, known: Mastery) -> RenderableType:
    when = known.when(concept.due) if concept.questions else "-"
    return Spread(
        Text(f"  {concept.name}"),
        Text.assemble(
            meter(concept.strength, len(LEVELS), 2 * len(LEVELS)),
            (f" {concept.level:<{_LEVEL_WIDTH}}", styles.CAUTION if concept.level == SHAKY else ""),
            f"  {concept.right:>2}/{concept.asked:<2}  ",
            (f"{when:<11}", styles.CAUTION if when == "now" else styles.MUTED),
        ),
    )


def _sentence(concept: Concept, known: Mastery) -> RenderableType:
    due = f"; due {known.when(concept.due)}" if concept.questions else ""
    said = f": {concept.level}; {concept.right} of {concept.asked} right first time{due}"
    return Hanging(Text("  "), Text.assemble((concept.name, styles.ACCENT), said))
