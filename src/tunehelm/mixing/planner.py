"""Choose the next song by the best path that starts with it (Wang 2020, section 3.4).

The published searches return one song. These give every song a value, whose highest is that song.
Songs are (songs, descriptors) bin numbers, and `horizon` counts the songs of a path.
"""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.mixing.listener import Listener


def best_paths(listener: Listener, types: Ints, length: int) -> Floats:
    """For each type, the reward of the best path of `length` types that starts with it.

    This is dynamic programming, so it counts only transitions between neighbours, and a type may
    come again, though not twice running unless it is the only one.
    """
    values = own = listener.song_rewards(types)
    if length > 1:
        pairs = listener.pair_rewards(types, types)
        if len(types) > 1:
            np.fill_diagonal(pairs, -np.inf)
        for _ in range(length - 1):
            values = own + (pairs + values).max(1)
    return values


def sampled_paths(
    listener: Listener, songs: Ints, length: int, draws: int, rng: np.random.Generator
) -> Floats:
    """For each song, the reward of the best random path that starts with it; -inf if none does.

    A path holds distinct songs, goes on from the listener's history and counts every lag.
    """
    paths = distinct_draws(len(songs), min(length, len(songs)), draws, rng)
    pairs = listener.pair_rewards(songs, songs).ravel()
    totals = np.zeros(draws, np.float32)
    for place, chosen in enumerate(paths):
        totals += listener.rewards(songs, place).take(chosen)
        lags = np.arange(place, 0, -1, dtype=np.float32)
        totals += lags**-2 @ pairs.take(paths[:place] * len(songs) + chosen)
    values = np.full(len(songs), -np.inf, np.float32)
    np.maximum.at(values, paths[0], totals)
    return values


def distinct_draws(size: int, length: int, draws: int, rng: np.random.Generator) -> Ints:
    """(length, draws) numbers below `size`. Each column is a uniform draw without replacement."""
    drawn = np.stack([rng.integers(size - place, size=draws) for place in range(length)])
    # Each number counts among those that are left, so it steps over the earlier ones.
    for place in reversed(range(length - 1)):
        drawn[place + 1 :] += drawn[place + 1 :] >= drawn[place]
    return drawn


def looking_ahead(listener: Listener, songs: Ints, onward: Ints, paths: Floats) -> Floats:
    """Each song's reward, plus that of the best way on from it.

    paths: the reward of a path that starts with each of the `onward` songs.
    """
    return listener.rewards(songs) + (listener.pair_rewards(songs, onward) + paths).max(1)


def ranks(values: Floats) -> Floats:
    """Each value's place, from 1 for the highest. Equal values share the mean of their places."""
    _, level, counts = np.unique(-values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[level]


def ranks_within(groups: Floats, values: Floats) -> Floats:
    """Places by the value of each song's group, and then by its own."""
    return ranks(-(ranks(groups) * 2 * len(values) + ranks(values)))
