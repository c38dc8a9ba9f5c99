"""From descriptors to points that are near each other where tracks sound alike."""

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.sounds import Sounds


def sound_vectors(sounds: Sounds) -> Floats:
    """A row for each analysed track, centred on the library, for distances or cosines."""
    return sounds.body - sounds.body.sum(0) / max(len(sounds.body), 1)


def edge_vectors(sounds: Sounds) -> tuple[Floats, Floats]:
    """The starts and the ends, in one space: compare one track's end with another's start."""
    centre = (sounds.starts + sounds.ends).sum(0) / max(2 * len(sounds.starts), 1)
    return sounds.starts - centre, sounds.ends - centre
