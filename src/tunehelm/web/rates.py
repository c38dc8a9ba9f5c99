"""How often one caller may ask."""

import time
from collections.abc import Callable, Hashable

PER_SECOND = 1000
# A page that opens asks for many things at once.
BURST_SECONDS = 5


class Rates:
    """A token bucket for each caller. Only the event loop uses it, so it needs no lock."""

    def __init__(self, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.per_second, self._clock = per_second, clock
        self._full_at: dict[Hashable, float] = {}

    def allows(self, caller: Hashable) -> bool:
        now = self._clock()
        owed = max(self._full_at.get(caller, now) - now, 0) + 1 / self.per_second
        if owed > BURST_SECONDS:
            return False
        self._full_at[caller] = now + owed
        return True
