"""The table of Stata's `regress`, without its intervals, which would not fit."""

from collections.abc import Sequence
from itertools import pairwise

from tutor.course.figure import Note, Number
from tutor.course.printouts import lines
from tutor.course.printouts.lines import aligned, line
from tutor.engine.design import Block
from tutor.engine.model import Model

_PROGRAM = "Stata"
_HEADINGS = " Coefficient  Std. err.      t    P>|t|"
_WIDTHS = (11, 11, 9, 8)
_NARROWEST_STUB = 12

_Row = tuple[str, Sequence[str | Number]]


def printout(model: Model) -> list[Note]:
    _require_stata_terms(model)
    blocks = sorted(model.design.blocks, key=lambda block: not block.parts)
    rows = _rows(model, blocks[0])
    for before, block in pairwise(blocks):
        rows += [("", [])] * (_has_levels(before) or _has_levels(block)) + _rows(model, block)
    stub = max(_NARROWEST_STUB, len(model.outcome.name), *(len(name) for name, _ in rows))
    rule = line("-" * (stub + 2 + sum(_WIDTHS)))
    return [
        *(line(f"note: {name} omitted because of collinearity.") for name in model.omitted_names),
        rule,
        line(f"{model.outcome.name:>{stub}} |{_HEADINGS}"),
        line("-" * (stub + 1), "+", "-" * sum(_WIDTHS)),
        *(line(f"{name:>{stub}} |", *aligned(cells, _WIDTHS[: len(cells)])) for name, cells in rows),
        rule,
    ]


def _require_stata_terms(model: Model) -> None:
    lines.require_columns(model, _PROGRAM)
    lines.require_lower_terms(model, _PROGRAM)
    for coding in model.design.codings.values():
        if coding.name != "Treatment":
            raise lines.refusal(_PROGRAM, coding.title)
    for block in model.design.blocks:
        if (_has_levels(block) or len(block.parts) > 1) and model.solution.omitted[block.columns].any():
            raise lines.refusal(_PROGRAM, f"a redundant column of {block.name}")


def _has_levels(block: Block) -> bool:
    return any(map(lines.has_levels, block.parts))


def _rows(model: Model, block: Block) -> list[_Row]:
    """A factor's levels come under its name, and those of a product with the last factor varying fastest."""
    prefix = "c." * (len(block.parts) > 1)
    names = (("" if lines.has_levels(part) else prefix) + part.variable.name for part in block.parts)
    title = "#".join(names) or "_cons"
    if not _has_levels(block):
        return [(title, _cells(model, block.columns[0]))]
    rows: list[_Row] = [(title, [])]
    for choice, column in sorted(zip(block.choices(), block.columns, strict=True)):
        pairs = zip(block.parts, choice, strict=True)
        levels = "#".join(lines.label(part, index) for part, index in pairs if lines.has_levels(part))
        rows.append((f"{levels} ", _cells(model, column)))
    return rows


def _cells(model: Model, column: int) -> Sequence[str | Number]:
    if model.solution.omitted[column]:
        return "0", "(omitted)"
    estimate, se, t, p = lines.tested(model, column)
    general = (number.written(_general(number.value)) for number in (estimate, se))
    return *general, t.written(f"{t.value:.2f}"), p.written(f"{p.value:.3f}")


def _general(value: float) -> str:
    """Stata's %9.0g: seven digits, with no zero before the point.

    >>> [_general(x) for x in (3706.16438, -0.03476571, 22.0, 0.0, -5.95e-14)]
    ['3706.164', '-.0347657', '22', '0', '-5.95e-14']
    """
    size = abs(value)
    if size and not 1e-5 <= size < 1e7:
        return f"{value:.2e}"
    digits = f"{size:.7f}".strip("0") if 0 < size < 1 else f"{size:.7g}"
    return "-" * (value < 0) + digits.rstrip(".")
