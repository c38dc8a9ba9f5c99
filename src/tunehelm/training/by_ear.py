"""Choose what predicts factors from sound best on this library, if anything does."""

import numpy as np
from scipy.optimize import nnls

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.by_ear import TAGS, ByEar
from tunehelm.model.overlay import carried_over
from tunehelm.model.predictor import CNN, NAMES, RIDGE, Predictor
from tunehelm.progress import Progress
from tunehelm.training.jax_support import has_jax
from tunehelm.training.predictors import FEWEST_SONGS, fit_predictor
from tunehelm.training.wmf import Factorised

TESTED, OFF = "tested", "off"
FEWEST_FOR_CNN = 500  # played tracks; with fewer it is not worth its seconds
FOLDS = 5
# Folds are tested until this many tracks have been, which takes one fold wherever the CNN is tried.
ENOUGH_TESTED = 100
# Sound must cut the error of tags alone by this many standard errors. The gain is the square of a
# fitted weight, so 1 here is that weight at two standard errors above zero.
SURENESS = 1.0


def is_audible(data: Dataset, use: str) -> bool:
    """Whether enough played tracks are analysed for `fit_by_ear` to learn anything."""
    if use == OFF or data.sounds is None:
        return False
    return bool(np.count_nonzero(data.occurrences[data.sounds.rows >= 0]) >= FEWEST_SONGS)


def fit_by_ear(data: Dataset, wmf: Factorised, use: str, seed: int, progress: Progress) -> ByEar:
    """use: TESTED, or the kind of predictor to keep regardless."""
    assert data.sounds is not None
    sounds, rng = data.sounds, np.random.default_rng(seed)
    played = np.flatnonzero((sounds.rows >= 0) & (wmf.listener_counts > 0))
    mean = wmf.songs[played].mean(0)
    size = float(np.sqrt(wmf.songs[played].var(0).sum()))
    if size < 1e-6:
        return ByEar.deaf(data)
    truth = (wmf.songs - mean) / size

    def fitted(kind: str, tracks: Ints) -> Predictor:
        predictor = fit_predictor(kind, sounds, tracks, wmf, tracks, rng, progress)
        return predictor.followed_by(mean, np.eye(len(mean)) / size)

    tries_cnn = len(played) >= FEWEST_FOR_CNN and has_jax()
    kinds = [use] if use in NAMES else [RIDGE, CNN] if tries_cnn else [RIDGE]
    guesses: dict[str, list[Floats]] = {name: [] for name in (TAGS, *kinds)}
    folds = _folds(data.catalog, played, rng)
    for held in folds:
        guesses[TAGS].append(_by_tags(data.catalog, truth, wmf.listener_counts > 0, held))
        for kind in kinds:
            guesses[kind].append(fitted(kind, np.setdiff1d(played, held)).factors(sounds, held))
    tested = truth[np.concatenate(folds)]
    joined = {name: np.vstack(parts) for name, parts in guesses.items()}
    errors = {name: _errors(tested, joined[TAGS], guess) for name, guess in joined.items()}
    explained = {name: float(1 - it.sum() / (tested**2).sum()) for name, it in errors.items()}
    best = max(kinds, key=explained.__getitem__)
    if use == TESTED and not _is_sure(errors[TAGS] - errors[best]):
        return ByEar.deaf(data, explained)
    # A predictor overrates itself, the CNN above all, so it counts for what it added when held out.
    trust = min(_weights(tested, [joined[TAGS], joined[best]])[1], 1)
    predictor = fitted(best, played).followed_by(0 * mean, trust * np.eye(len(mean)))
    return ByEar.of(data, predictor, explained)


def _folds(catalog: Catalog, played: Ints, rng: np.random.Generator) -> list[Ints]:
    """Tracks to hold out in turn, with an artist's together.

    Sound matters most where an artist is unplayed, and a predictor that merely knows an artist by
    ear adds nothing to the tag.
    """
    artists = catalog.artists.first[played]
    groups = np.where(artists < 0, len(catalog.artists) + played, artists)
    order = np.argsort(rng.permutation(groups.max() + 1)[groups], kind="stable")
    folds = np.array_split(played[order], FOLDS)
    return folds[: int(np.ceil(ENOUGH_TESTED / len(folds[-1])))]


def _by_tags(catalog: Catalog, truth: Floats, played: Bools, held: Ints) -> Floats:
    """What the held tracks would get from their artists and genres."""
    rows = np.where(played, np.arange(len(played)), -1)
    rows[held] = -1
    known = np.flatnonzero(rows >= 0)
    rows[known] = np.arange(len(known))
    return carried_over(truth[known] - truth[known].mean(0), rows, catalog)[held]


def _weights(truth: Floats, guesses: list[Floats]) -> Floats:
    """The blend of `guesses` that comes nearest to the truth."""
    return nnls(np.stack([guess.ravel() for guess in guesses], 1), truth.ravel())[0]


def _errors(truth: Floats, by_tags: Floats, guess: Floats) -> Floats:
    """Each track's squared error, when the guess is blended with that of the tags."""
    for_tags, for_guess = _weights(truth, [by_tags, guess])
    return ((truth - for_tags * by_tags - for_guess * guess) ** 2).sum(1)


def _is_sure(gains: Floats) -> bool:
    return bool(gains.mean() > SURENESS * gains.std() / np.sqrt(len(gains)) + 1e-3)
