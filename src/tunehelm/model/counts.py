"""What the playlists and sessions say outright, indexed for one step of a mix."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, run_starts
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.groups import Groups
from tunehelm.model.pairs import Pairs, count_followers

LAG_WEIGHTS = [1 / distance for distance in range(1, 11)]
FOLLOWERS_PER_TRACK = 200
PLACES_PER_TRACK = 1000
TRACKS_PER_ARTIST = 500
# Added to a row's total before dividing, so that one chance pairing is not taken as certain.
RULE_DOUBT = 5
# Entries in a passage. Passages cut long lists and join short ones, since the lists stored on
# either side are often the same listener's or station's. Where they are not, the fit finds so.
PASSAGE = 64


@dataclass(frozen=True)
class Counts:
    followers: Pairs  # sequential rules, as each row's shares
    lists: Groups
    passages: Groups
    places: Ragged  # for each track, its entries in ordered sequences
    entry_lists: Ints  # the sequence of each entry
    rarity: Floats  # for each track, about 1 if it is a hit in a large library, and more if rare
    replays: Floats  # for each track, the share of its entries that it follows in the same list
    periods: Floats  # and the mean log of the steps between the two
    by_artist: Pairs  # each artist's tracks, with their shares of the artist's plays
    artist_plays: Floats  # for each track, the plays of its first artist
    artist_sizes: Floats  # for each track, how many tracks its first artist has

    @classmethod
    def of(cls, data: Dataset) -> Self:
        sequences, size = data.sequences, len(data.catalog)
        entries, owners = sequences.tracks.values, sequences.tracks.owners
        rules = count_followers(sequences, entries, size, LAG_WEIGHTS)
        rules.data /= (rules.sum(1) + RULE_DOUBT).repeat(np.diff(rules.indptr))
        ordered = np.flatnonzero(sequences.ordered[owners])
        places = Ragged.grouped(entries[ordered], ordered, size)
        cuts = np.append(np.arange(0, len(entries), PASSAGE), len(entries))
        artists = data.catalog.artists.first + 1
        plays, sizes = (
            (np.bincount(artists, weights)[artists] * (artists > 0)).astype(np.float32)
            for weights in (data.occurrences, None)
        )
        return cls(
            Pairs.of(rules, FOLLOWERS_PER_TRACK),
            Groups.of(data.lists()[0], size),
            Groups.of(Ragged(cuts, entries), size),
            _thinned(places),
            owners,
            (np.log1p(0.02 * len(entries) / (places.lengths + 0.5)) / 4).astype(np.float32),
            *_rotation(places, owners),
            _by_artist(data),
            plays,
            sizes,
        )

    def times_following(self, sequences: Ragged, first: int, second: int) -> int:
        places = self.places[first]
        nexts = places[sequences.values.take(places + 1, mode="clip") == second] + 1
        return int((nexts < sequences.offsets.take(self.entry_lists.take(nexts - 1) + 1)).sum())


def _thinned(places: Ragged) -> Ragged:
    """At most `PLACES_PER_TRACK` of each row, evenly spread."""
    kept, starts = places.heads(PLACES_PER_TRACK), places.offsets[:-1]
    rows, strides = kept.owners, places.lengths / np.maximum(kept.lengths, 1)
    steps = (np.arange(len(rows)) - kept.offsets[rows]) * strides[rows]
    return Ragged(kept.offsets, places.values[starts[rows] + steps.astype(np.int64)])


def _rotation(places: Ragged, entry_lists: Ints) -> tuple[Floats, Floats]:
    """How often, and how soon, each track comes again in a list. Both lean to the usual."""
    tracks, lists = places.owners, entry_lists[places.values]
    again = ~run_starts(tracks, lists)[1:]
    tracks, gaps = tracks[1:][again], np.log(np.diff(places.values)[again])
    returns, usual = np.bincount(tracks, minlength=len(places)), gaps.sum() / max(len(gaps), 1)
    replays = (returns + 3 * len(gaps) / max(len(lists), 1)) / (places.lengths + 3)
    periods = (np.bincount(tracks, gaps, len(places)) + 2 * usual) / (returns + 2)
    return replays.astype(np.float32), periods.astype(np.float32)


def _by_artist(data: Dataset) -> Pairs:
    tracks = data.catalog.artists.tracks
    plays = data.occurrences[tracks.values] + 0.5
    shares = plays / np.bincount(tracks.owners, plays)[tracks.owners]
    return Pairs.of(tracks.matrix(len(data.catalog), shares), TRACKS_PER_ARTIST)
