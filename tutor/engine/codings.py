"""Codings: each turns a factor's levels into columns of numbers. Row i of a code matrix is level i."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tutor.engine.numbers import spell
from tutor.engine.syntax import Call, Items, Literal, Name, Node, Operation
from tutor.engine.table import Matrix, Vector, zeroed
from tutor.engine.transforms import constant, constants
from tutor.errors import TutorError, pointing_at, suggest
from tutor.values import frozen

MAX_POLY_LEVELS = 20  # beyond this, R's own polynomial codes start to lose their digits
CODE_SIZES = (1e-9, 1e9)


def treatment_codes(sizes: Vector, base: int) -> Matrix:
    """Compare each level with the baseline.

    >>> treatment_codes(np.ones(3), 0).tolist()
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]
    """
    return np.delete(np.eye(len(sizes)), base, axis=1)


def weighted_codes(sizes: Vector, omitted: int) -> Matrix:
    """Compare each level with the sample mean: every column sums to zero over the rows.

    >>> weighted_codes(np.array([6.0, 4.0]), 1).tolist()
    [[1.0], [-1.5]]
    """
    codes = treatment_codes(sizes, omitted)
    codes[omitted] = -np.delete(sizes, omitted) / sizes[omitted]
    return codes


def sum_codes(sizes: Vector, omitted: int) -> Matrix:
    """Compare each level with the mean of the group means.

    >>> sum_codes(np.array([5.0, 2.0, 9.0]), 2).tolist()
    [[1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]]
    """
    return weighted_codes(np.ones(len(sizes)), omitted)


def simple_codes(sizes: Vector, base: int) -> Matrix:
    """Compare each level with the baseline, around the mean of the group means.

    >>> simple_codes(np.ones(2), 0).tolist()
    [[-0.5], [0.5]]
    """
    return treatment_codes(sizes, base) - 1 / len(sizes)


def helmert_codes(sizes: Vector, _: int) -> Matrix:
    """Compare each level with the mean of those before it, scaled as in R.

    >>> helmert_codes(np.ones(3), 0).tolist()
    [[-1.0, -1.0], [1.0, -1.0], [0.0, 2.0]]
    """
    count = len(sizes)
    return (np.diag(np.arange(count, dtype=float)) - np.triu(np.ones((count, count)), 1))[:, 1:]


def staircase_codes(sizes: Vector, _: int) -> Matrix:
    """Compare each level with the one before: a column says "at least this level".

    >>> staircase_codes(np.ones(3), 0).tolist()
    [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]
    """
    return np.tri(len(sizes))[:, 1:]


def diff_codes(sizes: Vector, first: int) -> Matrix:
    """Compare each level with the one before, around the mean of the group means.

    >>> diff_codes(np.ones(4), 0)[0].tolist()
    [-0.75, -0.5, -0.25]
    """
    steps = staircase_codes(sizes, first)
    return np.asarray(steps - steps.mean(axis=0))


def poly_codes(sizes: Vector, _: int) -> Matrix:
    """Orthonormal trends across equally spaced levels.

    >>> poly_codes(np.ones(3), 0).round(3).tolist()
    [[-0.707, 0.408], [0.0, -0.816], [0.707, 0.408]]
    """
    if len(sizes) > MAX_POLY_LEVELS:
        raise TutorError(f"Poly takes at most {MAX_POLY_LEVELS} levels", "Use the column as a number.")
    q, r = np.linalg.qr(np.vander(np.linspace(-1, 1, len(sizes)), increasing=True))
    trends = (q * np.sign(np.diag(r)))[:, 1:]
    return zeroed(trends, below=1e-10)


def one_hot_codes(sizes: Vector, _: int) -> Matrix:
    """A column for every level: beside an intercept, the dummy trap.

    >>> one_hot_codes(np.ones(2), 0).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    return np.eye(len(sizes))


def trend_name(degree: int) -> str:
    return {1: "linear", 2: "quadratic", 3: "cubic"}.get(degree, f"degree {degree}")


def _all_but(levels: Sequence[str], left_out: int) -> list[str]:
    return [level for index, level in enumerate(levels) if index != left_out]


class Scheme(NamedTuple):
    """A named coding. `left_out` is the level with no column, and `role` its title if users may choose it."""

    codes: Callable[[Vector, int], Matrix]
    title: str
    role: str | None = None
    left_out: int = 0
    labels: Callable[[Sequence[str], int], Sequence[str]] = _all_but


SCHEMES = {
    "Treatment": Scheme(treatment_codes, "dummy coding", role="baseline"),
    "Sum": Scheme(sum_codes, "effect coding", role="omitted level", left_out=-1),
    "Weighted": Scheme(weighted_codes, "weighted effect coding", role="omitted level", left_out=-1),
    "Simple": Scheme(simple_codes, "simple coding", role="baseline"),
    "Helmert": Scheme(helmert_codes, "Helmert coding"),
    "Diff": Scheme(diff_codes, "difference coding"),
    "Staircase": Scheme(staircase_codes, "staircase coding"),
    "Poly": Scheme(
        poly_codes, "polynomial coding", labels=lambda levels, _: [*map(trend_name, range(1, len(levels)))]
    ),
    "OneHot": Scheme(one_hot_codes, "one-hot coding", labels=lambda levels, _: levels),
}
TREATMENT = Name("Treatment")


