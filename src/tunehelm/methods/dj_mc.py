"""DJ-MC (Liebman, Saar-Tsechansky and Stone 2015), which PHRR builds on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.sounds import TIMBRES
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.errors import MissingDataError
from tunehelm.methods.planning import Planning
from tunehelm.mixing.listener import Listener
from tunehelm.mixing.method import Fitting
from tunehelm.mixing.planner import looking_ahead, ranks, ranks_within, sampled_paths
from tunehelm.model.descriptors import UNKNOWN, SongTypes, bins_of
from tunehelm.model.measured import by_track

COLUMNS = (*ACOUSTIC_COLUMNS, "loudness")
_PITCHES = "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"
# What each of Liebman's 34 descriptors is about, in the order of `Sounds.dj_mc`.
ANALYSED = (
    *["tempo"] * 4,
    *["loudness"] * 4,
    *(f"the weight of {pitch}" for pitch in _PITCHES),
    "the spread of pitches",
    *["timbre"] * (TIMBRES + 1),
)


@dataclass(frozen=True)
class DjMc(Planning):
    """DJ-MC on acoustic descriptors: preferences for songs and transitions, with random paths."""

    columns: tuple[str, ...]  # ANALYSED, if any track is; then those of a table
    described: int  # how many of the offered tracks have any of them

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        catalog, known = data.catalog, data.catalog.known
        columns, values = _descriptors(data)
        if not columns:
            raise MissingDataError(
                "No track has acoustic descriptors. Run tunehelm analyze, or import a table of "
                f"tracks with some of these columns: {', '.join(COLUMNS)}."
            )
        bins = bins_of(values, known)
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
        names = self.columns
        if names[: len(ANALYSED)] == ANALYSED:
            names = (f"the paper's {len(ANALYSED)} from analysis", *names[len(ANALYSED) :])
        coverage = (
            f"Its descriptors are {', '.join(names)}. They cover {self.described:,} of "
            f"{len(self.data.catalog.offered):,} tracks."
        )
        return [*super().notes(), coverage]

    def reason(self, state: Listener, track: int) -> str | None:
        favoured = self.favoured(state, track)
        names = dict.fromkeys(self.columns[at] for at in np.argsort(-favoured) if favoured[at])
        return f"like earlier tracks in {' and '.join([*names][:2])}" if names else None


def _descriptors(data: Dataset) -> tuple[tuple[str, ...], Floats]:
    """A table's columns are used only where they reach tracks that analysis has not.

    The two never share a descriptor, since their numbers differ. What a track lacks is neutral.
    """
    catalog, sounds = data.catalog, data.sounds
    names: list[str] = []
    values: Floats = np.zeros((len(catalog), 0), np.float32)
    others = catalog.known
    if sounds is not None and (sounds.rows[others] >= 0).any():
        names, values = [*ANALYSED], by_track(data, sounds.dj_mc)
        others = others[sounds.rows[others] < 0]
    stated = [name for name in COLUMNS if np.isfinite(catalog.number(name)[others]).any()]
    return (*names, *stated), np.column_stack([values, *map(catalog.number, stated)])
