"""The starts of held-out lists, and the mixes that continue them."""

from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing import mixer
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.request import Steer

SEEDS, MIX_LENGTH = 10, 10
MOST_TRUE_TRACKS = 100


class Opening(NamedTuple):
    context: Context
    truth: Ints  # what followed


def draw_openings(data: Dataset, rows: Ints, count: int, rng: np.random.Generator) -> list[Opening]:
    """From each of these sequences in turn, a run of tracks that is no longer than what follows."""
    openings = []
    for row in np.resize(rng.permutation(rows), count):
        tracks = data.sequences.tracks[row]
        given = min(SEEDS, len(tracks) // 2)
        end = rng.integers(given, len(tracks) - given + 1)
        context = Context(tracks[end - given : end], int(data.sequences.listeners[row]))
        openings.append(Opening(context, tracks[end : end + MOST_TRUE_TRACKS]))
    return openings


def deliver(method: Method, context: Context, steer: Steer, seed: int) -> Ints:
    """The tracks of the mix that a user would get, under the default rules."""
    return mixer.deliver(method, context, length=MIX_LENGTH, steer=steer, seed=seed)
