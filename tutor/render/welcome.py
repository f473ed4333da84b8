"""The banner of the built-in course: what it is about, beside a sketch of its first idea."""

from rich.console import Group, RenderableType
from rich.text import Text

from tutor.render import styles
from tutor.render.layout import Spread

_WORDS = (
    ("What does a regression do with labels?", styles.HEADING),
    ("", styles.STRONG),
    ("Learn to read, choose and defend any coding of a categorical predictor.", ""),
    ("Predict, work a few rows by hand, see it, then try it on real data.", ""),
    ("You get your own numbers, and a wrong answer gets an explanation.", styles.MUTED),
)
_SKETCH = (
    ("coded 0 │  o    o  ┃   o  o                         ", styles.GROUPS[0]),
    ("        │          ┗━━━━━━━ b₁ ━━━━━━━▶             ", styles.STRONG),
    ("coded 1 │                     o    o  ┃  o    o     ", styles.GROUPS[1]),
    ("        └──────────┬──────────────────┬─────────────", styles.MUTED),
    ("                   b₀              b₀ + b₁          ", styles.MUTED),
)
_LABELS = len("coded 0 │")
WELCOME_HEIGHT = len(_WORDS)


def welcome(width: int) -> RenderableType:
    words = [Text(*line) for line in _WORDS]
    if width <= max(map(len, words)) + len(_SKETCH[0][0]):
        return Group(*words)
    sketch = (
        Text.assemble((line[:_LABELS], styles.MUTED), (line[_LABELS:], style)) for line, style in _SKETCH
    )
    return Group(*map(Spread, words, sketch))
