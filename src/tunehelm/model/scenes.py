"""The broad scene that some seeds belong to: lists that share their artists, genres and sound.

Taste is sharp about the next few dozen tracks and vague about the rest. A slider, or a long mix,
picks from that rest, and the scene keeps those picks in style.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, best, project, softmax
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.facts import genre_facts
from tunehelm.model.rewards import unit_length
from tunehelm.model.sound_space import sound_features, sound_points

ARTIST_AXES, GENRE_AXES = 16, 12
FEWEST_LISTS = 3 * ARTIST_AXES
# What genres and sound count for beside artists: in a list's vector, and in a track's.
CONTENT_WEIGHT, OWN_CONTENT_WEIGHT = 0.8, 0.3
SHARPNESS = 8
# The nearest lists vote until they have cast about this many votes.
VOTES = 15_000
MOST_VOTERS = 100_000  # a sample of the lists shows the scenes as well
# A short list casts no more for each track than one of this length.
SHORT_LIST = 50
# Beside the lists' own tracks, so that unplayed tracks can belong too.
ARTIST_SHARE, VECTOR_SHARE = 0.3, 0.15
TYPICAL_WEIGHT = 0.4
# One list is thin ground for placing a track. With this many, half of the doubt is gone.
DOUBT_LISTS, DOUBT_WEIGHT = 5, 2.5
# This many tracks belong in full, and taste alone decides among them.
CORE = 50
# An unplayed track by a seed's artist is no further from the core than this.
UNPLAYED_DISTANCE = 0.5
# Of the scene in a mix, beside taste's 1.
WEIGHT = 2


@dataclass(frozen=True)
class Scenes:
    voters: Ints  # the lists that vote
    lists: Floats  # a unit vector for each of those: its artists, then its content
    tracks: Floats  # for each track, the direction of its own and its artist's lists
    content: Floats  # a unit vector of each track's own sound and genres
    doubt: Floats

    @classmethod
    def of(cls, data: Dataset, members: Ragged) -> Self | None:
        """members: each list's distinct tracks. None if the lists are too few to show scenes."""
        catalog = data.catalog
        if min(int((members.lengths > 1).sum()), len(catalog.artists)) < FEWEST_LISTS:
            return None
        held = members.matrix(len(catalog))
        credits = catalog.artists.of_track.heads(1).matrix(len(catalog.artists))
        sound = sound_features(sound_points(data)).clip(-3, 3)
        content = np.hstack([sound, genre_facts(catalog.genres, GENRE_AXES)])
        content = np.ascontiguousarray(content[:, content.any(axis=0)])
        described = content.any(axis=1)
        content[described] -= content.sum(0) / max(described.sum(), 1)
        artists = held @ credits
        descriptions = _artist_axes(artists), CONTENT_WEIGHT * unit_length(held @ content)
        lists, content = unit_length(np.hstack(descriptions)), unit_length(content)
        of_artist = artists.T @ lists / (artists.sum(0)[:, None] + 1)
        tracks = unit_length(held.T @ lists + credits @ of_artist)
        tracks[:, ARTIST_AXES:] += OWN_CONTENT_WEIGHT * content
        doubt = DOUBT_WEIGHT * np.log1p(DOUBT_LISTS / np.maximum(data.occurrences, 1))
        voters = np.sort(np.random.default_rng(0).permutation(len(members))[:MOST_VOTERS])
        return cls(voters, lists[voters], tracks, content, doubt)

    def belonging(self, data: Dataset, members: Ragged, history: Ints, tracks: Ints) -> Floats:
        """0 for tracks at the core of the history's scene, and less the further out they lie."""
        direction = SHARPNESS * unit_length(self.tracks[history].sum(0))
        shares = self._votes(data, members, direction, tracks)
        shares += VECTOR_SHARE * softmax(project(self.tracks, tracks, direction))
        typical = project(self.content, tracks, TYPICAL_WEIGHT * direction[ARTIST_AXES:])
        fit = np.log(shares) + typical - self.doubt.take(tracks)
        fit = np.minimum(fit - fit[best(fit, CORE)].min(), 0)
        artists = data.catalog.artists.first
        unplayed = np.flatnonzero(data.occurrences.take(tracks) == 0)
        seed_artists = artists[history][artists[history] >= 0]
        kin = unplayed[np.isin(artists[tracks[unplayed]], seed_artists, kind="table")]
        fit[kin] = np.maximum(fit[kin], -UNPLAYED_DISTANCE)
        return WEIGHT * fit

    def _votes(self, data: Dataset, members: Ragged, direction: Floats, tracks: Ints) -> Floats:
        """What the nearest lists give to their own tracks, and to all tracks by their artists."""
        closeness = self.lists @ direction
        near = best(closeness, VOTES * len(members) // len(members.values) + 1)
        places, lengths = members.locate(self.voters[near])
        votes = (softmax(closeness[near]) / np.maximum(lengths, SHORT_LIST)).repeat(lengths)
        votes /= max(votes.sum(), 1e-30)
        voted, artists = members.values[places], data.catalog.artists
        sizes = np.append(np.inf, artists.tracks.lengths)  # the first is for having no artist
        by_artist = ARTIST_SHARE * np.bincount(artists.first[voted] + 1, votes, len(sizes)) / sizes
        own = np.bincount(voted, votes, len(self.tracks)).take(tracks)
        return (own + by_artist.take(artists.first.take(tracks) + 1)).astype(np.float32)


def _artist_axes(counts: Any) -> Floats:
    """Each list along the main axes of a SciPy matrix of lists by artists."""
    counts = counts.log1p()
    counts = counts * (counts.sum(1)[:, None] + 1) ** -0.5 * (counts.sum(0) + 1) ** -0.5
    # Subspace iteration: ARPACK stalls on the many equal values of a library with few overlaps.
    axes = np.random.default_rng(0).standard_normal((counts.shape[1], 2 * ARTIST_AXES), np.float32)
    for _ in range(12):
        axes = np.linalg.qr(counts.T @ (counts @ axes))[0]
    placed = counts @ axes
    turns = np.linalg.eigh(placed.T @ placed)[1]
    # The strongest axis is common to all lists.
    return unit_length(placed @ turns[:, -ARTIST_AXES - 1 : -1])
