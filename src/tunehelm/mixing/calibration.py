"""How hard a slider must pull for its position to mean the same thing in every mix.

Steering in closed form adds `strength * reward` to each track's log-probability. The strength that
a given effect needs varies a hundredfold with the direction, the library and the seeds, so it is
solved for at each step, from the probability that taste gives to each level of the attribute.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, softmax
from tunehelm.model.scales import Scale

# Rewards crowd together near 1, so the top of a scale takes a great strength to reach.
STRENGTHS = np.append(0, np.geomspace(0.25, 1e6, 45))
SATURATION = 0.02


@dataclass(frozen=True)
class Response:
    """What each of `STRENGTHS` would do to one step."""

    means: Floats  # the expected value, negated for a pull downwards, so that it always rises
    divergences: Floats  # from the unsteered step, in nats

    @classmethod
    def of(cls, odds: Floats, levels: Ints, scale: Scale, sign: float) -> Self:
        """odds: each track's unsteered probability, up to a constant."""
        masses = np.bincount(levels, odds, len(scale.values))
        held = masses > 0
        base = np.log(masses[held] / masses.sum())
        chances = softmax(base + sign * STRENGTHS[:, None] * scale.rewards[held])
        divergences = (chances * (np.log(chances + 1e-300) - base)).sum(1)
        means = chances @ (sign * scale.values[held])
        return cls(np.maximum.accumulate(means), np.maximum.accumulate(divergences))

    def reach(self, budget: float, ratio: float) -> float:
        """The mean at full travel: where the divergence meets its budget or the scale runs out.

        ratio: the slider over taste. Above 1, the budget grows with it.
        """
        stretch = max(ratio, 1)
        top = self.means[-1] - SATURATION / stretch * (self.means[-1] - self.means[0])
        return min(top, float(np.interp(budget * stretch, self.divergences, self.means)))

    def strength_for(self, mean: float) -> float:
        """The least strength that gives this mean, or comes closest to it."""
        above = int(np.searchsorted(self.means, min(mean, self.means[-1] - 1e-9)))
        pair = slice(max(above - 1, 0), above + 1)
        return float(np.interp(mean, self.means[pair], STRENGTHS[pair]))
