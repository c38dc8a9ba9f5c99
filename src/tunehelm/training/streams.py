"""Lists of any length, laid end to end in parallel streams, so that every batch has one shape."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Ragged


class Batch(NamedTuple):
    """Arrays of (steps + 1, streams). A batch goes on where the one before it stopped."""

    tracks: Ints
    opens: Bools  # whether the track is the first of its list


def shuffled(lists: Ragged, ordered: Bools, rng: np.random.Generator) -> Ragged:
    """The lists that have a second track, in random order; unordered ones are shuffled too."""
    rows = rng.permutation(np.flatnonzero(lists.lengths > 1))
    taken = lists.take(rows)
    owners = taken.owners
    loose = np.flatnonzero(~ordered[rows][owners])
    taken.values[loose] = taken.values[loose[np.argsort(owners[loose] + rng.random(len(loose)))]]
    return taken


def one_pass(lists: Ragged, streams: int, steps: int) -> Iterator[Batch]:
    """Batches that cover `lists` once. The last one is filled up from the start."""
    opens = np.zeros(len(lists.values), bool)
    opens[lists.offsets[:-1]] = True
    batches = -(-len(opens) // (streams * steps))
    starts = np.arange(streams) * batches * steps
    for batch in range(batches):
        places = (starts + batch * steps + np.arange(steps + 1)[:, None]) % len(opens)
        opening = opens[places]
        opening[0] |= batch == 0
        yield Batch(lists.values[places], opening)


def endless(
    lists: Ragged, ordered: Bools, streams: int, steps: int, rng: np.random.Generator
) -> Iterator[Batch]:
    while True:
        yield from one_pass(shuffled(lists, ordered, rng), streams, steps)


def sampled_catalogues(
    played: Ragged, size: int, most: int, rng: np.random.Generator
) -> Iterator[tuple[Ints, Floats]]:
    """Tracks that stand for the whole catalogue, each with the log of its expected draws."""
    chances = np.sqrt(np.bincount(played.values, minlength=size) + 0.3)
    draws = min(most, 2 * size)
    expected = chances * (draws / chances.sum())
    bounds = expected.cumsum()[:-1]
    while True:
        # One draw from each equal slice of the distribution: no hit is missed by chance.
        tracks = np.searchsorted(bounds, np.arange(draws) + rng.random(draws)).astype(np.int32)
        yield tracks, np.log(expected[tracks]).astype(np.float32)
