"""When a mix is long enough: by its count of tracks, or by its minutes."""

import math
from functools import cached_property

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.tracks import Catalog
from tunehelm.mixing.filters import counted

ASSUMED_SECONDS = 210.0
# A mix aims to end this near its target, and has a note if it misses by twice as much.
NEAR_SECONDS = 30.0
_SAMPLE = 1000


class Durations:
    """Each track's seconds. One with no length counts as the median of those to choose from."""

    def __init__(self, catalog: Catalog, eligible: Ints) -> None:
        self._milliseconds, self._eligible = catalog.number("duration_ms"), eligible
        self._guessed = 0

    @cached_property
    def _known(self) -> Floats:
        known = self._milliseconds[self._eligible]
        return known[known > 0] / 1000

    @property
    def any_known(self) -> bool:
        return bool(len(self._known))

    @cached_property
    def typical(self) -> float:
        sample = self._known[:: len(self._known) // _SAMPLE + 1]
        return float(np.median(sample)) if self.any_known else ASSUMED_SECONDS

    @cached_property
    def shortest(self) -> float:
        return max(float(self._known.min(initial=self.typical)), 1.0)

    def of(self, tracks: Ints) -> Floats:
        seconds = self._milliseconds[tracks] / 1000
        return np.where(seconds > 0, seconds, self.typical)

    def of_one(self, track: int) -> float:
        milliseconds = float(self._milliseconds[track])
        return milliseconds / 1000 if milliseconds > 0 else self.typical

    def record(self, track: int) -> None:
        self._guessed += not self._milliseconds[track] > 0

    def notes(self) -> list[str]:
        if not self._guessed:
            return []
        clock = "{}:{:02}".format(*divmod(round(self.typical), 60))
        if not self.any_known:
            return [f"No track to choose from has a duration, so each counts as {clock}."]
        guessed = counted(self._guessed, "track")
        return [f"The length counts {guessed} with no duration as {clock}, the median."]


class TrackCount:
    """A length in tracks."""

    def __init__(self, wanted: int) -> None:
        self.tracks_left = wanted
        self._wanted = wanted

    def fitting(self, tracks: Ints) -> Ints:
        return tracks

    def misfit(self, tracks: Ints) -> None:
        return None

    def record(self, track: int) -> None:
        self.tracks_left -= 1

    def shortfall(self) -> str | None:
        if not self.tracks_left:
            return None
        return (
            f"The mix has {self._wanted - self.tracks_left:,} of {counted(self._wanted, 'track')}"
        )


class Endless(TrackCount):
    """A radio's length: it always has as many tracks before it."""

    def record(self, track: int) -> None:
        pass

    def shortfall(self) -> None:
        return None


class PlayingTime:
    """A length in minutes."""

    def __init__(self, durations: Durations, minutes: float) -> None:
        self._durations, self._typical = durations, durations.typical
        self._minutes = minutes
        self._left = minutes * 60
        # A short mix needs a closer end, and a mix of guessed lengths cannot have one.
        near = min(NEAR_SECONDS, self._left / 10)
        self._near = near if durations.any_known else ASSUMED_SECONDS / 2
        self._count = 0

    @property
    def tracks_left(self) -> int:
        """An estimate, which is 0 only when the mix is over."""
        if self._count and self._left <= self._near:
            return 0
        return math.ceil(self._left / self._typical)

    def fitting(self, tracks: Ints) -> Ints:
        """The tracks that bring the end nearer to the target. Any may come first."""
        return tracks[self._durations.of(tracks) < 2 * self._left] if self._count else tracks

    def misfit(self, tracks: Ints) -> Floats:
        """Seconds off the target; 0 if a track ends near it or leaves room for a usual one."""
        left = self._left - self._durations.of(tracks)
        miss = np.abs(left)
        return miss * ((miss > self._near) & (left < self._typical - self._near))

    def record(self, track: int) -> None:
        self._left -= self._durations.of_one(track)
        self._count += 1

    def shortfall(self) -> str | None:
        if self._count and abs(self._left) <= max(2 * NEAR_SECONDS, self._near):
            return None
        lasts = counted(round(self._minutes - self._left / 60, 1) + 0, "minute")
        return f"The mix lasts {lasts}, not {self._minutes:g}"
