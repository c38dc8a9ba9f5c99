"""Stored groups of tracks, such as lists, ranked by how likely each is to have given a history."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, best, softmax
from tunehelm.model.pairs import Pairs
from tunehelm.model.tally import Tally

# A hit is in thousands of groups and says little about any of them, so a sample serves.
GROUPS_PER_TRACK = 1000
# Each group is smoothed with this many entries from the whole library (a Dirichlet prior).
SMOOTHING = 120
# The nearest groups vote until they have cast about this many votes.
VOTES, FEWEST_VOTERS, MOST_VOTERS = 6000, 40, 300
# Powers of a group's likelihood: for the few best groups, as it is, and for the many.
POWERS = np.array([[3], [1], [0.3]], np.float32)


class Match(NamedTuple):
    """How the groups fit one history."""

    slots: Ints  # where each group is in `fits`
    fits: Floats  # a group's log-likelihood ratio, before its dilution
    diluting: float  # what a group's dilution counts for against that
    top: float  # the best group's ratio
    nearest: Ints
    weights: Floats  # (POWERS, nearest); each row sums to 1
    # A row for each vote of the nearest groups:
    voters: Ints  # a place in `nearest`
    tracks: Ints
    shares: Floats  # the track's share of that group


@dataclass(frozen=True)
class Groups:
    members: Pairs  # each group's distinct tracks in rising order, with their shares of it
    holders: Pairs  # for each track, groups that hold it, with the log of how much likelier it is
    dilution: Floats  # for each group, the log of how much less likely any other track is
    voters: int

    @classmethod
    def of(cls, entries: Ragged, catalog_size: int) -> Self:
        times, sizes = entries.matrix(catalog_size), entries.lengths
        times.sum_duplicates()
        members = Pairs.of(times)
        lengths = members.rows.lengths
        # A group of one track has nothing else to vote for. Every hit samples the same groups.
        sample = np.random.default_rng(0).permutation(np.flatnonzero(lengths > 1)).astype(np.int32)
        held = Pairs.of(times[sample].T).heads(GROUPS_PER_TRACK)
        usual = (times.sum(0) + 0.5) * (SMOOTHING / max(len(entries.values), 1))
        lifts = np.log1p(held.weights / usual[held.rows.owners]).astype(np.float32)
        typical_length = float(np.maximum(lengths @ lengths / (lengths.sum() + 1), 1))
        return cls(
            Pairs(members.rows, members.weights / sizes.astype(np.float32).repeat(lengths)),
            Pairs(Ragged(held.rows.offsets, sample[held.rows.values]), lifts),
            np.log1p(sizes / SMOOTHING).astype(np.float32),
            int(np.clip(VOTES / typical_length, FEWEST_VOTERS, MOST_VOTERS)),
        )

    def match(self, history: Ints, weights: Floats) -> Match:
        # A history's tracks are far from independent, so their evidence grows only as a root.
        weights = weights / max(float(weights.sum()), 1) ** 0.5
        groups, lifts = self.holders.weighted(history, weights)
        tally, diluting = Tally(groups, len(self.dilution)), float(weights.sum())
        fits = np.bincount(tally.slots.take(groups), lifts, tally.size).astype(np.float32)
        slots = (fits > 0).nonzero()[0]
        sharing = groups.take(slots - 1)
        ratios = fits.take(slots) - diluting * self.dilution.take(sharing)
        chosen = best(ratios, self.voters)
        nearest, ratios = sharing[chosen], ratios[chosen]
        places, lengths = self.members.rows.locate(nearest)
        return Match(
            tally.slots,
            fits,
            diluting,
            float(ratios.max()) if len(ratios) else 0.0,
            nearest,
            softmax(POWERS * ratios) if len(ratios) else POWERS * ratios,
            np.arange(len(nearest)).repeat(lengths),
            self.members.rows.values.take(places),
            self.members.weights.take(places),
        )

    def shortfall(self, match: Match, groups: Ints) -> Floats:
        """The log of how much less likely each of `groups` is than the best."""
        fits = match.fits.take(match.slots.take(groups))
        return fits - match.diluting * self.dilution.take(groups) - match.top
