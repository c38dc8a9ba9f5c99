"""PHRR (Wang 2020), and its ablation with no transitions."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.methods.planning import Planning
from tunehelm.mixing.listener import Listener
from tunehelm.mixing.method import Fitting
from tunehelm.mixing.planner import best_paths, looking_ahead, ranks, ranks_within, sampled_paths
from tunehelm.model.descriptors import SongTypes, bins_of
from tunehelm.model.factors import SongFactors
from tunehelm.model.predictor import CNN, RIDGE

OF_FACTORS = "regularisation", "sound", "predicts"  # the settings that only their fit reads


@dataclass(frozen=True)
class Phrr(Planning):
    """PHRR (Wang 2020): preferences for songs and transitions over WMF factors, with a search."""

    factors: SongFactors
    coverage: str

    settings: ClassVar[dict[str, tuple[Any, ...]]] = Planning.settings | {
        "regularisation": (1e-5, 30.0, 300.0),
        "sound": (CNN, RIDGE, "off"),
        "predicts": ("all", "unplayed"),  # which of the songs that have sound get factors from it
    }
    untuned = ("sound", "predicts")
    fixed: ClassVar[dict[str, Any]] = {}

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        from tunehelm.training.factors import fit_song_factors

        chosen = {name: values[0] for name, values in Planning.settings.items()}
        chosen |= cls.chosen(fitting) | cls.fixed
        factors = fit_song_factors(data, fitting, **{name: chosen.pop(name) for name in OF_FACTORS})
        described = _described(factors, data, fitting.seed)
        return cls(data, seed=fitting.seed, **described, **chosen)

    def laid_over(self, data: Dataset, fitting: Fitting) -> Self:
        factors = self.factors.moved(self.data.catalog, data.catalog)
        return replace(self, data=data, **_described(factors, data, self.seed))

    def planned(self, listener: Listener, pool: Ints, rng: np.random.Generator) -> Floats:
        songs = self.bins[pool]
        present, type_of = np.unique(self.types.of_track[pool], return_inverse=True)
        medoids = self.types.medoids[present]
        if self.search == "sampled":
            paths = sampled_paths(listener, medoids, self.horizon, self.draws, rng)
            return ranks_within(paths[type_of], listener.rewards(songs))
        if self.horizon == 1:
            return ranks(listener.rewards(songs))
        paths = best_paths(listener, medoids, self.horizon - 1)
        return ranks(looking_ahead(listener, songs, medoids, paths))

    def notes(self) -> list[str]:
        return [*super().notes(), self.coverage]

    def findings(self) -> list[str]:
        return [self.coverage]

    def reason(self, state: Listener, track: int) -> str | None:
        favoured = self.favoured(state, track)
        count = np.count_nonzero(favoured)
        return f"like earlier tracks on {count} of {len(favoured)} factors" if count else None


@dataclass(frozen=True)
class PhrrSongsOnly(Phrr):
    """PHRR-S (Wang 2020): PHRR with no preferences for transitions."""

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        name: Phrr.settings[name] for name in ("reward", "head_start", *OF_FACTORS)
    }
    # With no transitions, every song has the same best way on, so there is nothing to search.
    fixed: ClassVar[dict[str, Any]] = {"transition_weight": 0.0, "horizon": 1}


def _described(factors: SongFactors, data: Dataset, seed: int) -> dict[str, Any]:
    """The fields that follow from the factors."""
    bins = bins_of(factors.vectors(data), data.catalog.known)
    types = SongTypes.of(bins, data.catalog.known, np.random.default_rng(seed))
    return {"factors": factors, "coverage": factors.coverage(data), "bins": bins, "types": types}
