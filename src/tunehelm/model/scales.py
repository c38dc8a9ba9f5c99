"""Each slider's attribute as a ladder of levels, so that steering is a look-up in a small table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, project, run_starts
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Catalog, Labels
from tunehelm.model.measured import energy_ranks
from tunehelm.model.rewards import empirical_cdf, unit_length
from tunehelm.model.sound_pairs import (
    Comparison,
    compared,
    join_comparison,
    overall_comparisons,
    reference_cosines,
)
from tunehelm.model.sound_space import Sources, placed

MOST_LEVELS = 255
COSINE_STEP = 2 / (MOST_LEVELS - 1)
UNKNOWN = 0
# What a track counts as, where only other versions of its song were played.
OTHER_VERSION_PLAYS = 1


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
        known = values.take(reference)
        known = np.sort(known[np.isfinite(known)])
        steps = known[run_starts(known)]
        floors = steps[:: len(steps) // MOST_LEVELS + 1]
        levels = np.where(np.isfinite(values), np.searchsorted(floors, values, "right"), UNKNOWN)
        floored = floors.repeat(np.diff(known.searchsorted(floors), append=len(known)))
        return cls(Scale.of(floors, floored), levels.astype(np.uint8))


@dataclass(frozen=True)
class Sound:
    """The acoustic cosine between a track and the one before it."""

    scale: Scale
    directions: Floats
    known: Ints  # 1 for a track whose sound is known, else 0
    # Where these are empty, `directions` say all that is known.
    overall: dict[str, Comparison]
    transitions: dict[str, Comparison]

    @classmethod
    def of(cls, data: Dataset) -> Self:
        sources, offered = Sources.of(data), data.catalog.offered
        directions, by_analysis = unit_length(sources.points(data)), sources.placed_by_analysis
        known = placed(directions)
        # The commoner source sets the scale.
        usual = max(by_analysis, known & ~by_analysis, key=lambda side: side[offered].sum())
        among = offered[usual[offered]]
        common = reference_cosines(directions, directions, among, among)
        overall, transitions = {}, {}
        if sources.in_analysis.any() and len(common):
            overall = overall_comparisons(data, sources, directions, common)
            transitions = overall | {"analysis": join_comparison(data, sources, common)}
        scale = Scale.of(np.linspace(-1, 1, MOST_LEVELS), common)
        return cls(scale, directions, known.astype(np.uint8), overall, transitions)

    def levels(self, previous: int, tracks: Ints) -> Ints:
        """How smoothly each track follows `previous`."""
        if self.transitions:
            steps = self.flow(previous, tracks) / COSINE_STEP + (1 / COSINE_STEP + 1.5)
            return np.nan_to_num(steps, nan=UNKNOWN).astype(np.uint8)
        cosines = project(self.directions, tracks, self.directions[previous] / COSINE_STEP)
        levels = (cosines + (1 / COSINE_STEP + 1.5)).astype(np.uint8)
        return levels * self.known.take(tracks) * self.known[previous]

    def flow(self, previous: int, tracks: Ints) -> Floats:
        """The cosine of each track as the one after `previous`, with the join; NaN if unknown."""
        if self.transitions:
            return compared(self.transitions, previous, tracks)
        return self.likeness(previous, tracks)

    def likeness(self, track: int, tracks: Ints) -> Floats:
        """The cosine of whole tracks; NaN if unknown."""
        if self.overall:
            return compared(self.overall, track, tracks)
        cosines = project(self.directions, tracks, self.directions[track])
        return np.where(self.known.take(tracks) * self.known[track], cosines, np.nan)


@dataclass(frozen=True)
class Scales:
    """The attributes that are the same for every listener."""

    popularity: Attribute
    year: Attribute
    duration: Attribute
    sound: Sound
    energy: Floats  # a rank from 0 to 1; NaN if unknown

    @classmethod
    def of(cls, data: Dataset) -> Self:
        catalog, offered = data.catalog, data.catalog.offered
        return cls(
            Attribute.of(popularity_of(data), offered),
            Attribute.of(catalog.number("year"), offered),
            # As a log, or one two-hour set would count for a hundred long songs.
            Attribute.of(np.log1p(catalog.number("duration_ms").clip(0)), offered),
            Sound.of(data),
            energy_ranks(data),
        )


def plays_stand_in(data: Dataset) -> bool:
    """Whether plays take the place of a popularity column, since most tracks lack it."""
    stated = np.isfinite(data.catalog.number("popularity")[data.catalog.offered])
    return bool(2 * stated.sum() < len(stated) and data.occurrences.any())


def popularity_of(data: Dataset) -> Floats:
    return np.log1p(data.occurrences) if plays_stand_in(data) else data.catalog.number("popularity")


def familiarity(catalog: Catalog, plays: Floats) -> Attribute:
    """An unplayed copy of a song that they know is neither a discovery nor a favourite."""
    knows_song = np.bincount(catalog.songs, plays).take(catalog.songs) > 0
    heard = np.maximum(plays, OTHER_VERSION_PLAYS * knows_song)
    return Attribute.of(np.log1p(heard), catalog.offered)


def kinship(catalog: Catalog, labels: Labels | None, seeds: Ints) -> Attribute:
    """1 for a track that shares one of `labels` with a seed, and 0 for any other."""
    shared = np.zeros(len(catalog))
    if labels is not None:
        shared[labels.tracks.take(np.unique(labels.of_track.take(seeds).values)).values] = 1
    return Attribute.of(shared, catalog.offered)
