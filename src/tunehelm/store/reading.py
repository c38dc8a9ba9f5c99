"""Reading the whole store as a Dataset.

Rows are ordered by what the sources called them, never by the store's own ids, so that the order
of imports leaves no trace.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection, delete, func, insert, select, true

from tunehelm.catalog.arrays import Floats, Ints, Ragged, offsets_of
from tunehelm.catalog.assembly import History, assemble, public_ids, run_starts
from tunehelm.catalog.batch import LIVE, TABLES, Outcome, Playlists, Tallies
from tunehelm.catalog.dataset import Dataset, Marks
from tunehelm.catalog.records import Standing, Track
from tunehelm.catalog.tracks import Catalog
from tunehelm.store.bulk import execute_each, read_numbers
from tunehelm.store.mentions import read_mentions
from tunehelm.store.schema import core as schema


def read_revision(connection: Connection) -> str:
    return connection.execute(select(schema.state.c.revision)).scalar_one()


def read_dataset(connection: Connection) -> Dataset:
    tracks, track_rows = _read_tracks(connection)
    catalog = Catalog.of(tracks)
    del tracks  # gigabytes, at a million tracks
    listeners = sorted(connection.execute(select(schema.listeners.c.name, schema.listeners.c.id)))
    listener_rows = _rows_by_id([id_ for _, id_ in listeners])
    history = _read_history(connection, listener_rows, track_rows)
    data = assemble(
        catalog,
        _read_playlists(connection, track_rows),
        [name for name, _ in listeners],
        history,
        _read_play_counts(connection, listener_rows, track_rows),
    )
    counted = read_numbers(connection, select(schema.skip_counts))
    skipped = history.skipped
    skips = _marks(
        np.append(history.listeners[skipped], listener_rows[counted[:, 0].astype("i4")]),
        np.append(history.tracks[skipped], track_rows[counted[:, 1].astype("i4")]),
        np.append(np.ones(skipped.sum()), counted[:, 3]),
        np.append(history.times[skipped], np.full(len(counted), np.nan)),
    )
    return replace(data, skips=skips, ratings=_read_ratings(connection, listener_rows, track_rows))


def write_identities(connection: Connection) -> None:
    tracks, rows = _read_tracks(connection)
    target = {row.mention_id: row.target_id for row in connection.execute(select(schema.links))}
    connection.execute(delete(schema.identities))
    new = [
        {
            "mention_id": id_,
            "track_id": tracks[rows[id_]].id,
            "head_id": target.get(id_, id_),
            "basis": "",
        }
        for id_ in connection.scalars(select(schema.mentions.c.id))
    ]
    execute_each(connection, insert(schema.identities), new)


def _marks(listeners: Ints, tracks: Ints, values: Floats, times: Floats) -> Marks:
    order = np.lexsort((tracks, times, listeners))
    return Marks(listeners[order], tracks[order], values[order].astype("f4"), times[order])


def _read_ratings(connection: Connection, listener_rows: Ints, track_rows: Ints) -> Marks:
    said = schema.ratings.c
    query = select(
        said.listener_id, said.mention_id, said.rating, said.rated_at, schema.sources.c.name == LIVE
    ).join_from(schema.ratings, schema.sources)
    whose, what, values, times, live = read_numbers(connection, query).T
    listeners, tracks = listener_rows[whose.astype("i4")], track_rows[what.astype("i4")]
    order = np.lexsort((values, -times, -live, tracks, listeners))
    order = order[run_starts(listeners[order], tracks[order])]
    return _marks(
        listeners[order], tracks[order], values[order], np.where(live, times, np.nan)[order]
    )


def _read_tracks(connection: Connection) -> tuple[list[Track], Ints]:
    """The tracks, and the row among them of each mention id."""
    said = read_mentions(connection, true())
    query = select(schema.mentions.c.id, schema.sources.c.name).join(schema.sources)
    source = {row.id: row.name for row in connection.execute(query)}
    target = {row.mention_id: row.target_id for row in connection.execute(select(schema.links))}
    ordered = sorted(said, key=lambda id_: _place(source[id_], said[id_].id))
    for id_ in ordered:
        if id_ in target:
            said[target[id_]] = said[target[id_]].filled_from(said[id_])
    own = [id_ for id_ in ordered if id_ not in target]
    # A named track has a better claim to its id than a placeholder; then the user's own does.
    claims = [2 * (said[id_].standing >= Standing.HEARD) + (source[id_] == TABLES) for id_ in own]
    public = public_ids([said[id_].id for id_ in own], [source[id_] for id_ in own], claims)
    rows = _rows_by_id(own, max(said, default=0))
    rows[list(target)] = rows[list(target.values())]
    return [said.pop(id_).as_track(name) for id_, name in zip(own, public, strict=True)], rows


def _read_playlists(connection: Connection, track_rows: Ints) -> Playlists:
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


def _read_history(connection: Connection, listener_rows: Ints, track_rows: Ints) -> History:
    listens = schema.listens.c
    outcome = func.coalesce(listens.outcome, int(Outcome.PLAYED))
    query = select(listens.listener_id, listens.mention_id, listens.time, listens.turn, outcome)
    listeners, mentions, times, turns, outcomes = read_numbers(connection, query).T
    return History(
        listener_rows[listeners.astype(np.int32)],
        track_rows[mentions.astype(np.int32)],
        times.astype(np.int64),
        turns.astype(np.int32),
        outcomes == Outcome.SKIPPED,
    )


def _read_play_counts(connection: Connection, listener_rows: Ints, track_rows: Ints) -> Tallies:
    counts = schema.play_counts.c
    query = select(counts.listener_id, counts.mention_id, counts.plays)
    listeners, mentions, plays = read_numbers(connection, query).T
    return Tallies(listener_rows[listeners.astype("i4")], track_rows[mentions.astype("i4")], plays)


def _place(source: str, outside_id: str) -> tuple[bool, str, int, str]:
    """Sorts the user's own rows first, and "9" before "10"."""
    return source != TABLES, source, len(outside_id), outside_id


def _rows_by_id(ids: Sequence[int], largest: int = 0) -> Ints:
    rows = np.zeros(max([largest, *ids]) + 1, np.int32)
    rows[np.array(ids, np.int32)] = np.arange(len(ids))
    return rows
