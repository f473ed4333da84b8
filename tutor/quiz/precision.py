"""When a typed number counts as a computed one. Precision belongs to the question, never to the key."""

from tutor.quiz.reply import Reply


def agrees(typed: float, value: float, decimals: int) -> bool:
    """Within half a unit of the last decimal, so that both roundings of a tie pass.

    >>> [agrees(typed, 19.325, 2) for typed in (19.32, 19.33, 19.34)]
    [True, True, False]
    """
    return abs(typed - value) <= tolerance(decimals) * (1 + 1e-9) + 1e-13 * abs(value)


def tolerance(decimals: int) -> float:
    return 0.5 * 10.0**-decimals


def is_coarse(reply: Reply, value: float, decimals: int) -> bool:
    """Whether a reply is the value rounded to too few decimals, yet has enough digits to be no guess."""
    if reply.value is None or reply.decimals is None or reply.digits is None:
        return False
    return reply.decimals < decimals and reply.digits >= 2 and agrees(reply.value, value, reply.decimals)


def precision_in_words(decimals: int) -> str:
    return {0: "the nearest whole number", 1: "1 decimal"}.get(decimals, f"{decimals} decimals")
