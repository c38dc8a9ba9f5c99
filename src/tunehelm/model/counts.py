"""What the playlists and sessions say outright, indexed for one step of a mix."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.neighbours import Neighbours
from tunehelm.model.pairs import Pairs, count_followers

RULE_WEIGHTS = [1 / distance for distance in range(1, 11)]
FOLLOWERS_PER_TRACK = 200
PLACES_PER_TRACK = 4000
# Added to a row's total before dividing, so that one chance pairing is not taken as certain.
RULE_DOUBT = 5


@dataclass(frozen=True)
class Counts:
    followers: Pairs  # sequential rules, as each row's shares
    neighbours: Neighbours
    places: Ragged  # for each track, its entries in ordered sequences
    entry_lists: Ints  # the sequence of each entry
    artist_plays: Floats  # for each track, the plays of its first artist
    artist_sizes: Floats  # for each track, how many tracks its first artist has

    @classmethod
    def of(cls, data: Dataset) -> Self:
        sequences, size = data.sequences, len(data.catalog)
        entries, owners = sequences.tracks.values, sequences.tracks.owners
        rules = count_followers(sequences, entries, size, RULE_WEIGHTS)
        rules.data /= (rules.sum(1) + RULE_DOUBT).repeat(np.diff(rules.indptr))
        followers = Pairs.of(rules, FOLLOWERS_PER_TRACK)
        sample = np.random.default_rng(0).permutation(np.flatnonzero(sequences.ordered[owners]))
        places = Ragged.grouped(entries[sample], sample, size).heads(PLACES_PER_TRACK)
        artists = data.catalog.artists.first + 1
        plays, sizes = (
            (np.bincount(artists, weights)[artists] * (artists > 0)).astype(np.float32)
            for weights in (data.occurrences, None)
        )
        return cls(followers, Neighbours.of(data), places, owners, plays, sizes)

    def around(self, entries: Ints, places: Ints, steps: Ints) -> Ints:
        """The track at each of `steps` from each place, as (steps, places); -1 past its list."""
        near = places + steps[:, None]
        inside = self.entry_lists.take(near, mode="clip") == self.entry_lists.take(places)
        inside &= (near >= 0) & (near < len(entries))
        return np.where(inside, entries.take(near, mode="clip"), -1)
