"""How hard a slider must pull for its position to mean the same thing in every mix.

Steering in closed form adds `strength * reward` to each track's log-probability. The strength that
a given effect needs varies a thousandfold with the direction, the library and the seeds, so it is
solved for at each step, from the probability that each level of the attribute has unsteered.
"""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.model.scales import Scale

# Rewards crowd together near 1, so the top of a scale takes a great strength to reach.
STRENGTHS = np.append(0, np.geomspace(0.25, 1e6, 30))


def strength_for(goal: float, masses: Floats, scale: Scale) -> float:
    """The least strength that raises the expected value to `goal`, or comes closest to it.

    masses: each level's unsteered probability.
    """
    if goal <= masses @ scale.values / masses.sum():
        return 0
    held = masses > 0
    logits = np.log(masses[held]) + STRENGTHS[:, None] * scale.rewards[held]
    # Clipped, because exp is many times slower where it underflows.
    odds = np.exp(np.maximum(logits - logits.max(1, keepdims=True), -50))
    means = np.maximum.accumulate(odds @ scale.values[held] / odds.sum(1))
    above = int(np.searchsorted(means, min(goal, means[-1] - 1e-9)))
    pair = slice(max(above - 1, 0), above + 1)
    return float(np.interp(goal, means[pair], STRENGTHS[pair]))


def top_mean(count: float, sizes: Floats | Ints, scale: Scale) -> float:
    """The mean value of the `count` highest tracks, where `sizes` has the tracks at each level."""
    order = (-scale.values).argsort()
    sizes = sizes[order]
    taken = np.minimum(sizes, np.maximum(count - (sizes.cumsum() - sizes), 0))
    return float(taken @ scale.values[order] / taken.sum())
