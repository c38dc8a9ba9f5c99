"""Latent factors of songs, which reach other tracks by their names."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.overlay import carried_over


@dataclass(frozen=True)
class SongFactors:
    """A track has its song's factors, or else the mean of its artists' rows that have some.

    Play counts that name only an artist lie on such a row, so they take the second way.
    """

    table: Floats  # a row for each song that was played
    rows: Ints  # each track's row of the table, or -1
    source: str  # what they were learned from, in words

    def vectors(self, catalog: Catalog) -> Floats:
        """Each track's factors, or NaN where neither its song nor an artist was played."""
        vectors = carried_over(self.table, self.rows, catalog)
        vectors[(self.rows < 0) & ~self._by_artist(catalog)] = np.nan
        return vectors

    def coverage(self, catalog: Catalog) -> str:
        offered = catalog.offered
        by_song = np.count_nonzero(self.rows[offered] >= 0)
        by_artist = np.count_nonzero(self._by_artist(catalog)[offered])
        covered = by_song + by_artist
        return (
            f"Its factors come from {self.source}. They cover {covered:,} of {len(offered):,} "
            f"tracks ({covered / max(len(offered), 1):.0%}): {by_song:,} by song and "
            f"{by_artist:,} by artist."
        )

    def moved(self, old: Catalog, new: Catalog) -> Self:
        """The same factors for a catalogue that has changed."""
        rows = np.append(self.rows, -1)[new.rows_in(old)]
        of_song = np.full(len(new), -1, np.int32)
        np.maximum.at(of_song, new.songs, rows)
        return replace(self, rows=of_song[new.songs])

    def _by_artist(self, catalog: Catalog) -> Bools:
        credits, learned = catalog.artists.of_track, self.rows >= 0
        played = np.isin(credits.values, credits.values[learned[credits.owners]])
        return (np.bincount(credits.owners, played, len(catalog)) > 0) & ~learned
