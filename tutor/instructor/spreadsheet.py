"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable

# Where commas are decimal points, a spreadsheet starts a new cell at a semicolon.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@－＝＋＠])')


def as_csv(rows: Iterable[Iterable[str | int]]) -> str:
    """An apostrophe goes before whatever would be taken for a formula.

    >>> print(as_csv([["=1+1", -2, "Ada, Countess"]]), end="")
    '=1+1,-2,"Ada, Countess"
    """
    out = io.StringIO()
    cells = ([_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(out, lineterminator="\n").writerows(cells)
    return out.getvalue()
