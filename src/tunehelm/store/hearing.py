"""Reading what listeners did, with each listen counted once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from sqlalchemy import Connection, Table, select, union_all

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.batch import LIVE, TABLES, Outcome, Tallies
from tunehelm.catalog.listens import MINUTE, History, beyond, each_once
from tunehelm.catalog.records import Standing
from tunehelm.store import bulk
from tunehelm.store.schema import core as schema

# Their histories are in memory together.
LISTENERS_AT_ONCE = 200
# A listen has at least this `detail` if its source said how much of it was heard.
TIMED = 8


@dataclass(frozen=True)
class Known:
    """What is known of each mention, by its id."""

    heads: Ints
    playable: Bools
    songs: Ints
    seconds: Floats
    has_id: Bools
    has_album: Bools

    @classmethod
    def read(cls, connection: Connection, listener_ids: Sequence[int] | None = None) -> Self:
        """listener_ids: if given, only what they have played or skipped is sure to be there."""
        track, said = schema.identities.c, schema.mentions.c
        query = select(
            said.id,
            track.head_id,
            track.standing == int(Standing.PLAYABLE),
            track.song,
            track.length_ms,
            said.has_id,
            said.album != "",
        ).join_from(schema.mentions, schema.identities)
        if listener_ids is not None and len(listener_ids) <= LISTENERS_AT_ONCE:
            tables = schema.listens, schema.play_counts, schema.skip_counts
            theirs = (
                select(it.c.mention_id).where(it.c.listener_id.in_(listener_ids)) for it in tables
            )
            query = query.where(said.id.in_(union_all(*theirs)))
        rows = bulk.read_numbers(connection, query)
        by_id = np.zeros((int(rows[:, :2].max(initial=0)) + 1, rows.shape[1]))
        by_id[rows[:, 1].astype(np.int32), 2] = rows[:, 2]  # a head may be no row
        by_id[rows[:, 0].astype(np.int32)] = rows
        _, heads, playable, songs, length_ms, has_id, has_album = by_id.T
        numbers = np.unique(songs, return_inverse=True)[1].astype(np.int32)
        seconds = (length_ms / 1000).astype(np.float32)
        return cls(
            heads.astype(np.int32), playable > 0, numbers, seconds, has_id > 0, has_album > 0
        )


class Hearing(NamedTuple):
    listens: History
    # Counts, less the listens that they include.
    more_plays: Tallies
    more_skips: Tallies


def read_hearings(
    connection: Connection, listener_ids: Sequence[int], known: Known, track_of: Ints
) -> Iterator[Hearing]:
    """A few listeners at a time, and at least one part. A listener is a place in `listener_ids`.

    track_of: the number to give the track of each mention id.
    """
    reader = _Reader(connection, listener_ids, known, track_of)
    for block in list(bulk.blocks(listener_ids, LISTENERS_AT_ONCE)) or [[]]:
        listens = each_once(reader.listens(block))
        yield Hearing(
            listens,
            reader.beyond(schema.play_counts, block, listens, ~listens.skipped),
            reader.beyond(schema.skip_counts, block, listens, listens.skipped),
        )


def rows_by_id(ids: Sequence[int], largest: int = 0) -> Ints:
    rows = np.zeros(max([largest, *ids]) + 1, np.int32)
    rows[np.array(ids, np.int32)] = np.arange(len(ids))
    return rows


class _Reader:
    def __init__(
        self, connection: Connection, listener_ids: Sequence[int], known: Known, track_of: Ints
    ) -> None:
        self._connection, self._known, self._track_of = connection, known, track_of
        self._listener_rows = rows_by_id(listener_ids)
        sources = sorted(connection.execute(select(schema.sources.c.name, schema.sources.c.id)))
        self._source_rows = rows_by_id([id_ for _, id_ in sources])
        id_of = {row.name: row.id for row in sources}
        self._tables, self._live = id_of.get(TABLES, -1), id_of.get(LIVE, -1)

    def listens(self, listener_ids: Sequence[int]) -> History:
        said, known = schema.listens.c, self._known
        query = select(schema.listens).where(said.listener_id.in_(listener_ids))
        columns = np.fmax(bulk.read_numbers(self._connection, query).T, -1).astype("i8")  # for NaN
        whose, times, mentions, sources, turns, outcomes, ms_played, shuffled = columns
        timed = ms_played >= 0
        detail = TIMED * timed + 4 * (shuffled >= 0) + 2 * (outcomes >= 0)
        detail += known.has_album[mentions]
        # Some exports cut times to the minute. No track starts again while it is still playing.
        slack = np.where(
            timed, np.minimum(ms_played // 1000, MINUTE), MINUTE * (times % MINUTE == 0)
        )
        slack[np.isin(sources, [self._tables, self._live])] = 0
        return History(
            listeners=self._listener_rows[whose],
            mentions=mentions.astype(np.int32),
            tracks=self._track_of[mentions],
            songs=known.songs[mentions],
            tellers=self._tellers(sources, mentions),
            times=times.copy(),
            turns=turns.astype(np.int32),
            skipped=outcomes == Outcome.SKIPPED,
            shuffled=shuffled > 0,
            seconds=np.where(timed, ms_played / 1000, known.seconds[mentions]).astype(np.float32),
            detail=detail.astype(np.int8),
            slack=slack.astype(np.int8),
        )

    def beyond(self, table: Table, ids: Sequence[int], listens: History, dated: Bools) -> Tallies:
        rows = bulk.read_numbers(
            self._connection, select(table).where(table.c.listener_id.in_(ids))
        )
        whose, mentions, sources = rows[:, :3].T.astype(np.int32)
        counts = Tallies(self._listener_rows[whose], self._track_of[mentions], rows[:, 3])
        tellers = self._tellers(sources, mentions)
        return beyond(counts, tellers, listens.listeners[dated], listens.tracks[dated])

    def _tellers(self, sources: Ints, mentions: Ints) -> Ints:
        """All tables share a source, but one with ids and one with names are surely two logs."""
        by_names = (sources == self._tables) & ~self._known.has_id[mentions]
        return 2 * self._source_rows[sources] + by_names
