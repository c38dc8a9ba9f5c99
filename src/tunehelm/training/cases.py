"""Held-out moments, from which the first stage's shares and the ranker are fitted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.catalog.dataset import NOBODY, Sequences
from tunehelm.catalog.lately import Lately
from tunehelm.model.tally import Tally
from tunehelm.model.taste import PRIOR_SHARES, Moment, Taste, broadest
from tunehelm.progress import Progress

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
    tracks, owners = sequences.tracks.values, sequences.tracks.owners
    reached, memory, ear = -1, None, taste.ear_of(NOBODY, Lately(), np.nan)
    for entry in entries:
        start, listener = (
            sequences.tracks.offsets[owners[entry]],
            sequences.listeners[owners[entry]],
        )
        if reached <= start:
            reached, memory = start, None
        memory = taste.policy.after(tracks[reached:entry], memory) if taste.policy else None
        reached = entry
        if listener != ear.listener:
            ear = taste.ear_of(int(listener), Lately(), np.nan)
        yield Case(taste.after(tracks[start:entry], ear, memory), int(tracks[entry]))


def fit_shares(cases: Iterator[Case], everything: Ints) -> dict[str, float]:
    """The mixture that makes the true tracks likeliest, by expectation-maximisation."""
    rows = []
    for moment, target in cases:
        row = {name: spread[target] for name, spread in moment.spread(everything).items()}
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
    everything: Ints,
    rng: np.random.Generator,
    progress: Progress,
) -> Contests:
    tally = Tally(everything, len(everything))
    evidence, logits = np.zeros(0), np.zeros((count, 1 + RIVALS + SAMPLED), np.float32)
    for number, (moment, target) in enumerate(cases):
        spread = moment.spread(everything)
        first = moment.first_stage(spread, tally)
        tracks, logits[number] = _contestants(first, target, rng)
        distinct, places = np.unique(tracks, return_inverse=True)
        rows = moment.evidence(distinct, first[distinct], broadest(spread)[distinct])[places]
        if number == 0:
            evidence = np.empty((count, *rows.shape), np.float16)
        evidence[number] = rows
        if (count - number) % 100 == 1:
            progress("Gathering evidence", (number + 1) / count)
    return Contests(evidence, logits)


def _contestants(first: Floats, target: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    others = first.copy()
    others[target] = 0
    rivals = best(others, RIVALS)
    scores = np.log(np.append(first[target], others[rivals]) + 1e-37)
    others[rivals] = 0
    bounds = others.cumsum(dtype=np.float64)
    slice_mass = bounds[-1] / SAMPLED
    sampled = np.searchsorted(bounds, (np.arange(SAMPLED) + rng.random(SAMPLED)) * slice_mass)
    tracks = np.concatenate([[target], rivals, sampled])
    return tracks, np.append(scores, np.full(SAMPLED, np.log(slice_mass + 1e-37)))
