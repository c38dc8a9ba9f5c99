"""The parts whose sum is a track's vector: its own, its artists', its album's and its facts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.policy import Array, Weights

# A part that was played this often is left out of half the training examples, and a rarer one of
# more. The rest must then serve, as they have to for a track that nobody has played.
HALF_DROPPED_AT = np.array([1, 0.5, 1])
MOST_KEPT = np.array([0.9, 1, 1])
PART_WEIGHTS = np.array([1, 1, 0.5])


@dataclass(frozen=True)
class Parts:
    rows: Ints  # (tracks, parts): rows of the learned table
    weights: Floats  # (tracks, parts): 0 where a track lacks the part, or nobody has played it
    kept: Floats  # (tracks, parts): how often training keeps the part
    facts: Floats  # (tracks, any): inputs that every track has
    factors: Floats  # (tracks, any): inputs learned from plays, dropped with the track's own part
    table_size: int
    # Frozen vectors that take the place of the sum, in the mean and in being scored.
    averaged: Floats | None = None
    scored: Floats | None = None

    @classmethod
    def of(cls, data: Dataset, facts: Floats, factors: Floats) -> Self:
        """A track, its first artist, and its guest or else its album."""
        artists, albums, size = data.catalog.artists, data.catalog.albums, len(data.catalog)
        credits = artists.of_track
        album = np.where(albums.first < 0, -1, size + len(artists) + albums.first)
        guests = credits.lengths > 1
        album[guests] = size + credits.values[credits.offsets[:-1][guests] + 1]
        artist = np.where(artists.first < 0, -1, size + artists.first)
        rows = np.stack([np.arange(size), artist, album], 1).astype(np.int32)
        plays = np.bincount(data.lists()[0].values, minlength=size)
        plays = np.bincount(rows.ravel() + 1, plays.repeat(3))[rows + 1] * (rows >= 0)
        weights = (PART_WEIGHTS * (plays > 0)).astype(np.float32)
        kept = (MOST_KEPT * plays / (plays + HALF_DROPPED_AT)).astype(np.float32)
        return cls(rows.clip(0), weights, kept, facts, factors, size + len(artists) + len(albums))

    @classmethod
    def plain(cls, size: int) -> Self:
        """A learned vector for each track, and nothing else."""
        ones, nothing = np.ones((size, 1), np.float32), np.zeros((size, 0), np.float32)
        return cls(np.arange(size, dtype=np.int32)[:, None], ones, ones, nothing, nothing, size)

    def frozen(self, tracks: Ints) -> tuple[Floats | None, Floats | None]:
        """These tracks' rows of `averaged` and `scored`."""
        averaged, scored = (v if v is None else v[tracks] for v in (self.averaged, self.scored))
        return averaged, scored

    def inputs(self, tracks: Ints, rng: np.random.Generator | None = None) -> tuple[Floats, Floats]:
        """The parts' weights and the fixed inputs: with dropout if given `rng`, else their mean."""
        kept = self.kept[tracks]
        if rng is not None:
            kept = (rng.random((len(tracks), 1), np.float32) < kept).astype(np.float32)
        fixed = np.hstack([self.facts[tracks], self.factors[tracks] * kept[:, :1]])
        return self.weights[tracks] * kept, fixed


def track_vectors(weights: Weights, learned: Array, part_weights: Array, fixed: Array) -> Array:
    """learned: (tracks, parts, width), the table's rows for `Parts.rows`."""
    return (learned * part_weights[..., None]).sum(1) + fixed @ weights["inputs"]
