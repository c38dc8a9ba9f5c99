"""Train a head on half of the held-out lists, and test it on the other half."""

from collections.abc import Callable

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing.method import Fitting, Method
from tunehelm.model.head import Head, Verdict
from tunehelm.model.playlist_rewards import PlaylistRewards
from tunehelm.training.head import fit_head, record_cases
from tunehelm.training.head_openings import draw_openings
from tunehelm.training.head_trial import FURTHEST, TRAVELS, curves, judge

SHORTEST_LIST, FEWEST_LISTS = 4, 20
TRAINING_MIXES, TEST_MIXES = 200, 40  # the second is for each position of each slider
TOO_LITTLE = (
    f"The head needs about {5 * FEWEST_LISTS} playlists or sessions of {SHORTEST_LIST} tracks or "
    "more, and 100 tracks that differ in sound, popularity or year. Import more, or use head=off."
)


def tested_head(
    headed: Callable[[Head | None], Method], features: Floats, held: Dataset, fitting: Fitting
) -> tuple[Head, Verdict] | None:
    """None if there is too little to learn from or to test on.

    headed: gives a method that has not seen `held`, with any head. features: for `PlaylistRewards`.
    """
    rng, progress = np.random.default_rng([fitting.seed, 5]), fitting.progress
    rows = rng.permutation(np.flatnonzero(held.sequences.tracks.lengths >= SHORTEST_LIST))
    if len(rows) < FEWEST_LISTS:
        return None
    training, testing = np.array_split(rows, 2)
    closed, openings = headed(None), draw_openings(held, testing, TEST_MIXES, rng)
    cases = record_cases(headed, draw_openings(held, training, TRAINING_MIXES, rng), rng)
    if not cases:
        return None
    head = fit_head(closed, cases, PlaylistRewards.of(closed.data, features), rng, progress)
    theirs = curves(closed, openings, (*TRAVELS, FURTHEST), progress)
    ours = curves(headed(head), openings, TRAVELS, progress)
    return head, judge(theirs, ours, min(len(testing), TEST_MIXES))
