"""The store's content as the rows of plain tables, with each track and each listen once."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.batch import Tallies
from tunehelm.catalog.formulas import guarded
from tunehelm.catalog.listens import History
from tunehelm.catalog.records import Standing, Track
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS, OWN_COLUMN
from tunehelm.store import bulk
from tunehelm.store.hearing import TIMED, Hearing, Known, read_hearings, rows_by_id
from tunehelm.store.reading import read_playlists, read_ratings, read_tracks
from tunehelm.store.schema import core as schema
from tunehelm.store.schema.access import own_entries, own_playlists

Rows = Iterable[Sequence[Any]]

HEADERS = {
    "tracks": "track_id title artist album genres path start_ms end_ms available heard_only "
    "mbid isrc spotify_id",
    "listens": "listener track_id time skipped ms_played shuffled",
    "play_counts": "listener track_id plays skips",
    "ratings": "listener track_id liking",
    "playlists": "playlist_id playlist_name position track_id in_order",
    "saved_playlists": "listener playlist_id playlist_name position track_id",
}
_ROLES = ("year", "duration_ms", "popularity", "label", *ACOUSTIC_COLUMNS)
_FLAGS = np.array(["false", "true"], object)


class Part(NamedTuple):
    """Some of a table's rows. Their text cannot be taken for a formula."""

    table: str
    rows: Rows


class Export:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._known = Known.read(connection)
        self._tracks, self._track_rows, _ = read_tracks(connection, self._known.heads)
        self._ids = np.array([guarded(track.id) for track in self._tracks], object)
        listeners = sorted(connection.execute(select(*schema.listeners.c["name", "id"])))
        self._listener_ids = [id_ for _, id_ in listeners]
        self._names = np.array([guarded(name) for name, _ in listeners], object)
        # Whether a column holds the ISRC or not, it has a place among the codes.
        names = {name for track in self._tracks for name in track.columns} - {"isrc"}
        self._columns = sorted(names, key=lambda name: (name not in _ROLES, name))

    def header(self, table: str) -> list[str]:
        columns = [name if name in _ROLES else OWN_COLUMN + name for name in self._columns]
        return HEADERS[table].split() + columns * (table == "tracks")

    def parts(self) -> Iterator[Part]:
        yield Part("tracks", self._track_table())
        yield Part("playlists", self._playlists())
        yield Part("saved_playlists", self._saved_playlists())
        yield Part("ratings", self._ratings())
        whose, known = self._listener_ids, self._known
        for hearing in read_hearings(self._connection, whose, known, self._track_rows):
            for block in bulk.blocks(range(len(hearing.listens.times)), bulk.BLOCK_ROWS):
                yield Part("listens", self._listens(hearing.listens.take(np.array(block))))
            yield Part("play_counts", self._counts(hearing))

    def _track_table(self) -> Rows:
        mbids, isrcs = self._codes("mbid"), self._codes("isrc")
        for row, track in enumerate(self._tracks):
            isrc = isrcs.get(row) or track.columns.get("isrc")
            codes = [mbids.get(row), isrc, track.spotify_id]
            cells = [*_described(track), *codes, *map(track.columns.get, self._columns)]
            yield list(map(guarded, cells))

    def _codes(self, kind: str) -> dict[int, str]:
        """By track. Of several, that of the mention which the track is named after."""
        code = schema.mentions.c[kind]
        query = select(schema.mentions.c.id, code).join(schema.identities).where(code != "")
        surest_last = query.order_by(schema.identities.c.basis.desc(), schema.mentions.c.id)
        rows = bulk.read_rows(self._connection, surest_last)
        return {int(self._track_rows[id_]): text for id_, text in rows}

    def _playlists(self) -> Rows:
        lists = read_playlists(self._connection, self._track_rows)
        for id_, name, tracks, ordered in zip(
            lists.ids, lists.names, lists.tracks, lists.ordered, strict=True
        ):
            heading = guarded(id_), guarded(name)
            for position, track in enumerate(self._ids[tracks], 1):
                yield *heading, position, track, _FLAGS[int(ordered)]

    def _saved_playlists(self) -> Rows:
        entry, owner = own_entries.c, schema.listeners.c.name
        query = select(
            owner, entry.playlist_id, own_playlists.c.name, entry.position + 1, entry.mention_id
        ).select_from(own_entries.join(own_playlists).join(schema.listeners))
        query = query.order_by(owner, entry.playlist_id, entry.position)
        for *heading, mention in bulk.read_rows(self._connection, query):
            yield *map(guarded, heading), self._ids[self._track_rows[mention]]

    def _ratings(self) -> Rows:
        marks = read_ratings(self._connection, rows_by_id(self._listener_ids), self._track_rows)
        return self._about(marks.listeners, marks.tracks, marks.values.astype(str))

    def _listens(self, listens: History) -> Rows:
        times = np.datetime_as_string(listens.times.astype("datetime64[s]"), timezone="UTC")
        ms_played = np.rint(1000 * listens.seconds.astype("f8")).astype("i8").astype(object)
        ms_played[listens.detail < TIMED] = None
        skipped, shuffled = (_FLAGS[it.astype(int)] for it in (listens.skipped, listens.shuffled))
        return self._about(listens.listeners, listens.tracks, times, skipped, ms_played, shuffled)

    def _counts(self, hearing: Hearing) -> Rows:
        """Totals, as players give them: they include the listens that have a time."""
        listens, plays, skips = hearing
        whose = np.concatenate([listens.listeners, plays.listeners, skips.listeners])
        tracks = np.concatenate([listens.tracks, plays.tracks, skips.tracks])
        played, skipped = (
            Tallies(whose, tracks, np.concatenate(values)).summed()
            for values in (
                (~listens.skipped, plays.values, 0 * skips.values),
                (listens.skipped, 0 * plays.values, skips.values),
            )
        )
        counts = played.values.astype("i8"), skipped.values.astype("i8")
        return self._about(played.listeners, played.tracks, *counts)

    def _about(self, listeners: Ints, tracks: Ints, *columns: Any) -> Rows:
        columns = self._names[listeners], self._ids[tracks], *columns
        return zip(*(column.tolist() for column in columns), strict=True)


def _described(track: Track) -> list[Any]:
    return [
        track.id,
        track.title,
        "; ".join(track.artists),
        track.album,
        "; ".join(track.genres),
        _path(track.path),
        track.start_ms or None,
        track.end_ms,
        "false" if track.standing == Standing.WITHDRAWN else None,
        "true" if track.standing in (Standing.HEARD, Standing.ARTIST) else None,
    ]


def _path(path: str) -> str:
    """A URI where a table could not hold the name as it is, such as one that is not UTF-8."""
    is_plain = path.isprintable() and path == path.strip()
    return path if is_plain or not Path(path).is_absolute() else Path(path).as_uri()
