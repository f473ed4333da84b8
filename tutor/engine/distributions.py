"""Tail areas of t and F. Importing scipy.special for them would double the time that a small fit takes."""

import math
from functools import lru_cache
from itertools import count


def f_tail(f: float, columns: int, df: int) -> float:
    """The chance of an F at least this large.

    >>> round(f_tail(3.0, 2, 2), 9)
    0.25
    """
    odds = f * columns / df
    if not 0 < odds < math.inf:
        return 0.0 if odds else 1.0
    a, b = df / 2, columns / 2
    x, rest = 1 / (1 + odds), odds / (1 + odds)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    front = math.exp(b * math.log(rest) - a * math.log1p(odds) - log_beta)
    # The tail is the incomplete beta function at x, whose fraction converges quickly on one side of the mode.
    if x < (a + 1) / (a + b + 2):
        return front * _beta_fraction(a, b, x) / a
    return 1 - front * _beta_fraction(b, a, rest) / b


def t_tails(t: float, df: int) -> float:
    """The chance of a t at least this far from zero, on either side.

    >>> round(t_tails(1.0, 1), 9)
    0.5
    """
    return f_tail(t * t, 1, df)


@lru_cache(maxsize=64)
def critical_t(level: float, df: int) -> float:
    """How many standard errors an interval reaches on each side.

    >>> round(critical_t(0.95, 10), 3)
    2.228
    """
    low, high = 0.0, 1.0
    while t_tails(high, df) > 1 - level:
        low, high = high, 2 * high
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if t_tails(middle, df) > 1 - level else (low, middle)
    return middle


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of DLMF 8.17.22, by Lentz's method."""
    value, upper, lower = 1.0, 1.0, 0.0
    for step in count(1):
        m = step // 2
        numerator = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = numerator * x / ((a + step - 1) * (a + step))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        value *= upper * lower
        if step % 2 and abs(upper * lower - 1) < 1e-15:
            break
    return 1 / value
