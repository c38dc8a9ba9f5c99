"""Parts of the data that are held out in turn, for the shares and the ranker to learn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints
from tunehelm.catalog.dataset import Sequences
from tunehelm.measures.splits import draw_cases, in_turn

FOLDS = 10
# A larger library may take longer, and gains more from more cases.
CASES_PER_ENTRY, CASES_WANTED = 1 / 11, (16_000, 40_000)
# Cases are drawn from whole sequences of about this many entries for each, and not from all of a
# large fold, since each sequence and each listener has a cost of its own.
ENTRIES_PER_CASE = 3


class Fold(NamedTuple):
    hidden: Bools  # entries that its counts must not see
    cases: Ints  # entries to predict, in rising order


def deal_folds(sequences: Sequences, rng: np.random.Generator) -> list[Fold]:
    """As many folds as it takes to reach the cases that are wanted, or all of them."""
    wanted = int(np.clip(CASES_PER_ENTRY * len(sequences.times), *CASES_WANTED))
    folds, count = [], 0
    for hidden, asked in in_turn(sequences, FOLDS, rng):
        share = ENTRIES_PER_CASE * wanted / (int(asked.sum()) + 1)
        asked &= (rng.random(len(sequences)) < share).repeat(sequences.tracks.lengths)
        cases = draw_cases(sequences, asked, wanted - count, rng)
        if len(cases):
            folds.append(Fold(hidden, cases))
        # A last fold of a few cases would not be worth its counts.
        if (count := count + len(cases)) > 0.9 * wanted:
            break
    return folds


def cases_in(folds: Sequence[Fold]) -> int:
    return sum(len(fold.cases) for fold in folds)
