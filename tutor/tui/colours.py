"""Filters that suit the finished screen's colours to the terminal."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from tutor.render import styles


class Colourless(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return list(Segment.remove_color(segments))


class Darker(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and styles.on_light(style), code) for text, style, code in segments]
