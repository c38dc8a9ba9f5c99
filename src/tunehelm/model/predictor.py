"""A track's WMF factors as its sound predicts them, by Wang's CNN or by ridge regression."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.sounds import Sounds
from tunehelm.catalog.timbres import Timbres
from tunehelm.model.cnn import cnn_features

Audio = Sounds | Timbres

CNN, RIDGE = "cnn", "ridge"
NAMES = {CNN: "the CNN", RIDGE: "ridge regression"}
FRAMES_AT_ONCE = 8192  # few enough that a layer stays in the processor's cache


@dataclass(frozen=True)
class Predictor:
    kind: str
    weights: dict[str, Floats]

    def factors(self, audio: Audio, tracks: Ints) -> Floats:
        """Of tracks that all have a row in `audio`."""
        rows, weights = audio.rows[tracks], self.weights
        factors = np.empty((len(rows), len(weights["out bias"])), np.float32)
        for block in blocks_of(audio, len(rows)):
            factors[block] = self._features(audio, rows[block]) @ weights["out"]
        return factors + weights["out bias"]

    def followed_by(self, centre: Floats, matrix: Floats) -> Self:
        """The predictor of `(factors - centre) @ matrix`."""
        out, bias = self.weights["out"] @ matrix, (self.weights["out bias"] - centre) @ matrix
        last = {"out": out.astype(np.float32), "out bias": bias.astype(np.float32)}
        return replace(self, weights=self.weights | last)

    def _features(self, audio: Audio, rows: Ints) -> Floats:
        if self.kind == CNN:
            return cnn_features(np, self.weights, audio.frames[rows])
        return scaled_summaries(self.weights, summaries(audio, rows))


def blocks_of(audio: Audio, count: int) -> list[slice]:
    size = FRAMES_AT_ONCE // audio.frames.shape[2]
    return [slice(start, start + size) for start in range(0, count, size)]


def summaries(audio: Audio, rows: Ints) -> Floats:
    """What ridge regression reads: each timbre's mean and spread, and our own descriptors."""
    frames = audio.frames[rows].astype(np.float32)
    if isinstance(audio, Sounds):
        return np.hstack([audio.body[rows], frames.std(2)])  # the body has the means
    return np.hstack([frames.mean(2), frames.std(2)])


def scaled_summaries(weights: dict[str, Floats], values: Floats) -> Floats:
    """Clipped, since a line would carry a sound unlike any in training arbitrarily far."""
    return ((values - weights["centre"]) * weights["scale"]).clip(-4, 4)
