"""Ways to hold data out. Each marks the entries of `Sequences` that a fit must not see.

What is held out of a sequence is always its end, or all of it.
"""

from collections.abc import Iterator

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints
from tunehelm.catalog.dataset import NOBODY, Sequences


def by_playlist(sequences: Sequences, share: float, rng: np.random.Generator) -> Bools:
    """Random playlists, and each listener's latest sessions, so that no evidence is from later."""
    lengths = sequences.tracks.lengths
    held = _draw((lengths > 0) & (sequences.listeners == NOBODY), share, rng)
    sessions, ages, counts = _sessions_by_age(sequences)
    # Rounding at random lets listeners with only a few sessions take part too.
    wanted = np.floor(counts * share + rng.random(len(counts)))
    held[sessions] = ages < wanted[sequences.listeners[sessions]]
    return held.repeat(lengths)


def in_turn(
    sequences: Sequences, folds: int, rng: np.random.Generator
) -> Iterator[tuple[Bools, Bools]]:
    """For each fold, the entries to hide, and those of them to ask about.

    Playlists are dealt at random. A listener's sessions are dealt by time, and hide all later ones.
    """
    dealt = rng.permutation(len(sequences)) % folds
    sessions, ages, counts = _sessions_by_age(sequences)
    # The oldest sessions are never asked about, since nothing came before them. A random start
    # spreads the listeners who have only a few sessions over the folds.
    whose = sequences.listeners[sessions]
    dealt[sessions] = (ages + rng.random(len(counts))[whose]) * (folds + 1) // counts[whose]
    is_session, lengths = sequences.listeners != NOBODY, sequences.tracks.lengths
    for fold in range(folds):
        asked = dealt == fold
        yield (asked | (is_session & (dealt < fold))).repeat(lengths), asked.repeat(lengths)


def by_position(sequences: Sequences, share: float) -> Bools:
    """The end of each playlist and of each listener's history: at least one track, and not all."""
    owners = sequences.tracks.owners
    listeners = sequences.listeners[owners]
    whose = np.where(listeners == NOBODY, owners, len(sequences) + listeners)
    order = np.lexsort((np.nan_to_num(sequences.times), whose))
    whose = whose[order]
    sizes = np.bincount(whose)[whose]
    later = np.searchsorted(whose, whose, "right") - np.arange(len(whose)) - 1
    held = np.zeros(len(owners), bool)
    held[order] = later < np.minimum(np.maximum(np.round(sizes * share), 1), sizes - 1)
    return held


def by_time(sequences: Sequences, share: float) -> Bools:
    """Everyone's listens after one moment. Playlists have no time, so none is held out."""
    times = sequences.times[~np.isnan(sequences.times)]
    return sequences.times > (np.quantile(times, 1 - share) if len(times) else np.inf)


def draw_cases(sequences: Sequences, held: Bools, most: int, rng: np.random.Generator) -> Ints:
    """Up to `most` held-out entries that have a track before them, in rising order."""
    tracks = sequences.tracks
    cases = np.flatnonzero(held & (np.arange(len(held)) > tracks.offsets[tracks.owners]))
    return np.sort(rng.choice(cases, min(most, len(cases)), replace=False))


def _draw(among: Bools, share: float, rng: np.random.Generator) -> Bools:
    rows = np.flatnonzero(among)
    drawn = np.zeros(len(among), bool)
    drawn[rng.choice(rows, round(len(rows) * share), replace=False)] = True
    return drawn


def _sessions_by_age(sequences: Sequences) -> tuple[Ints, Ints, Ints]:
    """The sessions, how many of its listener's are later than each, and each listener's count."""
    sessions = np.flatnonzero((sequences.tracks.lengths > 0) & (sequences.listeners != NOBODY))
    starts = sequences.times[sequences.tracks.offsets[sessions]]
    newest_first = sessions[np.lexsort((-starts, sequences.listeners[sessions]))]
    listeners = sequences.listeners[newest_first]
    ages = np.arange(len(listeners)) - np.searchsorted(listeners, listeners)
    return newest_first, ages, np.bincount(listeners)
