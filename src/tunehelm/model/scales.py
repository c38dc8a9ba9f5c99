"""Each slider's attribute as a ladder of levels, so that steering is a look-up in a small table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, project
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Catalog, Labels
from tunehelm.model.rewards import empirical_cdf, sound_directions

MOST_LEVELS = 255
COSINE_STEP = 2 / (MOST_LEVELS - 1)
REFERENCE_PAIRS = 200_000
UNKNOWN = 0


@dataclass(frozen=True)
class Scale:
    """Levels from 1 up, in rising order. Level 0 is for an unknown value, and is neutral."""

    values: Floats  # each level's value, in the unit in which a slider's effect is judged
    rewards: Floats  # each level's empirical CDF

    @classmethod
    def of(cls, values: Floats, reference: Floats) -> Self:
        reference = np.sort(reference)
        neutral = np.median(reference) if len(reference) else 0
        return cls(np.append(neutral, values), np.append(0.5, empirical_cdf(reference, values)))

    @property
    def is_flat(self) -> bool:
        return bool(self.rewards.min() == self.rewards.max())


@dataclass(frozen=True)
class Attribute:
    """A value that each track has by itself."""

    scale: Scale
    levels: Ints

    @classmethod
    def of(cls, values: Floats, reference: Ints) -> Self:
        """reference: the tracks among which values are ranked. NaN is unknown."""
        known = values[reference][np.isfinite(values[reference])]
        distinct = np.unique(known)
        floors = distinct[:: len(distinct) // MOST_LEVELS + 1]
        levels = np.where(np.isfinite(values), np.searchsorted(floors, values, "right"), UNKNOWN)
        floored = floors[np.searchsorted(floors, known, "right") - 1]
        return cls(Scale.of(floors, floored), levels.astype(np.uint8))


@dataclass(frozen=True)
class Sound:
    """The acoustic cosine between a track and the one before it."""

    scale: Scale
    directions: Floats
    known: Ints  # 1 for a track that has acoustic values, else 0

    @classmethod
    def of(cls, directions: Floats, reference: Ints) -> Self:
        known = np.count_nonzero(directions, axis=1) > 0
        among = reference[known[reference]]
        draws = min(REFERENCE_PAIRS, 20 * len(among) ** 2)
        first, second = directions[np.random.default_rng(0).choice(among, (2, draws))]
        scale = Scale.of(np.linspace(-1, 1, MOST_LEVELS), (first * second).sum(1))
        return cls(scale, directions, known.astype(np.uint8))

    def levels(self, previous: int, tracks: Ints) -> Ints:
        cosines = project(self.directions, tracks, self.directions[previous] / COSINE_STEP)
        levels = (cosines + (1 / COSINE_STEP + 1.5)).astype(np.uint8)
        return levels * self.known.take(tracks) * self.known[previous]


@dataclass(frozen=True)
class Scales:
    """The attributes that are the same for every listener."""

    popularity: Attribute
    year: Attribute
    duration: Attribute
    sound: Sound

    @classmethod
    def of(cls, data: Dataset) -> Self:
        catalog, offered = data.catalog, data.catalog.offered
        return cls(
            Attribute.of(popularity_of(data), offered),
            Attribute.of(catalog.number("year"), offered),
            # As a log, or one two-hour set would count for a hundred long songs.
            Attribute.of(np.log1p(catalog.number("duration_ms").clip(0)), offered),
            Sound.of(sound_directions(catalog), offered),
        )


def plays_stand_in(data: Dataset) -> bool:
    """Whether plays take the place of a popularity column, since most tracks lack it."""
    stated = np.isfinite(data.catalog.number("popularity")[data.catalog.offered])
    return bool(2 * stated.sum() < len(stated) and data.occurrences.any())


def popularity_of(data: Dataset) -> Floats:
    return np.log1p(data.occurrences) if plays_stand_in(data) else data.catalog.number("popularity")


def familiarity(data: Dataset, listener: int) -> Attribute:
    return Attribute.of(np.log1p(data.plays_by(listener)), data.catalog.offered)


def kinship(catalog: Catalog, labels: Labels | None, seeds: Ints) -> Attribute:
    """1 for a track that shares one of `labels` with a seed, and 0 for any other."""
    shared = np.zeros(len(catalog))
    if labels is not None:
        shared[labels.tracks.take(np.unique(labels.of_track.take(seeds).values)).values] = 1
    return Attribute.of(shared, catalog.offered)
