"""A map of the catalogue for a radio: how alike any two tracks are, and where to look next."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Ragged, best
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.descriptors import SongTypes, quantile_bins
from tunehelm.model.medoids import nearest
from tunehelm.model.rewards import standardised, unit_length
from tunehelm.model.scenes import Scenes
from tunehelm.model.sound_space import FEATURES, sound_features, sound_points
from tunehelm.model.styles import styles_of, traits_of

# The covariance of two tracks' welcome has a term for each way in which they can be alike.
STYLE_REACH = 0.7  # the fall in cosine over which that of style shrinks by e
ARTIST_WEIGHT, LIST_WEIGHT = 0.09, 0.3
VARIANCE = 1 + ARTIST_WEIGHT + LIST_WEIGHT
LIST_HASHES = 4
SAME_STYLE = 0.5  # a cosine
REGIONS, TRACKS_PER_REGION, ROUNDS = 128, 40, 6
VOUCHING_PLAYS = 8
HITS_SHARE = 0.25  # of the landmarks
SEARCHED = 1000  # of a region's tracks, for a track's neighbours
COLUMNS = "loudness", "year"
MEASURES, STYLE_DESCRIPTORS = FEATURES + len(COLUMNS), 4
PROBED = 12_000


@dataclass(frozen=True)
class Atlas:
    styles: Floats  # unit rows; shorter where little is known
    # (1 + LIST_HASHES, tracks): the artist, then min-hashes of the lists that hold the track.
    # A track with none has a negative number of its own.
    kin: Ints
    fame: Floats  # 0 for a typical track; rises by 1 for one that is e times as often played
    region_of: Ints
    regions: Ragged  # the best known first
    landmarks: Ints  # the offered tracks, in an order whose every beginning spans the catalogue
    bins: Ints  # Wang's descriptors: MEASURES of sound and year, then the main axes of style
    traits: Floats  # (tracks, TRAITS): the patterns of those measures that tell regions apart
    probes: Floats  # (TRAITS, PROBED): those of the first landmarks, laid out for a quick search
    types: SongTypes

    @classmethod
    def of(
        cls, data: Dataset, members: Ragged, scenes: Scenes | None, learned: Floats | None = None
    ) -> Self:
        """members: each list's distinct tracks. learned: a policy's track vectors."""
        catalog, rng = data.catalog, np.random.default_rng(0)
        sound = sound_features(sound_points(data))
        styles, fame = styles_of(data, scenes, learned, sound), _fame(data)
        region_of = _regions(styles, catalog.offered, rng)
        shuffled = rng.permutation(catalog.offered)
        famous = shuffled[np.argsort(-fame[shuffled], kind="stable")]
        regions = Ragged.grouped(region_of[famous], famous, int(region_of.max(initial=0)) + 1)
        measures = np.where(sound == 0, np.nan, sound), *map(catalog.number, COLUMNS)
        bins = quantile_bins(
            np.column_stack([*measures, styles[:, :STYLE_DESCRIPTORS]]), catalog.offered
        )
        landmarks, traits = _landmarks(regions, famous), traits_of(bins[:, :MEASURES], regions)
        return cls(
            styles,
            _kin(data, members, rng),
            fame,
            region_of,
            regions,
            landmarks,
            bins,
            traits,
            np.ascontiguousarray(traits[landmarks[:PROBED]].T),
            SongTypes.of(bins, catalog.offered, rng),
        )

    def covariance(self, some: Ints, others: Ints) -> Floats:
        """(some, others). It is at most VARIANCE."""
        cosines = (self.styles[some] / STYLE_REACH) @ self.styles.take(others, axis=0).T
        total = np.exp(cosines - 1 / STYLE_REACH, out=cosines)
        artists, *lists = (row[some, None] == row.take(others) for row in self.kin)
        total += np.float32(ARTIST_WEIGHT) * artists
        total += np.float32(LIST_WEIGHT / LIST_HASHES) * sum(it.view(np.uint8) for it in lists)
        return total

    def in_style_of(self, seeds: Ints, tracks: Ints) -> Ints:
        """Those of `tracks` that share a style with any of the seeds."""
        cosines = self.styles.take(tracks, axis=0) @ unit_length(self.styles[seeds]).T
        return tracks[(cosines >= SAME_STYLE).any(1)]

    def neighbours(self, track: int, admitted: Bools, count: int) -> Ints:
        """Admitted tracks of its region that are nearest in style."""
        region = self.regions[self.region_of[track]]
        region = region[admitted.take(region)][:SEARCHED]
        return region[best(self.styles.take(region, axis=0) @ self.styles[track], count)]


def _fame(data: Dataset) -> Floats:
    """A few plays vouch for a track. Hundreds only say that it is a hit, which is of no style."""
    plays = np.log(data.occurrences.clip(1, VOUCHING_PLAYS))
    plays = (plays - np.median(plays[data.catalog.offered])) / max(2 * plays.std(), 1)
    popularity = standardised(data.catalog.number("popularity")[:, None])[:, 0]
    return (plays + 0.3 * popularity.clip(-3, 3)).astype(np.float32)


def _kin(data: Dataset, members: Ragged, rng: np.random.Generator) -> Ints:
    size = len(data.catalog)
    alone = -1 - np.arange(size, dtype=np.int32)
    artists = data.catalog.artists.first
    rows = [np.where(artists < 0, alone, artists)]
    for _ in range(LIST_HASHES):
        least = np.full(size, len(members), np.int32)
        hashes = rng.permutation(len(members)).astype(np.int32)
        np.minimum.at(least, members.values, hashes.repeat(members.lengths))
        rows.append(np.where(least == len(members), alone, least))
    return np.stack(rows)


def _regions(styles: Floats, offered: Ints, rng: np.random.Generator) -> Ints:
    """k-means, on a sample."""
    sample = styles[rng.permutation(offered)[: REGIONS * TRACKS_PER_REGION]]
    centres = sample[: len(sample) // TRACKS_PER_REGION + 1]
    for _ in range(ROUNDS):
        centres = unit_length(np.eye(len(centres), dtype="f4")[nearest(sample, centres)].T @ sample)
    return nearest(styles, centres).astype(np.int32)


def _landmarks(regions: Ragged, famous: Ints) -> Ints:
    """The best known of each region in turn, with the best known of all among them."""
    places = np.arange(len(famous))
    in_region = np.zeros(famous.max(initial=0) + 1)
    in_region[regions.values] = places - regions.offsets[regions.owners]
    turns = np.minimum(in_region[famous], places / (HITS_SHARE * len(regions)))
    return famous[np.argsort(turns, kind="stable")].astype(np.int32)
