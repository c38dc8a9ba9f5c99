"""Taste: the probability of the next track, in two stages.

The first stage mixes several simple distributions over all tracks. The ranker then shares out
again the probability of the best candidates, so every other track keeps a score that steering
can raise.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best, log_softmax, project
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.ballots import RECENT, RECENT_WEIGHTS, Ballots, Votes, own_votes
from tunehelm.model.by_ear import floored
from tunehelm.model.counts import Counts
from tunehelm.model.evidence import gather, personal
from tunehelm.model.likeness import Likeness
from tunehelm.model.person import Person
from tunehelm.model.policy import Memory, Policy
from tunehelm.model.ranker import correction
from tunehelm.model.rewards import unit_length
from tunehelm.model.tally import Tally

# The ranker takes this share of the tracks, within these bounds: many of a catalogue, where it
# finds what the first stage missed, and few of a mix's pool, which it sees at every step.
CANDIDATE_SHARE, FEWEST_CANDIDATES, MOST_CANDIDATES = 0.1, 120, 600
# The logit that a track gains by being exactly like the history rather than unrelated to it.
LIKENESS_SHARPNESS = 10
LEAST_PROBABILITY = 1e-30
# Each source's share of the first stage, where there is too little data to fit them.
PRIOR_SHARES = {
    "policy": 0.0,
    "likeness": 0.45,
    "lists": 0.2,
    "passages": 0.0,
    "rules": 0.2,
    "artist": 0.08,
    "repeat": 0.01,
    "listener": 0.06,
    "own artists": 0.04,
}


class Ear(NamedTuple):
    """Who is listening. It stays the same throughout a mix."""

    person: Person | None
    votes: dict[str, Votes]
    leads: bool  # whether their taste, and not a seed, is what was asked for


@dataclass(frozen=True)
class Taste:
    data: Dataset
    counts: Counts
    likeness: Likeness
    shares: dict[str, float]
    policy: Policy | None = None
    ranker: dict[str, Floats] | None = None

    def ear_of(self, person: Person | None, *, leads: bool = False) -> Ear:
        return Ear(person, own_votes(self.counts, person), leads)

    def after(self, history: Ints, ear: Ear, memory: Memory | None = None) -> "Moment":
        """memory: the policy's after this history, if it is already known."""
        if self.policy and not memory:
            memory = self.policy.after(history)
        ballots = Ballots.cast(self.data, self.counts, history, ear.votes)
        return Moment(self, history, ear, memory, ballots)


@dataclass(frozen=True)
class Moment:
    """Taste after one history."""

    taste: Taste
    history: Ints
    ear: Ear
    memory: Memory | None
    ballots: Ballots

    def then(self, track: int) -> "Moment":
        taste, history = self.taste, np.append(self.history, track)
        memory = taste.policy.after(history[-1:], self.memory) if taste.policy else None
        if ballots := self.ballots.then(taste.counts, track):
            return Moment(taste, history, self.ear, memory, ballots)
        return taste.after(history, self.ear, memory)

    def log_probabilities(self, tracks: Ints, *, ranked: bool = True) -> Floats:
        """Over `tracks`, which are distinct."""
        spread = self.spread(tracks)
        first = self.first_stage(tracks, spread)
        scores = np.log(first)
        if ranked and self.taste.ranker is not None and len(self.history):
            wanted = int(CANDIDATE_SHARE * len(tracks))
            top = best(first, min(max(wanted, FEWEST_CANDIDATES), MOST_CANDIDATES))
            evidence = self.evidence(tracks[top], first[top], broadest(spread)[top])
            corrected = scores[top] + correction(np, self.taste.ranker, evidence)
            corrected = log_softmax(corrected) + np.log(first[top].sum())
            scores[top] = floored(self.taste.data, tracks[top], scores[top], corrected)
        if person := self.ear.person:
            scores += person.leanings.take(tracks)
        return scores

    def spread(self, tracks: Ints, stand_for: Floats | None = None) -> dict[str, Floats]:
        """The sources that give every track some probability.

        stand_for: where `tracks` is a sample, how many tracks each one stands for.
        """
        taste, likeness = self.taste, self.taste.likeness
        sources = {}
        if taste.policy and self.memory and len(self.history):
            sources["policy"] = _chances(taste.policy.logits(self.memory, tracks), stand_for)
        if taste.shares["likeness"] or not sources:
            recent = self.ballots.latest_first[:RECENT]
            mean = unit_length(RECENT_WEIGHTS[: len(recent)] @ likeness.vectors[recent])
            logits = project(likeness.vectors, tracks, LIKENESS_SHARPNESS * mean)
            sources["likeness"] = _chances(logits + likeness.prior.take(tracks), stand_for)
        return sources

    @property
    def shares(self) -> dict[str, float]:
        return self.taste.shares if len(self.history) else PRIOR_SHARES

    @cached_property
    def votes(self) -> Votes:
        """The votes of all the counts, each at its source's share."""
        cast = self.ballots.votes
        tracks = np.concatenate([votes.tracks for votes in cast.values()])
        weights = [votes.weights * self.shares[name] for name, votes in cast.items()]
        return Votes(tracks, np.concatenate(weights))

    def first_stage(
        self, tracks: Ints, spread: dict[str, Floats], stand_for: Floats | None = None
    ) -> Floats:
        total = Tally(tracks, len(self.taste.data.catalog)).total(*self.votes)
        for name, probabilities in spread.items():
            total += self.shares[name] * probabilities
        return _normalised(total, stand_for) + LEAST_PROBABILITY

    def evidence(self, tracks: Ints, first_stage: Floats, broad: Floats) -> Floats:
        """The ranker's inputs, as (tracks, inputs). The first is the first stage's score."""
        taste = self.taste
        named = gather(taste.data, taste.counts, taste.likeness, self.ballots, tracks)
        named |= personal(taste.data, self.ear.person, tracks)
        columns = [np.log(first_stage), np.log(broad + LEAST_PROBABILITY), *named.values()]
        evidence = np.empty((len(columns), len(tracks)), np.float32)
        for row, column in enumerate(columns):
            evidence[row] = column
        return evidence.T


def broadest(spread: dict[str, Floats]) -> Floats:
    """The policy's probabilities, or those of likeness where there is no policy."""
    return next(iter(spread.values()))


def _chances(logits: Floats, stand_for: Floats | None) -> Floats:
    return _normalised(np.exp(logits - logits.max()), stand_for)


def _normalised(odds: Floats, stand_for: Floats | None) -> Floats:
    return odds / (odds.sum() if stand_for is None else odds @ stand_for)
