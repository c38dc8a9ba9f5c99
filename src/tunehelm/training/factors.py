"""Song factors as Wang 2020 learns them (section 3.1)."""

from typing import Any

import numpy as np
from scipy import sparse

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import MissingDataError
from tunehelm.model.factors import SongFactors
from tunehelm.training.wmf import fit_wmf, play_matrix

WIDTH, ALPHA, EPSILON = 20, 2.0, 1e-6
SWEEPS = 15
# Binning gives a weak axis the say of a strong one, and a small catalogue has few strong ones.
SONGS_PER_FACTOR = 15
# A few people's counts, such as the owner's, cannot span 20 factors.
FEWEST_LISTENERS = 100


def confidence(plays: Floats) -> Floats:
    """Equation 2."""
    return 1 + ALPHA * np.log1p(plays / EPSILON)


def telling_rows(plays: Any) -> Any:
    """The rows of two tracks or more, since one track says nothing of what goes together."""
    plays = plays[np.diff(plays.indptr) > 1]
    if not plays.nnz:
        raise MissingDataError(
            "There is no playlist or listener with two tracks to learn factors from. "
            "Import play counts, playlists or listens."
        )
    return plays


def fit_song_factors(data: Dataset, regularisation: float, seed: int) -> SongFactors:
    plays, source = _plays(data)
    songs, entries = data.catalog.songs, telling_rows(plays).tocoo()
    played, columns = np.unique(songs[entries.col], return_inverse=True)
    by_song = sparse.csr_matrix((entries.data, (entries.row, columns)))  # sums a song's versions
    by_song.data = confidence(by_song.data)
    width = min(WIDTH, -(-len(played) // SONGS_PER_FACTOR))
    factors = _on_principal_axes(*fit_wmf(by_song, width, regularisation, SWEEPS, seed))
    rows = np.full(len(songs), -1, np.int32)
    rows[played] = np.arange(len(played))
    return SongFactors(factors, rows[songs], source)


def _plays(data: Dataset) -> tuple[Any, str]:
    """Listeners' play counts, as in the paper, or else every list; and which it was."""
    plays, counted = play_matrix(data), len(np.unique(data.play_counts.listeners))
    if counted >= FEWEST_LISTENERS:
        heard = plays[len(data.sequences) :]
        return heard, f"the play counts of {np.count_nonzero(np.diff(heard.indptr)):,} listeners"
    if counted:
        cause = f"play counts alone need {FEWEST_LISTENERS} listeners and these have {counted}"
        return plays, f"all playlists, listens and play counts, since {cause}"
    return plays, "the playlists and listens, since there are no play counts"


def _on_principal_axes(listeners: Floats, songs: Floats) -> Floats:
    """The songs' coordinates on the principal axes of the predictions, `listeners @ songs.T`.

    Any invertible change of axes predicts the same, but bins are cut along the axes.
    """
    # The triangle has the listeners' inner products in far fewer rows.
    predictions = (songs - songs.mean(0)) @ np.linalg.qr(listeners).R.T
    directions, sizes, _ = np.linalg.svd(predictions, full_matrices=False)
    return directions * sizes
