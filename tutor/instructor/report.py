"""`tutor report`: a gradebook for the terminal, or for a spreadsheet."""

import sys
from collections.abc import Iterator, Sequence

from rich.cells import set_cell_size
from rich.console import RenderableType
from rich.text import Text

from tutor.course.figure import Column, Grid
from tutor.engine.numbers import counted
from tutor.instructor.gradebook import FIXED_COLUMNS, Gradebook, QuestionTally, Student
from tutor.instructor.spreadsheet import as_csv
from tutor.instructor.work import tidy
from tutor.quiz.mistakes.catalogue import correction_of
from tutor.render import styles
from tutor.render.console import Terminal
from tutor.render.figures import draw
from tutor.render.layout import Hanging

MOST_MISTAKES = 10
_LONGEST_ID = 26


def print_report(book: Gradebook, is_csv: bool) -> None:
    for one, other in book.sharing:
        print(f'"{one}" and "{other}" handed in some of the same attempts.', file=sys.stderr)
    if is_csv:
        sys.stdout.buffer.write(gradebook_csv(book).encode())  # UTF-8, whatever the locale
    else:
        Terminal().say(*_sections(book))


def gradebook_csv(book: Gradebook) -> str:
    """A lesson that was not set for a student is left empty."""

    def row(student: Student) -> list[str | int]:
        points: dict[str, str | int] = {label: score.earned for label, score in student.scores.items()}
        return [
            student.name,
            student.earned,
            student.possible,
            *(points.get(one, "") for one in book.lessons),
        ]

    return as_csv([[*FIXED_COLUMNS, *book.lessons], *map(row, book.students)])


def _sections(book: Gradebook) -> Iterator[RenderableType]:
    begun = {label: tallies for label, tallies in book.lessons.items() if any(one.tried for one in tallies)}
    yield Text(f"By student ({len(book.students):,})", styles.HEADING)
    yield draw(_students(book.students, list(begun)))
    if begun:
        yield from ("", Text("By question", styles.HEADING))
        yield Text("Students who tried it, earned its point, and solved it in the end.", styles.MUTED)
    for number, (label, tallies) in enumerate(begun.items(), 1):
        yield from ("", draw(_questions(f"L{number}  {label}", tallies)))
    if untouched := [label for label in book.lessons if label not in begun]:
        yield from ("", f"No one has begun: {', '.join(untouched)}.")
    yield from ("", Text("Commonest mistakes", styles.HEADING))
    yield from _mistakes(book) if book.mistakes else ["No known mistake was made."]


def _students(students: Sequence[Student], lessons: Sequence[str]) -> Grid:
    """Lessons go by number, so that a term's worth fits across the screen."""
    columns = [Column("student", "names"), Column("earned"), Column("possible")]
    columns += [Column(f"L{number}") for number in range(1, len(lessons) + 1)]
    rows = (
        (
            one.name,
            str(one.earned),
            str(one.possible),
            *(str(one.scores[label].earned) if label in one.scores else "" for label in lessons),
        )
        for one in students
    )
    return Grid(tuple(columns), tuple(rows))


def _questions(title: str, tallies: Sequence[QuestionTally]) -> Grid:
    counts = map(Column, ("tried", "earned", "solved"))
    columns = (Column("question", "names"), *counts, Column("commonest mistake", "prose"))
    rows = (
        (_evenly(one.id), str(one.tried), str(one.earned), str(one.solved), one.mistake or "")
        for one in tallies
    )
    return Grid(columns, tuple(rows), title)


def _evenly(question: str) -> str:
    """Padded, so that one lesson's columns stand under another's."""
    return question if len(question) >= _LONGEST_ID else set_cell_size(question, _LONGEST_ID)


def _mistakes(book: Gradebook) -> Iterator[RenderableType]:
    for one in book.mistakes[:MOST_MISTAKES]:
        count = f"{counted(one.students, 'student')}, {counted(one.times, 'time')}"
        name = tidy(one.name)
        title = Text.assemble((name, styles.STRONG), (f" ({count})\n", styles.MUTED))
        yield Hanging(Text("  - "), title + correction_of(name).mistake)
