"""Each track's nearest tracks by acoustic cosine."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS, Catalog
from tunehelm.errors import MissingDataError
from tunehelm.model.rewards import sound_directions

LINKS = 10


def sound_links(catalog: Catalog) -> Ints:
    """As (tracks, links), nearest first. -1 is no link."""
    directions = sound_directions(catalog)
    if not directions.any():
        raise MissingDataError(
            "No two tracks differ in an acoustic column. Import a table of tracks with some of "
            f"these columns: {', '.join(ACOUSTIC_COLUMNS)}."
        )
    return _completed(np.full((len(catalog), LINKS), -1, np.int32), directions)


def relinked(links: Ints, earlier: Catalog, catalog: Catalog) -> Ints:
    """For a changed catalogue. Only a track that is new or lost a link looks for links again."""
    old_rows = catalog.rows_in(earlier)
    new_rows = np.append(earlier.rows_in(catalog), np.int32(-1))
    carried = np.where(old_rows[:, None] >= 0, new_rows[links[old_rows]], -1)
    return _completed(carried, sound_directions(catalog))


def _completed(links: Ints, directions: Floats) -> Ints:
    from scipy.spatial import KDTree  # a quarter of a second that a query should not pay

    heard = np.flatnonzero(directions.any(1))
    wanting = heard[(links[heard] < 0).any(1)]
    if len(wanting):
        # Between unit vectors, the least distance is the greatest cosine.
        _, places = KDTree(directions[heard]).query(directions[wanting], LINKS + 1)
        near = np.append(heard, -1)[places]
        # Among tracks that sound the same, a track need not be its own nearest.
        itself_last = np.argsort(near == wanting[:, None], axis=1, kind="stable")
        links[wanting] = np.take_along_axis(near, itself_last[:, :LINKS], 1)
    return links
