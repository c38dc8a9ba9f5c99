"""Latent factors of songs, which reach other tracks by their sound or by their names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.overlay import carried_over
from tunehelm.model.predictor import NAMES, Audio, Predictor


def audio_of(data: Dataset) -> dict[str, Audio]:
    """By source, the preferred one first. Their numbers differ, so each has its own predictor."""
    sources: dict[str, Audio | None] = {"analysis": data.sounds, "msd": data.timbres}
    return {name: audio for name, audio in sources.items() if audio is not None}


def by_song(rows: Ints, catalog: Catalog) -> Ints:
    """For each track, the greatest of `rows` among the versions of its song."""
    of_song = np.full(len(catalog), -1, np.int32)
    np.maximum.at(of_song, catalog.songs, rows)
    return of_song[catalog.songs]


@dataclass(frozen=True)
class SongFactors:
    """A track has the factors that its sound predicts, else its song's, else its artists' mean.

    Play counts that name only an artist lie on a row of that artist, so they take the last way.
    """

    table: Floats  # a row for each song that was played
    rows: Ints  # each track's row of the table, or -1
    source: str  # what they were learned from, in words
    predictors: dict[str, Predictor]  # by the names of `audio_of`
    predicts_played: bool  # False if a played song keeps its own factors

    def vectors(self, data: Dataset) -> Floats:
        """Each track's factors, or NaN where there is no way to them."""
        vectors = carried_over(self.table, self.rows, data.catalog)
        vectors[(self.rows < 0) & ~self._by_artist(data.catalog)] = np.nan
        for predictor, audio, tracks in self._predicted(data):
            vectors[tracks] = predictor.factors(audio, tracks)
        return vectors

    def coverage(self, data: Dataset) -> str:
        offered, heard = data.catalog.offered, np.zeros(len(self.rows), bool)
        for _, _, tracks in self._predicted(data):
            heard[tracks] = True
        ways = {"by song": self.rows >= 0, "by artist": self._by_artist(data.catalog)}
        counts = {way: np.count_nonzero((has & ~heard)[offered]) for way, has in ways.items()}
        for kind in {predictor.kind for predictor in self.predictors.values()}:
            counts[f"from sound, by {NAMES[kind]}"] = np.count_nonzero(heard[offered])
        *first, last = (f"{count:,} {way}" for way, count in counts.items())
        covered = sum(counts.values())
        return (
            f"Its factors come from {self.source}. They cover {covered:,} of {len(offered):,} "
            f"tracks ({covered / max(len(offered), 1):.0%}): {', '.join(first)} and {last}."
        )

    def moved(self, old: Catalog, new: Catalog) -> Self:
        """The same factors for a catalogue that has changed."""
        return replace(self, rows=by_song(np.append(self.rows, -1)[new.rows_in(old)], new))

    def _predicted(self, data: Dataset) -> Iterator[tuple[Predictor, Audio, Ints]]:
        """Which tracks each predictor serves. A track with no sound borrows its song's."""
        waiting = (self.rows < 0) | self.predicts_played
        for name, audio in audio_of(data).items():
            if name in self.predictors:
                rows = np.where(audio.rows >= 0, audio.rows, by_song(audio.rows, data.catalog))
                tracks = np.flatnonzero(waiting & (rows >= 0))
                yield self.predictors[name], replace(audio, rows=rows), tracks
                waiting[tracks] = False

    def _by_artist(self, catalog: Catalog) -> Bools:
        credits, learned = catalog.artists.of_track, self.rows >= 0
        played = np.isin(credits.values, credits.values[learned[credits.owners]])
        return (np.bincount(credits.owners, played, len(catalog)) > 0) & ~learned
