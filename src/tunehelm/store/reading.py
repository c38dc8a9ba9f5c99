"""Reading the whole store as a Dataset.

Rows are ordered by what the sources called them, never by the store's own ids, so that the order
of imports leaves no trace.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from sqlalchemy import Connection, select, true

from tunehelm.catalog.arrays import Ints, Keys, Ragged, offsets_of, run_starts
from tunehelm.catalog.assembly import marks_of, public_ids, sequences_of
from tunehelm.catalog.batch import LIVE, TABLES, Playlists
from tunehelm.catalog.dataset import Dataset, Marks, PlayCounts
from tunehelm.catalog.listens import skip_weights
from tunehelm.catalog.mentions import Mention, track_of
from tunehelm.catalog.names import fold
from tunehelm.catalog.records import Track
from tunehelm.catalog.sessions import Albums, Sessions, cut_sessions
from tunehelm.catalog.tracks import Catalog
from tunehelm.matching.profiles import Rank, rank_of
from tunehelm.store.analyses import read_sounds
from tunehelm.store.bulk import rare_collections, read_numbers, read_rows
from tunehelm.store.hearing import Hearing, Known, read_hearings, rows_by_id
from tunehelm.store.mentions import read_mentions, read_sources
from tunehelm.store.schema import core as schema
from tunehelm.store.timbres import read_timbres


def read_revision(connection: Connection) -> str:
    return connection.execute(select(schema.state.c.revision)).scalar_one()


@rare_collections()
def read_dataset(connection: Connection) -> Dataset:
    known = Known.read(connection)
    tracks, track_rows, albums = read_tracks(connection, known.heads)
    songs = np.zeros(len(tracks), np.int32)
    songs[track_rows[known.heads > 0]] = known.songs[known.heads > 0]
    catalog = Catalog.of(tracks, songs)
    del tracks  # gigabytes, at a million tracks
    listeners = sorted(connection.execute(select(schema.listeners.c.name, schema.listeners.c.id)))
    listener_ids = [id_ for _, id_ in listeners]
    hearings = read_hearings(connection, listener_ids, known, track_rows)
    sessions, play_counts, skips = _learnable(hearings, albums)
    return Dataset(
        catalog,
        sequences_of(read_playlists(connection, track_rows), sessions),
        Keys.of([name for name, _ in listeners]),
        play_counts,
        skips,
        read_ratings(connection, rows_by_id(listener_ids), track_rows),
        read_sounds(connection, track_rows, catalog),
        read_timbres(connection, track_rows, len(catalog)),
    )


def read_tracks(connection: Connection, heads: Ints) -> tuple[list[Track], Ints, Albums]:
    """The tracks; and for each mention id, its row among them and its album."""
    said, source = read_mentions(connection, true()), read_sources(connection, true())
    albums = _albums(said, heads)
    track = schema.identities.c
    query = select(track.mention_id, track.track_id).where(track.mention_id == track.head_id)
    public = dict(read_rows(connection, query))
    ordered = sorted(said, key=lambda id_: _place(source[id_], said[id_].id))
    others = defaultdict(list)
    for id_ in sorted(
        (it for it in ordered if it not in public), key=lambda it: rank_of(source[it], said[it])
    ):
        others[heads[id_]].append(said.pop(id_))
    head_ids = [id_ for id_ in ordered if id_ in public]
    tracks = []
    for id_ in head_ids:
        own = rank_of(source[id_], said[id_]) == Rank.OWN
        tracks.append(track_of(public[id_], [said.pop(id_), *others.get(id_, ())], own=own))
    return tracks, rows_by_id(head_ids, len(heads))[heads], albums


def _albums(said: Mapping[int, Mention], heads: Ints) -> Albums:
    """A listen is on the album that its own source names, or else on its track's."""
    number_of = {"": 0}
    number = cache(lambda album: number_of.setdefault(fold(album), len(number_of)))
    numbers, places = np.zeros((2, len(heads)), np.int32)
    numbers[list(said)] = [number(mention.album) for mention in said.values()]
    places[list(said)] = [mention.place_on_album for mention in said.values()]
    numbers = np.where(numbers > 0, numbers, numbers[heads])
    return Albums(
        numbers, np.where((places == 0) & (numbers == numbers[heads]), places[heads], places)
    )


def _learnable(hearings: Iterable[Hearing], albums: Albums) -> tuple[Sessions, PlayCounts, Marks]:
    sessions, counts = [], []
    skips: list[tuple[Any, ...]] = []
    for listens, more_plays, more_skips in hearings:
        sessions.append(cut_sessions(listens.take(~listens.skipped), albums))
        counts.append((more_plays.listeners, more_plays.tracks, more_plays.values.astype("f4")))
        dated, undated = listens.take(listens.skipped), np.full(len(more_skips.values), np.nan)
        skips.append((dated.listeners, dated.tracks, skip_weights(listens), dated.times))
        skips.append((more_skips.listeners, more_skips.tracks, more_skips.values, undated))
    return Sessions(*_joined(sessions)), PlayCounts(*_joined(counts)), marks_of(*_joined(skips))


def _joined(parts: Iterable[tuple[Any, ...]]) -> list[Any]:
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def read_ratings(connection: Connection, listener_rows: Ints, track_rows: Ints) -> Marks:
    """The latest word on each track. What was said here outranks any import."""
    said = schema.ratings.c
    columns = said["listener_id", "mention_id", "rating", "rated_at"]
    query = select(*columns, schema.sources.c.name == LIVE).join_from(
        schema.ratings, schema.sources
    )
    whose, what, values, times, live = read_numbers(connection, query).T
    listeners, tracks = listener_rows[whose.astype("i4")], track_rows[what.astype("i4")]
    order = np.lexsort((values, -times, -live, tracks, listeners))
    order = order[run_starts(listeners[order], tracks[order])]
    times = np.where(live, times, np.nan)  # an import knows only when it arrived
    return marks_of(listeners[order], tracks[order], values[order], times[order])


def read_playlists(connection: Connection, track_rows: Ints) -> Playlists:
    query = select(schema.playlists, schema.sources.c.name.label("source")).join(schema.sources)
    rows = sorted(connection.execute(query), key=lambda row: _place(row.source, row.outside_id))
    sources = [row.source for row in rows]
    entries = np.frombuffer(b"".join(row.entries for row in rows), schema.ENTRY_TYPE)
    offsets = offsets_of([len(row.entries) // entries.itemsize for row in rows])
    return Playlists(
        public_ids([row.outside_id for row in rows], sources, [name == TABLES for name in sources]),
        [row.name or row.outside_id for row in rows],
        Ragged(offsets, track_rows[entries]),
        [row.ordered for row in rows],
    )


def _place(source: str, outside_id: str) -> tuple[bool, str, int, str]:
    """Sorts the user's own rows first, and "9" before "10"."""
    return source != TABLES, source, len(outside_id), outside_id
