"""What a search or the glossary has found."""

import re

from rich.text import Text

from tutor.course.passage import Passage
from tutor.course.search import MAX_QUERY, Hit
from tutor.render import styles
from tutor.render.prose import inline

_LEAD_IN = 24  # characters kept before the first match


def nothing_found(word: str, query: str) -> str:
    if word == "glossary":
        return "The glossary has no such term." if query.strip() else "This course has no glossary."
    if query.strip():
        return "Nothing has all of those words. Try fewer."
    return "Give some words to look for in the lessons and the glossary: search dummy trap."


def source(hit: Hit) -> Text:
    """The lesson that it is in, or that teaches it."""
    entry = hit.place.entry if hit.place else hit.term.lesson if hit.term else None
    return Text(entry.front.title if entry else "", styles.ACCENT)


def excerpt(hit: Hit, query: str) -> Text:
    """A definition whole; of a page, one line around the first match."""
    plain = " ".join(inline(Passage(hit.text)).plain.split())
    words = "|".join(map(re.escape, re.findall(r"\w+", query[:MAX_QUERY])))
    matches = list(re.finditer(rf"\b(?:{words})", plain, re.IGNORECASE)) if words else []
    line = Text(plain)
    for match in matches:
        line.stylize(styles.CAUTION, *match.span())
    if hit.term:
        also = f" Also: {', '.join(hit.term.also)}." if hit.term.also else ""
        return line.append(also, styles.MUTED)
    phrase = line.plain.lower().find(query.strip().lower())
    first = phrase if phrase >= 0 else matches[0].start() if matches else 0
    if (start := line.plain.rfind(" ", 0, max(first - _LEAD_IN, 0))) > 0:
        line = Text.assemble("…", line[start + 1 :])
    line.no_wrap, line.overflow = True, "ellipsis"
    return line
