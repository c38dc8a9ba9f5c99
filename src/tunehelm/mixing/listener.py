"""A listener's preferences for songs and for transitions (Wang 2020, sections 3.3 and 3.5).

A song is a bin number for each descriptor, so several songs are an array (songs, descriptors).
Each axis of bins has one spare cell at its end, which `UNKNOWN` reads. It holds the mean weight,
so a missing value is neutral and teaches nothing.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.mixing.method import Outcome
from tunehelm.model.descriptors import BINS

# Only ratios count. A finish is the neutral value, so it raises weights only after worse outcomes.
FEEDBACK: dict[Outcome, float] = {"like": 2.0, "finish": 1.0, "skip": 0.4, "dislike": 0.2}
# The published update has no bounds, and one bad outcome would make a weight negative.
LARGEST_SURPRISE, LEAST_WEIGHT = 2.0, 1e-6
# Equation 7 gives a song that is further back less than a thousandth of the last one's weight.
MEMORY = 32
FEW_SONGS = 200  # below which one gather is faster than one for each descriptor


@dataclass(frozen=True)
class Listener:
    songs: Floats  # (descriptors, bins + 1)
    transitions: Floats  # (descriptors, bins + 1, bins + 1): from, to
    recent: Ints  # the latest songs, oldest first
    examples: int  # the songs that the preferences were counted from
    transition_weight: float = 1.0  # 1 in the paper
    # Whether the examples count as steps of equations 11 and 12. In the paper they do not, so the
    # first feedback outweighs a history of any length.
    head_start: bool = True
    updates: int = 0
    mean_feedback: float = 1.0  # of one neutral value and then each update's

    @classmethod
    def of(
        cls,
        history: Ints,
        bins: int = BINS,
        *,
        transition_weight: float = 1.0,
        head_start: bool = True,
    ) -> Self:
        """Count the songs and transitions of `history`, on top of one in each cell."""
        each = np.arange(history.shape[1])
        songs = np.ones((len(each), bins + 1), np.float32)
        transitions = np.ones((len(each), bins + 1, bins + 1), np.float32)
        np.add.at(songs, (each, history), 1)
        np.add.at(transitions, (each, history[:-1], history[1:]), 1)
        weights = _normalised(songs), _normalised(transitions)
        return cls(*weights, history[-MEMORY:], len(history), transition_weight, head_start)

    def song_rewards(self, songs: Ints) -> Floats:
        """Equation 6."""
        return summed_cells(self.songs, songs)

    def pair_rewards(self, before: Ints, after: Ints) -> Floats:
        """Equation 8, from each song of `before` to each of `after`."""
        width = self.songs.size
        onward = self.transitions[self._each, before].reshape(len(before), width)
        one_hot = np.eye(self.songs.shape[1], dtype=np.float32).take(after, axis=0)
        return onward @ (self.transition_weight * one_hot.reshape(len(after), width).T)

    def rewards(self, songs: Ints, place: int = 0) -> Floats:
        """Equations 5 and 7, for each song if it came `place` songs after the next one.

        The transitions from the songs in between are left for the caller to add.
        """
        lags = np.arange(len(self.recent), 0, -1, dtype=np.float32) + place
        onward = np.einsum("l,ldb->db", lags**-2, self.transitions[self._each, self.recent])
        return summed_cells(self.songs + self.transition_weight * onward, songs)

    def updated(self, song: Ints, feedback: float) -> Self:
        """Learn from positive `feedback` on `song` as the next one (equations 9 to 12)."""
        surprise = np.log(feedback / self.mean_feedback).clip(-LARGEST_SURPRISE, LARGEST_SURPRISE)
        for_song = self.songs[self._each, song].sum()
        for_pair = self.transition_weight * self.transitions[self._pair(song)].sum()
        song_share = for_song / (for_song + for_pair)
        # The common factor i / (i + 1) is lost in normalising, and leaves a step of 1 / i.
        step = surprise / (self.updates + 1 + self.examples * self.head_start)
        return replace(
            self._raised(song, step * song_share, step * (1 - song_share)),
            updates=self.updates + 1,
            mean_feedback=self.mean_feedback + (feedback - self.mean_feedback) / (self.updates + 2),
        )

    def with_example(self, song: Ints) -> Self:
        """Count `song` as `of` would have, had it been the next of the history."""
        bins = self.songs.shape[1] - 1
        raised = self._raised(song, 1 / (self.examples + bins), 1 / (self.examples - 1 + bins**2))
        return replace(raised.after(song), examples=self.examples + 1)

    def after(self, song: Ints) -> Self:
        """The same preferences once `song` has been played."""
        return replace(self, recent=np.vstack([self.recent, song])[-MEMORY:])

    @property
    def _each(self) -> Ints:
        return np.arange(len(self.songs))

    def _pair(self, song: Ints) -> tuple[Ints, Ints, Ints]:
        """The cells of the transition into `song`. There are none if nothing came before it."""
        return self._each, self.recent[-1:], song

    def _raised(self, song: Ints, for_song: float, for_pair: float) -> Self:
        songs, transitions = self.songs.copy(), self.transitions.copy()
        songs[self._each, song] += for_song
        transitions[self._pair(song)] += for_pair
        return replace(self, songs=_normalised(songs), transitions=_normalised(transitions))


def _normalised(weights: Floats) -> Floats:
    """Each descriptor's real cells made positive with a sum of 1, and its spare cells reset."""
    axes = tuple(range(1, weights.ndim))
    real = (slice(None), *(slice(-1) for _ in axes))
    floored = np.maximum(weights[real], LEAST_WEIGHT)
    result = np.full_like(weights, 1 / floored[0].size)
    result[real] = floored / floored.sum(axes, keepdims=True)
    return result


def summed_cells(weights: Floats, songs: Ints) -> Floats:
    """Each song's cells, added up: the product with its one-hot code, which is never built."""
    if len(songs) < FEW_SONGS:
        return weights[np.arange(len(weights)), songs].sum(1)
    total = np.zeros(len(songs), np.float32)
    for cells, bins in zip(weights, songs.T, strict=True):
        total += cells.take(bins)
    return total
