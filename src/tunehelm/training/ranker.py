"""Fit the ranker: a softmax over each case's contestants."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tunehelm.catalog.arrays import Bools
from tunehelm.model.policy import Array, Weights
from tunehelm.model.ranker import correction, initial_ranker
from tunehelm.progress import Progress
from tunehelm.training.cases import Contests
from tunehelm.training.descent import ADAM, EarlyStop, adamw, pace

BATCH = 64
RATE, DECAY = 0.006, 0.4
PASSES, FEWEST_STEPS = 6, 200
CHECKS, PATIENCE = 10, 5


def fit_ranker(
    contests: Contests, checked: Bools, rng: np.random.Generator, progress: Progress
) -> Weights:
    """Learn from the cases that are not `checked`, and stop by the loss on those that are."""
    evidence, logits = contests.evidence, contests.logits
    sample = evidence[:: len(evidence) // 1000 + 1].astype(np.float32)
    deviation = sample.std((0, 1), np.float64)
    # Evidence that never varied taught nothing, so it must not count if it varies later.
    scale = np.where(deviation > 1e-6, 1 / (deviation + 0.01), 0).astype(np.float32)
    fixed = {"centre": sample.mean((0, 1)), "scale": scale}
    weights = initial_ranker(rng, len(scale))
    moments = ADAM.init(weights)
    checks = np.resize(np.flatnonzero(checked), (-(-checked.sum() // BATCH), BATCH))
    training = np.flatnonzero(~checked)
    steps = max(PASSES * len(training) // BATCH, FEWEST_STEPS)
    order = [rng.permutation(training) for _ in range(steps * BATCH // len(training) + 1)]

    def validation_loss() -> float:
        return sum(float(_loss(weights, fixed, evidence[b], logits[b])) for b in checks)

    stop = EarlyStop(PATIENCE, weights, validation_loss())
    for step, batch in enumerate(np.resize(order, (steps, BATCH))):
        rate = RATE * pace(step, steps)
        weights, moments = _step(weights, moments, fixed, evidence[batch], logits[batch], rate)
        if (steps - step - 1) % (steps // CHECKS) == 0:
            progress("Training the ranker", step / steps)
            if stop.should_stop(weights, validation_loss()):
                break
    progress("Training the ranker", 1)
    return {name: np.array(array) for name, array in stop.best.items()} | fixed


@jax.jit
def _loss(weights: Weights, fixed: Weights, evidence: Array, logits: Array) -> Array:
    corrected = logits + correction(jnp, weights | fixed, evidence.astype(jnp.float32))
    return -jax.nn.log_softmax(corrected)[:, 0].mean()


@jax.jit
def _step(
    weights: Weights, moments: Any, fixed: Weights, evidence: Array, logits: Array, rate: float
) -> tuple[Weights, Any]:
    return adamw(weights, moments, jax.grad(_loss)(weights, fixed, evidence, logits), rate, DECAY)
