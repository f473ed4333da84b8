"""Textual's stylesheet, with a memory that outlasts one app."""

from typing import Any, ClassVar

from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet


class ParsedOnce(Stylesheet):
    """A class server parses the styles before it forks, for every student. We have but one theme."""

    _parsed: ClassVar[dict[object, list[RuleSet]]] = {}

    def _parse_rules(self, *arguments: Any, **options: Any) -> list[RuleSet]:
        if (key := (arguments, *options.items())) not in self._parsed:
            self._parsed[key] = super()._parse_rules(*arguments, **options)
        return self._parsed[key]
