"""A lesson's content, its questions, and what the tutor says back."""

from collections.abc import Iterable, Iterator, Sequence
from string import ascii_lowercase

from rich.console import Group, RenderableType
from rich.style import Style
from rich.text import Text

from tutor.course.figure import Beside, Figure
from tutor.course.invitation import Invitation
from tutor.course.passage import Passage
from tutor.course.scope import Content
from tutor.quiz.feedback import Feedback, Tone
from tutor.quiz.mistakes.catalogue import correction_of
from tutor.quiz.steps import Outcome, Report, Summary
from tutor.render import styles
from tutor.render.layout import Hanging, Spread, meter, spaced
from tutor.render.prose import prose
from tutor.render.quiz_report import report

_TONES = {
    Tone.CORRECT: ("✓ ", styles.GOOD),
    Tone.WRONG: ("✗ ", styles.BAD),
    Tone.UNMARKED: ("! ", styles.CAUTION),
    Tone.HELP: ("» ", styles.HEADING),
    Tone.NOTE: ("» ", styles.HEADING),
}
OUTCOMES: dict[Outcome, tuple[str, Style]] = {
    Outcome.EARNED: ("●", styles.GOOD),
    Outcome.LATER: ("◐", styles.CAUTION),
    Outcome.SHOWN: ("×", styles.MUTED),
    Outcome.MISSED: ("×", styles.BAD),
    Outcome.SKIPPED: ("-", styles.MUTED),
    Outcome.UNTRIED: ("○", styles.MUTED),
}


def content(parts: Iterable[Content], described: bool = False) -> Iterator[RenderableType]:
    """With `described`, each plot is followed by a sentence that says what it shows."""
    for part in parts:
        if isinstance(part, Passage):
            yield prose(part)
            continue
        if isinstance(part, Invitation):
            yield _call_out(part, "Type lab to open it." if described else "Press F5, or type lab.")
            continue
        from tutor.render.figures import describe, draw

        yield draw(part)
        if described and (sentence := describe(part)):
            yield Text(sentence)


def _call_out(invitation: Invitation, how: str) -> RenderableType:
    text = Text.assemble(("Try it in the lab. ", styles.HEADING), f"{invitation} ", (how, styles.STRONG))
    return Hanging(Text("┃ ", styles.ACCENT), text, repeat=True)


def given(figures: Sequence[Figure]) -> list[Content]:
    """A question's figures stand side by side where they fit, to leave room for the question."""
    return [Beside(tuple(figures))] if figures else []


def options(texts: Sequence[Passage], picked: str = "", cursor: str | None = None) -> Group:
    """Choices by letter, with those whose letters are in `picked` marked.

    With a `cursor`, which is a letter or empty, each has a box to tick.
    """
    rows = []
    for letter, text in zip(ascii_lowercase, texts, strict=False):
        is_picked = letter in picked
        pointer = "▶" if letter in (picked if cursor is None else cursor) else " "
        box = "" if cursor is None else "[x] " if is_picked else "[ ] "
        label = Text(f"{pointer} {box}{letter}) ", styles.HEADING if is_picked else styles.ACCENT)
        rows.append(Hanging(label, prose(text), styles.STRONG if is_picked else None))
    return Group(*rows)


def feedback(said: Feedback, symbol: bool = True) -> RenderableType:
    """The verdict and its message. The caller places `said.detail`."""
    mark, style = _TONES[said.tone]
    body = prose(said.message or Passage(""), lead=Text(said.lead, style) if said.lead else None)
    if said.span:
        line, carets = said.span.underlined()
        body = Group(body, Text(f"  {line}", no_wrap=True), Text(f"  {carets}", style, no_wrap=True))
    return Hanging(Text(mark, style), body) if symbol else body


def summary(done: Summary) -> RenderableType:
    if not done.results:
        return Text("That is the end. There were no questions.")
    parts = list(report(done) if isinstance(done, Report) else _results(done))
    if done.mistakes:
        counted = (
            correction_of(name).mistake + (f" ({count} times)." if count > 1 else ".")
            for name, count in done.mistakes
        )
        parts.append(Text.assemble(("Watch for: ", styles.STRONG), " ".join(counted)))
    if done.closing:
        parts.append(Text(done.closing))
    return spaced(parts)


def _results(done: Summary) -> Iterator[RenderableType]:
    possible = len(done.results)
    yield Text.assemble(
        (f"{done.earned} of {possible} {done.unit}", styles.STRONG), "  ", meter(done.earned, possible, 20)
    )
    rows: list[RenderableType] = []
    for result in done.results:
        mark, style = OUTCOMES[result.outcome]
        left = Text.assemble(
            (mark, style), " ", in_words(result.question), ("  " + result.heading, styles.MUTED)
        )
        rows.append(Spread(left, Text(result.outcome.value, style + Style(bold=False))))
    yield Group(*rows)


def in_words(name: str) -> str:
    return name.replace("-", " ").replace("_", " ")
