"""Weighted matrix factorisation, by alternating least squares."""

from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.dataset import Dataset


def play_matrix(data: Dataset) -> Any:
    """Plays of each track, with a row for each sequence and then for each listener."""
    entries, heard, size = data.sequences.tracks, data.heard, len(data.catalog)
    ones = np.ones(len(entries.values), np.float32)
    listed = sparse.csr_matrix((ones, (entries.owners, entries.values)), (len(entries), size))
    places = heard.tracks.owners, heard.tracks.values
    played = sparse.csr_matrix((heard.plays, places), (len(heard.tracks), size))
    return sparse.vstack([listed, played], "csr", np.float32)


def fit_wmf(
    confidence: Any,
    width: int,
    regularisation: float,
    sweeps: int,
    seed: int,
    start: tuple[Floats, Floats] | None = None,
) -> tuple[Floats, Floats]:
    """Factors for the rows and for the tracks of `confidence`, whose entries are plays' weights.

    start: earlier factors to go on from, so that the result keeps their axes.
    """
    # implicit runs its own threads, and BLAS threads under them slow it many times over.
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(width, regularisation, iterations=sweeps, random_state=seed)
        if start is not None:
            model.user_factors, model.item_factors = start[0].copy(), start[1].copy()
        model.fit(confidence, show_progress=False)
    return model.user_factors, model.item_factors
