"""Fit the default engine, from the graph to the ranker."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import Dataset, PlayCounts
from tunehelm.measures.splits import by_playlist, draw_cases
from tunehelm.model.counts import Counts
from tunehelm.model.facts import genre_facts
from tunehelm.model.likeness import Likeness
from tunehelm.model.rewards import unit_length
from tunehelm.model.taste import PRIOR_SHARES, Taste
from tunehelm.progress import Progress
from tunehelm.training.cases import RIVALS, fit_shares, hold_contests, walk
from tunehelm.training.parts import Parts
from tunehelm.training.policy import PolicyTrainer
from tunehelm.training.ranker import fit_ranker
from tunehelm.training.transe import fit_transe
from tunehelm.training.wmf import fit_wmf, play_matrix

GRAPH_WIDTH = FACTOR_WIDTH = 32
WMF_CONFIDENCE, WMF_REGULARISATION, WMF_SWEEPS = 5, 30, 6
VALIDATION_SHARE, MOST_VALIDATION_ENTRIES = 0.1, 120_000
# With fewer held-out cases than this, a fitted model would be worse than the prior shares.
FEWEST_CASES, MOST_CASES, SHARE_CASES = 200, 40_000, 1000
# Each case scores the whole catalogue, so a large one gets fewer: this many track scores in all.
CASE_BUDGET = 3e9


def fit_taste(
    data: Dataset,
    seed: int,
    progress: Progress,
    rehearse: Callable[[Taste, Bools], None] | None = None,
) -> Taste:
    """rehearse: is shown the taste that was fitted without some entries, and which those are."""
    rng = np.random.default_rng(seed)
    progress("Embedding artists and genres", 0)
    likeness = Likeness.of(data, fit_transe(data.catalog, GRAPH_WIDTH, rng))
    progress("Embedding artists and genres", 1)

    sequences, size = data.sequences, len(data.catalog)
    share = min(VALIDATION_SHARE, MOST_VALIDATION_ENTRIES / max(len(sequences.times), 1))
    held = by_playlist(sequences, share, rng)
    entries = draw_cases(sequences, held, int(min(MOST_CASES, CASE_BUDGET / size)), rng)
    seen = data.keeping(~held)
    seen_lists = seen.lists()
    if len(entries) < FEWEST_CASES or size <= RIVALS or seen_lists[0].lengths.max() < 2:
        return Taste(data, Counts.of(data), likeness, PRIOR_SHARES)

    facts = np.hstack([likeness.graph, genre_facts(data.catalog.genres), 0.3 * likeness.attributes])
    factors = _factorise(seen, seed)
    parts = Parts.of(seen, facts, unit_length(factors[1]))
    trainer = PolicyTrainer(parts, len(seen_lists[0].values), rng)
    validation = replace(data.keeping(held), play_counts=PlayCounts())
    policy = trainer.fit(parts, seen_lists, validation.lists(), progress)
    unranked = Taste(seen, Counts.of(seen), likeness.with_prior_of(seen), PRIOR_SHARES, policy)
    ranked = _with_ranker(unranked, data, entries, rng, progress)
    if rehearse:
        rehearse(ranked, held)
    shares, ranker = ranked.shares, ranked.ranker
    del unranked, ranked, seen_lists

    parts = Parts.of(data, facts, unit_length(_factorise(data, seed, factors)[1]))
    policy = trainer.fine_tune(parts, data.lists(), progress)
    return Taste(data, Counts.of(data), likeness, shares, policy, ranker)


def _factorise(
    data: Dataset, seed: int, start: tuple[Floats, Floats] | None = None
) -> tuple[Floats, Floats]:
    confidence = play_matrix(data)
    confidence.data = 1 + WMF_CONFIDENCE * np.log1p(confidence.data)
    sweeps = WMF_SWEEPS if start is None else 2
    return fit_wmf(confidence, FACTOR_WIDTH, WMF_REGULARISATION, sweeps, seed, start)


def _with_ranker(
    taste: Taste, data: Dataset, entries: Ints, rng: np.random.Generator, progress: Progress
) -> Taste:
    """Fit on entries that `taste` has not seen, or it would learn to trust leaked counts."""
    sequences, everything = data.sequences, np.arange(len(data.catalog))
    few = entries[:: -(-len(entries) // SHARE_CASES)]
    taste = replace(taste, shares=fit_shares(walk(taste, sequences, few), everything))
    cases = walk(taste, sequences, entries)
    contests = hold_contests(cases, len(entries), everything, rng, progress)
    return replace(taste, ranker=fit_ranker(contests, _checked(len(entries)), rng, progress))


def _checked(cases: int) -> Bools:
    """A tenth of the cases, in five runs, so that few sequences lie on both sides."""
    return np.arange(cases) * 50 // cases % 10 == 9
