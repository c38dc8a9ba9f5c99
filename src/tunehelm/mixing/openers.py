"""Tracks that stand in for a listener's taste, where a request has no seeds."""

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints, draw
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.mixing.method import Context

# How many tracks stand in for an artist, a genre or a listener's taste.
HANDFUL = 5
# A track that is played twice as much these days is 2 to this power likelier to stand in.
FOCUS = 3


def from_listening(data: Dataset, asker: Context, rng: np.random.Generator) -> Ints:
    """One of the listener's present favourites, after a few others that go with it."""
    person = asker.person_in(data)
    if person is None or not person.lasting.any():
        return np.zeros(0, np.int64)
    liked = person.lasting[:-1] > 0
    tracks = person.tracks[liked]
    weights = person.lasting[:-1][liked] * np.exp(person.leanings[tracks])
    weights **= FOCUS if person.is_dated else 1
    (favourite,) = draw(tracks, weights, 1, rng)
    company = _heard_with(data, asker.listener, favourite, tracks)
    if not company.any():
        company = _akin(data, favourite, tracks)
    others = draw(tracks[company], weights[company], HANDFUL - 1, rng)
    return np.append(others, favourite).astype(np.int64)


def _heard_with(data: Dataset, listener: int, favourite: int, tracks: Ints) -> Bools:
    """Which other tracks were in the listener's latest session that had this one."""
    sequences = data.sequences
    own = np.flatnonzero((sequences.listeners == listener) & (listener != NOBODY))
    entries, lengths = sequences.tracks.locate(own)
    is_it = sequences.tracks.values[entries] == favourite
    if not is_it.any():
        return np.zeros(len(tracks), bool)
    latest = own.repeat(lengths)[is_it][sequences.times[entries[is_it]].argmax()]
    return np.isin(tracks, data.stand_ins[sequences.tracks[latest]]) & (tracks != favourite)


def _akin(data: Dataset, favourite: int, tracks: Ints) -> Bools:
    """Which other tracks share its artist or its first genre."""
    akin = np.zeros(len(tracks), bool)
    for labels in (data.catalog.artists, data.catalog.genres):
        akin |= np.isin(labels.first[tracks], labels.of_track[favourite][:1])
    return akin & (tracks != favourite)
