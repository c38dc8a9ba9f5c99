"""Weighted matrix factorisation, by alternating least squares."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError


class Factorised(NamedTuple):
    confidence: Any  # sparse, with a row for each listener or list, and a column for each song
    listeners: Floats
    songs: Floats

    @property
    def listener_counts(self) -> Ints:
        return np.bincount(self.confidence.indices, minlength=len(self.songs))


def play_matrix(data: Dataset) -> Any:
    """Plays of each track, with a row for each sequence and then for each listener."""
    heard, size = data.heard, len(data.catalog)
    rows = [data.sequences.tracks.matrix(size), heard.tracks.matrix(size, heard.plays)]
    plays = sparse.vstack(rows, "csr", np.float32)
    plays.sum_duplicates()  # a track may come twice in a list
    # implicit needs the older class, which also narrows the indices to the 32 bits that it needs.
    return sparse.csr_matrix((plays.data, plays.indices, plays.indptr), plays.shape)


def fit_wmf(
    confidence: Any,
    width: int,
    regularisation: float,
    sweeps: int,
    seed: int,
    start: Factorised | None = None,
) -> Factorised:
    """Factors for the rows and for the tracks of `confidence`, whose entries are plays' weights.

    start: earlier factors to go on from, so that the result keeps their axes.
    """
    try:
        from implicit.cpu.als import AlternatingLeastSquares
    except ImportError as error:
        raise InputError(
            f"Training needs the package implicit, which does not load: {error}. "
            "On Linux it needs the system's OpenMP: apt install libgomp1"
        ) from error
    # implicit runs its own threads, and BLAS threads under them slow it many times over.
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(width, regularisation, iterations=sweeps, random_state=seed)
        if start is not None:
            model.user_factors, model.item_factors = start.listeners.copy(), start.songs.copy()
        model.fit(confidence, show_progress=False)
    return Factorised(confidence, model.user_factors, model.item_factors)
