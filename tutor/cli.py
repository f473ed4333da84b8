"""The commands and their exit codes. Each imports its own code, so that none pays for another's."""

import gc
import os
import sys
from typing import TYPE_CHECKING, Any

import click

from tutor.errors import TutorError

if TYPE_CHECKING:
    from tutor.course.catalog import Course
    from tutor.quiz.rounds import Rounds
    from tutor.quiz.session import Session
    from tutor.tui.page import Trail

INTERRUPTED = 130
_ALIASES = {"review": "practice", "practise": "practice", "enroll": "enrol"}

_plain = click.option("--plain", is_flag=True, help="Go line by line, for screen readers and scripts.")
# As a callback, the range stays out of --help.
_SEEDS = click.IntRange(0, 2**63 - 1)
_seed = click.option(
    "--seed",
    type=int,
    callback=lambda context, option, value: _SEEDS(value, option, context),
    metavar="N",
    help="Draw the same numbers as anyone else who gives N.",
)
_missing = click.option(
    "--missing", multiple=True, metavar="TEXT", help="What marks a missing value, in place of NA."
)
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TutorError as error:
            from tutor.render.console import Terminal

            click.echo(Terminal().spelt(str(error)), err=True)
            ctx.exit(1)
        except KeyboardInterrupt:
            click.echo(err=True)
            ctx.exit(INTERRUPTED)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, _ALIASES.get(cmd_name, cmd_name))

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="regression-tutor", prog_name="tutor")
@_plain
@click.pass_context
def tutor(context: click.Context, plain: bool) -> None:
    """Learn regression with categorical predictors. With no command, opens the course.

    \b
    Examples:
      tutor
      tutor learn baselines
      tutor fit penguins "mass ~ species * sex"
    """
    if context.invoked_subcommand is None:
        context.invoke(learn, plain=plain)


@tutor.command()
@click.argument("lesson", required=False)
@_plain
@click.option("--restart", is_flag=True, help="Begin at page one with new numbers. Past attempts are kept.")
@_seed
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
    if _is_plain(plain):
        from tutor.plain.home import run

        run(session, entry)
    else:
        from tutor.tui.start import run as run_full_screen

        _carry_on(run_full_screen(session, entry))


@tutor.command()
@click.argument("data", required=False, metavar="[DATA")
@click.argument("formula", required=False, metavar="FORMULA]")
@_plain
@_seed
@_missing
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

    is_course = data is None or data.endswith(".md") or os.path.isdir(data)  # noqa: PTH112 (never raises)
    if formula is None and not is_course:
        raise click.UsageError('DATA needs a FORMULA after it, such as "mass ~ species".')
    session = _session(locate(data if formula is None else None)[0])
    if data is None or formula is None:
        rounds: Rounds | None = session.review(seed)
    else:
        from tutor.engine.analysis import Request
        from tutor.engine.model import fit
        from tutor.plain.fit import read_for
        from tutor.quiz.practice import Practice

        table = read_for(Request(formula), data, missing)
        rounds = Practice(fit(formula, table), session.recorder, seed)
    if _is_plain(plain):
        from tutor.plain.practice import run

        run(session, rounds)
    else:
        from tutor.tui.rounds import run as run_full_screen

        _carry_on(run_full_screen(session, rounds))


@tutor.command()
@click.argument("data", required=False)
@click.argument("formula", required=False)
@_plain
@_missing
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
    if _is_plain(plain):
        from tutor.plain.lab import run

        run(opening)
    else:
        from tutor.tui.lab.start import run as run_full_screen

        _carry_on(run_full_screen(opening))


@tutor.command()
@click.argument("data")
@click.argument("formula")
@_json
@click.option("--se", default="classical", metavar="KIND", help="classical, HC0 to HC3, or cluster:COLUMN.")
@click.option("--constraint", "constraints", multiple=True, metavar="EQUATION", help="Pin the coefficients.")
@click.option("--test", "combinations", multiple=True, metavar="COMBINATION", help="Test it against 0.")
@click.option("--against", metavar="FORMULA", help="Compare with a nested model, by F.")
@click.option("--fwl", metavar="COEFFICIENT", help="Rebuild it by Frisch-Waugh-Lovell.")
@_missing
def fit(data: str, formula: str, as_json: bool, missing: tuple[str, ...], **options: Any) -> None:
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

    fit_file(data, Request(formula, **options), missing, as_json)


@tutor.command()
@click.argument("course", required=False)
@_json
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


