"""The options that several commands share."""

import os
import sys

import click

plain = click.option("--plain", is_flag=True, help="Go line by line, for screen readers and scripts.")
# As a callback, the range stays out of --help.
_SEEDS = click.IntRange(0, 2**63 - 1)
seed = click.option(
    "--seed",
    type=int,
    callback=lambda context, option, value: _SEEDS(value, option, context),
    metavar="N",
    help="Draw the same numbers as anyone else who gives N.",
)
missing = click.option(
    "--missing", multiple=True, metavar="TEXT", help="What marks a missing value, in place of NA."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def is_plain(asked: bool) -> bool:
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
    asked = asked or click.get_current_context().find_root().params["plain"]  # tutor --plain lab
    return asked or not is_terminal or os.environ.get("TERM") == "dumb"
