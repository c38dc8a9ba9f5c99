"""The first stage of taste: each kind of count votes for tracks to follow a history."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.counts import Counts
from tunehelm.model.groups import Match
from tunehelm.model.person import Person

# A radio station's rotation comes round within this many tracks.
LONGEST_HISTORY = 400
RECENT = 50
RECENT_WEIGHTS = (0.98 ** np.arange(RECENT)).astype(np.float32)
RULE_WEIGHTS = (0.6 ** np.arange(5)).astype(np.float32)
PASSAGE_WEIGHTS = (0.92 ** np.arange(24)).astype(np.float32)
REFRESH_SHARE = 0.35
OWN_TRACKS, OWN_ARTISTS = 8000, 150


class Votes(NamedTuple):
    tracks: Ints  # may repeat
    weights: Floats  # sum to 1, unless there are none

    @classmethod
    def of(cls, tracks: Ints, weights: Floats) -> Self:
        return cls(tracks, weights / weights.sum())


@dataclass(frozen=True)
class Ballots:
    latest_first: Ints
    lists: Match
    passages: Match
    votes: dict[str, Votes]
    age: int = 0  # tracks heard since the groups and the artists voted

    @classmethod
    def cast(cls, data: Dataset, counts: Counts, history: Ints, own: dict[str, Votes]) -> Self:
        latest_first = history[: -LONGEST_HISTORY - 1 : -1]
        recent, latest = latest_first[:RECENT], latest_first[: len(PASSAGE_WEIGHTS)]
        weights = RECENT_WEIGHTS[: len(recent)]
        lists = counts.lists.match(recent, weights)
        passages = counts.passages.match(latest, PASSAGE_WEIGHTS[: len(latest)])
        votes = {
            "lists": _by_groups(lists),
            "passages": _by_groups(passages),
            "artist": Votes.of(*_by_same_artists(data, counts, recent, weights)),
            **own,
        }
        return cls(latest_first, lists, passages, votes | _by_order(counts, latest_first))

    def then(self, counts: Counts, track: int) -> Self | None:
        """These ballots one track later, or None once the history has outgrown them.

        The groups' votes are the dearest part of a step, and one more track hardly moves them.
        """
        if self.age + 1 > min(len(self.latest_first), RECENT) * REFRESH_SHARE:
            return None
        latest_first = np.append(track, self.latest_first[: LONGEST_HISTORY - 1])
        votes = self.votes | _by_order(counts, latest_first)
        return replace(self, latest_first=latest_first, votes=votes, age=self.age + 1)


def _by_groups(match: Match) -> Votes:
    _, likely, broad = match.weights
    return Votes(match.tracks, ((likely + broad) / 2).take(match.voters) * match.shares)


def _by_order(counts: Counts, latest_first: Ints) -> dict[str, Votes]:
    ruling = latest_first[: len(RULE_WEIGHTS)]
    return {
        "rules": Votes.of(*counts.followers.weighted(ruling, RULE_WEIGHTS[: len(ruling)])),
        "repeat": Votes.of(latest_first, np.ones(len(latest_first))),
    }


def _by_same_artists(
    data: Dataset, counts: Counts, recent: Ints, weights: Floats
) -> tuple[Ints, Floats]:
    """Each recent track's vote, shared among its first artist's tracks by their plays."""
    totals: dict[int, float] = defaultdict(float)
    for artist, weight in zip(
        data.catalog.artists.first[recent].tolist(), weights.tolist(), strict=True
    ):
        totals[artist] += weight
    totals.pop(-1, None)
    return counts.by_artist.weighted(np.fromiter(totals, int), np.fromiter(totals.values(), float))


def own_votes(counts: Counts, person: Person | None) -> dict[str, Votes]:
    """A listener's votes, whatever the history: for what they play, and for more by its artists."""
    if person is None:
        return dict.fromkeys(("listener", "own artists"), Votes(np.zeros(0, "i4"), np.zeros(0)))
    lasting, by_artist = person.lasting[:-1], person.artist_lasting[1:]
    rows, artists = _most(lasting, OWN_TRACKS), _most(by_artist, OWN_ARTISTS)
    return {
        "listener": Votes.of(person.tracks[rows], lasting[rows]),
        "own artists": Votes.of(*counts.by_artist.weighted(artists, by_artist[artists])),
    }


def _most(weights: Floats, count: int) -> Ints:
    some = (weights > 0).nonzero()[0]
    return some[best(weights[some], count)]
