"""Fit either predictor of factors from sound."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.model.predictor import (
    CNN,
    RIDGE,
    Audio,
    Predictor,
    blocks_of,
    scaled_summaries,
    summaries,
)
from tunehelm.progress import Progress
from tunehelm.training.jax_support import require_jax
from tunehelm.training.wmf import Factorised

FEWEST_SONGS = 30
# The most played are the best known, and the CNN's loss takes 4 kB for each.
MOST_SONGS = 20_000
PENALTIES = 10 ** np.arange(0, 5.5, 0.5)


def fit_predictor(
    kind: str,
    audio: Audio,
    tracks: Ints,
    wmf: Factorised,
    columns: Ints,
    rng: np.random.Generator,
    progress: Progress,
) -> Predictor:
    """Learn from the sound of `tracks`, whose factors are those of these `columns` of `wmf`."""
    kept = np.sort(np.argsort(-wmf.listener_counts[columns], kind="stable")[:MOST_SONGS])
    tracks, columns = tracks[kept], columns[kept]
    if kind != CNN:
        return fit_ridge(audio, tracks, wmf.songs[columns])
    require_jax()
    from tunehelm.training.cnn import Targets, fit_cnn

    return fit_cnn(audio, tracks, Targets.of(wmf, columns), rng, progress)


def fit_ridge(audio: Audio, tracks: Ints, factors: Floats) -> Predictor:
    """The penalty is the one with the least leave-one-out error, which has a closed form."""
    rows, mean = audio.rows[tracks], factors.mean(0)
    values = np.vstack([summaries(audio, rows[block]) for block in blocks_of(audio, len(rows))])
    scaling = {"centre": values.mean(0), "scale": 1 / (values.std(0) + 1e-3)}
    inputs = scaled_summaries(scaling, values)
    directions, sizes, axes = np.linalg.svd(inputs - inputs.mean(0), full_matrices=False)
    along = directions.T @ (factors - mean)

    def error(penalty: float) -> float:
        kept = sizes**2 / (sizes**2 + penalty)
        residuals = factors - mean - (directions * kept) @ along
        leverage = directions**2 @ kept + 1 / len(rows)
        return float(((residuals / (1 - leverage)[:, None]) ** 2).sum())

    out = (axes.T * (sizes / (sizes**2 + min(PENALTIES, key=error))) @ along).astype(np.float32)
    return Predictor(RIDGE, scaling | {"out": out, "out bias": mean - inputs.mean(0) @ out})
