"""The first stage of taste: each kind of count votes for tracks to follow a history."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.model.counts import Counts

# A radio station's rotation comes round within this many tracks.
LONGEST_HISTORY = 400
RECENT = 50
RECENT_WEIGHTS = (0.98 ** np.arange(RECENT)).astype(np.float32)
RULE_WEIGHTS = (0.6 ** np.arange(5)).astype(np.float32)
NEAREST_LISTS = 60


class Votes(NamedTuple):
    tracks: Ints  # may repeat
    weights: Floats  # sum to 1, unless there are none


@dataclass(frozen=True)
class Ballots:
    latest_first: Ints
    similarity: Floats  # of every stored list to the history
    nearest: Ints  # the most similar lists, nearest first
    closeness: Floats  # their similarity, as a share of the first one's
    votes: dict[str, Votes]

    @classmethod
    def cast(cls, data: Dataset, counts: Counts, history: Ints, listener: int) -> Self:
        latest_first = history[: -LONGEST_HISTORY - 1 : -1]
        recent, ruling = latest_first[:RECENT], latest_first[: len(RULE_WEIGHTS)]
        weights, stored = RECENT_WEIGHTS[: len(recent)], counts.neighbours
        similarity = stored.similarity(recent, stored.rarity[recent] * weights)
        nearest = stored.nearest(similarity, NEAREST_LISTS)
        closeness = similarity[nearest] / similarity[nearest[:1]]
        votes = {
            "lists": stored.votes(nearest, closeness**2 * stored.scales[nearest]),
            "rules": counts.followers.weighted(ruling, RULE_WEIGHTS[: len(ruling)]),
            "artist": _by_same_artists(data, recent, weights),
            "repeat": (latest_first, np.ones(len(latest_first))),
            "listener": _by_own_plays(data, listener),
        }
        shares = {name: Votes(tracks, w / w.sum()) for name, (tracks, w) in votes.items()}
        return cls(latest_first, similarity, nearest, closeness, shares)


def _by_same_artists(data: Dataset, recent: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Each recent track's vote, shared among its first artist's tracks by their plays."""
    credits = data.catalog.artists
    artists = credits.first[recent]
    named = artists >= 0
    artists, artist_of = np.unique(artists[named], return_inverse=True)
    places, lengths = credits.tracks.locate(artists)
    tracks, owners = credits.tracks.values[places], np.arange(len(artists)).repeat(lengths)
    plays = data.occurrences[tracks] + 0.5
    per_play = np.bincount(artist_of, weights[named]) / np.bincount(owners, plays)
    return tracks, plays * per_play[owners]


def _by_own_plays(data: Dataset, listener: int) -> tuple[Ints, Floats]:
    heard = data.heard
    span = slice(0) if listener == NOBODY else heard.tracks.span(listener)
    return heard.tracks.values[span], heard.plays[span] + 1e-6
