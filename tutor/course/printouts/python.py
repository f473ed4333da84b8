"""The middle table of statsmodels' `summary()`, without its intervals, which would not fit."""

from tutor.course.figure import Note, Number
from tutor.course.printouts import lines
from tutor.course.printouts.lines import aligned, line
from tutor.engine.design import INTERCEPT, Block, Part
from tutor.engine.model import Model
from tutor.engine.other_programs import minimum_norm_weights
from tutor.engine.variables import Variable

_PROGRAM = "statsmodels"
_HEADINGS = ("coef", "std err", "t", "P>|t|")
_WIDTHS = (11,) * 4
_NARROWEST_STUB = 10


def printout(model: Model) -> list[Note]:
    lines.require_columns(model, _PROGRAM, "log")
    lines.require_lower_terms(model, _PROGRAM)
    names = {
        column: ":".join(_name(model, *pair) for pair in zip(block.parts, choice, strict=True)) or INTERCEPT
        for block in _in_order(model)
        for column, choice in zip(block.columns, block.choices(), strict=True)
    }
    stub = max(_NARROWEST_STUB, *map(len, names.values()))
    width = stub + sum(_WIDTHS)
    return [
        line("=" * width),
        line(" " * stub, *aligned(_HEADINGS, _WIDTHS)),
        line("-" * width),
        *(line(name.ljust(stub), *aligned(_row(model, column), _WIDTHS)) for column, name in names.items()),
        line("=" * width),
    ]


def _in_order(model: Model) -> list[Block]:
    """Patsy puts terms with the same numbers in them together, and those with none first."""

    def numbers(block: Block) -> frozenset[Variable]:
        return frozenset(part.variable for part in block.parts if not lines.has_levels(part))

    order = [frozenset(), *map(numbers, model.design.blocks)]
    return sorted(model.design.blocks, key=lambda block: order.index(numbers(block)))


def _name(model: Model, part: Part, index: int) -> str:
    stem = part.variable.name
    if not lines.has_levels(part):
        return stem.replace("log(", "np.log(")
    level, coding = lines.label(part, index), model.design.codings[model.factor(stem)]
    if coding.name == "Treatment":
        stem = stem if model.predictor(part.variable).is_text else f"C({stem})"
        return f"{stem}[{level}]" if part.is_in_full else f"{stem}[T.{level}]"
    if coding.name != "Sum" or part.is_in_full:
        raise lines.refusal(_PROGRAM, f"{coding.title} here")
    omitted = "" if coding.base == len(coding.labels) else f"({coding.base})"
    return f"C({stem}, Sum{omitted})[S.{level}]"


def _row(model: Model, column: int) -> list[Number]:
    estimate, se, t, p = lines.tested(model, column, minimum_norm_weights(model, model.unit(column)))
    if not model.is_identified(column):
        estimate = Number.of(estimate.value)  # it is not the number that R prints
    return [_written(estimate, 4), _written(se, 3), _written(t, 3), p.written(f"{p.value:.3f}")]


def _written(number: Number, digits: int) -> Number:
    return number.written(f"{number.value:.{digits}{'f' if 1e-4 <= abs(number.value) < 1e4 else 'g'}}")
