"""From descriptors to points that are near each other where tracks sound alike.

The scales are fixed, so the distance between two tracks never depends on the others. Only the
centre, which a cosine needs, comes from the library.
"""

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.sounds import BODY, TIMBRES, Sounds

# The first coefficients, the spectrum's slope above all, vary far more than the later ones.
TIMBRE_UNITS = 7 / np.sqrt(np.arange(1, TIMBRES + 1))
# The difference in each descriptor that counts as a distance of 1.
UNITS: dict[str, float | Floats] = {
    "timbre": TIMBRE_UNITS,
    "flutter": 0.65,
    "tonality": 0.9,
    "bass": 18,
    "pulse": 4.5,
    "attack": 1.6,
    "intervals": 0.45,
    "chord_change": 0.8,
    "beat_strength": 0.5,
}
LEVEL_UNIT = 20  # dB
FAR = 1.5  # times the median distance from the mean


def sound_vectors(sounds: Sounds) -> Floats:
    """A row for each analysed track, centred on the library, for distances or cosines."""
    units = np.array(tuple(UNITS[name] for name in BODY.names or ()), BODY)
    return _centred(sounds.body / units.reshape(1).view("<f4"))


def edge_vectors(sounds: Sounds) -> tuple[Floats, Floats]:
    """The starts and the ends, in one space: compare one track's end with another's start."""
    units = np.append(TIMBRE_UNITS, LEVEL_UNIT).astype(np.float32)
    starts, ends = np.split(_centred(np.vstack([sounds.starts, sounds.ends]) / units), 2)
    return starts, ends


def _centred(points: Floats) -> Floats:
    """Far points count for less, so that one odd track does not shift a small library."""
    if not len(points):
        return points
    points = points - points.mean(0, np.float64).astype(np.float32)
    squares = np.einsum("ij,ij->i", points, points)
    weights = 1 / np.maximum(squares, FAR**2 * np.median(squares) + 1e-6)
    return points - weights @ points / weights.sum()
