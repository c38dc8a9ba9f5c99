"""Where the default engine places a track by its sound, whether or not anyone has played it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.predictor import NAMES, Predictor

TAGS = "tags"
KEPT_LEAD = 0.25  # the share of its lead over the last candidate that an unplayed track keeps


@dataclass(frozen=True)
class ByEar:
    """A vector is a track's predicted factors less the mean track's, so 0 if it has no analysis.

    True factors are about 1 long on this scale, and a prediction is as long as it is sure.
    """

    predictor: Predictor | None  # None if sound predicts nothing here
    vectors: Floats  # (tracks, width), with no width if there is no predictor
    # The share of held-out factors' variance that TAGS explain, and each predictor with them.
    explained: dict[str, float]

    @classmethod
    def deaf(cls, data: Dataset, explained: dict[str, float] | None = None) -> Self:
        return cls(None, np.zeros((len(data.catalog), 0), np.float32), explained or {})

    @classmethod
    def of(cls, data: Dataset, predictor: Predictor, explained: dict[str, float]) -> Self:
        vectors = np.zeros((len(data.catalog), len(predictor.weights["out bias"])), np.float32)
        if data.sounds is not None:
            tracks = np.flatnonzero(data.sounds.rows >= 0)
            vectors[tracks] = predictor.factors(data.sounds, tracks)
        return cls(predictor, vectors, explained)

    def laid_over(self, earlier: Dataset, data: Dataset, old_rows: Ints) -> Self:
        """Only a track whose analysis is new goes through the predictor."""
        vectors = np.zeros((len(data.catalog), self.vectors.shape[1]), np.float32)
        if self.predictor and data.sounds is not None:
            same = _sound_the_same(earlier, data, old_rows)
            changed = np.flatnonzero((data.sounds.rows >= 0) & ~same)
            vectors[same] = self.vectors[old_rows[same]]
            vectors[changed] = self.predictor.factors(data.sounds, changed)
        return replace(self, vectors=vectors)

    def findings(self) -> list[str]:
        names = {TAGS: "tags alone"} | {kind: f"with {name}" for kind, name in NAMES.items()}
        shares = ", ".join(f"{names[kind]} {share:z.0%}" for kind, share in self.explained.items())
        tested = f" Variance explained on held-out tracks: {shares}." if shares else ""
        if self.predictor:
            return [f"Unplayed tracks get their vectors by {NAMES[self.predictor.kind]}.{tested}"]
        if shares:
            return [f"Unplayed tracks get no vector from sound, which adds too little.{tested}"]
        return []


def floored(data: Dataset, candidates: Ints, first: Floats, ranked: Floats) -> Floats:
    """The ranker's log-probabilities, with a floor under the unplayed tracks that are analysed.

    A ranker that has seldom seen an unplayed track come next sinks those among its candidates,
    which are the best, below all the others. first: the first stage's log-probabilities.
    """
    if data.sounds is None:
        return ranked
    by_ear = (data.sounds.rows[candidates] >= 0) & (data.occurrences[candidates] == 0)
    floor = first.min() + KEPT_LEAD * (first - first.min())
    return np.where(by_ear, np.maximum(ranked, floor), ranked)


def _sound_the_same(earlier: Dataset, data: Dataset, old_rows: Ints) -> Bools:
    same = np.zeros(len(old_rows), bool)
    if earlier.sounds is not None and data.sounds is not None:
        before, now = np.append(earlier.sounds.rows, -1)[old_rows], data.sounds.rows
        both = np.flatnonzero((before >= 0) & (now >= 0))
        same[both] = (earlier.sounds.body[before[both]] == data.sounds.body[now[both]]).all(1)
    return same
