"""Moodle XML: a category for each question, which holds its variants, for a quiz to pick one at random."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from tutor.course.passage import SLOT, Passage
from tutor.engine.numbers import spell
from tutor.instructor.export.figures import content
from tutor.instructor.export.markup import GENERATOR, Child, Markup, joined, lines, tag
from tutor.instructor.export.mathml import NUMBER
from tutor.instructor.export.medium import Medium
from tutor.instructor.export.prose import phrase
from tutor.instructor.export.versions import Item, Paper
from tutor.quiz.precision import precision_in_words, tolerance
from tutor.quiz.problem import Mark
from tutor.quiz.response import Numerical, Picked, Response, Tabular, Written

UNIDENTIFIED = 999999  # what to type for "not identified", since Moodle's box takes only numbers
MOST_RIGHT = 10  # Moodle refuses a share of 1/11
MOST_HINTS = 3

_TEX_DELIMITER = re.compile(r"\\(?=[(\[]|begin|ref|eqref)|\$(?=\$)")
_CLOZE = {ord(character): f"&#{ord(character)};" for character in "{}~\\"}
_NOT_FOR_MATHJAX = re.compile(
    r"\\(bm\b|(text\w*|mbox|operatorname) *\{[^}]*\ue000)|^(?!.*\\begin).*(&|\\\\)", re.S
)


class _Moodle(Medium):
    """Moodle finds maths and cloze fields in any text, so text is written to hold neither."""

    def text(self, text: str) -> Markup:
        return _inert(joined(text))

    def maths(self, tex: str, passage: Passage, is_display: bool) -> Markup:
        """As TeX, unless it holds a name from the data, which TeX cannot be trusted to leave as text."""
        drawn = super().maths(tex, passage, is_display)
        values = (passage.fill(found[0]) for found in SLOT.finditer(tex))
        if _NOT_FOR_MATHJAX.search(tex) or not all(map(NUMBER.fullmatch, values)):
            return _inert(drawn)
        filled = passage.fill(SLOT.sub(r"{\g<0>}", tex)).strip()
        return _braceless(joined(rf"\[{filled}\]" if is_display else rf"\({filled}\)"))

    def picture(self, svg: Markup, description: str) -> Markup:
        """As an image, since Moodle's editor drops inline SVG."""
        source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        return _braceless(tag("img", src=source, alt=description, style="max-width:100%;background:#fff"))


def _inert(markup: Markup) -> Markup:
    return _braceless(Markup(_TEX_DELIMITER.sub("\\g<0>\N{WORD JOINER}", markup)))


def _braceless(markup: Markup) -> Markup:
    """A cloze field starts with a brace and then a colon, a digit or #."""
    return Markup(re.sub(r"\{(?=[0-9]*:|#)", "&#123;", markup))


_MOODLE = _Moodle()


class _Form(NamedTuple):
    """A type of Moodle question: what follows the ask in its text, and the elements that it alone has."""

    type: str
    text: Child
    elements: Sequence[Markup] = ()


class _Answer(NamedTuple):
    value: str
    tolerance: str
    mark: Mark


def moodle_files(papers: Sequence[Paper], name: str) -> Iterator[tuple[str, str]]:
    quiz = tag("quiz", lines(question for paper in papers for question in _questions(paper)))
    yield f"{name}.xml", f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {GENERATOR} -->\n{quiz}\n'


def moodle_losses(item: Item) -> Iterator[str]:
    match _carried(item.response):
        case Written():
            yield "Moodle cannot mark these, so they are essays, to mark by hand"
        case Picked(is_multiple=True) | Tabular():
            yield "Moodle gives part marks, where the tutor gives all or nothing"
    numbers = item.response.blanks.values() if isinstance(item.response, Tabular) else [item.response]
    if any(isinstance(number, Numerical) and number.may_be_unidentified for number in numbers):
        yield f'Students type {UNIDENTIFIED} for "not identified", as the question tells them'


def _questions(paper: Paper) -> Iterator[Markup]:
    # A slash parts the levels of a category's path, and Moodle strips anything like a tag from its name.
    title = paper.lesson.front.title.translate(str.maketrans("/<>", "∕‹›"))
    for variants in zip(*(version.items for version in paper.versions), strict=True):
        first = variants[0]
        path = f"$course$/top/{title}/{first.id}"
        yield tag("question", tag("category", tag("text", path)), type="category")
        for number, item in enumerate(variants if first.is_drawn else [first], 1):
            yield _question(item, f"{paper.lesson.entry.id}: {item.id} ({number})")


