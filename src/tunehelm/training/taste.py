"""Fit the default engine, from the graph to the ranker."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tunehelm.catalog.arrays import Bools
from tunehelm.catalog.dataset import Dataset, PlayCounts
from tunehelm.measures.splits import by_playlist, draw_cases, in_turn
from tunehelm.model.counts import Counts
from tunehelm.model.facts import genre_facts
from tunehelm.model.likeness import Likeness
from tunehelm.model.overlay import BY_EAR
from tunehelm.model.policy import Policy
from tunehelm.model.rewards import unit_length
from tunehelm.model.taste import PRIOR_SHARES, Taste
from tunehelm.progress import Progress
from tunehelm.training.by_ear import TESTED, fit_by_ear, is_audible
from tunehelm.training.cases import RIVALS
from tunehelm.training.judging import Fold, fit_judges
from tunehelm.training.parts import Parts
from tunehelm.training.policy import PolicyTrainer
from tunehelm.training.transe import fit_transe
from tunehelm.training.wmf import Factorised, fit_wmf, play_matrix

GRAPH_WIDTH = FACTOR_WIDTH = 32
WMF_CONFIDENCE, WMF_REGULARISATION, WMF_SWEEPS = 5, 30, 6
BY_EAR_GAIN = 3  # brings a typical prediction to the length of the policy's other inputs
VALIDATION_SHARE, MOST_VALIDATION_ENTRIES = 0.1, 120_000
# With fewer cases than this, a fitted ranker would be worse than the prior shares.
FEWEST_CASES, MOST_CASES = 500, 40_000
# With fewer held-out cases than this, the policy adds less than more cases for the ranker do.
FEWEST_POLICY_CASES = 2000
FEWEST_REHEARSED = 200  # a rehearsal needs the held-out part, even where it is small
FOLDS = 8
# Each case scores the whole catalogue, so a large one gets fewer: this many track scores in all.
CASE_BUDGET = 3e9


def fit_taste(
    data: Dataset,
    seed: int,
    progress: Progress,
    rehearse: Callable[[Taste, Bools], None] | None = None,
    sound: str = TESTED,
) -> Taste:
    """rehearse: is shown the taste that was fitted without some entries, and which those are.

    sound: how factors are predicted from it; see `fit_by_ear`.
    """
    rng = np.random.default_rng(seed)
    progress("Embedding artists and genres", 0)
    graph = fit_transe(data.catalog, GRAPH_WIDTH, rng)
    progress("Embedding artists and genres", 1)

    def likeness_after(plays: Dataset, factors: Factorised | None = None) -> Likeness:
        if not is_audible(plays, sound):
            return Likeness.of(data, graph)
        factors = factors or _factorise(plays, seed)
        return Likeness.of(data, graph, fit_by_ear(plays, factors, sound, seed, progress))

    sequences, size = data.sequences, len(data.catalog)
    share = min(VALIDATION_SHARE, MOST_VALIDATION_ENTRIES / max(len(sequences.times), 1))
    held = by_playlist(sequences, share, rng)
    entries = draw_cases(sequences, held, _most_cases(data), rng)
    seen = data.keeping(~held)
    seen_lists = seen.lists()
    fewest = FEWEST_REHEARSED if rehearse else FEWEST_POLICY_CASES
    if len(entries) < fewest or size <= RIVALS or seen_lists[0].lengths.max() < 2:
        return _without_policy(data, likeness_after(data), rng, progress)

    factors = _factorise(seen, seed)
    likeness = likeness_after(seen, factors)
    by_ear, genres = likeness.by_ear.vectors, genre_facts(data.catalog.genres)
    facts = np.hstack([BY_EAR_GAIN * by_ear, graph, genres, 0.3 * likeness.attributes])
    parts = Parts.of(seen, facts, unit_length(factors.songs))
    trainer = PolicyTrainer(parts, len(seen_lists[0].values), rng)
    validation = replace(data.keeping(held), play_counts=PlayCounts())
    policy = trainer.fit(parts, seen_lists, validation.lists(), progress)
    fold = Fold(_counted(seen, likeness, policy), entries)
    shares, ranker = fit_judges([fold], sequences, rng, progress)
    if rehearse:
        rehearse(replace(fold.taste, shares=shares, ranker=ranker), held)
    del fold, seen_lists

    parts = Parts.of(data, facts, unit_length(_factorise(data, seed, factors).songs))
    policy = trainer.fine_tune(parts, data.lists(), progress)
    into = {BY_EAR: BY_EAR_GAIN * trainer.input_weights[: by_ear.shape[1]]}
    policy = replace(policy, weights=policy.weights | into)
    return Taste(data, Counts.of(data), likeness, shares, policy, ranker)


def _factorise(data: Dataset, seed: int, start: Factorised | None = None) -> Factorised:
    confidence = play_matrix(data)
    confidence.data = 1 + WMF_CONFIDENCE * np.log1p(confidence.data)
    sweeps = WMF_SWEEPS if start is None else 2
    return fit_wmf(confidence, FACTOR_WIDTH, WMF_REGULARISATION, sweeps, seed, start)


def _without_policy(
    data: Dataset, likeness: Likeness, rng: np.random.Generator, progress: Progress
) -> Taste:
    """Counts are quick to rebuild, so the ranker can learn from every part of the data in turn."""
    taste, sequences = Taste(data, Counts.of(data), likeness, PRIOR_SHARES), data.sequences
    most = _most_cases(data) // FOLDS
    parts = [
        (hidden, draw_cases(sequences, asked, most, rng))
        for hidden, asked in in_turn(sequences, FOLDS, rng)
    ]
    if sum(len(entries) for _, entries in parts) < FEWEST_CASES or len(data.catalog) <= RIVALS:
        return taste
    folds = [Fold(_counted(data.keeping(~hidden), likeness), entries) for hidden, entries in parts]
    shares, ranker = fit_judges(folds, sequences, rng, progress)
    return replace(taste, shares=shares, ranker=ranker)


def _counted(seen: Dataset, likeness: Likeness, policy: Policy | None = None) -> Taste:
    return Taste(seen, Counts.of(seen), likeness.with_prior_of(seen), PRIOR_SHARES, policy)


def _most_cases(data: Dataset) -> int:
    return int(min(MOST_CASES, CASE_BUDGET / len(data.catalog)))
