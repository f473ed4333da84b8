"""The blocks that give a name a value: `data` and `let`. (`simulate` has a module of its own.)"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tutor.course.expression import Expression
from tutor.course.source import Source
from tutor.engine.syntax import KEYWORDS, NAME
from tutor.engine.table import Labels, Table
from tutor.errors import TutorError, suggest
from tutor.values import frozen

MAX_LABEL = 200  # characters in the name of a column or of a level

DATA_KEYS = {
    "file": "A CSV, TSV or workbook inside the lesson's folder, in place of a table in the block.",
    "missing": "What marks a missing value in that file, in place of `NA` and the like.",
}

_ASSIGNMENT = re.compile(rf"({NAME}|`[^`]+`) *=(?!=) *")
_RESERVED = {*KEYWORDS, "True", "False"}


class UnknownNameError(TutorError):
    pass


@frozen(eq=False)
class Definition:
    """`name` holds from `source.line` to the end of the lesson, or until it is defined again."""

    name: str
    source: Source

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return ()


@frozen(eq=False)
class Let(Definition):
    expression: Expression

    @classmethod
    def parse(cls, source: Source) -> "Let":
        if not (found := _ASSIGNMENT.match(source.text)):
            raise source.error(
                "this is not a `name = expression` line", 'For example: m = fit("y ~ g", data).'
            )
        return cls(checked_name(found[1], source), source, Expression.parse(source.part(found.end())))

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return (self.expression,)


@frozen(eq=False)
class Known(Definition):
    """A value that is already worked out, as the model of a generated question is."""

    value: object


@frozen(eq=False)
class Broken(Definition):
    """One that could not be read. Every use raises its one error. With no name, it stands for any."""

    error: TutorError

    @classmethod
    def of(cls, text: str, source: Source, error: TutorError) -> "Broken":
        """`text` starts with what was meant as the name."""
        found = _ASSIGNMENT.match(text) or re.match(f"({NAME})(?: *<-|$)", text)
        return cls(found[1].strip("`") if found else "", source, error)


@frozen(eq=False)
class Data(Definition):
    folder: Path

    def load(self) -> Table:
        table = self._read()
        check_lengths(table.columns, self.source)
        for name, column in table.columns.items():
            if isinstance(column, Labels) and max(map(len, column.levels), default=0) > MAX_LABEL:
                doubt = TutorError(f"{name} has labels of over {MAX_LABEL} characters", "Shorten them.")
                table = table.with_column(name, replace(column, doubt=doubt))
        return table

    def _read(self) -> Table:
        from tutor.files.read import parse_table, read_table

        if not re.match(r"\s*+(file|missing) *:", self.source.text, re.IGNORECASE):
            return parse_table(self.source.text, file=self.source.file, first_line=self.source.line)
        fields = self.source.fields(DATA_KEYS)
        if "file" not in fields:
            raise self.source.error('"missing" goes with "file"', 'Add a line "file: data/NAME.csv".')
        missing = fields["missing"].words() if "missing" in fields else None
        path = self._inside_folder(fields["file"])
        with fields["file"].blamed():
            try:
                return read_table(path, missing=missing)
            except TutorError as error:
                if error.line is None:  # a fault of the whole file belongs on the line that names it
                    error.file = None
                raise

    def _inside_folder(self, typed: Source) -> Path:
        path = self.folder / typed.text.replace("\\", "/")
        try:
            is_inside, exists = path.resolve().is_relative_to(self.folder.resolve()), path.is_file()
        except (OSError, ValueError, RuntimeError):  # too long, a NUL, or a loop of links
            raise typed.error("this is not a usable path", "Write one such as data/penguins.csv.") from None
        if not is_inside:
            raise typed.error("this file is outside the course's folder", "Copy it into the folder.")
        if not exists:
            near = [*self.folder.glob("*.*"), *self.folder.glob("data/*.*")]
            known = sorted(one.relative_to(self.folder).as_posix() for one in near if one.suffix != ".md")
            raise typed.error(
                "there is no such file in the course's folder", suggest(typed.text, known, "files")
            )
        return path


def check_lengths(names: Iterable[str], source: Source) -> None:
    for name in names:
        if len(name) > MAX_LABEL:
            raise source.error(f"a name has more than {MAX_LABEL} characters", "Shorten it.", name)


def checked_name(name: str, source: Source) -> str:
    if name in _RESERVED or not re.fullmatch(f"{NAME}|`[^`]+`", name):
        message = f'"{name}" cannot be a name' if name else "this block needs a name"
        raise source.error(message, "Use letters, digits and _, starting with a letter: pupils.", name)
    return name.strip("`")
