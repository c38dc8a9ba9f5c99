"""What is known about a track even if nobody has played it, as numbers."""

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.tracks import Catalog, Labels
from tunehelm.model.rewards import standardised, unit_length
from tunehelm.model.sound_space import FEATURES, sound_features

COMMON_GENRES = 2000
# Columns of `attribute_facts`.
SOUND, YEAR, POPULARITY = slice(0, FEATURES), FEATURES, FEATURES + 1


def attribute_facts(catalog: Catalog, sound_points: Floats) -> Floats:
    """Sound, year, popularity, length and loudness, standardised; 0 where unknown."""
    names = "year", "popularity", "duration_ms", "loudness"
    others = standardised(np.stack([catalog.number(name) for name in names], axis=1))
    return np.hstack([sound_features(sound_points), others]).clip(-3, 3)


def genre_facts(genres: Labels, width: int = 32) -> Floats:
    """Each track's genres along their main axes, at unit length.

    A linear layer over these gives every genre a learned vector, at a cost that does not depend on
    how many genres a track has.
    """
    tagged, counts = genres.of_track, genres.tracks.lengths
    weights = np.log1p(len(tagged) / counts)[tagged.values] / np.sqrt(tagged.lengths[tagged.owners])
    matrix = tagged.matrix(len(genres), weights)
    matrix = matrix[:, np.argsort(-counts, kind="stable")[:COMMON_GENRES]]
    axes = np.linalg.eigh((matrix.T @ matrix).toarray())[1][:, -width:]
    return unit_length(matrix @ axes).astype(np.float32)
