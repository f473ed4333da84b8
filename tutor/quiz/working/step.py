"""A step of working: a number, and the arithmetic on earlier steps that gives it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tutor.engine.numbers import same, show_fraction, total
from tutor.values import frozen

MOST_TERMS = 12  # a longer sum is too long to follow, and its result is simply stated


@frozen
class Step:
    """`formula` has a `{}` for each of the `parts`. Without one, the number is looked up in its `source`.

    `name` is a noun phrase, or empty for a number that needs none. If this is the last step, its `idea` and
    `detail` open the solution and serve as hints. `facts` are stated wherever the step comes.
    """

    name: str
    value: float
    formula: str = ""
    parts: tuple["Step", ...] = ()
    idea: str = ""
    detail: str = ""
    facts: tuple[str, ...] = ()
    source: str = ""
    is_exact: bool = False  # a learner would not round it: a datum, a count or a weight

    @property
    def is_alias(self) -> bool:
        """Whether it is another step under a new name."""
        return self.formula == "{}"

    @property
    def unaliased(self) -> "Step":
        return self.parts[0].unaliased if self.is_alias else self

    def saying(self, idea: str, detail: str = "") -> "Step":
        return replace(self, idea=idea, detail=detail)

    def called(self, name: str) -> "Step":
        """The same number under another name, keeping the old one if it has one."""
        if self.name in ("", name):
            return replace(self, name=name)
        return Step(name, self.value, "{}", (self,))

    def in_order(self) -> Iterator["Step"]:
        """Every step that this one rests on, each after its own parts, and then this one."""
        for part in self.parts:
            yield from part.in_order()
        yield self


def datum(value: float, name: str = "") -> Step:
    return Step(name, float(value), is_exact=True)


def summed(name: str, value: float, term: str, rows: Iterable[Sequence[Step]]) -> Step:
    """A sum of terms of one shape, such as `{} × {}`, with the parts of each in `rows`."""
    rows = list(rows)
    return Step(name, value, " + ".join([term] * len(rows)), tuple(part for row in rows for part in row))


def weighted(name: str, terms: Iterable[tuple[float, Step]], constant: float = 0.0) -> Step:
    """A weighted sum, written as a teacher would write it.

    >>> a, b = Step("a", 3), Step("b", 5)
    >>> [weighted("", zip(weights, (a, b))).formula for weights in ([-1, 1], [0.5, 0.5], [1, -2 / 3])]
    ['{} - {}', '({} + {}) / 2', '{} - 2/3 × {}']
    """
    used = [(float(weight), step) for weight, step in terms if weight]
    used += [(1 if constant > 0 else -1, datum(abs(constant)))] if constant else []
    if not used:
        return datum(0, name)
    value = total(weight * step.value for weight, step in used)
    if used[0][0] < 0:
        used.sort(key=lambda term: term[0] < 0)
    divisor = round(1 / abs(used[0][0]))
    if divisor > 1 and all(same(abs(weight) * divisor, 1) for weight, _ in used):
        inner = weighted(name, ((weight * divisor, step) for weight, step in used))
        formula = f"({inner.formula})" if len(used) > 1 else inner.formula
        return replace(inner, value=value, formula=f"{formula} / {divisor}")
    formula, parts = "", list[Step]()
    for weight, step in used:
        times, factors = _times(abs(weight))
        formula += f" {'-' if weight < 0 else '+'} {times}{{}}"
        parts += [*factors, step]
    return Step(name, value, formula[3:] if used[0][0] > 0 else f"-{formula[3:]}", tuple(parts))


def as_fraction(value: float) -> str | None:
    """None unless a simple fraction is exact and no harder to read than the decimal."""
    above, _, below = (text := show_fraction(value)).partition("/")
    return text if below and (abs(int(above)) < int(below) or not same(round(value, 6), value)) else None


def _times(weight: float) -> tuple[str, list[Step]]:
    if same(weight, 1):
        return "", []
    return (f"{fraction} × ", []) if (fraction := as_fraction(weight)) else ("{} × ", [datum(weight)])
