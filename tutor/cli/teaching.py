"""The commands for writing lessons and running a class."""

import os
import sys
from functools import partial
from pathlib import Path

import click

from tutor.cli import options
from tutor.errors import TutorError


@click.command()
@click.argument("path")
@click.option("--data", metavar="FILE", help="Draft the lesson on this file. It needs --formula.")
@click.option("--formula", metavar="FORMULA", help="The model that the lesson is about.")
@options.missing
def new(path: str, data: str | None, formula: str | None, missing: tuple[str, ...]) -> None:
    """Start a lesson or a course of your own.

    If PATH ends in .md it is a lesson. Otherwise it is a course: a folder with one lesson in it.

    \b
    Examples:
      tutor new my-lesson.md
      tutor new my-course
      tutor new my-course/02-marks.md --data marks.csv --formula "mark ~ school * sex"
    """
    from tutor.instructor.new import OwnData, new_lesson

    if (data is None) != (formula is None) or (missing and data is None):
        raise click.UsageError("Give both --data and --formula, or neither.")
    own = None if data is None or formula is None else OwnData(Path(data), formula, missing)
    click.echo(new_lesson(Path(path), own))


@click.command()
@click.argument("path")
@options.plain
@options.seed
def preview(path: str, plain: bool, seed: int | None) -> None:
    """See a lesson with its keys, hints and problems. It follows each save, and records no progress.

    With --plain, or in a pipe, it prints the whole lesson once.

    \b
    Examples:
      tutor preview my-lesson.md
      tutor preview my-course/ --seed 7
    """
    from tutor.course.catalog import locate
    from tutor.instructor.check import problems_on
    from tutor.quiz.preview import Preview

    course, entry = locate(path)
    entries = (entry,) if entry and entry in course.entries else course.entries
    open_preview = partial(Preview, check=problems_on, seed=seed or 0)
    if options.is_plain(plain):
        from tutor.plain.preview import print_preview

        problems = sum(print_preview(open_preview(one)) for one in entries)
        sys.exit(1 if problems else 0)
    from tutor.instructor.watch import saves
    from tutor.tui.app import show
    from tutor.tui.preview import PreviewPage

    show(PreviewPage(entries, open_preview, saves(course.folder)))


@click.command()
@click.argument("path", required=False)
@click.option(
    "--draws", default=20, type=click.IntRange(1, 1000), show_default=True, help="Draws of each lesson."
)
@options.as_json
def check(path: str | None, draws: int, as_json: bool) -> None:
    """Test a lesson, or a folder of them.

    By default, PATH is the built-in course.

    \b
    Examples:
      tutor check my-lesson.md
      tutor check my-course/ --draws 100 --json
    """
    from tutor.course.catalog import locate
    from tutor.instructor.check import check_course

    report = check_course(*locate(path), draws)
    click.echo(report.as_json() if as_json else report)
    sys.exit(1 if report.problems else 0)


@click.command()
@click.argument("lesson")
@click.option("--format", "form", required=True, type=click.Choice(["html", "moodle"]))
@click.option("--out", required=True, metavar="FOLDER", help="Where the files go.")
@click.option(
    "--versions", default=1, type=click.IntRange(1, 100), metavar="N", help="Draws of each question."
)
@options.seed
@click.option("--with-text", is_flag=True, help="Put the lesson's pages on the worksheet too.")
def export(lesson: str, form: str, out: str, versions: int, seed: int | None, with_text: bool) -> None:
    """Make worksheets with keys, or Moodle XML.

    LESSON is a built-in id, a lesson file or a folder of them.

    \b
    Examples:
      tutor export baselines --format html --out sheets --versions 3
      tutor export my-course/ --format moodle --out bank --versions 20 --seed 7
    """
    from tutor.course.catalog import locate
    from tutor.instructor.export.command import export_course

    if with_text and form != "html":
        raise click.UsageError("--with-text goes with --format html.")
    click.echo(export_course(*locate(lesson), form, Path(out), versions, seed, with_text))


@click.command()
@click.argument("folder")
@click.option("--csv", "as_csv", is_flag=True, help="Print one row for each student, for a spreadsheet.")
def report(folder: str, as_csv: bool) -> None:
    """Show a class's points and mistakes.

    FOLDER is a class folder, or a folder of hand-ins.

    \b
    Examples:
      tutor report handins/
      tutor report handins/ --csv > grades.csv
    """
    from tutor.instructor.classwork import read_class
    from tutor.instructor.gradebook import gradebook
    from tutor.instructor.handin import read_handins
    from tutor.instructor.report import print_report
    from tutor.store.classroom import is_class

    read = read_class if is_class(Path(folder)) else read_handins
    works = read(Path(folder), skip=lambda error: click.echo(error, err=True))
    print_report(gradebook(works), as_csv)


@click.command()
@click.argument("folder", metavar="CLASS")
@click.argument("roster", required=False)
@click.option("--course", metavar="FOLDER", help="Teach these lessons, in place of the built-in ones.")
@click.option("--reset", multiple=True, metavar="USER", help="Give a new password.")
@click.option("--remove", multiple=True, metavar="USER", help="Shut a student out. Their progress is kept.")
def enrol(
    folder: str, roster: str | None, course: str | None, reset: tuple[str, ...], remove: tuple[str, ...]
) -> None:
    """Make a class or add to it, and print new passwords as CSV.

    CLASS is a folder. ROSTER is a table with a column "user" and, optionally, "key": an OpenSSH public key.

    \b
    Examples:
      tutor enrol stats101 roster.xlsx > passwords.csv
      tutor enrol stats101 --reset ada
    """
    if not (roster or course or reset or remove):
        raise click.UsageError("Give a ROSTER, or one of --course, --reset and --remove.")
    _check_can_serve()
    from tutor.server.enrol import enrol

    done = enrol(
        Path(folder), Path(roster) if roster else None, Path(course) if course else None, reset, remove
    )
    if roster or reset:
        click.echo(done.csv.encode())  # UTF-8 in any locale: a password that cannot be printed is lost
    click.echo(done.summary, err=True)


@click.command()
@click.argument("folder", metavar="CLASS")
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="H", help="0.0.0.0 opens it to others."
)
@click.option(
    "--port", default=2222, type=click.IntRange(0, 65535), show_default=True, metavar="N", help="0 picks one."
)
def serve(folder: str, host: str, port: int) -> None:
    """Serve the class folder CLASS over SSH. Students type: ssh -p 2222 USER@HOST

    \b
    Example:
      tutor serve stats101 --host 0.0.0.0
    """
    _check_can_serve()
    from tutor.server.serve import serve

    serve(Path(folder), host, port)


def _check_can_serve() -> None:
    if os.name != "posix":
        raise TutorError("a class cannot be served from Windows", "Use Linux, or WSL.")
    try:
        import asyncssh  # noqa: F401
    except ImportError:
        remedy = 'In the folder that you installed the tutor from, run: pip install ".[serve]"'
        raise TutorError("a class server needs asyncssh, which is not installed", remedy) from None
