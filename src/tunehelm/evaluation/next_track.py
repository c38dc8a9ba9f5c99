"""Where the true next track lies in a ranking of the whole catalogue."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.errors import InputError
from tunehelm.evaluation.plan import Plan
from tunehelm.evaluation.split import Split
from tunehelm.measures.metrics import hit_rate, ndcg, rank_among, reciprocal_rank
from tunehelm.mixing.method import Method

NEGATIVES = 100

# By section and measure: a value for each case, with NaN where the case does not count.
Measures = dict[str, dict[str, Floats]]


def checked_scores(method: Method, state: Any, allowed: Ints) -> Floats:
    # No rival compares above a NaN, so one would pass for a first place.
    scores = np.array(method.scores(state, allowed), float)
    if scores.shape != allowed.shape or not np.isfinite(scores).all():
        raise InputError("Its `scores` must return one finite number for each allowed track.")
    return scores


def rank_cases(
    method: Method, split: Split, plan: Plan, done: Callable[[float], None]
) -> tuple[Measures, float]:
    """The next-track measures, and the median seconds that one ranking took."""
    known = split.data.catalog.known
    place_of = np.full(len(split.data.catalog), len(known))  # a spare place takes the unranked
    place_of[known] = np.arange(len(known))
    sections = ["repeats", "no_repeats", *["sampled"] * plan.sampled]
    ranks = {section: np.full(len(split.cases), np.nan) for section in sections}
    # Every method meets the same luck and the same negatives.
    lucks = np.random.default_rng([split.holdout.seed, 1]).random(len(split.cases))
    rng = np.random.default_rng([split.holdout.seed, 2])
    targets, seconds = place_of[split.targets], []
    for case, context in enumerate(split.contexts(plan.history)):
        heard, target, luck = place_of[context.history], targets[case], lucks[case]
        began = time.perf_counter()
        scores = checked_scores(method, method.start(context), known)
        seconds.append(time.perf_counter() - began)
        score, rivals = scores[target], np.append(scores, -np.inf)
        rivals[target] = -np.inf
        ranks["repeats"][case] = rank_among(score, rivals, luck)
        rivals[heard] = -np.inf
        if target not in heard:
            ranks["no_repeats"][case] = rank_among(score, rivals, luck)
        if plan.sampled:
            unheard = rivals[rivals > -np.inf]
            negatives = rng.choice(unheard, min(NEGATIVES, len(unheard)), replace=False)
            ranks["sampled"][case] = rank_among(score, negatives, luck)
        done((case + 1) / len(targets))
    return rank_measures(ranks, plan.cutoffs), float(np.median(seconds))


def rank_measures(ranks: dict[str, Floats], cutoffs: Sequence[int]) -> Measures:
    metrics = {"hr": hit_rate, "ndcg": ndcg, "mrr": reciprocal_rank}
    return {
        section: {
            f"{name}@{cutoff}": np.where(np.isnan(found), np.nan, metric(found, cutoff))
            for name, metric in metrics.items()
            for cutoff in sorted(cutoffs)
        }
        for section, found in ranks.items()
    }
