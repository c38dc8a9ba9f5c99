"""Look ahead in a narrow library, so that a mix does not end with one artist bunched up.

Tracks fall into groups: artists, or albums. With `gap` tracks between two of a group, the slots
that are left form rounds of `gap + 1`, and a group fills at most one slot of each round. So it is
a matter of counting whether a mix can still be finished, and which groups must play now.
"""

from bisect import bisect_left

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints, Ragged
from tunehelm.catalog.tracks import Labels

_LONG_AGO = -(2**30)
# Tracks to sample for each slot, when checking that a library is too wide to need a plan.
_SAMPLE_RATE = 8


class Stock:
    """How many songs each group has left, and when it last played.

    A track with several artists is counted under its busiest one, so the plan is exact for tracks
    with one artist and hopeful for the rest. A track with no label is a group of its own.
    """

    def __init__(self, labels: Labels, songs: Ints, tracks: Ints, gap: int) -> None:
        self._labels, self._songs, self._gap = labels, songs, gap
        self._keys, groups = np.unique(_group_keys(labels, songs, tracks), return_inverse=True)
        self._group_of = np.zeros(len(songs), np.int32)
        self._group_of[tracks] = groups
        size = len(self._keys)
        self._stocked_songs, self._stocked_groups = np.divmod(
            np.unique(songs[tracks].astype(np.int64) * size + groups), size
        )
        self._left = np.bincount(self._stocked_groups)
        self._songs_left = len(np.unique(self._stocked_songs))
        self._last = np.full(size, _LONG_AGO)
        self._run = np.zeros(size, np.int64)  # how many of the latest tracks in a row are its own
        self._step = 0
        self.planned_gap = gap
        self._spoils = np.zeros(size, bool)

    @classmethod
    def if_narrow(
        cls, labels: Labels, songs: Ints, tracks: Ints, gap: int, slots: int
    ) -> "Stock | None":
        """None if the mix can be filled whichever groups have to wait."""
        if not len(tracks):
            return None
        sample = tracks[:: len(tracks) // (_SAMPLE_RATE * (slots + gap)) + 1]
        sample = sample[np.unique(songs[sample], return_index=True)[1]]
        _, sizes = np.unique(_group_keys(labels, songs, sample), return_counts=True)
        # Twice the gap, since a track that is waited for may credit a guest.
        if np.sort(sizes)[: -2 * gap].sum() >= slots:
            return None
        return cls(labels, songs, tracks, gap)

    def plan(self, slots: int) -> None:
        """Find the widest gap that can hold to the end, and the groups that would spoil it."""
        slots = min(slots, self._songs_left)

        def fails(gap: int) -> bool:
            return not self._openers(gap, slots).any()

        gap = self.planned_gap
        openers = self._openers(gap, slots)
        if not openers.any() or (gap < self._gap and not fails(gap + 1)):
            gap = self.planned_gap = bisect_left(range(1, self._gap + 1), True, key=fails)
            openers = self._openers(gap, slots)
        self._spoils = ~openers

    def spoils(self, tracks: Ints) -> Bools:
        return self._spoils[self._group_of[tracks]]

    def record(self, track: int) -> None:
        song = self._songs[track]
        start, end = np.searchsorted(self._stocked_songs, [song, song + 1])
        self._left[self._stocked_groups[start:end]] -= 1
        self._songs_left -= int(end > start)
        played = np.zeros(len(self._keys), bool)
        for label in self._labels.of_track[track]:
            played |= self._keys == label
        self._step += 1
        self._last[played] = self._step
        self._run = (self._run + 1) * played

    def _openers(self, gap: int, slots: int) -> Bools:
        """The groups that may play now and leave a way to fill every later slot."""
        if gap == 0:
            return self._even_runs(slots)
        left = self._left
        waits = np.maximum(self._last + gap - self._step, 0)
        # Each slot of the first round needs a group of its own that has waited long enough.
        first_round = min(gap + 1, slots)
        ready = np.bincount(waits[left > 0], minlength=first_round)[:first_round].cumsum()
        if (ready <= np.arange(first_round)).any():
            return np.zeros(len(left), bool)
        rounds, spare = divmod(slots - 1, gap + 1)
        lasts_longer = (left > rounds) & (waits <= spare)
        in_rounds = np.minimum(left, rounds).sum() - (left <= rounds)
        # The group that plays now waits a whole round, so it misses the spare slots.
        in_spare = np.minimum(lasts_longer.sum() - lasts_longer, spare)
        return (left > 0) & (waits == 0) & (in_rounds + in_spare >= slots - 1)

    def _even_runs(self, slots: int) -> Bools:
        """Where one group must follow itself, spend the others evenly between its runs."""
        largest = self._left.argmax()
        others = min(self._songs_left - self._left[largest], slots)
        run = self._run[largest]
        if run < (slots - others + run) // (others + 1):
            return np.arange(len(self._left)) == largest
        return self._left > 0


def _group_keys(labels: Labels, songs: Ints, tracks: Ints) -> Ints:
    """Each track's busiest label among `tracks`, or a negative number of its song's own."""
    credits = labels.of_track.take(tracks)
    sizes = np.bincount(credits.values)
    busiest_first = np.lexsort((credits.values, -sizes[credits.values], credits.owners))
    busiest = Ragged(credits.offsets, credits.values[busiest_first]).firsts()
    return np.where(busiest >= 0, busiest, -1 - songs[tracks])
