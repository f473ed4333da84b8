"""Slowing down wrong passwords, without ever locking anyone out."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from tutor.server.limits import Limits

MOST_REMEMBERED = 10_000
FORGIVEN_AFTER_SECONDS = 600


class Throttle:
    """Failures count against one name at one address, so a classroom behind a router is not held up."""

    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits, self._clock = limits, clock
        self._delays: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()  # and when each was set

    def delay(self, who: Hashable) -> float:
        """Seconds to wait before the next password is looked at, right or wrong."""
        delay, since = self._delays.get(who, (0, 0))
        return delay if self._clock() - since < FORGIVEN_AFTER_SECONDS else 0

    def failed(self, who: Hashable) -> None:
        delay = min(
            2 * self.delay(who) or self._limits.first_delay_seconds, self._limits.longest_delay_seconds
        )
        self._delays[who] = delay, self._clock()
        self._delays.move_to_end(who)
        if len(self._delays) > MOST_REMEMBERED:
            self._delays.popitem(last=False)

    def succeeded(self, who: Hashable) -> None:
        self._delays.pop(who, None)
