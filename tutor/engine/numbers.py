"""How numbers are compared, rounded and written, the same way everywhere."""

import math
from collections.abc import Callable, Iterable, Sequence

_NOISE = 1e-12
_LARGEST_PLAIN, _SMALLEST_PLAIN = 1e15, 1e-4
_LARGEST_DENOMINATOR = 100
_SMALLEST_P = 0.001


def same(a: float, b: float) -> bool:
    """Whether two numbers differ by rounding error only.

    >>> same(0.1 + 0.2, 0.3), same(4177.23, 4177.24)
    (True, False)
    """
    return math.isclose(a, b, rel_tol=1e-10)


def total(parts: Iterable[float]) -> float:
    """A sum in which parts that cancel give exactly zero.

    >>> total([0.1, 0.2, -0.3])
    0.0
    """
    parts = list(parts)
    result = math.fsum(parts)
    return 0.0 if abs(result) <= _NOISE * max(map(abs, parts), default=0) else result


def rounded(value: float, decimals: int) -> float:
    """Round as people do by hand: a tie goes away from zero, even one that binary floats put just short.

    >>> rounded(19.325, 2), rounded(-2.5, 0)
    (19.33, -3.0)
    """
    nudge = min(abs(value) * _NOISE, 1e-4 * 10.0**-decimals)
    return round(value + math.copysign(nudge, value), decimals) + 0.0


def decimals_for(value: float, digits: int = 3) -> int:
    """The decimals that give `value` so many significant digits.

    >>> decimals_for(805.2), decimals_for(0.0467)
    (0, 4)
    """
    return max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0


def round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten.

    >>> round_step(130), round_step(0.5)
    (200.0, 0.5)
    """
    power = 10.0 ** math.floor(math.log10(least))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= least * 0.999)


def show(value: float, decimals: int | None = None) -> str:
    """Write a number to `decimals` places; by default two, or three significant digits if that is more.

    Zeros that only pad an exact number are left off, unless `decimals` asks for them.

    >>> [show(x) for x in (22.0, 7.5, 46 / 3, 262.899, 0.49712, -3e-9)]
    ['22', '7.5', '15.33', '262.90', '0.497', '-3e-09']
    >>> show(0.31, 4), show(70069446.803)
    ('0.3100', '70069446.80')
    """
    size = abs(value)
    if size >= _LARGEST_PLAIN or (decimals is None and 0 < size < _SMALLEST_PLAIN):
        return f"{value:.3g}"
    places = max(2, decimals_for(value)) if decimals is None else decimals
    near = rounded(value, places)
    text = f"{near:.{places}f}"
    is_exact = same(near, value) and abs(near - value) < 1e-6
    return text.rstrip("0").rstrip(".") if decimals is None and is_exact else text


def show_p(p: float) -> str:
    """Write a p-value.

    >>> show_p(0.0391), show_p(1e-9)
    ('0.039', '<0.001')
    """
    return f"<{_SMALLEST_P}" if p < _SMALLEST_P / 2 else show(p, 3)


def show_fraction(value: float) -> str:
    """Write a code or a weight as a fraction, where a simple one is exact.

    >>> [show_fraction(x) for x in (-2 / 3, 0.5, 3.0, 0.7071)]
    ['-2/3', '1/2', '3', '0.707']
    """
    for denominator in range(1, _LARGEST_DENOMINATOR + 1):
        numerator = round(value * denominator)
        if abs(numerator) < 10_000 and same(numerator, value * denominator):
            return f"{numerator}/{denominator}" if denominator > 1 else str(numerator)
    return show(value)


def spell(value: float) -> str:
    """Write a number in full, as a level's name or in a formula.

    >>> spell(2.0), spell(0.1), spell(20240131123456.0)
    ('2', '0.1', '20240131123456')
    """
    return repr(float(value) + 0.0).removesuffix(".0")


def show_exactly(value: float) -> str:
    """Write a number so that reading it back changes nothing that matters: as a short decimal if it is one.

    >>> [show_exactly(x) for x in (0.6, 3.14159, 1 / 3, 2**0.5)]
    ['0.6', '3.14159', '1/3', '1.41421356237']
    """
    decimal, fraction = f"{value + 0.0:.12g}", show_fraction(value)
    return fraction if "/" in fraction and len(decimal) > 12 else decimal


def show_sum(
    terms: Iterable[tuple[float, str]], times: str = " × ", write: Callable[[float], str] = show_fraction
) -> str:
    """Write weights on named things as a sum. An empty name makes a term a bare number.

    >>> show_sum([(1, "a"), (-0.5, "b"), (0, "c"), (-3, "")])
    'a - 1/2 × b - 3'
    """
    text = ""
    for weight, name in terms:
        if weight == 0:
            continue
        size = abs(weight)
        term = show(size) if not name else name if same(size, 1) else f"{write(size)}{times}{name}"
        if text:
            text += f" - {term}" if weight < 0 else f" + {term}"
        else:
            text = f"-{term}" if weight < 0 else term
    return text or "0"


def counted(count: int, noun: str) -> str:
    """A count with its noun.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """Join words as a sentence does.

    >>> listed(["a", "b", "c"])
    'a, b and c'
    """
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)
