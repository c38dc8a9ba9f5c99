"""Fit Wang's CNN to WMF's factors, with both terms of equation 4."""

from typing import Any, NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.sounds import TIMBRES
from tunehelm.model.cnn import cnn_features, initial_cnn
from tunehelm.model.policy import Array, Weights
from tunehelm.model.predictor import CNN, Audio, Predictor
from tunehelm.progress import Progress
from tunehelm.training.descent import ADAM, adamw, pace
from tunehelm.training.wmf import Factorised

BATCH, PASSES = 64, 30
FEWEST_STEPS, MOST_STEPS = 150, 2000
RATE, DECAY = 0.004, 0.3
CROP = 0.75  # of the frames, from a random place, so that no song is seen twice alike
NOISE = 0.4  # added to each timbre of a song, in its standard deviations
SCALED_BY = 1000  # songs


class Targets(NamedTuple):
    """What equation 4 needs to know of each song.

    The weighted prediction error sums over all listeners, but it is quadratic in the prediction z:
    `z @ curvature @ z - 2 * pull @ z`, plus a constant.
    """

    factors: Floats  # (songs, width)
    curvature: Floats  # (songs, width, width)
    pull: Floats  # (songs, width)

    @classmethod
    def of(cls, wmf: Factorised, columns: Ints) -> Self:
        listeners, confidence = wmf.listeners, wmf.confidence[:, columns].T.tocsr()
        extra = confidence.copy()
        extra.data -= 1  # a listener who has not played a song has a confidence of 1
        curvature = np.stack([extra @ (listeners * axis[:, None]) for axis in listeners.T], 1)
        curvature += listeners.T @ listeners
        return cls(wmf.songs[columns], curvature, confidence @ listeners)


def wang_loss(predicted: Array, targets: Targets) -> Array:
    """Equation 4, less a constant: the squared error and the weighted prediction error."""
    curved = (targets.curvature * predicted[:, None]).sum(2)
    weighted = (predicted * (curved - 2 * targets.pull)).sum()
    return ((predicted - targets.factors) ** 2).sum() + weighted


def fit_cnn(
    audio: Audio, tracks: Ints, targets: Targets, rng: np.random.Generator, progress: Progress
) -> Predictor:
    """targets: a row for each of `tracks`."""
    rows, length = audio.rows[tracks], audio.frames.shape[2]
    sample = audio.frames[rng.permutation(rows)[:SCALED_BY]].astype(np.float32)
    spread, movement = sample.mean(2).std(0) + 1, sample.std(2).mean(0) + 1
    scaling = {"centre": sample.mean((0, 2)), "scale": 1 / spread, "movement scale": 1 / movement}
    mean, unit = targets.factors.mean(0), _root_of_covariance(targets.factors)
    weights = initial_cnn(rng, len(mean))
    moments = ADAM.init(weights)
    steps = int(np.clip(PASSES * len(rows) / BATCH, FEWEST_STEPS, MOST_STEPS))
    crop = int(length * CROP)
    for step in range(steps):
        progress("Training the CNN", step / steps)
        batch, start = rng.integers(len(rows), size=BATCH), rng.integers(length - crop + 1)
        frames = audio.frames[rows[batch], :, start : start + crop]
        frames = (
            frames + (NOISE * spread * rng.standard_normal((BATCH, TIMBRES), np.float32))[..., None]
        )
        wanted = Targets(*(part[batch] for part in targets))
        # Waiting here keeps the loop from queueing every batch in memory.
        np.asarray(weights["out bias"])
        weights, moments = _step(
            weights, moments, scaling, (mean, unit), frames, wanted, RATE * pace(step, steps)
        )
    progress("Training the CNN", 1)
    weights = {name: np.array(array) for name, array in weights.items()}
    last = {"out": weights["out"] @ unit, "out bias": weights["out bias"] @ unit + mean}
    return Predictor(CNN, weights | scaling | last)


def _root_of_covariance(factors: Floats) -> Floats:
    """The network's outputs are in these units, since WMF's own scale is arbitrary."""
    _, sizes, axes = np.linalg.svd(factors - factors.mean(0), full_matrices=False)
    return ((axes.T * sizes) @ axes / np.sqrt(len(factors))).astype(np.float32)


@jax.jit
def _step(
    weights: Weights,
    moments: Any,
    scaling: Weights,
    output: tuple[Array, Array],
    frames: Array,
    targets: Targets,
    rate: float,
) -> tuple[Weights, Any]:
    mean, unit = output

    def loss(weights: Weights) -> Array:
        features = cnn_features(jnp, weights | scaling, frames)
        return wang_loss(mean + (features @ weights["out"] + weights["out bias"]) @ unit, targets)

    return adamw(weights, moments, jax.grad(loss)(weights), rate, DECAY)