@tutor.command()
@click.argument("path")
@click.option("--data", metavar="FILE", help="Draft the lesson on this file. It needs --formula.")
@click.option("--formula", metavar="FORMULA", help="The model that the lesson is about.")
@_missing
def new(path: str, data: str | None, formula: str | None, missing: tuple[str, ...]) -> None:
    """Start a lesson or a course of your own.

    If PATH ends in .md it is a lesson. Otherwise it is a course: a folder with one lesson in it.

    \b
    Examples:
      tutor new my-lesson.md
      tutor new my-course
      tutor new my-course/02-marks.md --data marks.csv --formula "mark ~ school * sex"
    """
    from pathlib import Path

    from tutor.instructor.new import OwnData, new_lesson

    if (data is None) != (formula is None) or (missing and data is None):
        raise click.UsageError("Give both --data and --formula, or neither.")
    own = None if data is None or formula is None else OwnData(Path(data), formula, missing)
    click.echo(new_lesson(Path(path), own))


@tutor.command()
@click.argument("path")
@_plain
@_seed
def preview(path: str, plain: bool, seed: int | None) -> None:
    """See a lesson with its keys, hints and problems. It follows each save, and records no progress.

    With --plain, or in a pipe, it prints the whole lesson once.

    \b
    Examples:
      tutor preview my-lesson.md
      tutor preview my-course/ --seed 7
    """
    from functools import partial

    from tutor.course.catalog import locate
    from tutor.instructor.check import problems_on
    from tutor.quiz.preview import Preview

    course, entry = locate(path)
    entries = (entry,) if entry in course.entries and entry else course.entries
    open_preview = partial(Preview, check=problems_on, seed=seed or 0)
    if _is_plain(plain):
        from tutor.plain.preview import print_preview

        sys.exit(1 if sum(print_preview(open_preview(one)) for one in entries) else 0)
    from tutor.instructor.watch import saves
    from tutor.tui.app import show
    from tutor.tui.preview import PreviewPage

    show(PreviewPage(entries, open_preview, saves(course.folder)))


@tutor.command()
@click.argument("path", required=False)
@click.option(
    "--draws", default=20, type=click.IntRange(1, 1000), show_default=True, help="Draws of each lesson."
)
@_json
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


@tutor.command()
@click.argument("lesson")
@click.option("--format", "form", required=True, type=click.Choice(["html", "moodle"]))
@click.option("--out", required=True, metavar="FOLDER", help="Where the files go.")
@click.option(
    "--versions", default=1, type=click.IntRange(1, 100), metavar="N", help="Draws of each question."
)
@_seed
@click.option("--with-text", is_flag=True, help="Put the lesson's pages on the worksheet too.")
def export(lesson: str, form: str, out: str, versions: int, seed: int | None, with_text: bool) -> None:
    """Make worksheets with keys, or Moodle XML.

    LESSON is a built-in id, a lesson file or a folder of them.

    \b
    Examples:
      tutor export baselines --format html --out sheets --versions 3
      tutor export my-course/ --format moodle --out bank --versions 20 --seed 7
    """
    from pathlib import Path

    from tutor.course.catalog import locate
    from tutor.instructor.export.command import export_course

    if with_text and form != "html":
        raise click.UsageError("--with-text goes with --format html.")
    click.echo(export_course(*locate(lesson), form, Path(out), versions, seed, with_text))


@tutor.command()
@click.argument("file")
@click.option("--name", required=True, metavar="NAME", help="Your name, as your instructor knows it.")
def handin(file: str, name: str) -> None:
    """Write all your work to FILE, to send to your instructor.

    \b
    Example:
      tutor handin ada.json --name "Ada Lovelace"
    """
    from pathlib import Path

    from tutor.instructor.handin import hand_in
    from tutor.store.progress import Store, default_path

    click.echo(hand_in(Path(file), name, Store(default_path())))


@tutor.command()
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
    from pathlib import Path

    from tutor.instructor.classwork import read_class
    from tutor.instructor.gradebook import gradebook
    from tutor.instructor.handin import read_handins
    from tutor.instructor.report import print_report
    from tutor.store.classroom import is_class

    read = read_class if is_class(Path(folder)) else read_handins
    works = read(Path(folder), skip=lambda error: click.echo(error, err=True))
    print_report(gradebook(works), as_csv)


@tutor.command()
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
    from pathlib import Path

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


@tutor.command()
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
    from pathlib import Path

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


def _is_plain(asked: bool) -> bool:
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
    asked = asked or click.get_current_context().find_root().params["plain"]  # tutor --plain lab
    return asked or not is_terminal or os.environ.get("TERM") == "dumb"


def main() -> None:
    # Our matrices are small, so BLAS threads cost more to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Start-up makes some 100,000 objects and no garbage. Collecting less often saves a tenth of its time.
    gc.set_threshold(200_000, 10, 10)
    tutor(prog_name="tutor")
