"""The `tutor` command and its exit codes. Each subcommand imports its own code when it is run."""

import errno
import gc
import os
import sys

import click

from tutor.cli import learning, options, teaching
from tutor.errors import TutorError

INTERRUPTED = 130
_ALIASES = {"review": "practice", "practise": "practice", "enroll": "enrol"}

_COMMANDS = (  # as --help lists them
    learning.learn,
    learning.practice,
    learning.lab,
    learning.fit,
    learning.progress,
    teaching.new,
    teaching.preview,
    teaching.check,
    teaching.export,
    learning.handin,
    teaching.report,
    teaching.enrol,
    teaching.serve,
)


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            click.echo(nl=False)  # flushes, while a failure can still be explained
        except TutorError as error:
            from tutor.render.console import Terminal

            click.echo(Terminal().spelt(str(error)), err=True)
            ctx.exit(1)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            click.echo("the output cannot be written: the disk is full\nFree some space.", err=True)
            sys.stdout = None  # or Python would try to flush it again as it exits
            ctx.exit(1)
        except KeyboardInterrupt:
            click.echo(err=True)
            ctx.exit(INTERRUPTED)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, _ALIASES.get(cmd_name, cmd_name))

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Group,
    commands=_COMMANDS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="regression-tutor", prog_name="tutor")
@options.plain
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
        context.invoke(learning.learn, plain=plain)


def main() -> None:
    # Our matrices are small, so BLAS threads cost more to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Start-up makes some 100,000 objects and no garbage. Collecting less often saves a tenth of its time.
    gc.set_threshold(200_000, 10, 10)
    tutor(prog_name="tutor")