def _question(item: Item, name: str) -> Markup:
    form = _form(item)
    elements = [
        tag("name", tag("text", name)),
        _html("questiontext", content((*item.prompt.ask, *item.prompt.given), _MOODLE), form.text),
        _html("generalfeedback", content((*item.working, *item.explanation), _MOODLE)),
        tag("defaultgrade", "1"),
        *form.elements,
        *(_html("hint", phrase(hint, _MOODLE)) for hint in item.hints[:MOST_HINTS] if form.type != "essay"),
    ]
    return tag("question", lines(elements), type=form.type)


def _html(element: str, *html: Child) -> Markup:
    return tag(element, _source(*html), format="html")


def _source(*html: Child) -> Markup:
    """HTML is only text to the XML around it, and so is escaped once more."""
    return tag("text", str(joined(*html)))


def _carried(response: Response) -> Response:
    if isinstance(response, Picked) and sum(mark.is_right for mark in response.marks) > MOST_RIGHT:
        return Written("Give the letter of each that holds.")
    return response


def _form(item: Item) -> _Form:
    match _carried(item.response):
        case Numerical() as number:
            answers = (
                _answer(one.value, 100 * one.mark.is_right, one.mark, tag("tolerance", one.tolerance))
                for one in _answers(number)
            )
            return _Form(
                "numerical", _instruction("a number", number), [*answers, _answer("*", 0, Mark(False))]
            )
        case Tabular(figure, blanks):
            fields = _Moodle({blank: _cloze(number) for blank, number in blanks.items()})
            return _Form(
                "cloze", (content([figure], fields), _instruction("numbers", next(iter(blanks.values()))))
            )
        case Picked() as picked:
            return _multichoice(picked, item.prompt.options)
        case Written(instruction, rubric):
            options = [tag("li", phrase(option, _MOODLE)) for option in item.prompt.options]
            text = tag("ol", options, type="a") if options else None, tag("p", _MOODLE.text(instruction))
            grading = _html("graderinfo", tag("p", _MOODLE.text(item.key)), tag("p", rubric))
            return _Form(
                "essay", text, [tag("responseformat", "plain"), tag("responsefieldlines", "3"), grading]
            )


def _instruction(subject: str, number: Numerical) -> Markup:
    otherwise = f" For one that is not identified, enter {UNIDENTIFIED}." * number.may_be_unidentified
    return tag("p", f"Give {subject} to {precision_in_words(number.decimals)}, not as a fraction.{otherwise}")


def _answers(number: Numerical) -> Iterator[_Answer]:
    """The first match wins, so the right ones come first."""

    def written(value: float) -> str:
        return spell(round(value, number.decimals + 7))

    margin = written(tolerance(number.decimals))
    for value in dict.fromkeys(map(written, number.accepted or [UNIDENTIFIED])):
        yield _Answer(value, margin, Mark(True))
    for wrong, mark in number.mistakes.items():
        yield _Answer(written(wrong), margin, mark)


def _feedback(mark: Mark) -> Markup:
    return phrase(mark.message, _MOODLE) if mark.message else joined()


def _answer(text: Child, percent: float, mark: Mark, *more: Markup, form: str | None = None) -> Markup:
    fraction = spell(round(percent, 5))
    return tag(
        "answer", _source(text), _html("feedback", _feedback(mark)), more, fraction=fraction, format=form
    )


def _cloze(number: Numerical) -> Markup:
    """Moodle decodes the entities in a field's feedback once, after it has found the field's end."""
    alternatives = (
        f"{'=' if mark.is_right else '%0%'}{value}:{margin}#{escape(_feedback(mark)).translate(_CLOZE)}"
        for value, margin, mark in _answers(number)
    )
    return Markup(f"{{1:NUMERICAL:{'~'.join(alternatives)}}}")


def _multichoice(picked: Picked, options: Sequence[Passage]) -> _Form:
    """Among several, one wrong tick loses the whole mark."""
    choices = [(phrase(option, _MOODLE), mark) for option, mark in zip(options, picked.marks, strict=True)]
    right = sum(mark.is_right for mark in picked.marks)
    if picked.is_multiple:
        choices.append((joined("None of these"), Mark(not right)))
    gain, loss = (100 / max(right, 1), -100) if picked.is_multiple else (100, 0)
    settings = {
        "single": str(not picked.is_multiple).lower(),
        "shuffleanswers": "false",
        "answernumbering": "abc",
    }
    answers = (_answer(text, gain if mark.is_right else loss, mark, form="html") for text, mark in choices)
    return _Form("multichoice", None, [*(tag(*setting) for setting in settings.items()), *answers])
