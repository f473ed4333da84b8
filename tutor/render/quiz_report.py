"""The report at the end of a quiz."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import Group, RenderableType
from rich.text import Text

from tutor.quiz.steps import Finding, Report
from tutor.render import styles
from tutor.render.layout import Hanging


def report(done: Report) -> Iterator[RenderableType]:
    yield Text(done.conclusion, styles.HEADING)
    findings = sorted(done.findings, key=lambda finding: finding.number)
    if missed := [finding for finding in findings if not finding.is_right]:
        lessons = (list(same) for _, same in groupby(missed, lambda finding: finding.number))
        yield Group(Text(done.for_misses, styles.STRONG), *map(_lesson, lessons))
    by_concept: dict[str, list[bool]] = {}
    for finding in findings:
        by_concept.setdefault(finding.concept, []).append(finding.is_right)
    bands = (("✓ Right:", styles.GOOD), ("◐ Partly:", styles.CAUTION), ("✗ Missed:", styles.BAD))
    rows = [
        Hanging(Text(f"  {label:<10}", style), Text(", ".join(concepts)))
        for band, (label, style) in enumerate(bands)
        if (concepts := [_counted(*pair) for pair in by_concept.items() if _band(pair[1]) == band])
    ]
    yield Group(Text("By concept", styles.STRONG), *rows)


def _lesson(missed: Sequence[Finding]) -> RenderableType:
    concepts = ", ".join(dict.fromkeys(finding.concept for finding in missed))
    text = Text.assemble(missed[0].entry.front.title, (f" ({concepts})", styles.MUTED))
    return Hanging(Text(f"  {missed[0].number:>2} ", styles.ACCENT), text)


def _band(rights: Sequence[bool]) -> int:
    return 0 if all(rights) else 1 if any(rights) else 2


def _counted(concept: str, rights: Sequence[bool]) -> str:
    return f"{concept} ({sum(rights)} of {len(rights)})" if rights[1:] else concept
