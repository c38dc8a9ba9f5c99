"""What stays out of a mix although the request did not say so."""

from collections.abc import Iterator

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import DAY_SECONDS, Dataset
from tunehelm.catalog.kinds import Kind
from tunehelm.mixing.bans import banned
from tunehelm.mixing.method import Context

# A kind counts as asked for if it makes up this much of something that the request names.
ASKED_SHARE = 0.3
# "Just heard" is the last day, and the last hours of a history that ends earlier.
LAST_HOURS_SECONDS = 3 * 3600
_KIND_NAMES: dict[Kind, str] = {
    "seasonal": "not seasonal",
    "spoken": "not spoken word",
    "short": "not very short",
    "long": "not very long",
}


def never_wanted(data: Dataset, context: Context) -> Iterator[tuple[str, Bools]]:
    """Each filter's name, with the tracks that it keeps out."""
    if data.sounds is not None:
        yield "not silent or damaged", data.sounds.unfit
    if context.lately.withdrawn:
        withdrawn = np.zeros(len(data.catalog), bool)
        withdrawn[list(context.lately.withdrawn)] = True
        yield "available to play", withdrawn
    yield "not banned", banned(data.catalog, context.lately.bans)
    disliked = np.zeros(len(data.catalog), bool)
    for ratings in (data.ratings.by(context.listener), context.lately.ratings):
        disliked[ratings.tracks] = ratings.values <= -1
    yield "not disliked", disliked


def out_of_place(
    data: Dataset, included: list[Kind], named: list[Ints], passed: Bools
) -> Iterator[tuple[str, Bools]]:
    """The kinds that were not asked for, unless the other filters leave nothing else.

    named: the tracks of each thing that the request names, such as its seeds or a genre.
    """
    for kind, name in _KIND_NAMES.items():
        held = data.kinds[kind]
        asked = any(held[tracks].sum() > ASKED_SHARE * len(tracks) for tracks in named)
        if not (kind in included or asked) and (rest := passed & ~held).any():
            passed = rest
            yield f"{name}; --include {kind} lifts it", held


def last_heard(data: Dataset, context: Context) -> Floats:
    """For each track, when the listener last played any version of it; NaN if never."""
    heard, songs, fresh = data.heard, data.catalog.songs, context.lately.plays
    own = heard.span(context.listener)
    times = np.full(len(songs), np.nan)
    np.fmax.at(times, songs[heard.tracks.values[own]], heard.last_times[own])
    np.fmax.at(times, songs[fresh.tracks], fresh.times)
    return times.take(songs)


def just_heard(data: Dataset, context: Context, passed: Bools, wanted: int) -> Bools:
    """What was just played or skipped, as far as that leaves ample choice for `wanted` tracks."""
    times = last_heard(data, context)
    for skips in (data.skips.by(context.listener), context.lately.skips):
        np.fmax.at(times, skips.tracks, skips.times)
    since = min(context.time - DAY_SECONDS, np.fmax.reduce(times) - LAST_HOURS_SECONDS)
    tracks = np.flatnonzero(passed & (times > since))
    spare = (int(passed.sum()) - wanted) // 2
    held = np.zeros(len(passed), bool)
    held[tracks[np.argsort(-times[tracks])[: max(spare, 0)]]] = True
    return held
