"""Each track's nearest tracks by acoustic cosine."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.errors import MissingDataError
from tunehelm.model.sound_space import FEATURES, sound_directions, sound_features

LINKS = 10
# A tree is slow in many dimensions, so it finds this many along the main axes, to choose from.
SHORTLIST = 100


def sound_links(data: Dataset) -> Ints:
    """As (tracks, links), nearest first. -1 is no link."""
    directions = sound_directions(data)
    if not directions.any():
        raise MissingDataError(
            "No two tracks differ in sound. Run tunehelm analyze, or import a table of tracks with "
            f"some acoustic columns: {', '.join(ACOUSTIC_COLUMNS)}."
        )
    return _completed(np.full((len(directions), LINKS), -1, np.int32), directions)


def relinked(links: Ints, earlier: Dataset, data: Dataset) -> Ints:
    """For a changed library. Only a track that is new or lost a link looks for links again."""
    old_rows = data.catalog.rows_in(earlier.catalog)
    new_rows = np.append(earlier.catalog.rows_in(data.catalog), np.int32(-1))
    carried = np.where(old_rows[:, None] >= 0, new_rows[links[old_rows]], -1)
    return _completed(carried, sound_directions(data))


def _completed(links: Ints, directions: Floats) -> Ints:
    from scipy.spatial import KDTree  # a quarter of a second that a query should not pay

    heard = np.flatnonzero(directions.any(1))
    wanting = heard[(links[heard] < 0).any(1)]
    if len(wanting):
        # Between unit vectors, the least distance is the greatest cosine.
        points = sound_features(directions)
        count = LINKS + 1 if directions.shape[1] == FEATURES else SHORTLIST
        near = np.append(heard, -1)[KDTree(points[heard]).query(points[wanting], count)[1]]
        own = directions[wanting]
        cosines = np.stack([np.einsum("ij,ij->i", own, directions[row]) for row in near.T], 1)
        near[near == wanting[:, None]] = -1
        nearest_first = np.argsort(np.where(near < 0, np.inf, -cosines), axis=1, kind="stable")
        links[wanting] = np.take_along_axis(near, nearest_first[:, :LINKS], 1)
    return links
