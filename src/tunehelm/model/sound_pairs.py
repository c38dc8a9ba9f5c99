"""How alike two tracks sound, and how well one leads into the other, where sources differ.

Each pair is judged by the best source that both tracks have. Sources spread their cosines
differently, so each is turned by its rank into the cosine of that rank on one common scale.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, project
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.measured import by_track, shared_ranks
from tunehelm.model.rewards import unit_length
from tunehelm.model.sound_space import Sources, placed
from tunehelm.model.sound_vectors import edge_vectors

REFERENCE_PAIRS = 200_000
# Dense at the ends, where the sliders pick.
RANKS = (1 - np.cos(np.linspace(0, np.pi, 65)[1:-1])) / 2
# Of a transition's cosine: the share of one track's end against the next one's start.
JOIN_SHARE = 0.5
# Across sources, even the best match is partly a guess.
BRIDGE_TRUST = 0.85


def reference_cosines(leaving: Floats, entering: Floats, firsts: Ints, seconds: Ints) -> Floats:
    """The cosines of random pairs, with one track from `firsts` and one from `seconds`."""
    draws = min(REFERENCE_PAIRS, 20 * len(firsts) * len(seconds))
    rng = np.random.default_rng(0)
    return (leaving[rng.choice(firsts, draws)] * entering[rng.choice(seconds, draws)]).sum(1)


@dataclass(frozen=True)
class Comparison:
    """One way to compare tracks: a row of `leaving` times a row of `entering`."""

    leaving: Floats
    entering: Floats
    known: Bools
    own_cosines: Floats  # rising
    common_cosines: Floats  # of the same ranks

    @classmethod
    def of(
        cls, leaving: Floats, entering: Floats, common: Floats, side: Bools | None = None
    ) -> Self:
        """side: if given, the comparison is for pairs with one track on it and one off it."""
        known = placed(leaving) & placed(entering)
        sides = (known, known) if side is None else (known & side, known & ~side)
        own = reference_cosines(leaving, entering, *map(np.flatnonzero, sides))
        if not len(own) or not np.ptp(own):
            return cls(leaving, entering, np.zeros_like(known), _knots(common), _knots(common))
        trust = 1 if side is None else BRIDGE_TRUST
        return cls(leaving, entering, known, _knots(own), trust * _knots(common))

    def cosines(self, track: int, tracks: Ints) -> Floats:
        own = project(self.entering, tracks, self.leaving[track])
        return np.interp(own, self.own_cosines, self.common_cosines)


def compared(comparisons: dict[str, Comparison], track: int, tracks: Ints) -> Floats:
    """Each pair by the first comparison that knows both tracks; NaN if none does."""
    cosines = np.full(len(tracks), np.nan, np.float32)
    for comparison in comparisons.values():
        if comparison.known[track]:
            places = np.flatnonzero(np.isnan(cosines) & comparison.known.take(tracks))
            cosines[places] = comparison.cosines(track, tracks[places])
    return cosines


def overall_comparisons(
    data: Dataset, sources: Sources, directions: Floats, common: Floats
) -> dict[str, Comparison]:
    """Of whole tracks, the best first. None are needed where one source serves every track."""
    if not (sources.in_analysis.any() and (sources.in_columns & ~sources.in_analysis).any()):
        return {}
    analysis, columns = unit_length(sources.analysis), unit_length(sources.columns)
    comparisons = {
        "analysis": Comparison.of(analysis, analysis, common),
        "columns": Comparison.of(columns, columns, common),
    }
    if (sources.in_analysis & ~sources.in_columns).any():
        bridge = directions if sources.overlap else _as_angles(shared_ranks(data))
        comparisons["bridge"] = Comparison.of(bridge, bridge, common, sources.in_columns)
    return comparisons


def join_comparison(data: Dataset, sources: Sources, common: Floats) -> Comparison:
    """Of two analysed tracks in a row: their likeness, and the real join between them."""
    assert data.sounds is not None
    body = np.sqrt(1 - JOIN_SHARE) * unit_length(sources.analysis)
    entering, leaving = (
        np.hstack([body, np.sqrt(JOIN_SHARE) * by_track(data, unit_length(edge), 0)], dtype="f4")
        for edge in edge_vectors(data.sounds)
    )
    return Comparison.of(leaving, entering, common)


def _as_angles(ranks: Floats) -> Floats:
    """Rows whose product is the mean cosine of the gaps in rank. An unknown rank adds nothing."""
    angles = np.pi * ranks
    turned = np.nan_to_num(np.hstack([np.cos(angles), np.sin(angles)]))
    return (turned / np.sqrt(ranks.shape[1])).astype(np.float32)


def _knots(cosines: Floats) -> Floats:
    return np.concatenate([[-1], np.quantile(cosines, RANKS).clip(-1, 1), [1]])
