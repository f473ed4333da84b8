import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tutor.cli import tutor

ROOT = Path(__file__).parents[2]
TEXTS = [
    *(command.help for command in (tutor, *tutor.commands.values())),
    *(path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))),
]
ON_BUILT_IN_DATA = re.compile(r"tutor ((?:fit|lab|practice) (?:penguins|legs)[^`#\n]*)")
EXAMPLES = sorted({example.strip() for text in TEXTS for example in ON_BUILT_IN_DATA.findall(text)})


@pytest.mark.parametrize("example", EXAMPLES)
def test_examples_on_built_in_data_run_as_typed(example, run_tutor):
    done = run_tutor(*shlex.split(example))
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", tutor.commands)
def test_each_command_has_an_example_and_a_summary_that_is_not_cut(name):
    assert f"tutor {name}" in tutor.commands[name].help
    listing = CliRunner().invoke(tutor, ["--help"], terminal_width=78).output
    assert not re.search(rf"^  {name} .*\.\.\.$", listing, re.MULTILINE)


def test_review_is_another_word_for_practice(run_tutor):
    assert "Nothing to review" in run_tutor("review").stdout
