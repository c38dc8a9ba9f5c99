"""DJ-MC (Liebman, Saar-Tsechansky and Stone 2015), which PHRR builds on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.errors import MissingDataError
from tunehelm.methods.planning import Planning
from tunehelm.mixing.listener import Listener
from tunehelm.mixing.method import Fitting
from tunehelm.mixing.planner import looking_ahead, ranks, ranks_within, sampled_paths
from tunehelm.model.descriptors import UNKNOWN, SongTypes, quantile_bins

COLUMNS = (*ACOUSTIC_COLUMNS, "loudness")


@dataclass(frozen=True)
class DjMc(Planning):
    """DJ-MC on the acoustic columns: preferences for songs and transitions, with random paths."""

    columns: tuple[str, ...]
    described: int  # how many of the offered tracks have any of them

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        catalog, known = data.catalog, data.catalog.known
        columns = tuple(name for name in COLUMNS if np.isfinite(catalog.number(name)[known]).any())
        if not columns:
            raise MissingDataError(
                "No track has acoustic descriptors. Import a table of tracks with some of these "
                f"columns: {', '.join(COLUMNS)}."
            )
        bins = quantile_bins(np.stack([catalog.number(name) for name in columns], 1), known)
        types = SongTypes.of(bins, known, np.random.default_rng(fitting.seed))
        described = int((bins[catalog.offered] != UNKNOWN).any(1).sum())
        chosen = cls.chosen(fitting)
        return cls(data, bins, types, fitting.seed, columns=columns, described=described, **chosen)

    def planned(self, listener: Listener, pool: Ints, rng: np.random.Generator) -> Floats:
        """Its paths are of songs drawn from the pool, where PHRR's are of song types."""
        songs = self.bins[pool]
        if self.search == "sampled":
            paths = sampled_paths(listener, songs, self.horizon, self.draws, rng)
            return ranks_within(paths, listener.rewards(songs))
        if self.horizon == 1:
            return ranks(listener.rewards(songs))
        # Every song is tried in front of the same paths, which so do not follow the history.
        afresh = replace(listener, recent=songs[:0])
        paths = sampled_paths(afresh, songs, self.horizon - 1, self.draws, rng)
        return ranks(looking_ahead(listener, songs, songs, paths))

    def notes(self) -> list[str]:
        coverage = (
            f"Its descriptors are {', '.join(self.columns)}. They cover {self.described:,} of "
            f"{len(self.data.catalog.offered):,} tracks."
        )
        return [*super().notes(), coverage]

    def reason(self, state: Listener, track: int) -> str | None:
        favoured = self.favoured(state, track)
        names = [self.columns[at] for at in np.argsort(-favoured)[:2] if favoured[at]]
        return f"like earlier tracks in {' and '.join(names)}" if names else None
