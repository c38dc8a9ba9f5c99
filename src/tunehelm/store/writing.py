"""Writing batches within one transaction."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import uuid4

import numpy as np
from sqlalchemy import Connection, Table, create_engine, insert, select, update

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.batch import Batch, Count
from tunehelm.catalog.records import Standing
from tunehelm.store import bulk
from tunehelm.store.changes import Changes
from tunehelm.store.history import merge_rows, turns
from tunehelm.store.linking import Linker
from tunehelm.store.mentions import merge_mentions
from tunehelm.store.playlists import merge_playlists
from tunehelm.store.schema import all_tables
from tunehelm.store.schema import core as schema
from tunehelm.store.timbres import merge_timbres
from tunehelm.store.totals import forget_totals


@dataclass(frozen=True)
class Written:
    counts: dict[str, Count]
    mention_ids: Ints  # the store's id for each of the batch's mentions
    placeholders: list[int]  # those of them that have no names yet
    repeated_listens: int


class Writer:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.changes = Changes()
        self.linker = Linker(connection)

    def write(self, batch: Batch) -> Written:
        if not batch.mentions and not batch.playlists:
            return Written({}, np.zeros(0, np.int32), [], 0)
        source = int(self._ids(schema.sources, [batch.source])[0])
        tracks, mention_ids, placeholders = self._write_mentions(batch, source)
        artists = any(mention.standing == Standing.ARTIST for mention in batch.mentions)
        counts = {"artists" if artists else "tracks": tracks}
        if batch.playlists:
            name = batch.playlists.owner
            owner = int(self._ids(schema.listeners, [name])[0]) if name else None
            counts |= merge_playlists(
                self.connection, source, batch.playlists, owner, mention_ids, self.changes
            )
        if batch.timbres is not None:
            counts["timbres"] = merge_timbres(
                self.connection, mention_ids, batch.timbres, self.changes
            )
        counts |= self._write_history(batch, source, mention_ids)
        repeated = 0
        if batch.listens:
            kept = counts["listens"]
            repeated = len(batch.listens.times) - kept.added - kept.updated - kept.known
        said = {kind: count for kind, count in counts.items() if count != Count()}
        return Written(said, mention_ids, placeholders, repeated)

    def placeholders(self) -> set[int]:
        """The ids of the mentions that have no names."""
        unnamed = schema.mentions.c.standing == int(Standing.PLACEHOLDER)
        return set(self.connection.scalars(select(schema.mentions.c.id).where(unnamed)))

    def any_fully_named(self, mention_ids: Ints) -> bool:
        said = schema.mentions.c
        query = select(said.id).where(said.name_key.is_not(None)).limit(1)
        blocks = bulk.blocks(mention_ids.tolist())
        return any(self.connection.scalar(query.where(said.id.in_(block))) for block in blocks)

    def _write_mentions(self, batch: Batch, source: int) -> tuple[Count, Ints, list[int]]:
        count, ids, placeholders = Count(), [], []
        for block in bulk.blocks(batch.mentions):
            merged = merge_mentions(self.connection, source, block, count, self.changes)
            self.linker.note(batch.source, merged.added, merged.updated)
            ids += merged.ids
            placeholders += merged.placeholders
        return count, np.array(ids, np.int32), placeholders

    def _write_history(self, batch: Batch, source: int, mention_ids: Ints) -> dict[str, Count]:
        listener_ids = self._ids(schema.listeners, batch.listeners)
        counts = {}
        if listens := batch.listens:
            whose = listener_ids[listens.listeners]
            columns = [
                whose,
                np.floor(listens.times),
                mention_ids[listens.tracks],
                np.broadcast_to(source, len(whose)),
                turns(whose, listens.times),
                listens.outcomes,
                np.round(listens.ms_played),
                np.broadcast_to(np.nan, len(whose))
                if listens.shuffled is None
                else listens.shuffled,
            ]
            counts["listens"] = merge_rows(self.connection, schema.listens, columns, self.changes)
        for kind, table, tallies in (
            ("play counts", schema.play_counts, batch.play_counts),
            ("skip counts", schema.skip_counts, batch.skip_counts),
            ("ratings", schema.ratings, batch.ratings),
        ):
            if tallies:
                whose, tracks = listener_ids[tallies.listeners], mention_ids[tallies.tracks]
                columns = [whose, tracks, np.broadcast_to(source, len(whose)), tallies.values]
                if table is schema.ratings:
                    columns.append(np.broadcast_to(time.time(), len(whose)))
                counts[kind] = merge_rows(self.connection, table, columns, self.changes)
        if any(count.added or count.updated for count in counts.values()):
            forget_totals(self.connection, listener_ids.tolist())
        return counts

    def _ids(self, table: Table, names: Sequence[str]) -> Ints:
        """The id of each name, which is added if it is new."""
        ids: dict[str, int] = {}
        for block in bulk.blocks(names):
            query = select(table.c.name, table.c.id).where(table.c.name.in_(block))
            ids.update((row.name, row.id) for row in self.connection.execute(query))
        missing = dict.fromkeys(name for name in names if name not in ids)
        new = {name: id_ for id_, name in enumerate(missing, bulk.next_id(self.connection, table))}
        rows = [{"id": id_, "name": name} for name, id_ in new.items()]
        bulk.execute_each(self.connection, insert(table), rows)
        self.changes.add(len(new))
        ids |= new
        return np.array([ids[name] for name in names], np.int32)


@contextmanager
def writer_on(connection: Connection) -> Iterator[Writer]:
    """A writer. When it is done, links and the revision are brought up to date."""
    writer = Writer(connection)
    with bulk.rare_collections():
        yield writer
        writer.linker.link()
    if writer.changes:
        connection.execute(update(schema.state).values(revision=uuid4().hex))


@contextmanager
def scratch_tables() -> Iterator[Connection]:
    """The store's tables, empty and in memory."""
    engine = create_engine("sqlite://")
    try:
        with engine.begin() as connection:
            all_tables().create_all(connection)
            yield connection
    finally:
        engine.dispose()