@frozen(eq=False)
class Coding:
    """A coding applied to one factor. `base` is the baseline or omitted level, in schemes that have one."""

    name: str
    labels: tuple[str, ...]
    codes: Matrix
    base: int | None = None

    @property
    def title(self) -> str:
        return SCHEMES[self.name].title if self.name in SCHEMES else "custom coding"


def apply_coding(spelt: Node, levels: Sequence[str], sizes: Vector) -> Coding:
    """The coding that a formula spells as the second argument of `C`."""
    with pointing_at(spelt.span):
        match spelt:
            case Items(rows):
                return _from_matrix(rows, levels)
            case Call(Name("Comparisons" | "Codes" as name), (), keywords) if keywords:
                columns = np.array([_one_per_level(numbers, levels) for _, numbers in keywords]).T
                codes = comparison_codes(columns) if name == "Comparisons" else columns
                added = [f"other {index + 1}" for index in range(codes.shape[1] - len(keywords))]
                return Coding(name, (*(label.name for label, _ in keywords), *added), codes)
            case Name("Comparisons" | "Codes" as name) | Call(Name("Comparisons" | "Codes" as name)):
                raise TutorError(f"{name} needs named lists", f"For example: {name}(b_vs_a=[-1, 1, 0]).")
            case Name(name) | Call(Name(name), (), ()):
                return _from_scheme(name, None, levels, sizes)
            case Call(Name(name), (level,), ()) | Call(Name(name), (), ((_, level),)):
                return _from_scheme(name, level, levels, sizes)
        raise TutorError("this is not a coding", 'Write, for example, Sum or Treatment("control").')


def comparison_codes(weights: Matrix) -> Matrix:
    """The codes whose coefficients are the comparisons in the columns of `weights`: their inverse.

    If there are too few comparisons to fit every group mean, orthogonal ones are added, as in R.

    >>> comparison_codes(np.array([[-1.0], [1.0]])).round(9).tolist()
    [[-0.5], [0.5]]
    """
    levels, count = weights.shape
    if np.any(np.abs(weights.sum(axis=0)) > 1e-9 * np.abs(weights).sum(axis=0)):
        raise TutorError("a comparison's weights must sum to zero", "Write thirds as 1/3, not 0.33.")
    given = np.column_stack([np.full(levels, 1 / levels), weights])
    if np.linalg.matrix_rank(given) <= count:
        remedy = f"Remove one: {levels} levels allow {levels - 1} comparisons, none made from the others."
        raise TutorError("one of these comparisons follows from the others", remedy)
    rest = np.linalg.qr(given, mode="complete")[0][:, count + 1 :]
    codes = np.linalg.inv(np.hstack([given, rest]).T)[:, 1:]
    return zeroed(codes, below=1e-12 * np.abs(codes).max(axis=0))


def level_named(node: Node) -> str:
    """A level as a coding or `levels=` names it: quoted, or bare if it is a number."""
    match node:
        case Literal(str(text)) | Name(text):
            return text
        case Literal() | Operation("-", (Literal(),)):
            return spell(constant(node))
    raise TutorError("this is not a level", 'Put its name in quotes: "control".', span=node.span)


def find_level(level: str, levels: Sequence[str]) -> int:
    if level not in levels:
        raise TutorError(f'there is no level "{level}"', suggest(level, levels, "levels"))
    return levels.index(level)


def _from_scheme(name: str, level: Node | None, levels: Sequence[str], sizes: Vector) -> Coding:
    if name not in SCHEMES:
        known = [*SCHEMES, "Comparisons", "Codes"]
        raise TutorError(f'there is no coding "{name}"', suggest(name, known, "codings"))
    scheme = SCHEMES[name]
    left_out = scheme.left_out % len(levels)
    if level is not None:
        if not scheme.role:
            raise TutorError(f"{name} takes no level", f"Set the order instead: C(g, {name}, levels=[...]).")
        with pointing_at(level.span):
            left_out = find_level(level_named(level), levels)
    labels = tuple(scheme.labels(levels, left_out))
    return Coding(name, labels, scheme.codes(sizes, left_out), left_out if scheme.role else None)


def _from_matrix(rows: Sequence[Node], levels: Sequence[str]) -> Coding:
    codes = [_typed_codes(row if isinstance(row, Items) else Items((row,), row.span)) for row in rows]
    if len(codes) != len(levels) or len({len(row) for row in codes}) != 1 or not codes[0]:
        remedy = f"Give {len(levels)} rows of equal length, in the order {', '.join(levels[:12])}."
        raise TutorError("a matrix of codes needs one row for each level", remedy)
    return Coding("Codes", tuple(str(index + 1) for index in range(len(codes[0]))), np.array(codes))


def _typed_codes(node: Node) -> list[float]:
    numbers, (least, most) = constants(node), CODE_SIZES
    if not all(least <= abs(number) <= most for number in numbers if number):
        raise TutorError(
            f"a code must be 0, or between {least:g} and {most:g}", "Rescale it.", span=node.span
        )
    return numbers


def _one_per_level(node: Node, levels: Sequence[str]) -> list[float]:
    numbers = _typed_codes(node)
    if len(numbers) != len(levels):
        remedy = f"Give {len(levels)}, in the order {', '.join(levels[:12])}."
        raise TutorError(f"this has {len(numbers)} numbers, not one for each level", remedy, span=node.span)
    return numbers
