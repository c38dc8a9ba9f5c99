"""What PHRR and DJ-MC share: a listener who is learned from the history, and a search."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.methods.voting import REMEMBERED, check_range
from tunehelm.mixing.listener import FEEDBACK, Listener
from tunehelm.mixing.method import Context, Method, Outcome
from tunehelm.mixing.planner import ranks
from tunehelm.model.atlas import Atlas
from tunehelm.model.descriptors import BINS, UNKNOWN, SongTypes

# Wang 2020 does not say where rewards come from when nobody is listening.
REWARD_MODES = {
    "self": "each track is rewarded by the model's own estimate of it",
    "replay": "the model guesses each later seed, and is rewarded by how near it came",
    "live": "only skips, likes and other outcomes are rewards, and offline there are none",
}
MOST_REPLAYED = 10
# A search holds pool x pool rewards and horizon x draws songs.
LIMITS = {"pool": 5000, "horizon": 50, "draws": 100_000}


@dataclass(frozen=True)
class Planning(Method):
    """A method whose state is a `Listener`. Stepping it is Wang's Algorithm 2."""

    bins: Ints  # (tracks, descriptors)
    types: SongTypes
    seed: int
    reward: str
    transition_weight: float
    head_start: bool
    pool: int
    horizon: int
    search: str
    draws: int

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        "reward": tuple(REWARD_MODES),
        # At the papers' 1, transitions are about a tenth of a reward.
        "transition_weight": (1.0, 3.0, 10.0),
        "head_start": (True, False),
        # The search keeps the better half of the songs, and at most this many. DJ-MC's had 500.
        "pool": (500, 100, 2000),
        "horizon": (10, 1, 2),
        "search": ("ranking", "sampled"),
        "draws": (10_000, 1000),
    }

    def __post_init__(self) -> None:
        for name, most in LIMITS.items():
            check_range(name, getattr(self, name), 1, most)

    @cached_property
    def atlas(self) -> Atlas | None:
        """None, so that a radio leaves the learning to the paper's own update."""
        return None

    @abstractmethod
    def planned(self, listener: Listener, pool: Ints, rng: np.random.Generator) -> Floats:
        """Each track's place among those of the pool, by the search (Wang's Algorithm 1)."""

    def start(self, context: Context) -> Listener:
        history = self.bins[context.history[-REMEMBERED:].astype(np.int64)]
        replayed = min(2 * len(history) // 3, MOST_REPLAYED) if self.reward == "replay" else 0
        counted = len(history) - replayed
        listener = Listener.of(
            history[:counted], transition_weight=self.transition_weight, head_start=self.head_start
        )
        for song in history[counted:]:
            listener = self._after_guessing(listener, song)
        # Outcomes are compared with one another, not with the replay's rewards.
        return replace(listener, mean_feedback=1.0)

    def advance(self, state: Listener, track: int, outcome: Outcome = "finish") -> Listener:
        song, feedback = self.bins[track], FEEDBACK[outcome]
        if self.reward == "self" and outcome == "finish":
            expected, neutral = state.rewards(np.stack([song, np.full_like(song, UNKNOWN)]))
            feedback = float(expected / neutral)
        elif self.reward == "self":
            feedback *= state.mean_feedback  # or a like could fall below the model's estimates
        return state.updated(song, feedback).after(song)

    def scores(self, state: Listener, allowed: Ints) -> Floats:
        """Zipf's law over the ranking, since a reward is no probability and has no fixed scale."""
        places = ranks(state.song_rewards(self.bins.take(allowed, axis=0)))
        # The same state gives the same draws.
        rng = np.random.default_rng([self.seed, state.updates, *state.recent[-1:].tobytes()])
        size = min(self.pool, (len(allowed) + 1) // 2)
        # A tie across the pool's edge stays outside whole, as all do when nothing is known.
        edge = np.partition(places, size)[size] if size < len(allowed) else np.inf
        if (pooled := places < edge).any():
            places[pooled] = self.planned(state, allowed[pooled], rng)
        return -np.log(places)

    def notes(self) -> list[str]:
        return [f"The reward mode is {self.reward!r}: {REWARD_MODES[self.reward]}."]

    def favoured(self, state: Listener, track: int) -> Floats:
        """For each descriptor, how far the weight of the track's bin is above the mean, or 0."""
        excess = state.songs[np.arange(len(state.songs)), self.bins[track]] - state.songs[:, -1]
        return np.where(excess > 1e-4, excess, 0)

    def _after_guessing(self, listener: Listener, song: Ints) -> Listener:
        """Guess among the medoids, since a search of the catalogue for each seed is too slow."""
        guess = self.types.medoids[listener.rewards(self.types.medoids).argmax()]
        if (known := song != UNKNOWN).any():
            # One is added so that no reward is zero, and a guess by chance earns the neutral 1.
            shared = float(np.mean(guess[known] == song[known]))
            listener = listener.updated(guess, (1 + BINS * shared) / 2)
        return listener.with_example(song)
