"""The one layer of rules that every mix passes through."""

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing.request import DEFAULT_LENGTH, MixRequest


class Rules:
    """The rules of one mix, and what it has played so far."""

    def __init__(
        self, data: Dataset, request: MixRequest, played: Ints, listener: int, now: float
    ) -> None:
        self._songs = data.catalog.songs
        self._used = np.zeros(len(data.catalog), bool)
        self._used[self._songs[played]] = True
        self._wanted = request.length or DEFAULT_LENGTH
        self._count = 0
        self.eligible = data.catalog.offered

    @property
    def tracks_wanted(self) -> int:
        """The mix's length in tracks; an estimate if it was given in minutes."""
        return self._wanted

    def allowed(self, pool: Ints) -> Ints:
        """The tracks that may come next, in rising order; none once the mix is over.

        They come from `pool`, a part of `eligible`, while that has any that keep every rule.
        """
        if self._count == self._wanted:
            return pool[:0]
        fresh = pool[~self._used[self._songs[pool]]]
        return fresh if len(fresh) else self.eligible[~self._used[self._songs[self.eligible]]]

    def record(self, track: int) -> None:
        self._used[self._songs[track]] = True
        self._count += 1

    def notes(self) -> list[str]:
        if self._count < self._wanted:
            return [f"Only {self._count} of {self._wanted} tracks pass the rules."]
        return []
