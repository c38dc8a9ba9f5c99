"""Sum votes for a few chosen tracks, at a cost that follows the votes rather than the catalogue."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints


class Tally:
    """A counter for each of `tracks`, which are distinct. Votes for other tracks are dropped."""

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
