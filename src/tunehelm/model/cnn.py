"""Wang's residual network, from timbre over time to a song's factors (section 3.1).

The paper names ResNet and gives no sizes. As in `policy`, JAX trains what NumPy serves.
"""

from types import ModuleType

import numpy as np

from tunehelm.catalog.sounds import TIMBRES
from tunehelm.model.policy import Array, Weights, random_layer

CHANNELS, BLOCKS, FEATURES = 32, 3, 96
REACH = 3  # frames under a filter


def initial_cnn(rng: np.random.Generator, width: int) -> Weights:
    """The outputs start at zero, so an untrained network predicts the mean song."""
    weights = {"stem": random_layer(rng, REACH * TIMBRES, CHANNELS)}
    for block in range(BLOCKS):
        weights[f"first {block}"] = random_layer(rng, REACH * CHANNELS, CHANNELS)
        weights[f"second {block}"] = random_layer(rng, REACH * CHANNELS, CHANNELS, 0.3)
    of_pooled = random_layer(rng, 2 * CHANNELS, FEATURES, 0.3)
    weights["dense"] = np.vstack([of_pooled, random_layer(rng, TIMBRES, FEATURES)])
    weights["out"] = np.zeros((FEATURES, width), np.float32)
    return weights | {f"{name} bias": np.zeros_like(it[0]) for name, it in weights.items()}


def cnn_features(xp: ModuleType, weights: Weights, frames: Array) -> Array:
    """What the last, linear layer reads. frames: (songs, TIMBRES, any length from 8)."""

    def filtered(name: str, signal: Array) -> Array:
        padded, length = xp.pad(signal, ((0, 0), (REACH // 2,) * 2, (0, 0))), signal.shape[1]
        under = xp.concatenate([padded[:, at : at + length] for at in range(REACH)], 2)
        flat = under.reshape(-1, under.shape[2]) @ weights[name] + weights[f"{name} bias"]
        return flat.reshape(len(signal), length, CHANNELS)

    # A song's mean goes round the filters. In them it would drown how the song moves.
    means = frames.mean(2, dtype=np.float32)
    hidden = filtered("stem", (frames.swapaxes(1, 2) - means[:, None]) * weights["movement scale"])
    for block in range(BLOCKS):
        hidden = _halved(xp.maximum(hidden, 0))
        inner = xp.maximum(filtered(f"first {block}", hidden), 0)
        hidden = hidden + filtered(f"second {block}", inner)
    levels = (means - weights["centre"]) * weights["scale"]
    pooled = xp.concatenate([hidden.mean(1), hidden.max(1), levels], 1)
    return xp.maximum(pooled @ weights["dense"] + weights["dense bias"], 0)


def _halved(signal: Array) -> Array:
    """The mean of each two frames."""
    return (signal[:, :-1:2] + signal[:, 1::2]) / 2
