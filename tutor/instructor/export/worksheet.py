"""A worksheet and its key, each one HTML file that needs nothing else."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import count
from string import ascii_lowercase

from tutor.course.figure import NOT_IDENTIFIED
from tutor.engine.numbers import listed, show
from tutor.instructor.export.figures import content
from tutor.instructor.export.markup import GENERATOR, Child, Markup, joined, lines, tag
from tutor.instructor.export.medium import Medium
from tutor.instructor.export.prose import phrase
from tutor.instructor.export.tables import signed
from tutor.instructor.export.versions import Item, Paper, Text, Version
from tutor.quiz.precision import precision_in_words
from tutor.quiz.problem import Mark
from tutor.quiz.response import Numerical, Picked, Tabular, Written

MOST_MISTAKES = 5

_PAGE = Medium()
_BOX = tag("span", class_="box")
_NOTHING_LOADS = "default-src 'none'; style-src 'unsafe-inline'"


def html_files(papers: Sequence[Paper], name: str) -> Iterator[tuple[str, str]]:
    """Each key is beside its own worksheet, so that no later export can part the two."""
    for paper in papers:
        for version in paper.versions:
            yield f"{paper.lesson.entry.id}-worksheet-{version.number}.html", worksheet(paper, version)
            yield f"{paper.lesson.entry.id}-key-{version.number}.html", key(paper, version)


def html_losses(item: Item) -> Iterator[str]:
    if isinstance(item.response, Written):
        yield "Many formulas are right, and the key gives one"


def worksheet(paper: Paper, version: Version) -> str:
    numbers = count(1)
    parts = (
        _text(part) if isinstance(part, Text) else _numbered(next(numbers), _asked(part), _space(part))
        for part in version.parts
    )
    return _document(paper, f"Version {version.number}", [_line("Name"), *parts])


def key(paper: Paper, version: Version) -> str:
    items = version.items
    remake = f"This sheet was exported with --seed {paper.seed}."
    return _document(
        paper,
        f"Answer key, version {version.number}",
        [
            tag("ol", (tag("li", _answer(item)) for item in items), class_="answers"),
            tag("p", f"A question is worth one point. {remake}", class_="aside"),
            tag("h2", "Worked solutions"),
            *(_numbered(number, *_solution(item)) for number, item in enumerate(items, 1)),
        ],
    )


def _document(paper: Paper, subtitle: str, body: Sequence[Child]) -> str:
    title = paper.lesson.front.title
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", name="generator", content=GENERATOR),
        tag("meta", http_equiv="Content-Security-Policy", content=_NOTHING_LOADS),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title}: {subtitle}"),
        tag("style", Markup(files("tutor.instructor.export").joinpath("worksheet.css").read_text("utf-8"))),
    ]
    header = tag("header", tag("h1", title), tag("p", subtitle))
    footer = f"--sheet:'{subtitle}'"
    page = tag("html", tag("head", lines(head)), tag("body", lines([header, *body])), lang="en", style=footer)
    return f"<!DOCTYPE html>\n{page}\n"


def _text(text: Text) -> Markup:
    return joined(tag("h2", text.heading) if text.heading else None, content(text.content, _PAGE))


def _numbered(number: int, *body: Child) -> Markup:
    return tag("section", tag("h3", f"{number}."), tag("div", body), class_="question", id=f"q{number}")


def _asked(item: Item) -> Markup:
    return content((*item.prompt.ask, *item.prompt.given), _PAGE)


def _line(label: str) -> Markup:
    return tag("div", label, tag("span", class_="rule"), class_="line")


def _space(item: Item) -> Child:
    """Where the answer goes."""
    match item.response:
        case Numerical() as number:
            instruction = tag("span", _instruction("A number", number), class_="aside")
            return tag("div", instruction, _BOX, class_="working")
        case Tabular(figure, blanks):
            instruction = tag("p", _instruction("Fill each box", next(iter(blanks.values()))), class_="aside")
            return content([figure], Medium(dict.fromkeys(blanks, _BOX))), instruction
        case Picked(_, is_multiple):
            tick = tag("span", class_="tick" if is_multiple else "tick one")
            options = (
                tag("li", tick, tag("span", f"({letter})"), tag("div", phrase(option, _PAGE)))
                for letter, option in zip(ascii_lowercase, item.prompt.options, strict=False)
            )
            instruction = tag("p", "Tick all that hold. There may be none.", class_="aside")
            return instruction if is_multiple else None, tag("ul", options, class_="options")
        case Written(words):
            return tag("p", words, class_="aside"), _line("Answer")


def _instruction(subject: str, number: Numerical) -> str:
    otherwise = f', or "{NOT_IDENTIFIED}"' * number.may_be_unidentified
    return f"{subject}, to {precision_in_words(number.decimals)}{otherwise}"


def _answer(item: Item) -> Child:
    match item.response:
        case Picked(marks, is_multiple):
            right = [index for index, mark in enumerate(marks) if mark.is_right]
            letters = listed([f"({ascii_lowercase[index]})" for index in right]) or "None of them"
            return letters if is_multiple else (letters, " ", phrase(item.prompt.options[right[0]], _PAGE))
        case Written():
            return "For example, ", tag("code", item.key)
        case Numerical() as number:
            return signed(item.key), _also(number)
    return " ".join(map(signed, item.key.split(" ")))


def _solution(item: Item) -> Iterator[Child]:
    response = item.response
    yield tag("div", content(item.prompt.ask, _PAGE), class_="aside")
    yield tag("p", _answer(item), class_="answer")
    working = item.working
    if isinstance(response, Picked):  # whose working only repeats the answer
        working = tuple(mark.message for mark in response.marks if mark.is_right and mark.message)
    yield content((*working, *item.explanation), _PAGE)
    if isinstance(response, Written):
        yield tag("p", response.rubric)
    if mistakes := list(_mistakes(item)):
        heading = tag("p", "Likely mistakes")
        yield tag("div", heading, tag("ul", mistakes, class_="mistakes"), class_="aside")


def _also(number: Numerical) -> str:
    shown = list(dict.fromkeys(signed(show(value, number.decimals)) for value in number.accepted))
    return f" (from rounded numbers, also {listed(shown[1:])})" if shown[1:] else ""


def _mistakes(item: Item) -> Iterator[Markup]:
    found: list[tuple[str, Mark]] = []
    match item.response:
        case Numerical(decimals=decimals, mistakes=mistakes):
            likeliest = list(mistakes.items())[:MOST_MISTAKES]
            found = [(signed(show(value, decimals)), mark) for value, mark in likeliest]
        case Picked(marks):
            found = [(f"({ascii_lowercase[i]})", mark) for i, mark in enumerate(marks) if not mark.is_right]
    for label, mark in found:
        if mark.message:
            name = (" ", tag("i", f"[{mark.mistake}]")) if mark.mistake else None
            is_led = str(mark.message).lstrip("-−")[:1].isdigit() and not label.startswith("(")
            yield tag("li", None if is_led else (tag("b", label), " "), phrase(mark.message, _PAGE), name)
