"""From what several sources logged to what a listener did: each listen once."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, order_by, run_starts
from tunehelm.catalog.batch import SKIP_UNDER_MS, Tallies

# Two sources' clocks, and their ideas of when a track starts, differ by up to this.
SAME_LISTEN_SECONDS = 120
_LATE_SECONDS = 30  # by which a stamp may follow the end of its track
MINUTE = 60


@dataclass(frozen=True)
class History:
    """Listens, as columns."""

    listeners: Ints
    mentions: Ints
    tracks: Ints
    songs: Ints
    tellers: Ints  # who logged it. One teller logs a listen once
    times: Ints  # Unix seconds
    turns: Ints  # the order of listens that share a time
    skipped: Bools
    shuffled: Bools
    seconds: Floats  # heard, or else the track's length, or else 0
    detail: Ints  # how much the teller knew of it
    slack: Ints  # the seconds by which another export from this teller may date it later

    def take(self, rows: Ints | Bools) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))


def each_once(history: History) -> History:
    """The listens in order of listener and time, less those that repeat another's telling.

    They are compared by song, since two sources may have led to two copies of it.
    """
    order = order_by(history.listeners, history.songs, history.times)
    apart = run_starts(history.listeners[order], history.songs[order])
    # One source may stamp the start and the other the end.
    lengths = np.maximum.reduceat(history.seconds[order], np.flatnonzero(apart))
    reach = np.maximum(SAME_LISTEN_SECONDS, lengths + _LATE_SECONDS)[apart.cumsum() - 1]
    apart[1:] |= np.diff(history.times[order]) > reach[1:]
    crowded = ~(apart & np.append(apart[1:], True))
    rows, bouts = order[crowded], apart.cumsum()[crowded]
    kept = np.append(order[~crowded], rows[_best_telling(history.take(rows), bouts)])
    keys = history.listeners, history.times, history.turns, history.tracks
    return history.take(kept[order_by(*(key[kept] for key in keys))])


def _best_telling(history: History, bouts: Ints) -> Ints:
    """For each bout of one song, the rows of the teller who saw the most of it.

    So a song on repeat keeps all its plays, however the tellers' times interleave.
    """
    rows = _without_echoes(history, bouts)
    starts = np.flatnonzero(run_starts(bouts[rows], history.tellers[rows]))
    sizes, firsts = np.diff(starts, append=len(rows)), rows[starts]
    ranked = np.lexsort((history.tellers[firsts], -history.detail[firsts], -sizes, bouts[firsts]))
    best = np.zeros(len(starts), bool)
    best[ranked[run_starts(bouts[firsts][ranked])]] = True
    return rows[best.repeat(sizes)]


def _without_echoes(history: History, bouts: Ints) -> Ints:
    """The rows by bout and teller, less what one teller said twice, as two exports do."""
    keys = (history.tracks, -history.detail, ~history.skipped, history.times, history.tellers)
    rows = np.lexsort((*keys, bouts))
    rows = rows[run_starts(bouts[rows], history.tellers[rows], history.times[rows])]
    alike = ~run_starts(bouts[rows], history.tellers[rows], history.seconds[rows])[1:]
    kept = np.ones(len(rows), bool)
    kept[:-1] = ~alike | (np.diff(history.times[rows]) >= history.slack[rows][:-1])
    return rows[kept]


def skip_weights(history: History) -> Floats:
    """For each skip, its share of a run of rapid skips: someone hunting dislikes none of them."""
    gaps, heard = np.diff(history.times), history.seconds[:-1]
    brief = SKIP_UNDER_MS / 1000
    rapid = (gaps <= brief) | ((heard > 0) & (heard < brief) & (gaps <= brief + MINUTE))
    opens = run_starts(history.listeners, history.skipped)
    opens[1:] |= ~rapid
    runs = opens.cumsum()[history.skipped]
    return (1 / np.bincount(runs)[runs]).astype(np.float32)


def beyond(counts: Tallies, tellers: Ints, listeners: Ints, tracks: Ints) -> Tallies:
    """What the largest teller's count of each track adds to the dated events given."""
    if not len(counts.tracks):
        return counts
    pairs = counts.listeners.astype(np.int64) << 32 | counts.tracks
    order = order_by(pairs, tellers)
    starts = np.flatnonzero(run_starts(pairs[order], tellers[order]))
    pairs, sums = pairs[order][starts], np.add.reduceat(counts.values[order], starts)
    starts = np.flatnonzero(run_starts(pairs))
    pairs, largest = pairs[starts], np.maximum.reduceat(sums, starts)
    dated = np.sort(listeners.astype(np.int64) << 32 | tracks)
    rest = largest - (dated.searchsorted(pairs, "right") - dated.searchsorted(pairs))
    pairs = pairs[rest > 0]
    return Tallies((pairs >> 32).astype("i4"), (pairs & 0xFFFFFFFF).astype("i4"), rest[rest > 0])
