"""What played before a mix, and when: the request's word, and the listener's logged plays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.catalog.listens import SAME_LISTEN_SECONDS
from tunehelm.catalog.tracks import Catalog
from tunehelm.errors import InputError
from tunehelm.mixing.day_schema import Played
from tunehelm.mixing.length import Durations
from tunehelm.mixing.method import Context

# A logged play that began this long before a rule's reach may still have ended within it.
LONGEST_TRACK_SECONDS = 4 * 3600


class Airing(NamedTuple):
    track: int
    start: float  # Unix seconds; NaN until it is laid on the clock


def plays_of(
    catalog: Catalog, played: Sequence[Played], now: float
) -> tuple[list[Airing], list[str]]:
    """The known tracks in playing order, and a note on the rest, such as adverts."""
    plays, unknown = [], []
    for it in played:
        start = it.starts_at.timestamp() if it.starts_at else np.nan
        if start > now + SAME_LISTEN_SECONDS:
            raise InputError(
                f"The played track {it.id!r} starts at {it.starts_at}, after the mix does. "
                "Give the mix's start as now, and check the time zones."
            )
        if (track := catalog.ids.find(it.id)) is None:
            unknown.append(it.id)
        else:
            plays.append(Airing(track, start))
    if all(it.starts_at for it in played):
        plays.sort(key=lambda play: play.start)
    note = f"Played tracks that the library lacks count for no rule: {len(unknown):,}, such as "
    return plays, [f"{note}{unknown[0]!r}."] if unknown else []


def on_clock(plays: Sequence[Airing], now: float, durations: Durations) -> list[Airing]:
    """A play with no time ends as the next one begins."""
    timed = []
    for track, start in reversed(plays):
        now = now - durations.of_one(track) if np.isnan(start) else start
        timed.append(Airing(track, now))
    return timed[::-1]


def logged_plays(data: Dataset, context: Context, reach_seconds: float) -> list[Airing]:
    """The listener's plays before the mix. The store has those that are newer than the model."""
    since = context.time - reach_seconds - LONGEST_TRACK_SECONDS
    if context.lately.logged:
        marks = context.lately.logged(since, context.time)
        tracks, times = marks.tracks, marks.times
    else:
        tracks, times = _sessions_of(data, context.listener)
    near = (times >= since) & (times < context.time)
    return list(map(Airing, tracks[near].tolist(), times[near].tolist()))


def once_each(
    told: list[Airing], logged: list[Airing], songs: Ints, durations: Durations
) -> list[Airing]:
    """Less each logged play that the request, or another source, tells of too."""
    plays = list(told)
    for play in logged:
        reach = durations.of_one(play.track) + SAME_LISTEN_SECONDS
        starts = (it.start for it in plays if songs[it.track] == songs[play.track])
        if all(abs(start - play.start) > reach for start in starts):
            plays.append(play)
    return plays


def _sessions_of(data: Dataset, listener: int) -> tuple[Ints, Floats]:
    sequences = data.sequences
    own = np.flatnonzero((sequences.listeners == listener) & (listener != NOBODY))
    places, _ = sequences.tracks.locate(own)
    return sequences.tracks.values[places], sequences.times[places]
