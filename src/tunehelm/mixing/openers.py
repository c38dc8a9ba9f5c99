"""Tracks that stand in for a listener's taste, where a request has no seeds."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, draw
from tunehelm.catalog.dataset import NOBODY, Dataset, clock_hands, faded
from tunehelm.mixing.method import Context

# How many tracks stand in for an artist, a genre or a listener's taste.
HANDFUL = 5
# A session at this hour of day is e to twice this power likelier than one twelve hours away.
HOUR_PULL = 1.5
# Sessions fade faster than plays do, so that a mix follows where taste has moved.
SESSION_HASTE = 2


def from_listening(data: Dataset, asker: Context, rng: np.random.Generator) -> Ints:
    """A few tracks that this listener played or liked, and that go together."""
    listener, fresh = asker.listener, asker.lately.plays
    sequences = data.sequences.tracks
    own = (
        np.flatnonzero(data.sequences.listeners == listener)
        if listener != NOBODY
        else fresh.tracks[:0]
    )
    own = own[sequences.offsets[own + 1] > sequences.offsets[own]]
    # Each radio play opens a run of its own, and so counts for a fraction of one.
    sizes = np.append(
        np.minimum(sequences.offsets[own + 1] - sequences.offsets[own], HANDFUL),
        np.full(len(fresh.tracks), 1 / HANDFUL),
    )
    times = np.append(data.sequences.times[sequences.offsets[own]], fresh.times)
    tracks, fondness = _undated(data, asker)
    ages = times.max(initial=0) - times
    weights = sizes * faded(ages) ** SESSION_HASTE
    if not len(times) and not len(tracks):
        return np.zeros(0, np.int64)
    if rng.random() * (len(times) * HANDFUL**2 + fondness.sum()) < fondness.sum():
        return _around_a_favourite(data, tracks, fondness, rng)
    weights *= np.exp(HOUR_PULL * clock_hands(times) @ clock_hands(asker.time))
    (chosen,) = draw(np.arange(len(times)), weights, 1, rng)
    if chosen >= len(own):
        return fresh.tracks[: chosen - len(own) + 1][-HANDFUL:].astype(np.int64)
    session = sequences[own[chosen]]
    start = rng.integers(max(len(session) - HANDFUL, 0) + 1)
    return session[start : start + HANDFUL].astype(np.int64)


def _undated(data: Dataset, asker: Context) -> tuple[Ints, Floats]:
    """The tracks of their play counts and likes, each with a weight."""
    counts = data.play_counts
    own = counts.listeners == asker.listener
    ratings = [data.ratings.by(asker.listener), asker.lately.ratings]
    tracks = np.concatenate([counts.tracks[own], *(it.tracks for it in ratings)])
    weights = np.concatenate([counts.plays[own], *(it.values for it in ratings)])
    return tracks[weights > 0], weights[weights > 0]


def _around_a_favourite(
    data: Dataset, tracks: Ints, plays: Floats, rng: np.random.Generator
) -> Ints:
    """One much-played track, after others that share its artist or its first genre."""
    (favourite,) = draw(tracks, plays, 1, rng)
    akin = np.zeros(len(tracks), bool)
    for labels in (data.catalog.artists, data.catalog.genres):
        akin |= np.isin(labels.first[tracks], labels.of_track[favourite][:1])
    akin &= tracks != favourite
    return np.append(draw(tracks[akin], plays[akin], HANDFUL - 1, rng), favourite).astype(np.int64)
