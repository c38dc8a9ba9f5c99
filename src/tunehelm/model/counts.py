"""What the playlists and sessions say outright, indexed for one step of a mix."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.neighbours import Neighbours
from tunehelm.model.pairs import Pairs, count_followers

LAG_WEIGHTS = [1 / distance for distance in range(1, 11)]
FOLLOWERS_PER_TRACK = 200
PLACES_PER_TRACK = 2000
TRACKS_PER_ARTIST = 500
# Added to a row's total before dividing, so that one chance pairing is not taken as certain.
RULE_DOUBT = 5


@dataclass(frozen=True)
class Counts:
    followers: Pairs  # sequential rules, as each row's shares
    neighbours: Neighbours
    places: Ragged  # for each track, its entries in ordered sequences
    entry_lists: Ints  # the sequence of each entry
    by_artist: Pairs  # each artist's tracks, with their shares of the artist's plays
    artist_plays: Floats  # for each track, the plays of its first artist
    artist_sizes: Floats  # for each track, how many tracks its first artist has

    @classmethod
    def of(cls, data: Dataset) -> Self:
        sequences, size = data.sequences, len(data.catalog)
        entries, owners = sequences.tracks.values, sequences.tracks.owners
        rules = count_followers(sequences, entries, size, LAG_WEIGHTS)
        rules.data /= (rules.sum(1) + RULE_DOUBT).repeat(np.diff(rules.indptr))
        followers = Pairs.of(rules, FOLLOWERS_PER_TRACK)
        sample = np.random.default_rng(0).permutation(np.flatnonzero(sequences.ordered[owners]))
        places = Ragged.grouped(entries[sample], sample, size).heads(PLACES_PER_TRACK)
        artists = data.catalog.artists.first + 1
        plays, sizes = (
            (np.bincount(artists, weights)[artists] * (artists > 0)).astype(np.float32)
            for weights in (data.occurrences, None)
        )
        return cls(followers, Neighbours.of(data), places, owners, _by_artist(data), plays, sizes)

    def around(self, sequences: Ragged, places: Ints, steps: Ints) -> Ints:
        """The track at each of `steps` from each place, as (steps, places); -1 past its list."""
        near = places + steps[:, None]
        lists, offsets = self.entry_lists.take(places), sequences.offsets
        inside = (near >= offsets.take(lists)) & (near < offsets.take(lists + 1))
        return np.where(inside, sequences.values.take(near, mode="clip"), -1)

    def times_following(self, sequences: Ragged, first: int, second: int) -> int:
        places = self.places[first]
        nexts = places[sequences.values.take(places + 1, mode="clip") == second] + 1
        return int((nexts < sequences.offsets.take(self.entry_lists.take(nexts - 1) + 1)).sum())


def _by_artist(data: Dataset) -> Pairs:
    tracks = data.catalog.artists.tracks
    plays = data.occurrences[tracks.values] + 0.5
    shares = plays / np.bincount(tracks.owners, plays)[tracks.owners]
    return Pairs.of(tracks.matrix(len(data.catalog), shares), TRACKS_PER_ARTIST)
