"""Fit the default engine, from the graph to the ranker."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats
from tunehelm.catalog.dataset import Dataset, PlayCounts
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
from tunehelm.training.folds import Fold, cases_in, deal_folds
from tunehelm.training.jax_support import has_jax
from tunehelm.training.judging import fit_judges
from tunehelm.training.parts import Parts
from tunehelm.training.wmf import Factorised, fit_wmf, play_matrix

GRAPH_WIDTH = FACTOR_WIDTH = 32
WMF_CONFIDENCE, WMF_REGULARISATION, WMF_SWEEPS = 5, 30, 6
BY_EAR_GAIN = 3  # brings a typical prediction to the length of the policy's other inputs
# With fewer cases than this, a fitted ranker would be worse than the prior shares.
FEWEST_CASES = 500
# A policy is too slow to fit again for each fold, so it leaves out this many at once.
POLICY_FOLDS = 3
# With fewer cases than this in those, the policy adds less than the other folds' cases do.
FEWEST_POLICY_CASES = 6000
FEWEST_REHEARSED = 600  # a rehearsal needs the policy's folds, even where they are small
# The ranker makes up for what a longer training would add to the policy.
ENTRIES_PER_BATCH, MOST_POLICY_BATCHES = 1500, (350, 1000)

Rehearse = Callable[[Taste, Bools], None]


def fit_taste(
    data: Dataset,
    seed: int,
    progress: Progress,
    rehearse: Rehearse | None = None,
    sound: str = TESTED,
) -> Taste:
    """rehearse: is shown the taste that was fitted without some entries, and which those are.

    sound: how factors are predicted from it; see `fit_by_ear`.
    """
    rng = np.random.default_rng(seed)
    fit = _Fit(data, _graph(data, rng, progress), sound, seed, rng, progress)
    folds = deal_folds(data.sequences, rng) if len(data.catalog) > RIVALS else []
    fewest = FEWEST_REHEARSED if rehearse else FEWEST_POLICY_CASES
    suits_policy = has_jax() and cases_in(folds[:POLICY_FOLDS]) >= fewest
    taste = fit.with_policy(folds[:POLICY_FOLDS], rehearse) if suits_policy else None
    return taste or fit.without_policy(folds)


@dataclass(frozen=True)
class _Fit:
    data: Dataset
    graph: Floats
    sound: str
    seed: int
    rng: np.random.Generator
    progress: Progress

    def without_policy(self, folds: list[Fold]) -> Taste:
        likeness = self._likeness_after(self.data)
        taste = Taste(self.data, Counts.of(self.data), likeness, PRIOR_SHARES)
        if cases_in(folds) < FEWEST_CASES:
            return taste
        tastes = [self._without(fold.hidden, likeness) for fold in folds]
        shares, ranker = fit_judges(self.data, folds, tastes, self.rng, self.progress)
        return replace(taste, shares=shares, ranker=ranker)

    def with_policy(self, folds: list[Fold], rehearse: Rehearse | None) -> Taste | None:
        """None if no list outside the folds has two tracks to learn from."""
        from tunehelm.training.policy import PolicyTrainer

        held = np.logical_or.reduce([fold.hidden for fold in folds])
        data, seen = self.data, self.data.keeping(~held)
        lists = seen.lists()
        if lists[0].lengths.max() < 2:
            return None
        factors = self._factorise(seen)
        likeness = self._likeness_after(seen, factors)
        by_ear, genres = likeness.by_ear.vectors, genre_facts(data.catalog.genres)
        facts = np.hstack([BY_EAR_GAIN * by_ear, self.graph, genres, 0.3 * likeness.attributes])
        parts = Parts.of(seen, facts, unit_length(factors.songs))
        events = len(lists[0].values)
        most = int(np.clip(events / ENTRIES_PER_BATCH, *MOST_POLICY_BATCHES))
        trainer = PolicyTrainer(parts, events, self.rng, most_batches=most)
        validation = replace(data.keeping(held), play_counts=PlayCounts())
        policy = trainer.fit(parts, lists, validation.lists(), self.progress)
        del seen, lists, validation

        tastes = [self._without(fold.hidden, likeness, policy) for fold in folds]
        shares, ranker = fit_judges(data, folds, tastes, self.rng, self.progress)
        del tastes
        if rehearse:
            unrehearsed = self._without(held, likeness, policy)
            rehearse(replace(unrehearsed, shares=shares, ranker=ranker), held)

        parts = Parts.of(data, facts, unit_length(self._factorise(data, factors).songs))
        policy = trainer.fine_tune(parts, data.lists(), self.progress, float(held.mean()))
        into = {BY_EAR: BY_EAR_GAIN * trainer.input_weights[: by_ear.shape[1]]}
        policy = replace(policy, weights=policy.weights | into)
        return Taste(data, Counts.of(data), likeness, shares, policy, ranker)

    def _without(self, hidden: Bools, likeness: Likeness, policy: Policy | None = None) -> Taste:
        seen = self.data.keeping(~hidden)
        return Taste(seen, Counts.of(seen), likeness.with_prior_of(seen), PRIOR_SHARES, policy)

    def _likeness_after(self, plays: Dataset, factors: Factorised | None = None) -> Likeness:
        if not is_audible(plays, self.sound):
            return Likeness.of(self.data, self.graph)
        factors = factors or self._factorise(plays)
        by_ear = fit_by_ear(plays, factors, self.sound, self.seed, self.progress)
        return Likeness.of(self.data, self.graph, by_ear)

    def _factorise(self, plays: Dataset, start: Factorised | None = None) -> Factorised:
        confidence = play_matrix(plays)
        confidence.data = 1 + WMF_CONFIDENCE * np.log1p(confidence.data)
        sweeps = WMF_SWEEPS if start is None else 2
        return fit_wmf(confidence, FACTOR_WIDTH, WMF_REGULARISATION, sweeps, self.seed, start)


def _graph(data: Dataset, rng: np.random.Generator, progress: Progress) -> Floats:
    """TransE vectors. Without JAX, a track has the sum of its artists' random ones."""
    if not has_jax():
        artists = data.catalog.artists
        vectors = rng.standard_normal((len(artists), GRAPH_WIDTH), np.float32)
        return unit_length(artists.of_track.matrix(len(artists)) @ vectors)
    from tunehelm.training.transe import fit_transe

    progress("Embedding artists and genres", 0)
    graph = fit_transe(data.catalog, GRAPH_WIDTH, rng)
    progress("Embedding artists and genres", 1)
    return graph
