"""A whole lesson about someone's own data and formula, made of just the pages that pass `check`."""

import re
import shutil
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from tutor.course.catalog import Entry
from tutor.course.source import Source
from tutor.engine.model import Model, fit
from tutor.engine.syntax import quote
from tutor.engine.work_limit import Allowance, OverworkError
from tutor.errors import TutorError, located
from tutor.files.read import read_table
from tutor.instructor.check import check_lesson
from tutor.quiz.generated.maker import lesson_source

_MOST_COLUMNS_SHOWN = 5
_QUOTED = re.compile(r'(?<!")\{\{ "([^"\\`{}\n]+)" \}\}')


def draft_lesson(title: str, data: Path, named: str, formula: str, missing: Sequence[str]) -> str:
    """`named` is what the lesson calls the data's file."""
    with located(str(data)), Allowance().paying():
        table = read_table(data, missing=missing or None)
    with Allowance().paying():
        model = fit(formula, table)
    definition, *questions = re.split(r"(?m)^(?=## )", _QUOTED.sub(_as_prose, lesson_source(model)))
    block = f"```data data\nfile: {named}\n" + (f"missing: {', '.join(missing)}\n" if missing else "") + "```"
    head = (
        f"---\ntitle: {title}\nsummary: A model of our own data, read and worked by hand.\n---\n\n{block}\n\n"
    )
    with TemporaryDirectory() as folder:
        (copy := Path(folder) / named).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(data, copy)
        entry = Entry("", Path(folder) / "draft.md")
        text = _sound_parts(entry, [head + definition, *_pages(model), *questions], data)
    if "```question" not in text:
        remedy = "Give a formula with a factor, on data in which the groups' means differ."
        raise TutorError(f"no sound question can be made from {model}", remedy, file=str(data))
    return text.rstrip() + "\n"


def _as_prose(quoted: re.Match[str]) -> str:
    """Generated text quotes the data's names to keep them from being markup. Most read better without."""
    if re.fullmatch(r"[^\W\d_](?:[^\W_]|[ ,()=-])*", text := quoted[1]):
        return text
    return f"`{text}`" if " ~ " in text or "[" in text else quoted[0]


def _pages(model: Model) -> list[str]:
    columns = ", ".join(map(quote, model.formula.columns[:_MOST_COLUMNS_SHOWN]))
    rows = "The model uses the {{ count(m) }} rows that have every value." if model.dropped else ""
    return [
        f"## The data\n\n{rows or 'There are {{ count(m) }} rows.'}\n\n{{{{ table(data, {columns}) }}}}\n\n",
        "## The model\n\nHere is {{ m }}, drawn on the data.\n\n{{ plot(m) }}\n\n",
        "## The coefficients\n\nEach coefficient has a meaning, which the questions will put to use.\n\n"
        "{{ coefficients(m) }}\n\n{{ lab(m) }}\n\n",
    ]


def _sound_parts(entry: Entry, parts: list[str], data: Path) -> str:
    """The first part cannot be left out."""
    while problems := check_lesson(entry, [0], Source("".join(parts), entry.file, 1))[1]:
        error = problems[0].error
        ends = list(accumulate(part.count("\n") for part in parts))
        index = sum(end < (error.line or 0) for end in ends) if error.file == entry.file else 0
        if not 0 < index < len(parts):
            raise TutorError(error.message, error.remedy, file=str(data))
        del parts[index : None if isinstance(error, OverworkError) else index + 1]
    return "".join(parts)
