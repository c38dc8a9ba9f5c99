"""Session kNN. A decay of 1 gives SKNN, and less gives V-SKNN's stress on the latest tracks."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import MissingDataError
from tunehelm.methods.voting import Voting, popularity_prior
from tunehelm.mixing.method import Context, Fitting
from tunehelm.model.neighbours import Neighbours


@dataclass(frozen=True)
class SessionKnn(Voting):
    """Session kNN: the tracks of the stored lists that are most like the history."""

    stored: Neighbours
    neighbours: int
    rarity: float
    sharpness: float

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        "decay": (0.95, 1.0, 0.9, 0.8, 0.6, 0.3),
        "neighbours": (100, 300, 1000, 50, 20),
        "rarity": (1.0, 0.0, 2.0),  # the power of a shared track's inverse document frequency
        "sharpness": (2.0, 1.0, 4.0),  # the power of a list's similarity in its vote
    }

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        stored = Neighbours.of(data)
        if not len(stored.lists.values):
            raise MissingDataError(
                "There is no playlist or history of two tracks to compare with. "
                "Import playlists, listens or play counts."
            )
        return cls(data, popularity_prior(data), stored=stored, **cls.chosen(fitting))

    def votes(self, voters: Ints, weights: Floats) -> Floats:
        tracks, votes = self.stored.votes(*self._nearest(voters, weights))
        return np.bincount(tracks, votes, len(self.prior)).astype(float)

    def reason(self, state: Context, track: int) -> str | None:
        tracks, _ = self.stored.votes(*self._nearest(*self.voters(state)))
        count = int(np.count_nonzero(tracks == track))
        return f"in {count} similar list{'s' * (count > 1)}" if count else None

    def _nearest(self, voters: Ints, weights: Floats) -> tuple[Ints, Floats]:
        weights = weights * self.stored.rarity[voters] ** self.rarity
        similarity = self.stored.similarity(voters, weights)
        lists = self.stored.nearest(similarity, self.neighbours)
        return lists, similarity[lists] ** self.sharpness
