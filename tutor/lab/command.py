"""What a move, a view and a game's control have in common: a word, a key, and an effect on the state."""

import re
from collections.abc import Callable, Mapping
from dataclasses import field
from typing import Literal

from tutor.engine.syntax import NAME
from tutor.lab.state import Lab
from tutor.values import frozen

_LAST_NAME = re.compile(rf"{NAME}(?:\[[^\]]*)?$")
_LONGEST_NAME = 200


@frozen
class Prompt:
    """A request for a command's argument. `options` maps each likely one to a note about it.

    Where the argument is an expression, the options are names to use within it.
    """

    options: Mapping[str, str] = field(default_factory=dict)
    start: str = ""
    advice: str = ""
    is_expression: bool = False

    def completions(self, typed: str) -> tuple[str, list[str]]:
        """The text that stays, and what could follow it.

        >>> Prompt(dict.fromkeys(["sex", "species", "mass"], ""), is_expression=True).completions("mass ~ s")
        ('mass ~ ', ['sex', 'species'])
        """
        stem = _last_name(typed) if self.is_expression else typed
        wanted = stem.lstrip("` ").casefold()
        matches = [option for option in self.options if option.lstrip("`").casefold().startswith(wanted)]
        return typed.removesuffix(stem), matches


@frozen
class Command:
    """A typed line is `word`, then the text that `apply` is given.

    Its key runs it with no text, or opens its `prompt` if it `asks`. A lesson that limits the lab allows it
    by the name `offer`. `suits` says whether its key is worth showing; `shows` is what plain mode prints.
    """

    word: str
    key: str
    usage: str
    help: str
    apply: Callable[[Lab, str], Lab]
    offer: str | None = None
    suits: Callable[[Lab], object] = lambda lab: True
    prompt: Callable[[Lab], Prompt] | None = None
    asks: bool = False
    view: str | None = None  # where its key works; elsewhere, the key goes there first
    shows: Literal["change", "view", "game", "focus"] = "change"

    def is_offered(self, lab: Lab) -> bool:
        return self.offer is None or self.offer in lab.offers


def _last_name(typed: str) -> str:
    if typed.count("`") % 2:
        return typed[typed.rindex("`") :]
    found = _LAST_NAME.search(typed[-_LONGEST_NAME:])
    return found[0] if found else ""
