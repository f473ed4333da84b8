"""Reading which of some lettered options a reply means."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from string import ascii_lowercase

from tutor.quiz.problem import UnmarkableError

_LABEL = re.compile(r"^\(?[a-zA-Z][.):] *")


def find_option(reply: str, texts: Sequence[str]) -> int | None:
    """An option, by its letter or its text.

    >>> [find_option(reply, ["The `intercept`", "A"]) for reply in ("(b)", "the intercept.", "A", "slope")]
    [1, 0, 1, None]
    """
    letters = list(ascii_lowercase[: len(texts)])
    # A capital that is exactly a choice's text, as where the groups are A and B, means that text.
    is_text = reply.isupper() and reply in map(_unmarked, texts)
    if (letter := reply.lower().strip("().: ")) in letters and not is_text:
        return letters.index(letter)
    for spelling in (str.strip, _unmarked, _bare):
        for typed in (reply, _LABEL.sub("", reply)):
            found = [index for index, text in enumerate(texts) if spelling(text) == spelling(typed)]
            if len(found) == 1:
                return found[0]
    return None


def letters_of(indices: Iterable[int]) -> str:
    return "".join(ascii_lowercase[index] for index in sorted(indices))


def picker(read: Callable[[str], Iterable[int]]) -> Callable[[str], str]:
    """A prompt's `picks`: what a half-typed reply would pick, which is nothing if it cannot be read."""

    def picks(reply: str) -> str:
        try:
            return letters_of(read(reply.strip())) if reply.strip() else ""
        except UnmarkableError:
            return ""

    return picks


def _unmarked(text: str) -> str:
    return text.replace("`", "")


def _bare(text: str) -> str:
    """Text as someone would type it: without markup, case, odd spacing or a full stop."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("’", "'")
    return " ".join(re.sub(r"[`*_$\\{}]", "", text).split()).rstrip(".")
