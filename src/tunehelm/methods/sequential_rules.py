"""Sequential rules, and the first-order Markov chain that is their shortest case."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import MissingDataError
from tunehelm.methods.voting import Voting, popularity_prior
from tunehelm.mixing.method import Context, Fitting
from tunehelm.model.neighbours import Neighbours
from tunehelm.model.pairs import Pairs, count_followers


@dataclass(frozen=True)
class SequentialRules(Voting):
    """Sequential rules: what came soon after each track of the history."""

    followers: Pairs
    unordered: Neighbours
    reach: float  # the sum of the lags' weights
    damping: float

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        "decay": (0.95, 1.0, 0.9, 0.8, 0.6, 0.3, 0.0),
        "window": (10, 20, 40, 5, 2),
        "lag_power": (0.5, 0.0, 1.0, 2.0),  # a pair that is n tracks apart counts 1 / n ** power
        # At 1 every track has one vote to share out; at 0 a popular track has more.
        "damping": (0.5, 0.0, 1.0),
    }

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        return cls.counted(data, **cls.chosen(fitting))

    @classmethod
    def counted(
        cls, data: Dataset, decay: float, window: int, lag_power: float, damping: float
    ) -> Self:
        sequences = data.sequences
        lengths = sequences.tracks.lengths
        lags = np.arange(1, min(window, lengths.max(initial=1)) + 1)
        weights = (lags ** -float(lag_power)).tolist()
        counts = count_followers(sequences, sequences.tracks.values, len(data.catalog), weights)
        unordered = Neighbours.of(data.keeping(~sequences.ordered.repeat(lengths)))
        if not counts.nnz and not len(unordered.lists.values):
            raise MissingDataError(
                "There are no two tracks in one playlist or history to count. "
                "Import playlists or listens."
            )
        prior = popularity_prior(data)
        return cls(data, prior, decay, Pairs.of(counts), unordered, sum(weights), damping)

    def voters(self, state: Context) -> tuple[Ints, Floats]:
        voters, weights = super().voters(state)
        return voters, weights / np.maximum(self.data.occurrences[voters], 1) ** self.damping

    def votes(self, voters: Ints, weights: Floats) -> Floats:
        votes = self.followers.total(voters, weights, len(self.prior))
        if len(self.unordered.lists.values):
            votes += self._company(voters, weights)
        return votes

    def _company(self, voters: Ints, weights: Floats) -> Floats:
        """Votes from unordered lists, in which a pair is at any one lag 1 / length of the time."""
        shares = self.unordered.similarity(voters, weights) * self.unordered.scales * self.reach
        lists = np.flatnonzero(shares)
        votes = np.bincount(*self.unordered.votes(lists, shares[lists]), len(self.prior))
        votes[voters] = 0  # such a list says nothing of repeats
        return votes.astype(np.float32)

    def reason(self, state: Context, track: int) -> str | None:
        voters, weights = self.voters(state)
        if not len(voters):
            return None
        rules = (self.followers.row(voter) for voter in voters)
        followed = weights * [counts[tracks == track].sum() for tracks, counts in rules]
        if followed.any():
            return f"has followed {self.data.catalog.called(voters[followed.argmax()])}"
        lists = self.unordered.lists.take(voters)
        shared = np.isin(lists.values, self.unordered.lists[track])
        together = weights * np.bincount(lists.owners, shared, len(voters))
        if together.any() and track not in voters:
            return f"listed with {self.data.catalog.called(voters[together.argmax()])}"
        return None


@dataclass(frozen=True)
class Markov(SequentialRules):
    """A first-order Markov chain: what came straight after the last track."""

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {}

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        return cls.counted(data, decay=0, window=1, lag_power=0, damping=0)
