"""A stand-in for PRCM, which Wang 2020 describes in one sentence."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.methods.knn import SessionKnn
from tunehelm.methods.sequential_rules import Markov
from tunehelm.methods.voting import Voting, check_range
from tunehelm.mixing.method import Context, Fitting

# The chain is smoothed as if this many more transitions had gone by popularity.
SMOOTHING = 5


@dataclass(frozen=True)
class Prcm(Voting):
    """A reconstruction of PRCM: a Markov chain, with similar playlists in place of friends."""

    chain: Markov
    friends: SessionKnn
    chain_share: float

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        "chain_share": (0.5, 0.2, 0.05, 0.8),
        "neighbours": (100, 300, 30),
        "decay": (1.0, 0.9, 0.6),
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("chain_share", self.chain_share, 0, 1)

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        chosen = cls.chosen(fitting)
        chain_share = chosen.pop("chain_share")
        plain_cosine = {"rarity": 0.0, "sharpness": 1.0}
        friends = SessionKnn.fit(data, Fitting(settings=chosen | plain_cosine))
        chain = Markov.fit(data, Fitting())
        return cls(data, friends.prior, friends.decay, chain, friends, chain_share)

    def votes(self, voters: Ints, weights: Floats) -> Floats:
        last = voters[-1:]
        followers = self.chain.votes(last, np.ones(len(last))) + SMOOTHING * self.prior
        liked = self.friends.votes(voters, weights)
        chained = self.chain_share * followers / followers.sum()
        return chained + (1 - self.chain_share) * liked / (liked.sum() or 1)

    def reason(self, state: Context, track: int) -> str | None:
        return self.chain.reason(state, track) or self.friends.reason(state, track)

    def notes(self) -> list[str]:
        return ["This is a reconstruction of PRCM: similar playlists stand in for friends."]
