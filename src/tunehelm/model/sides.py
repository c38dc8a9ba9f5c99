"""The sides of someone's taste: groups of artists who are played together, or are alike."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, best, distinct
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.rewards import unit_length

LEADING_ARTISTS = 400
# A side needs this many artists, or its mix could not keep them apart.
FEWEST_ARTISTS = 4
FEWEST_SIDES, MOST_SIDES = 2, 6
NEIGHBOURS = 12
LIKENESS_WEIGHT = 0.5
ODD_SHARE = 0.1  # of a side's own tracks, taken to be untypical of it
UNPLACED = -1


def sides_of(data: Dataset, fondness: Floats, vectors: Floats | None, count: int | None) -> Ints:
    """Each track's side, numbered from the best liked; UNPLACED if it fits none.

    count: how many sides at most. By default, as many as the data shows.
    """
    # A track with no artist stands for itself.
    artists = data.catalog.artists
    groups = np.where(artists.first >= 0, artists.first, len(artists) + np.arange(len(fondness)))
    weights = np.bincount(groups, fondness).astype(float)
    leading = np.sort(best(weights, LEADING_ARTISTS))
    leading = leading[weights[leading] > 0]
    places = np.full(len(weights), UNPLACED)
    places[leading] = np.arange(len(leading))
    placed = places[groups]
    most = min(count or MOST_SIDES, len(leading) // FEWEST_ARTISTS)
    if most < FEWEST_SIDES:
        return np.minimum(placed, 0)
    affinity = _played_together(data, placed, len(leading))
    if vectors is not None:
        affinity += LIKENESS_WEIGHT * _alike(vectors, placed, fondness, len(leading))
    clusters = _clusters(affinity, most if count else FEWEST_SIDES, most)
    ranks = np.argsort(np.argsort(-np.bincount(clusters, weights[leading]), kind="stable"))
    sides = np.append(ranks[clusters], UNPLACED)[placed]
    return sides if vectors is None else _with_the_alike(sides, vectors)


def _with_the_alike(sides: Ints, vectors: Floats) -> Ints:
    """Place the other tracks too, where they are as typical of a side as its own mostly are."""
    owns = [sides == side for side in range(sides.max() + 1)]
    centres = unit_length(np.array([vectors[own].mean(0) for own in owns]))
    cosines = vectors @ centres.T
    least = np.array([np.quantile(cosines[own, side], ODD_SHARE) for side, own in enumerate(owns)])
    nearest = cosines.argmax(1)
    return np.where((sides == UNPLACED) & (cosines.max(1) > least[nearest]), nearest, sides)


def _played_together(data: Dataset, placed: Ints, size: int) -> Floats:
    """The cosine between two artists' sessions and playlists."""
    entries, artists = data.sequences.tracks, placed.take(data.sequences.tracks.values)
    kept = np.flatnonzero(artists != UNPLACED)
    lists = Ragged(distinct(kept.searchsorted(entries.offsets)), artists[kept]).matrix(size)
    lists.sum_duplicates()
    lists = lists.log1p()
    lists = lists * (lists.sum(1)[:, None] + 1) ** -0.5
    shared = (lists.T @ lists).toarray()
    lengths = np.sqrt(shared.diagonal() + 0.1)
    return shared / lengths / lengths[:, None]


def _alike(vectors: Floats, placed: Ints, fondness: Floats, size: int) -> Floats:
    tracks = np.flatnonzero((placed != UNPLACED) & (fondness > 0))
    sums = np.zeros((size, vectors.shape[1]))
    np.add.at(sums, placed[tracks], vectors[tracks])
    means = unit_length(sums)
    centred = unit_length(means - means.mean(0))
    return (centred @ centred.T).clip(0) ** 3


def _clusters(affinity: Floats, fewest: int, most: int) -> Ints:
    """Spectral clustering (Ng, Jordan and Weiss 2002), cut where the eigenvalues drop most."""
    from scipy.cluster.hierarchy import fcluster, ward

    np.fill_diagonal(affinity, 0)
    kept = affinity >= np.sort(affinity)[:, -min(NEIGHBOURS, len(affinity))][:, None]
    # A weak tie between all keeps a lone pair of artists from passing for a side.
    ties = affinity * (kept | kept.T)
    ties += 0.2 * ties.mean() + 1e-9
    scales = ties.sum(1) ** -0.5
    values, axes = np.linalg.eigh(ties * scales * scales[:, None])
    count = fewest + int(np.argmax(-np.diff(values[::-1])[fewest - 1 : most]))
    return fcluster(ward(unit_length(axes[:, -count:])), count, "maxclust") - 1
