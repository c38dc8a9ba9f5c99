"""From playlists and listens to the parts of a Dataset."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, Texts, offsets_of
from tunehelm.catalog.batch import Playlists
from tunehelm.catalog.dataset import NOBODY, Marks, Sequences
from tunehelm.catalog.sessions import Sessions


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


def sequences_of(playlists: Playlists, sessions: Sessions) -> Sequences:
    listed, unnamed = playlists.tracks, [""] * len(sessions.lengths)
    tracks = Ragged(
        offsets_of(np.concatenate([listed.lengths, sessions.lengths])),
        np.concatenate([listed.values, sessions.tracks], dtype=np.int32),
    )
    return Sequences(
        tracks,
        times=np.concatenate([np.full(len(listed.values), np.nan), sessions.times]),
        ordered=np.concatenate([np.array(playlists.ordered, bool), sessions.ordered]),
        listeners=np.concatenate([np.full(len(listed), NOBODY), sessions.listeners], dtype="i4"),
        ids=Texts.of([*playlists.ids, *unnamed]),
        names=Texts.of([*playlists.names, *unnamed]),
    )


def marks_of(listeners: Ints, tracks: Ints, values: Floats, times: Floats) -> Marks:
    order = np.lexsort((tracks, times, listeners))
    return Marks(listeners[order], tracks[order], values[order].astype(np.float32), times[order])
