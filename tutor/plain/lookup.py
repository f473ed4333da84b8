"""The glossary and search, line by line."""

from rich.console import Group
from rich.text import Text

from tutor.course.search import Index, Place
from tutor.plain.line import Dialogue
from tutor.render import lookup, styles
from tutor.render.layout import Hanging

MOST_TERMS, MOST_FOUND = 3, 8


def look_up(index: Index, terminal: Dialogue, word: str, query: str) -> Place | None:
    """Print what is found. After a search, someone at a terminal may pick a page to open."""
    is_search = word == "search"
    hits = index.search(query) if is_search else index.define(query)
    if not hits:
        terminal.say(lookup.nothing_found(word, query))
        return None
    if not query:
        terminal.say(", ".join(hit.title for hit in hits) + ".", "Type glossary and a term for its meaning.")
        return None
    shown = hits[: MOST_FOUND if is_search else MOST_TERMS]
    for number, hit in enumerate(shown, 1):
        source = lookup.source(hit)
        head = Text.assemble((hit.title, styles.STRONG), ", in " if source else "", source)
        terminal.say(Hanging(Text(f"{number}. " * is_search), Group(head, lookup.excerpt(hit, query))))
    if rest := len(hits) - len(shown):
        terminal.say(f"And {rest} more. Add a word to find fewer.")
    if not (is_search and terminal.is_live):
        return None
    picked = terminal.ask("A number opens that page, and Enter goes back: ")
    hits_by_number = {str(number): hit for number, hit in enumerate(shown, 1)}
    return index.place_of(hits_by_number[picked]) if picked in hits_by_number else None
