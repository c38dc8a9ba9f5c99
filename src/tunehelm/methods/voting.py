"""What the counting baselines share: the history casts votes, and popularity fills the gaps."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError
from tunehelm.mixing.method import Context, Method

# Older tracks cast no vote, so that a query's cost does not grow with the history.
REMEMBERED = 200
# The probability that is shared out by popularity. It orders the tracks that have no votes.
BACKOFF = 0.001


@dataclass(frozen=True)
class Voting(Method):
    prior: Floats  # each track's probability when nothing is known of the history
    decay: float  # a track's weight, over that of the track after it

    def __post_init__(self) -> None:
        check_range("decay", self.decay, 0, 1)

    @abstractmethod
    def votes(self, voters: Ints, weights: Floats) -> Floats:
        """What the weighted tracks of a history give to each track of the catalogue."""

    def voters(self, state: Context) -> tuple[Ints, Floats]:
        """The tracks of the history that count, oldest first, and their weights."""
        history = state.history[-REMEMBERED:].astype(np.int64)
        weights = float(self.decay) ** np.arange(len(history))[::-1]
        return history[weights > 1e-3], weights[weights > 1e-3]

    def scores(self, state: Context, allowed: Ints) -> Floats:
        votes = self.votes(*self.voters(state))
        if not (total := votes.sum()):
            return np.log(self.prior[allowed])
        return np.log(votes[allowed] * ((1 - BACKOFF) / total) + BACKOFF * self.prior[allowed])


def check_range(setting: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(
            f"The setting {setting} runs from {least:g} to {most:g}, and {value} is outside."
        )


def popularity_prior(data: Dataset) -> Floats:
    """Each track's share of all plays, smoothed. The popularity column orders equal counts."""
    stated = np.nan_to_num(data.catalog.number("popularity")).clip(0)
    weights = data.occurrences + 0.5 + stated / (stated.max(initial=0) + 1)
    return (weights / weights.sum()).astype(np.float32)
