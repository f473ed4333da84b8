"""The keys of a walk: which gives each word, which to offer at a step, and the help that lists them all."""

from tutor.quiz.walk import Walk
from tutor.tui.page import Key
from tutor.tui.step_view import StepView

# A letter works on a page of text. At a question, it goes into the box.
WORD_KEYS = {
    "hint": "f2",
    "solution": "f3",
    "again": "f4,a",
    "lab": "f5",
    "skip": "f6",
    "glossary": "f7,g",
    "search": "f8,slash",
    "home": "f9,q",
}


def step_keys(walk: Walk, view: StepView, way_out: str) -> list[Key]:
    """The most needed first, since a narrow screen leaves off the last."""

    def offered(word: str, key: str = "", label: str = "") -> list[Key]:
        return [(key or _key_of(word), label or word)] * (word in walk.WORDS)

    lab, back, lookups = offered("lab"), ("esc", "back"), [*offered("glossary"), *offered("search")]
    if not view.prompt:
        onward = ("enter", "more" if view.page.window.has_more else "next")
        lookups = [*offered("glossary", "g"), *offered("search", "/")]
        return [onward, back, *lab, *lookups, ("q", way_out), ("?", "help")]
    can_redraw = "hint" in walk.WORDS and walk.exercise and walk.exercise.can_redraw
    again = offered("again", label="new numbers") if can_redraw else []
    # A keyboard may have no F-keys, so help names the words. But after other text, `?` is just typed.
    home, help_ = ("f9", way_out), ("f1" if walk.is_open and view.prompt.start else "?", "help")
    if not walk.is_open:
        return [("enter", "next"), *offered("solution"), *again, *lab, back, home, help_, *lookups]
    ticking = [("space", "tick") if view.cursor else ("down", "choose")] * view.prompt.is_multiple
    aids = [*offered("hint"), *offered("solution"), *again, *lab] if "hint" in walk.WORDS else []
    return [*ticking, help_, *aids, *offered("skip"), back, home, *lookups]


def guide(walk: Walk) -> list[Key]:
    keys = {"back": "esc", "quit": "ctrl+c"}
    return [
        ("enter", "Give your answer, or go on."),
        ("up, down", "Scroll, or move among choices. pgup and pgdn always scroll."),
        ("space", "Tick the choice that the arrows are on, where several may be right."),
        ("", ""),
        ("", "Press the key or, at a question, type the word:"),
        *((f"{keys.get(word) or _key_of(word):<3} {word}", does) for word, does in walk.WORDS.items()),
        ("", ""),
        ("", "Let the box do the arithmetic: (4+6+8)/3 and 26 - 22 are answers too."),
    ]


def _key_of(word: str) -> str:
    return WORD_KEYS[word].partition(",")[0]
