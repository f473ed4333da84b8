"""The commands for learners and analysts."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tutor.cli import options

if TYPE_CHECKING:
    from tutor.course.catalog import Course
    from tutor.quiz.rounds import Rounds
    from tutor.quiz.session import Session
    from tutor.tui.page import Trail


@click.command()
@click.argument("lesson", required=False)
@options.plain
@click.option("--restart", is_flag=True, help="Begin at page one with new numbers. Past attempts are kept.")
@options.seed
def learn(lesson: str | None, plain: bool, restart: bool, seed: int | None) -> None:
    """Take a lesson, or a course.

    LESSON is a built-in id, a lesson file or a folder of them. The ids placement and final open the quizzes
    before and after the course.

    \b
    Examples:
      tutor learn baselines
      tutor learn placement
      tutor learn my-lesson.md --seed 7
    """
    from tutor.course.catalog import locate

    course, entry = locate(lesson)
    session = _session(course, restart, seed)
    if options.is_plain(plain):
        from tutor.plain.home import run

        run(session, entry)
    else:
        from tutor.tui.start import run as run_full_screen

        _carry_on(run_full_screen(session, entry))


@click.command()
@click.argument("data", required=False, metavar="[DATA")
@click.argument("formula", required=False, metavar="FORMULA]")
@options.plain
@options.seed
@options.missing
def practice(
    data: str | None, formula: str | None, plain: bool, seed: int | None, missing: tuple[str, ...]
) -> None:
    """Review what is due, or be quizzed on any data and model.

    DATA is a file, or built-in data such as penguins. To review another course than the built-in one, give
    its folder alone.

    \b
    Examples:
      tutor practice
      tutor practice my-course/
      tutor practice penguins "mass ~ species * sex" --seed 7
    """
    from tutor.course.catalog import locate

    rounds: Rounds | None
    if data is not None and formula is not None:
        from tutor.plain.fit import read_and_fit
        from tutor.quiz.practice import Practice

        session = _session(locate(None)[0])
        rounds = Practice(read_and_fit(data, formula, missing), session.recorder, seed)
    elif data is None or data.endswith(".md") or os.path.isdir(data):  # noqa: PTH112 (never raises)
        session = _session(locate(data)[0])
        rounds = session.review(seed)
    else:
        raise click.UsageError('DATA needs a FORMULA after it, such as "mass ~ species".')
    if options.is_plain(plain):
        from tutor.plain.practice import run

        run(session, rounds)
    else:
        from tutor.tui.rounds import run as run_full_screen

        _carry_on(run_full_screen(session, rounds))


@click.command()
@click.argument("data", required=False)
@click.argument("formula", required=False)
@options.plain
@options.missing
def lab(data: str | None, formula: str | None, plain: bool, missing: tuple[str, ...]) -> None:
    """Change a model with one key, and watch what moves.

    DATA is a file, or built-in data such as penguins.

    \b
    Examples:
      tutor lab
      tutor lab penguins "mass ~ species * sex"
      tutor lab my-data.csv
    """
    from tutor.lab.opening import from_command_line
    from tutor.plain.fit import reading_progress

    with reading_progress() as report:
        opening = from_command_line(data, formula, missing, report)
    if options.is_plain(plain):
        from tutor.plain.lab import run

        run(opening)
    else:
        from tutor.tui.app import show
        from tutor.tui.lab.choice import page_for

        _carry_on(show(page_for(opening)))


@click.command()
@click.argument("data")
@click.argument("formula")
@options.as_json
@click.option("--se", default="classical", metavar="KIND", help="classical, HC0 to HC3, or cluster:COLUMN.")
@click.option("--constraint", "constraints", multiple=True, metavar="EQUATION", help="Pin the coefficients.")
@click.option("--test", "combinations", multiple=True, metavar="COMBINATION", help="Test it against 0.")
@click.option("--against", metavar="FORMULA", help="Compare with a nested model, by F.")
@click.option("--fwl", metavar="COEFFICIENT", help="Rebuild it by Frisch-Waugh-Lovell.")
@options.missing
def fit(data: str, formula: str, as_json: bool, missing: tuple[str, ...], **request: Any) -> None:
    """Fit a formula, and say what each coefficient means.

    DATA is a file, or built-in data such as penguins.

    \b
    Examples:
      tutor fit penguins "mass ~ species * sex"
      tutor fit penguins "mass ~ C(species, Sum) + flipper" --se HC1
      tutor fit penguins "mass ~ sex" --test "sex[male] - 500"
      tutor fit legs "legs ~ C(species, OneHot)" --constraint "Intercept = 3"
      tutor fit my-data.xlsx '`pay (USD)` ~ sex + `job title`'
    """
    from tutor.engine.analysis import Request
    from tutor.plain.fit import fit_file

    fit_file(data, Request(formula, **request), missing, as_json)


@click.command()
@click.argument("course", required=False)
@options.as_json
def progress(course: str | None, as_json: bool) -> None:
    """Show your points, concepts and recurring mistakes.

    COURSE is a folder; by default, the built-in course. --json also lists every attempt in every course,
    oldest first.

    \b
    Examples:
      tutor progress
      tutor progress my-course/ --json
    """
    from tutor.course.catalog import locate
    from tutor.plain.progress import progress_as_json, show_progress
    from tutor.render.console import Terminal

    session = _session(locate(course)[0])
    if as_json:
        click.echo(progress_as_json(session))
    else:
        show_progress(session, Terminal())


@click.command()
@click.argument("file")
@click.option("--name", required=True, metavar="NAME", help="Your name, as your instructor knows it.")
def handin(file: str, name: str) -> None:
    """Write all your work to FILE, to send to your instructor.

    \b
    Example:
      tutor handin ada.json --name "Ada Lovelace"
    """
    from tutor.instructor.handin import hand_in
    from tutor.store.progress import Store, default_path

    click.echo(hand_in(Path(file), name, Store(default_path())))


def _session(course: "Course", restart: bool = False, seed: int | None = None) -> "Session":
    from tutor.quiz.session import Session
    from tutor.store.progress import Store, default_path

    store = Store(default_path(), course)
    store.adopt(course)
    return Session(course, store, restart, seed)


def _carry_on(trail: "Trail") -> None:
    """A learner whose window is too small may leave the full-screen app for plain mode."""
    if trail:
        from tutor.plain.takeover import take_over

        take_over(trail)
