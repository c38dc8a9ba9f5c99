"""A map of the catalogue for a radio: how alike any two tracks are, and where to look next."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Ragged, best
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.descriptors import SongTypes, quantile_bins
from tunehelm.model.facts import genre_facts
from tunehelm.model.likeness import era_directions
from tunehelm.model.medoids import nearest
from tunehelm.model.rewards import empirical_cdf, standardised, unit_length
from tunehelm.model.scenes import Scenes
from tunehelm.model.sound_space import sound_features, sound_points

GENRE_AXES = 16
# Of a style's parts, where lists place the tracks: those lists, then genres, sound and era.
WEIGHTS_WITH_SCENES, WEIGHTS_WITHOUT = (1, 0.6, 0, 0), (0, 1, 0.6, 0.4)
# The covariance of two tracks' welcome has a term for each way in which they can be alike.
STYLE_REACH = 0.7  # the fall in cosine over which that of style shrinks by e
SOUND_WEIGHT, ARTIST_WEIGHT, LIST_WEIGHT = 0.2, 0.09, 0.3
LIST_HASHES = 4
REGIONS, TRACKS_PER_REGION, ROUNDS = 128, 40, 6
SEARCHED = 1000  # of a region's tracks, for a track's neighbours
STYLE_DESCRIPTORS = 6


@dataclass(frozen=True)
class Atlas:
    styles: Floats  # unit rows; zero where nothing is known
    sounds: Floats  # features whose dot product is a covariance, a term for each sound feature
    # (1 + LIST_HASHES, tracks): the artist, then min-hashes of the lists that hold the track.
    # A track with none has a negative number of its own.
    kin: Ints
    fame: Floats  # 0 for a typical track; rises by 1 for one that is e times as often played
    region_of: Ints
    regions: Ragged  # the best known first
    landmarks: Ints  # every track, in an order whose every beginning spans the catalogue
    bins: Ints  # Wang's descriptors: of sound, and along the main axes of style
    types: SongTypes

    @classmethod
    def of(cls, data: Dataset, members: Ragged, scenes: Scenes | None) -> Self:
        """members: each list's distinct tracks."""
        catalog, rng = data.catalog, np.random.default_rng(0)
        sound = sound_features(sound_points(data))
        styles, fame = _styles(data, scenes, sound), _fame(data)
        region_of = _regions(styles, catalog.offered, rng)
        famous = np.argsort(rng.random(len(fame)) * 1e-3 - fame)
        regions = Ragged.grouped(region_of[famous], famous, int(region_of.max(initial=0)) + 1)
        sound = np.where(sound == 0, np.nan, sound)
        bins = quantile_bins(np.hstack([sound, _main_axes(styles)]), catalog.offered)
        return cls(
            styles,
            _sound_terms(sound),
            _kin(data, members, rng),
            fame,
            region_of,
            regions,
            _landmarks(regions, famous),
            bins,
            SongTypes.of(bins, catalog.offered, rng),
        )

    def covariance(self, some: Ints, others: Ints) -> Floats:
        """(some, others). It is about `variance` between a track and itself."""
        cosines = (self.styles[some] / STYLE_REACH) @ self.styles.take(others, axis=0).T
        total = np.exp(cosines - 1 / STYLE_REACH, out=cosines)
        total += (SOUND_WEIGHT * self.sounds[some]) @ self.sounds.take(others, axis=0).T
        artists, *lists = (row[some, None] == row.take(others) for row in self.kin)
        total += np.float32(ARTIST_WEIGHT) * artists
        total += np.float32(LIST_WEIGHT / LIST_HASHES) * sum(it.view(np.uint8) for it in lists)
        return total

    def neighbours(self, track: int, admitted: Bools, count: int) -> Ints:
        """Admitted tracks of its region that are nearest in style."""
        region = self.regions[self.region_of[track]]
        region = region[admitted.take(region)][:SEARCHED]
        return region[best(self.styles.take(region, axis=0) @ self.styles[track], count)]


VARIANCE = 1 + SOUND_WEIGHT + ARTIST_WEIGHT + LIST_WEIGHT


def _styles(data: Dataset, scenes: Scenes | None, sound: Floats) -> Floats:
    catalog = data.catalog
    parts = (
        scenes.tracks if scenes else sound,
        genre_facts(catalog.genres, GENRE_AXES),
        sound,
        era_directions(catalog),
    )
    weights = WEIGHTS_WITH_SCENES if scenes else WEIGHTS_WITHOUT
    weighted = [weight * unit_length(part) for part, weight in zip(parts, weights, strict=True)]
    styles = np.hstack(weighted, dtype=np.float32)
    return np.ascontiguousarray(unit_length(styles[:, styles.any(0)]))


def _sound_terms(sound: Floats) -> Floats:
    """A slope and a bend for each feature, on its ranks, so that a liking may peak anywhere."""
    terms = []
    for feature in sound.T:
        known = np.isfinite(feature)
        rank = 2 * empirical_cdf(np.sort(feature[known]), feature) - 1
        terms += [np.sqrt(3) * rank, 2.3 * (rank**2 - 1 / 3) * known]  # variances of 1 and 0.5
    table = np.stack(terms, 1) / np.sqrt(1.5 * sound.shape[1])
    return np.ascontiguousarray(table[:, table.any(0)], np.float32)


def _fame(data: Dataset) -> Floats:
    plays = np.log(np.maximum(data.occurrences, 1))
    # A few lists tell much, and thousands little more: so the spread is capped.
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
    turns = np.empty(len(famous))
    turns[regions.values] = np.arange(len(famous)) - regions.offsets[regions.owners]
    turns[famous] = np.minimum(turns[famous], 4 * np.arange(len(famous)) / len(regions))
    return np.argsort(turns, kind="stable").astype(np.int32)


def _main_axes(styles: Floats) -> Floats:
    centred = styles - styles.mean(0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -STYLE_DESCRIPTORS:]
