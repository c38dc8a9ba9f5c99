"""The stored lists that are most like a history, and the tracks that they vote for."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, best, distinct
from tunehelm.catalog.dataset import Dataset

# A hit is in thousands of lists and says little about any of them, so a sample serves.
LISTS_PER_TRACK = 1000


@dataclass(frozen=True)
class Neighbours:
    members: Ragged  # each list's distinct tracks, in rising order
    lists: Ragged  # for each track, lists that hold it
    rarity: Floats  # each track's inverse document frequency
    scales: Floats  # for each list, one over the root of its size

    @classmethod
    def of(cls, data: Dataset) -> Self:
        entries, size = data.lists()[0], len(data.catalog)
        pairs = distinct(entries.owners.astype(np.int64) * size + entries.values)
        owners, tracks = np.divmod(pairs, size)
        members = Ragged.grouped(owners, tracks, len(entries))
        # A list of one track has nothing else to vote for.
        sample = np.random.default_rng(0).permutation(np.flatnonzero(members.lengths[owners] > 1))
        lists = Ragged.grouped(tracks[sample], owners[sample], size)
        rarity = np.log1p(len(entries) / np.maximum(lists.lengths, 1)).astype(np.float32)
        scales = (np.maximum(members.lengths, 1) ** -0.5).astype(np.float32)
        return cls(members, lists.heads(LISTS_PER_TRACK), rarity, scales)

    def similarity(self, history: Ints, weights: Floats) -> Floats:
        """Each list's cosine with the weighted history, up to a constant."""
        places, lengths = self.lists.locate(history)
        shared = np.bincount(
            self.lists.values.take(places), weights.repeat(lengths), len(self.scales)
        )
        return shared * self.scales

    def nearest(self, similarity: Floats, count: int) -> Ints:
        """Up to `count` lists that share a track with the history, nearest first."""
        sharing = (similarity > 0).nonzero()[0]
        near = sharing[best(similarity.take(sharing), count)]
        return near[(-similarity[near]).argsort(kind="stable")]

    def votes(self, lists: Ints, weights: Floats) -> tuple[Ints, Floats]:
        """The tracks of `lists`, each with its list's weight. A track may come several times."""
        places, lengths = self.members.locate(lists)
        return self.members.values.take(places), weights.repeat(lengths)
