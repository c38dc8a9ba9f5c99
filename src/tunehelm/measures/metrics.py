"""How well a ranking or a list matches what really came next.

A rank counts from 1, and is infinite for a true track that was not ranked at all.
"""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints


def rank_among(score: float, rivals: Floats, luck: float) -> int:
    """The rank of `score` beside its rivals' scores. `luck`, in [0, 1), places it among equals."""
    ties = np.count_nonzero(rivals == score)
    return 1 + int(np.count_nonzero(rivals > score)) + int(luck * (ties + 1))


def hit_rate(ranks: Floats, cutoff: int) -> Floats:
    return (ranks <= cutoff).astype(float)


def ndcg(ranks: Floats, cutoff: int) -> Floats:
    """With one true track, the ideal gain is 1."""
    return hit_rate(ranks, cutoff) / np.log2(ranks + 1)


def reciprocal_rank(ranks: Floats, cutoff: int) -> Floats:
    return hit_rate(ranks, cutoff) / ranks


def recall(listed: Ints, truth: Ints) -> float:
    """The share of the distinct true tracks that are listed; NaN if there are none."""
    wanted = len(np.unique(truth))
    return len(np.intersect1d(listed, truth)) / wanted if wanted else np.nan


def r_precision(ranking: Ints, truth: Ints) -> float:
    """Recall in as many of the best tracks as there are true ones."""
    return recall(ranking[: len(np.unique(truth))], truth)


def f1(listed: Ints, truth: Ints) -> float:
    """The harmonic mean of precision and recall, over sets (Wang 2020, eq. 13 to 15)."""
    sizes = len(np.unique(listed)) + len(np.unique(truth))
    return 2 * len(np.intersect1d(listed, truth)) / sizes if sizes else 0.0


def known_mean(values: Floats) -> float:
    """The mean of the values that are not NaN, or NaN."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def adjacent_cosine(directions: Floats) -> float:
    """The mean cosine of neighbouring rows (Sakurai 2022, eq. 20).

    directions: (tracks, features), each of length 1. A zero row is unknown and joins no pair.
    """
    known = np.any(directions != 0, axis=1)
    cosines = (directions[:-1] * directions[1:]).sum(axis=1)
    return known_mean(cosines[known[:-1] & known[1:]])


def variety(labels: Ints) -> float:
    """Distinct labels for each track that has one. -1 is no label."""
    known = labels[labels >= 0]
    return len(np.unique(known)) / len(known) if len(known) else np.nan
