"""What a radio makes of a track that it has played before.

In a small library the seeds' style may hold only an hour or two of music. That is a niche, and a
radio comes round to its welcome tracks again sooner than it would leave it.
"""

from collections.abc import Sequence

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.mixing.learner import REMEMBERED_SEEDS
from tunehelm.mixing.plays import Play
from tunehelm.mixing.radio_rules import WINDOW_SHARE, RadioRules
from tunehelm.mixing.walk import LOOSE_HOLD
from tunehelm.model.atlas import Atlas

# What each earlier play takes from a track's log-probability.
REPEAT_COST, SKIPPED_COST = 3.0, 8.0
# And in all, at most, from a welcome track of the niche, which gains the second.
NICHE_COST, NICHE_GAIN = 1.0, 5.0
# The niche shortens the rules' window for every track. This keeps the others waiting as before.
EARLY_COST = 200.0
LEAST_WINDOW = 20  # over an hour
FEWEST_IN_NICHE = 8
SMALL_LIBRARY = 5000


class Repeats:
    def __init__(self, atlas: Atlas | None, seeds: Ints, rules: RadioRules) -> None:
        """Shortens the window of `rules`, if the seeds lie in a niche."""
        self._niche, self._usual_window = rules.eligible[:0], 0
        if not atlas or len(rules.eligible) > SMALL_LIBRARY:
            return
        niche = atlas.in_style_of(seeds[-REMEMBERED_SEEDS:], rules.eligible)
        window = max(int(WINDOW_SHARE * len(niche)), LEAST_WINDOW)
        if len(niche) >= FEWEST_IN_NICHE and (usual := rules.shorten_window(window)) > window:
            self._niche, self._usual_window = niche, usual

    def costs(self, tracks: Ints, plays: Sequence[Play], hold: float) -> Floats:
        """For `tracks`, in rising order. Once one may come again, it yields to a fresh one."""
        played = np.array([play.track for play in plays], int)
        places = np.searchsorted(tracks, played)
        stale = np.flatnonzero(tracks.take(places, mode="clip") == played)
        places = places[stale]
        is_welcome = np.fromiter((plays[at].is_welcome for at in stale.tolist()), np.bool)
        each = np.where(is_welcome, REPEAT_COST, SKIPPED_COST)
        each += EARLY_COST * (stale >= len(plays) - self._usual_window)
        costs = np.bincount(places, each, len(tracks)).astype(np.float32)
        if len(self._niche) and hold >= LOOSE_HOLD:
            is_forgiven = np.isin(tracks, self._niche, kind="table")
            is_forgiven[places[~is_welcome]] = False
            costs[is_forgiven] = np.minimum(costs[is_forgiven], NICHE_COST) - NICHE_GAIN
        return costs
