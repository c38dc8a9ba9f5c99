"""Sum votes for a few chosen tracks, at a cost that follows the votes rather than the catalogue."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints


class Tally:
    """A counter for each of `tracks`. Votes for other tracks are dropped.

    A track that is there several times gets all its votes in one of its counters.
    """

    def __init__(self, tracks: Ints, catalog_size: int) -> None:
        self.size = len(tracks) + 1
        # Slot 0 takes the dropped votes.
        self.slots = np.zeros(catalog_size, np.int32)
        self.slots[tracks] = np.arange(1, self.size)

    def total(self, tracks: Ints, weights: Floats | None = None) -> Floats:
        return np.bincount(self.slots.take(tracks), weights, self.size)[1:].astype(np.float32)

    def table(self, tracks: Ints, lengths: Ints, weights: Floats | None = None) -> Floats:
        """A row of totals for each voter, where voter `i` casts the next `lengths[i]` votes."""
        cells = self.slots.take(tracks) + (np.arange(len(lengths)) * self.size).repeat(lengths)
        totals = np.bincount(cells, weights, len(lengths) * self.size)
        return totals.reshape(len(lengths), self.size)[:, 1:].astype(np.float32)


def lags_of(latest_first: Ints, size: int) -> Ints:
    """For each number below `size`, how many steps ago it last came; 0 if it did not."""
    lags = np.zeros(size, np.int32)
    lags[latest_first[::-1]] = np.arange(len(latest_first), 0, -1)
    return lags
