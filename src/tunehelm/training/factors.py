"""Song factors as Wang 2020 learns them (section 3.1)."""

from typing import Any

import numpy as np
from implicit.recommender_base import ModelFitError
from scipy import sparse

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import MissingDataError
from tunehelm.mixing.method import Fitting
from tunehelm.model.factors import SongFactors, audio_of
from tunehelm.model.predictor import NAMES, Predictor
from tunehelm.training.predictors import FEWEST_SONGS, fit_predictor
from tunehelm.training.wmf import Factorised, fit_wmf, play_matrix

WIDTH, ALPHA, EPSILON = 20, 2.0, 1e-6
SWEEPS = 15
SAFE_REGULARISATION = 0.1
# Binning gives a weak axis the say of a strong one, and a small catalogue has few strong ones.
SONGS_PER_FACTOR = 15
# One factor is spent on how often a song is played at all, and tells no songs apart.
LEAST_WIDTH = 2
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


def fit_song_factors(
    data: Dataset, fitting: Fitting, *, regularisation: float, sound: str, predicts: str
) -> SongFactors:
    """sound: the kind of predictor, if any. predicts: "all" songs, or the "unplayed"."""
    fitting.progress("Factorising plays", 0)
    plays, source = _plays(data)
    songs, entries = data.catalog.songs, telling_rows(plays).tocoo()
    played, columns = np.unique(songs[entries.col], return_inverse=True)
    by_song = sparse.csr_matrix((entries.data, (entries.row, columns)))  # sums a song's versions
    by_song.data = confidence(by_song.data)
    width = min(WIDTH, len(played), max(-(-len(played) // SONGS_PER_FACTOR), LEAST_WIDTH))
    wmf = _factorise(by_song, width, regularisation, fitting.seed)
    fitting.progress("Factorising plays", 1)
    rows = np.full(len(songs), -1, np.int32)
    rows[played] = np.arange(len(played))
    rows, mean, axes = rows[songs], wmf.songs.mean(0), _principal_axes(wmf)
    predictors = _predictors(data, wmf, rows, sound, fitting) if sound in NAMES else {}
    turned = {name: predictor.followed_by(mean, axes) for name, predictor in predictors.items()}
    return SongFactors((wmf.songs - mean) @ axes, rows, source, turned, predicts == "all")


def _factorise(plays: Any, width: int, regularisation: float, seed: int) -> Factorised:
    """Lists that are few, or all alike, leave the paper's almost unregularised system singular."""
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            return fit_wmf(plays, width, regularisation, SWEEPS, seed)
    except ModelFitError:
        return fit_wmf(plays, width, SAFE_REGULARISATION, SWEEPS, seed)


def _predictors(
    data: Dataset, wmf: Factorised, rows: Ints, kind: str, fitting: Fitting
) -> dict[str, Predictor]:
    """One for each source of sound that has enough played songs."""
    predictors, rng = {}, np.random.default_rng(fitting.seed)
    for name, audio in audio_of(data).items():
        tracks = np.flatnonzero((audio.rows >= 0) & (rows >= 0))
        songs, firsts = np.unique(rows[tracks], return_index=True)
        if len(songs) >= FEWEST_SONGS:
            heard = audio, tracks[firsts]
            predictors[name] = fit_predictor(kind, *heard, wmf, songs, rng, fitting.progress)
    return predictors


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


def _principal_axes(wmf: Factorised) -> Floats:
    """The matrix that takes centred factors onto the principal axes of the predictions.

    Any invertible change of axes predicts the same, but bins are cut along the axes.
    """
    # The triangle has the listeners' inner products in far fewer rows.
    triangle = np.linalg.qr(wmf.listeners).R.T
    predictions = (wmf.songs - wmf.songs.mean(0)) @ triangle
    return triangle @ np.linalg.svd(predictions, full_matrices=False).Vh.T
