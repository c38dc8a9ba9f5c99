"""Keep tracks that share a song, an artist or an album apart by the clock."""

from collections.abc import Mapping

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.mixing.alike import Alike

# Times pass through text, to the microsecond.
TOLERANCE_SECONDS = 1e-3
_NO_PIN = 2**30


class Sharing:
    """Which tracks are alike, and how far off the next pinned one of them is."""

    def __init__(self, alike: Alike, size: int) -> None:
        self.alike, self.size = alike, size
        self._next_pin: Ints | None = None

    def expect(self, pins: Mapping[int, int]) -> None:
        """pins: the track at each position that is still to come."""
        if pins or self._next_pin is not None:
            self._next_pin = np.full(self.size, _NO_PIN, np.int32)
            for position in sorted(pins, reverse=True):
                self._next_pin[self.alike(pins[position])] = position

    def before_pin(self, tracks: Ints, position: int) -> Ints | int:
        """How many tracks would lie between each of these and a pinned one that is like it."""
        if self._next_pin is None:
            return _NO_PIN
        return np.maximum(self._next_pin.take(tracks) - position - 1, 0)


class Separation:
    """The rule that `minutes` pass between the end of one track and the start of one like it."""

    def __init__(self, kind: str, minutes: float, sharing: Sharing) -> None:
        self.kind, self.minutes, self.sharing = kind, minutes, sharing
        self._free_from = np.full(sharing.size, -np.inf)  # Unix seconds

    def record(self, track: int, end: float) -> None:
        alike = self.sharing.alike(track)
        self._free_from[alike] = np.maximum(self._free_from[alike], end + 60 * self.minutes)

    def early(self, tracks: Ints, time: float) -> Floats:
        """The seconds by which each track would come too soon."""
        seconds = self._free_from.take(tracks) - time
        return np.where(seconds > TOLERANCE_SECONDS, seconds, 0)

    def strain(self, tracks: Ints, time: float, position: int, shortest: float) -> Floats:
        """shortest: the seconds that each track between this one and a pin is sure to last."""
        lacking = 60 * self.minutes - shortest * self.sharing.before_pin(tracks, position)
        early = self.early(tracks, time)
        # Crowding a pin is only a risk, so it counts for less than any certain breach.
        return early + (early > 0) + np.maximum(lacking, 0) / (60 * self.minutes)
