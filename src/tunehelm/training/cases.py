"""Held-out moments, from which the first stage's shares and the ranker are fitted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.catalog.dataset import NOBODY, Sequences
from tunehelm.catalog.lately import Lately
from tunehelm.model.person import Person
from tunehelm.model.taste import PRIOR_SHARES, Moment, Taste, broadest
from tunehelm.progress import Progress
from tunehelm.training.stand_ins import StandIns

# The ranker sees the true track, its strongest rivals, and a sample that stands for all the rest.
RIVALS, SAMPLED = 24, 23
# The prior shares count as much as this many cases.
PRIOR_CASES = 30
# Below this share, likeness is not worth a second pass over the catalogue at every step.
LEAST_LIKENESS = 0.06


class Case(NamedTuple):
    moment: Moment
    target: int


@dataclass(frozen=True)
class Contests:
    """For each case, some tracks, of which the first is the true one."""

    evidence: Floats  # (cases, tracks, inputs)
    logits: Floats  # (cases, tracks): the first stage's, plus the log of how many each stands for


def walk(taste: Taste, sequences: Sequences, entries: Ints) -> Iterator[Case]:
    """The case of each entry. They come in rising order, so each sequence is read once."""
    tracks, offsets = sequences.tracks.values, sequences.tracks.offsets
    owners = offsets.searchsorted(entries, "right") - 1
    reached, memory, whose, ear = -1, None, NOBODY, taste.ear_of(None)
    for entry, start, listener in zip(
        entries, offsets[owners], sequences.listeners[owners], strict=True
    ):
        if reached <= start:
            reached, memory = start, None
        memory = taste.policy.after(tracks[reached:entry], memory) if taste.policy else None
        reached = entry
        if listener != whose:
            whose = int(listener)
            ear = taste.ear_of(Person.of(taste.data, whose, Lately(), np.nan))
        yield Case(taste.after(tracks[start:entry], ear, memory), int(tracks[entry]))


def fit_shares(cases: Iterator[Case], stand_ins: StandIns) -> dict[str, float]:
    """The mixture that makes the true tracks likeliest, by expectation-maximisation."""
    rows = []
    for moment, target in cases:
        tracks, stand_for, place = stand_ins.for_case(moment, target)
        row = {name: spread[place] for name, spread in moment.spread(tracks, stand_for).items()}
        for name, votes in moment.ballots.votes.items():
            row[name] = votes.weights[votes.tracks == target].sum()
        rows.append([row.get(name, 0) for name in PRIOR_SHARES])
    likelihoods, prior = np.array(rows) + 1e-30, np.array(list(PRIOR_SHARES.values()))
    shares = np.full(len(prior), 1 / len(prior))
    for _ in range(100):
        parts = likelihoods * shares
        credit = (parts / parts.sum(1, keepdims=True)).sum(0)
        shares = (credit + PRIOR_CASES * prior) / (len(rows) + PRIOR_CASES)
    fitted = dict(zip(PRIOR_SHARES, shares.tolist(), strict=True))
    is_idle = fitted["likeness"] < LEAST_LIKENESS and fitted["policy"] > fitted["likeness"]
    return fitted | {"likeness": 0.0} if is_idle else fitted


def hold_contests(
    cases: Iterator[Case],
    count: int,
    stand_ins: StandIns,
    rng: np.random.Generator,
    progress: Progress,
) -> Contests:
    evidence, logits = np.zeros(0), np.zeros((count, 1 + RIVALS + SAMPLED), np.float32)
    for number, (moment, target) in enumerate(cases):
        tracks, stand_for, place = stand_ins.for_case(moment, target)
        spread = moment.spread(tracks, stand_for)
        first = moment.first_stage(tracks, spread, stand_for)
        chosen, logits[number] = _contestants(first, first * stand_for, place, rng)
        once, places = np.unique(chosen, return_inverse=True)
        rows = moment.evidence(tracks[once], first[once], broadest(spread)[once])[places]
        if number == 0:
            evidence = np.empty((count, *rows.shape), np.float16)
        evidence[number] = rows
        if (count - number) % 100 == 1:
            progress("Gathering evidence", (number + 1) / count)
    return Contests(evidence, logits)


def _contestants(
    first: Floats, masses: Floats, target: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """masses: each track's probability, together with that of the tracks that it stands for."""
    others = first.copy()
    others[target] = 0
    named = np.concatenate([[target], best(others, RIVALS)])
    scores = np.log(masses[named] + 1e-37)
    masses[named] = 0
    bounds = masses.cumsum(dtype=np.float64)
    slice_mass = bounds[-1] / SAMPLED
    sampled = bounds.searchsorted((np.arange(SAMPLED) + rng.random(SAMPLED)) * slice_mass)
    sampled_scores = np.full(SAMPLED, np.log(slice_mass + 1e-37))
    return np.concatenate([named, sampled]), np.concatenate([scores, sampled_scores])
