"""From playlists and listens to the Dataset that methods learn from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints, Keys, Ragged, Texts
from tunehelm.catalog.batch import Playlists, Tallies
from tunehelm.catalog.dataset import NOBODY, Dataset, PlayCounts, Sequences
from tunehelm.catalog.tracks import Catalog

# A longer silence, from the start of one listen to the start of the next, ends a session.
SESSION_GAP_SECONDS = 30 * 60


@dataclass(frozen=True)
class History:
    """Every source's listens, in any order. One listen may be here once for each source."""

    listeners: Ints
    tracks: Ints
    times: Ints  # Unix seconds
    turns: Ints  # the order of listens that share a time
    skipped: Bools


def assemble(
    catalog: Catalog,
    playlists: Playlists,
    listeners: Sequence[str],
    history: History,
    play_counts: Tallies,
) -> Dataset:
    sequences = _sequences(playlists, history)
    return Dataset(catalog, sequences, Keys.of(listeners), _largest_counts(play_counts))


def public_ids(ids: Sequence[str], sources: Sequence[str], claims: Sequence[int]) -> list[str]:
    """Make the ids of several sources distinct.

    An id stays as it is for the one source with the strongest claim to it. Any other source's,
    or every source's after a tie, becomes "source:id".
    """
    if len(set(ids)) == len(ids):
        return list(ids)
    strongest: dict[str, int] = {}
    for id_, claim in zip(ids, claims, strict=True):
        strongest[id_] = max(claim, strongest.get(id_, claim))
    claimants = Counter(zip(ids, claims, strict=True))
    public = []
    for id_, source, claim in zip(ids, sources, claims, strict=True):
        if claim < strongest[id_] or claimants[id_, claim] > 1:
            id_ = f"{source}:{id_}"
            while id_ in strongest:
                id_ += "'"
        public.append(id_)
    return public


def run_starts(*columns: Ints) -> Bools:
    """Whether each row differs from the row before it."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def _sequences(playlists: Playlists, history: History) -> Sequences:
    plays = _plays_in_order(history)
    listeners, times = history.listeners[plays], history.times[plays]
    opens = run_starts(listeners)
    opens[1:] |= np.diff(times) > SESSION_GAP_SECONDS
    starts = np.flatnonzero(opens)
    listed = playlists.tracks
    ends = np.append(starts, len(plays))[1:] + len(listed.values)
    tracks = Ragged(
        np.concatenate([listed.offsets, ends]),
        np.concatenate([listed.values, history.tracks[plays]], dtype=np.int32),
    )
    unnamed = [""] * len(starts)
    return Sequences(
        tracks,
        times=np.concatenate([np.full(len(listed.values), np.nan), times]),
        ordered=np.concatenate([np.array(playlists.ordered, bool), np.ones(len(starts), bool)]),
        listeners=np.concatenate([np.full(len(listed), NOBODY), listeners[starts]], dtype=np.int32),
        ids=Texts.of([*playlists.ids, *unnamed]),
        names=Texts.of([*playlists.names, *unnamed]),
    )


def _plays_in_order(history: History) -> Ints:
    """Where the plays are, each once. A listen is a skip if any source says so."""
    listeners, times, tracks = history.listeners, history.times, history.tracks
    order = np.lexsort((history.turns, ~history.skipped, tracks, times, listeners))
    order = order[run_starts(listeners[order], times[order], tracks[order])]
    order = order[~history.skipped[order]]
    return order[np.lexsort((history.turns[order], times[order], listeners[order]))]


def _largest_counts(counts: Tallies) -> PlayCounts:
    """Two sources that count one listener's plays of a track count the same plays."""
    order = np.lexsort((-counts.values, counts.tracks, counts.listeners))
    order = order[run_starts(counts.listeners[order], counts.tracks[order])]
    order = order[counts.values[order] > 0]
    return PlayCounts(
        counts.listeners[order].astype(np.int32),
        counts.tracks[order].astype(np.int32),
        counts.values[order].astype(np.float32),
    )
