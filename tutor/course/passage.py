"""An author's Markdown together with the values that go into it."""

import re

from tutor.values import frozen

# Private-use characters, which the lesson reader removes from what authors type.
SLOT = re.compile("\ue000([0-9]+)\ue001")


def slot(index: int) -> str:
    return f"\ue000{index}\ue001"


@frozen
class Passage:
    """Markdown in which `slot(i)` stands for `values[i]`.

    Values stay apart until the Markdown has been parsed, so that a level named `*a*` is never markup.
    """

    markdown: str
    values: tuple[str, ...] = ()

    def fill(self, text: str) -> str:
        """Put the values into a piece of this passage.

        >>> Passage("", ("22",)).fill(f"b = {slot(0)}")
        'b = 22'
        """
        return SLOT.sub(lambda found: self.values[int(found[1])], text)

    def __str__(self) -> str:
        return self.fill(self.markdown)
