"""A sample that stands for the catalogue, so that a case costs the same in any library."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best, distinct
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.tally import Tally
from tunehelm.model.taste import Moment

# The whole catalogue is scored where that takes no more than this many scores in all.
MOST_SCORES = 3e8
SAMPLE, MOST_VOTED = 2000, 300


@dataclass(frozen=True)
class StandIns:
    tracks: Ints
    stand_for: Floats  # how many of the catalogue's tracks
    catalog_size: int

    @classmethod
    def of(cls, data: Dataset, cases: int, rng: np.random.Generator) -> Self:
        size, weights = len(data.catalog), np.sqrt(data.occurrences + 0.3)
        is_whole = size * cases <= MOST_SCORES
        chances = np.minimum(weights * (SAMPLE / weights.sum()) + is_whole, 1)
        tracks = np.flatnonzero(rng.random(size) < chances)
        return cls(tracks, 1 / chances[tracks], size)

    def for_case(self, moment: Moment, target: int) -> tuple[Ints, Floats, int]:
        """The tracks to score, how many each stands for, and where the target is among them.

        The target and the most voted tracks are always there, and stand for themselves.
        """
        if len(self.tracks) == self.catalog_size:
            return self.tracks, self.stand_for, target
        voted, weights = moment.votes
        tally = Tally(voted, self.catalog_size)
        named = distinct(np.append(voted[best(tally.total(voted, weights), MOST_VOTED)], target))
        tally.slots[named] = -1
        rest = tally.slots.take(self.tracks) >= 0
        return (
            np.concatenate([named, self.tracks[rest]]),
            np.concatenate([np.ones(len(named), np.float32), self.stand_for[rest]]),
            int(named.searchsorted(target)),
        )
