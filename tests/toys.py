"""Small datasets, written out by track id."""

from dataclasses import replace

import numpy as np

from tunehelm.catalog.arrays import Keys, Ragged, Texts
from tunehelm.catalog.dataset import NOBODY, Dataset, PlayCounts, Sequences
from tunehelm.catalog.records import Standing, Track
from tunehelm.catalog.tracks import Catalog

NOW = 1_700_000_000.0
DAY = 86_400.0
TRACK_SECONDS = 200.0


def track(
    id, artists=(), title=None, *, album="", genres=(), path="", standing=Standing.LISTED, **columns
):
    """A track, whose title is made from its id unless given. `artists` may be one name."""
    artists = (artists,) if isinstance(artists, str) else tuple(artists)
    title = f"Song {id}" if title is None else title
    return Track(id, title, artists, album, tuple(genres), path, standing, columns)


def tracks_by(**counts):
    """`tracks_by(a=2, b=1)` is a0 and a1 by the artist "a", and b0 by "b"."""
    return [track(f"{name}{n}", name) for name, count in counts.items() for n in range(count)]


def dataset(tracks, playlists=(), *, sessions=(), plays=None, ordered=True):
    """A dataset from tracks and lists of their ids.

    playlists: lists of ids, or {name: ids}. Their own ids are p0, p1 and so on.
    sessions: (listener, start time, ids). plays: {listener: {id: count}}.
    """
    plays = plays or {}
    if not isinstance(playlists, dict):
        playlists = {f"List {number}": ids for number, ids in enumerate(playlists)}
    rows = {track.id: row for row, track in enumerate(tracks)}
    listeners = sorted({name for name, _, _ in sessions} | set(plays))
    lists = [*playlists.values(), *(ids for _, _, ids in sessions)]
    starts = [np.nan] * len(playlists) + [start for _, start, _ in sessions]
    whose = [NOBODY] * len(playlists) + [listeners.index(name) for name, _, _ in sessions]
    times = [
        start + TRACK_SECONDS * place
        for start, ids in zip(starts, lists, strict=True)
        for place in range(len(ids))
    ]
    sequences = Sequences(
        tracks=Ragged.of([[rows[id] for id in ids] for ids in lists]),
        times=np.array(times, float),
        ordered=np.array([ordered] * len(playlists) + [True] * len(sessions), bool),
        listeners=np.array(whose, np.int32),
        ids=Texts.of([f"p{number}" for number in range(len(playlists))] + [""] * len(sessions)),
        names=Texts.of([*playlists] + [""] * len(sessions)),
    )
    counts = [
        (listeners.index(name), rows[id], count)
        for name, counted in plays.items()
        for id, count in counted.items()
    ]
    who, what, how_often = np.array(counts, np.int32).reshape(-1, 3).T.copy()
    play_counts = PlayCounts(who, what, how_often.astype(np.float32))
    return Dataset(Catalog.of(tracks), sequences, Keys.of(listeners), play_counts)


def ring(size=30, *, playlists=60, length=8, seed=0):
    """A planted pattern: in every playlist, t<n> is followed by t<n+1>, round a ring."""
    starts = np.random.default_rng(seed).integers(size, size=playlists)
    data = dataset([track(f"t{n}", f"Artist {n}") for n in range(size)])
    rows = [(start + np.arange(length)) % size for start in starts]
    return replace(data, sequences=Sequences.playlists(rows))


def ids_of(mix):
    return [pick.id for pick in mix.tracks]
