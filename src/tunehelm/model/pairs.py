"""Weighted counts of which item follows which."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, offsets_of, spans
from tunehelm.catalog.dataset import Sequences


@dataclass(frozen=True)
class Pairs:
    """A sparse matrix that needs only NumPy to read: a weight for each of `rows.values`."""

    rows: Ragged
    weights: Floats

    @classmethod
    def of(cls, matrix: Any, keep: int | None = None) -> Self:
        """Copy a SciPy matrix, or only the `keep` heaviest entries of each of its rows."""
        matrix = matrix.tocsr()
        lengths = np.diff(matrix.indptr)
        kept = np.ones(matrix.nnz, bool)
        if keep is not None:
            for row in np.flatnonzero(lengths > keep):
                span = slice(matrix.indptr[row], matrix.indptr[row + 1])
                kept[span][np.argpartition(matrix.data[span], -keep)[:-keep]] = False
            lengths = np.minimum(lengths, keep)
        rows = Ragged(offsets_of(lengths), matrix.indices[kept].astype(np.int32))
        return cls(rows, matrix.data[kept].astype(np.float32))

    def heads(self, most: int) -> "Pairs":
        """The first `most` entries of each row."""
        rows = self.rows.heads(most)
        return Pairs(rows, self.weights[spans(self.rows.offsets[:-1], rows.lengths)])

    def row(self, row: int) -> tuple[Ints, Floats]:
        span = self.rows.span(row)
        return self.rows.values[span], self.weights[span]

    def weighted(self, rows: Ints, row_weights: Floats) -> tuple[Ints, Floats]:
        """The entries of several rows, each scaled by its row's weight."""
        places, lengths = self.rows.locate(rows)
        return self.rows.values.take(places), self.weights.take(places) * row_weights.repeat(
            lengths
        )

    def total(self, rows: Ints, row_weights: Floats, size: int) -> Floats:
        """The weighted sum of several rows, as a dense vector."""
        return np.bincount(*self.weighted(rows, row_weights), minlength=size).astype(np.float32)


def count_followers(
    sequences: Sequences, items: Ints, size: int, lag_weights: Sequence[float]
) -> Any:
    """A SciPy matrix of how often each item precedes each other one in ordered sequences.

    items: for each entry, a number below `size` (its track, or its artist), or -1 to pass over it.
    lag_weights: what a pair adds at a distance of 1, 2, and so on.
    """
    from scipy import sparse  # a quarter of a second that a query should not pay

    owners = sequences.tracks.owners
    usable = sequences.ordered[owners] & (items >= 0)
    total = sparse.csr_array((size, size), dtype=np.float32)
    for lag, weight in enumerate(lag_weights, 1):
        paired = usable[:-lag] & usable[lag:] & (owners[:-lag] == owners[lag:])
        places = items[:-lag][paired], items[lag:][paired]
        weights = np.full(len(places[0]), weight, np.float32)
        total += sparse.csr_array((weights, places), shape=(size, size))
    return total
