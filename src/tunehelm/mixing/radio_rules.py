"""The rules of a radio: those of a mix, with no end, and with no-repeat as a window."""

from copy import copy
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Labels
from tunehelm.mixing.filters import Filters
from tunehelm.mixing.length import Endless
from tunehelm.mixing.request import MixRequest
from tunehelm.mixing.rules import Rules

# A song waits for this many others: about twelve hours.
WINDOW = 200
# Or for this share of a small library's songs, so that there is always a choice.
WINDOW_SHARE = 0.75
# The sliders and the pool are sized as for a mix of this length.
HORIZON = 30


class RadioRules(Rules):
    def __init__(self, data: Dataset, request: MixRequest, played: Ints, filters: Filters) -> None:
        super().__init__(data, request, played[-WINDOW:], filters)
        self.admitted = filters.passed()
        songs = np.count_nonzero(np.bincount(self._songs.take(self.eligible)))
        self._window = min(WINDOW, int(WINDOW_SHARE * songs))
        self._waiting: list[int] = self._songs[played[-WINDOW:]].tolist()  # oldest first
        self._release(self._window)

    def allowed(self, pool: Ints) -> Ints:
        """Never none, while any track is eligible."""
        while not len(tracks := super().allowed(pool)) and self._waiting:
            self._release(len(self._waiting) - 1)
        return tracks

    def record(self, track: int) -> None:
        super().record(track)
        self._waiting.append(int(self._songs[track]))
        self._release(self._window)

    def bar(self, track: int) -> None:
        """Leave a track out from now on. Another version of its song may still play."""
        self.eligible = self.eligible[self.eligible != track]
        self.admitted[track] = False

    def shorten_window(self, window: int) -> int:
        """Let a song come again after this many others, if that is sooner. Gives the old window."""
        usual, self._window = self._window, min(self._window, window)
        self._release(self._window)
        return usual

    def fork(self) -> Self:
        """A copy to try tracks on."""
        twin = copy(self)
        twin.used_songs, twin._waiting = self.used_songs.copy(), self._waiting.copy()
        twin._spacings = [spacing.fork() for spacing in self._spacings]
        return twin

    def _release(self, kept: int) -> None:
        while len(self._waiting) > kept:
            song = self._waiting.pop(0)
            self.used_songs[song] = song in self._waiting

    def _unused(self, tracks: Ints) -> Ints:
        return super()._unused(tracks[self.admitted.take(tracks)])

    def _ever_allowed(self, passed: Ints) -> Ints:
        return passed

    def _length_of(self, request: MixRequest) -> Endless:
        return Endless(HORIZON)

    def _stock(self, labels: Labels, gap: int) -> None:
        return None
