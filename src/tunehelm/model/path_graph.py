"""The graph that PGPR walks: from a history to a track, to what that has, to another track."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, offsets_of
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.neighbours import Neighbours

# A node keeps a sample of its edges, so that a move costs the same in any library.
MOST_EDGES = 500
GENRES_PER_TRACK = 8


class Kind(IntEnum):
    """Nodes are numbered by kind, in this order."""

    TRACK = 0
    ARTIST = 1
    GENRE = 2
    LIST = 3


@dataclass(frozen=True)
class PathGraph:
    bounds: Ints  # the first node of each kind, and then the number of nodes
    outward: Ragged  # from each track to its similar tracks, artists, genres and lists
    inward: Ragged  # from each node to tracks. A track may also stay where it is.

    @classmethod
    def of(cls, data: Dataset, links: Ints) -> Self:
        """links: each track's similar tracks, or -1. It may have no columns."""
        catalog, size, members = data.catalog, len(data.catalog), Neighbours.of(data).members
        similar = Ragged(offsets_of((links >= 0).sum(1)), links[links >= 0])
        genres = catalog.genres.of_track.heads(GENRES_PER_TRACK)
        by_kind = similar, catalog.artists.of_track, genres, members.inverted(size)
        bounds = offsets_of([size, len(catalog.artists), len(catalog.genres), len(members)])
        tracks = np.concatenate([edges.owners for edges in by_kind])
        nodes = np.concatenate([edges.values + bounds[kind] for kind, edges in enumerate(by_kind)])
        # Lists come last, so that a hit's thousands cannot crowd out its artist.
        luck = np.random.default_rng(0).random(len(nodes))
        order = np.argsort(luck + (nodes >= bounds[Kind.LIST]))
        tracks, nodes, itself = tracks[order], nodes[order], np.arange(size)
        sources = np.concatenate([itself, np.where(nodes < size, tracks, nodes)])
        targets = np.concatenate([itself, np.where(nodes < size, nodes, tracks)])
        outward = Ragged.grouped(tracks, nodes, size).heads(MOST_EDGES)
        return cls(bounds, outward, Ragged.grouped(sources, targets, bounds[-1]).heads(MOST_EDGES))

    def kinds(self, nodes: Ints) -> Ints:
        return np.searchsorted(self.bounds, nodes, "right") - 1

    def node_vectors(self, tracks: Floats) -> Floats:
        """Each node's vector and then a mark for its kind. The last row, for no node, is zero.

        A node that is not a track has the mean of its tracks, so a new one needs no training.
        """
        size, marks = len(tracks), np.eye(len(Kind), dtype=np.float32)
        counts = np.maximum(self.inward.lengths[size:, None], 1).astype(np.float32)
        vectors = np.vstack([tracks, self.inward.matrix(size)[size:] @ tracks / counts])
        marked = np.hstack([vectors, marks.repeat(np.diff(self.bounds), 0)])
        return np.pad(marked, ((0, 1), (0, 0)))
