"""The lab's own pieces: its formula, its verdict and its views."""

import re

from rich.console import RenderableType
from rich.text import Text

from tutor.course.figure import Figure
from tutor.engine.numbers import counted
from tutor.engine.syntax import unparse
from tutor.lab.change import Verdict
from tutor.lab.state import Lab
from tutor.lab.views import Listing
from tutor.render import styles
from tutor.render.figures import draw

_VERDICTS = {True: styles.GOOD, False: styles.CAUTION, None: styles.MUTED}


def size(lab: Lab) -> str:
    model = lab.model
    dropped = f" ({model.dropped:,} dropped)" if model.dropped else ""
    return f"{counted(model.n, 'row')}{dropped}"


def formula(lab: Lab) -> Text:
    """Where there is a choice, the predictor that moves act on is underlined."""
    text = Text(str(lab.game.shown if lab.game else lab.model), styles.STRONG)
    if lab.focused and lab.model.variables[1:] and not lab.game:
        name = re.compile(rf"(?<![\w.]){re.escape(unparse(lab.focused.source))}(?![\w.])")
        if found := name.search(text.plain, len(unparse(lab.model.formula.outcome))):
            text.stylize(styles.LINK + styles.ACCENT, *found.span())
    return text


def verdict(found: Verdict) -> Text:
    return Text.assemble((found.lead, _VERDICTS[found.is_same]), " ", found.detail)


def view(shown: Figure | Listing) -> RenderableType:
    if isinstance(shown, Figure):
        return draw(shown)
    text = Text(shown.text.rstrip(), overflow="fold")
    text.highlight_regex(r"(?m)^(?:#|\*|//).*$", styles.MUTED)
    return text
