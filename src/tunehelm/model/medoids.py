"""Delta-medoids (Liebman, Chor and Stone 2015): few representatives, one near every point."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints

MOST_ROUNDS = 20
_BLOCK = 10_000  # points whose distances are held at once


def distances(points: Floats, others: Floats) -> Floats:
    """Euclidean, as (points, others). Exact for coordinates that are small whole numbers."""
    squares = (points**2).sum(1)[:, None] + (others**2).sum(1) - 2 * points @ others.T
    return np.sqrt(np.maximum(squares, 0))


def nearest(points: Floats, others: Floats) -> Ints:
    """For each point, the place of the closest of `others`."""
    blocks = np.array_split(points, len(points) // _BLOCK + 1)
    return np.concatenate([distances(block, others).argmin(1) for block in blocks])


def delta_medoids(apart: Floats, delta: float) -> Ints:
    """Rows, in rising order, such that every point is within `delta` of one of them.

    apart: (points, points) symmetric distances.
    """
    medoids: list[int] = []
    for _ in range(MOST_ROUNDS):
        covering, owners = _assign(apart, delta, medoids)
        members = ((medoid, np.flatnonzero(owners == medoid)) for medoid in covering)
        centres = sorted(_centre(apart, delta, *cluster) for cluster in members)
        if centres == medoids:
            break
        medoids = centres
    return np.array(medoids, np.int64)


def _assign(apart: Floats, delta: float, medoids: list[int]) -> tuple[list[int], Ints]:
    """The medoids that have members, and each point's medoid.

    Points are visited in order. One with no medoid within `delta` becomes one, for those after it.
    """
    owners, gaps = np.zeros(len(apart), np.int64), np.full(len(apart), np.inf)

    def claim(medoid: int, first: int) -> None:
        closer = first + np.flatnonzero(apart[medoid, first:] < gaps[first:])
        owners[closer], gaps[closer] = medoid, apart[medoid, closer]

    for medoid in medoids:
        claim(medoid, 0)
    while (uncovered := gaps > delta).any():
        point = int(uncovered.argmax())
        claim(point, point)
    return np.unique(owners).tolist(), owners


def _centre(apart: Floats, delta: float, medoid: int, members: Ints) -> int:
    """Of the members within `delta` of all, the nearest to all. The medoid wins a tie."""
    within = apart[np.ix_(members, members)]
    totals = np.where(within.max(1) <= delta, within.sum(1), np.inf)
    stays = totals[np.searchsorted(members, medoid)] <= totals.min()
    return medoid if stays else int(members[totals.argmin()])
