"""Evidence from order: what stood around the latest tracks elsewhere, and how alike that was.

Stations share shows, and people replay albums and playlists, with a track added or left out here
and there. So the match is loose, and any of the last few tracks can anchor it.
"""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.ballots import Ballots
from tunehelm.model.counts import PASSAGE, Counts
from tunehelm.model.tally import Tally, lags_of

ANCHORS = 200, 24, 24, 24  # stored places of the last track, of the one before it, and so on
ANCHOR_DECAY = 0.85
BEHIND, COMPARED = 12, 24  # tracks before an anchor, and tracks of the history
STEPS = np.r_[-BEHIND:0, 1:7][:, None]
VOTING_STEPS = STEPS[STEPS >= -4]
# Where a candidate stood: beside the last track, or from where an earlier anchor puts the present.
ROLES = "before", "next", "later", "passed over", "in step", "ahead"
BEFORE, NEXT, LATER, PASSED_OVER, IN_STEP, AHEAD, NO_ROLE = range(len(ROLES) + 1)
MOST_STRENGTH = 12


def _roles() -> Ints:
    """By voting step and anchor's age."""
    steps, ages = VOTING_STEPS[:, None], np.arange(len(ANCHORS))
    of_last = np.select([steps < 0, steps == 1], [BEFORE, NEXT], LATER)
    tests = [steps < 0, steps <= ages, steps == ages + 1, steps <= ages + 3]
    of_earlier = np.select(tests, [NO_ROLE, PASSED_OVER, IN_STEP, AHEAD], NO_ROLE)
    return np.where(ages == 0, of_last, of_earlier)


def _kernels() -> tuple[Floats, Floats]:
    """What a track before an anchor adds to a loose match and to an exact one.

    By its step, the anchor's age, and its own lag in the history, which is 0 if it is not there.
    """
    there = -STEPS[:BEHIND, :, None]
    here = np.arange(COMPARED + 1) - 1 - np.arange(len(ANCHORS))[:, None]
    loose = 0.92**there * (here > 0) * np.where(abs(here - there) <= 2, 1, 0.4)
    exact = 0.7 ** (there - 1) * (here == there) * (there <= 4)
    return loose.astype(np.float32), exact.astype(np.float32)


ROLE_AT, (LOOSE, EXACT) = _roles(), _kernels()
KERNEL_ROWS = np.arange(BEHIND)[:, None] * LOOSE[0].size
NEARNESS = (1 / abs(VOTING_STEPS)).astype(np.float32)
FADING = (0.95 ** abs(VOTING_STEPS - 1)).astype(np.float32)


def aligned(
    data: Dataset, counts: Counts, ballots: Ballots, tally: Tally
) -> dict[str, Floats | float]:
    history, sequences = ballots.latest_first[:COMPARED], data.sequences.tracks
    places, ages, fits = _anchors(counts, ballots)
    # The window runs on into the lists stored on either side, as a passage does.
    around = sequences.values.take(places + STEPS, mode="clip")
    rarity = np.append(0, counts.rarity.take(history)).astype(np.float32)
    lags = lags_of(history, len(data.catalog)).take(around[:BEHIND])
    cells = lags + (KERNEL_ROWS + ages * (COMPARED + 1))
    exact, of_last = EXACT.take(cells).sum(0), ages == 0
    strength = (LOOSE.take(cells) * rarity.take(lags)).sum(0) + exact
    strength = np.where(of_last, strength, (strength + rarity.take(ages + 1)) * ANCHOR_DECAY**ages)
    by_list = np.exp(fits)
    by_order = np.exp(np.minimum(strength, MOST_STRENGTH)) * of_last

    slots = tally.slots.take(around[-len(VOTING_STEPS) :])
    steps, anchors = slots.nonzero()
    slots, roles = slots[steps, anchors], ROLE_AT[steps, ages.take(anchors)]
    is_last = places + 1 == sequences.offsets.take(counts.entry_lists.take(places) + 1)
    roles[(roles == NEXT) & is_last.take(anchors)] = LATER
    cells, shape = slots + roles * tally.size, (NO_ROLE + 1, tally.size)

    def total(weights: Floats | None) -> Floats:
        votes = weights if weights is None else weights.take(anchors) * NEARNESS.take(steps)
        table = np.bincount(cells, votes, shape[0] * shape[1]).astype(np.float32)
        return table.reshape(shape)[:NO_ROLE, 1:]

    def highest(values: Floats) -> Floats:
        table = np.zeros(shape[0] * shape[1], values.dtype)
        np.maximum.at(table, cells, values)
        return np.log1p(table.reshape(shape)[:NO_ROLE, 1:])

    support = float(by_list @ of_last)
    in_lists = np.log1p(total(by_list) * (300 / (support + 0.01)))
    in_order = np.log1p(total(by_order)[NEXT : LATER + 1] * (100 / (by_order.sum() + 1)))
    strongest = highest(strength.take(anchors) * FADING.take(steps))
    following = total(None)[NEXT]
    return {
        **{f"{role} in like lists": row for role, row in zip(ROLES, in_lists, strict=True)},
        **{f"{role} at best": row for role, row in zip(ROLES, strongest, strict=True)},
        "next in like order": in_order[0],
        "later in like order": in_order[1],
        "next in the same order": highest(exact.take(anchors))[NEXT],
        "next": np.log1p(following),
        "share of next": np.log1p(following * (100 / (np.count_nonzero(of_last) + 1))),
        "like places": np.log1p(support),
        "best match of the last": np.log1p(strength[of_last].max(initial=0)),
        "best match of an earlier": np.log1p(strength[~of_last].max(initial=0)),
    }


def _anchors(counts: Counts, ballots: Ballots) -> tuple[Ints, Ints, Floats]:
    """Each anchor's place, its track's age in the history, and the log of its surroundings' fit."""
    where, lengths = counts.places.locate(ballots.latest_first[: len(ANCHORS)])
    places = counts.places.values.take(where)
    fits = 0.35 * (
        counts.lists.shortfall(ballots.lists, counts.entry_lists.take(places))
        + counts.passages.shortfall(ballots.passages, places // PASSAGE)
    )
    ends = lengths.cumsum()
    kept = np.concatenate(
        [
            start + best(fits[start:end], most)
            for start, end, most in zip(ends - lengths, ends, ANCHORS, strict=False)
        ]
    )
    return places.take(kept), ends.searchsorted(kept, "right"), np.minimum(fits.take(kept), 0)
