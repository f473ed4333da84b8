"""What differs between the places where our HTML is shown."""

from collections.abc import Mapping
from dataclasses import field

from tutor.course.figure import Number
from tutor.course.passage import Passage
from tutor.instructor.export.markup import Markup, joined
from tutor.instructor.export.mathml import mathml
from tutor.render.tex import read_tex
from tutor.values import frozen


@frozen
class Medium:
    """A page of our own, in a browser. `fields` take the place of some numbers of a figure."""

    fields: Mapping[Number, Markup] = field(default_factory=dict)

    def text(self, text: str) -> Markup:
        return joined(text)

    def maths(self, tex: str, passage: Passage, is_display: bool) -> Markup:
        """Raises TutorError for a formula that cannot be drawn."""
        return mathml(read_tex(tex, passage), is_display)

    def picture(self, svg: Markup, description: str) -> Markup:
        return svg
