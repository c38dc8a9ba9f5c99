"""Keeping what scans saw: the folders, and the state of each music and playlist file."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, Table, delete, insert, select

from tunehelm.catalog.batch import FILES, PLAYLIST_FILES
from tunehelm.catalog.mentions import Mention
from tunehelm.store import bulk
from tunehelm.store.mentions import read_mentions
from tunehelm.store.schema.core import (
    ENTRY_TYPE,
    identities,
    locations,
    mentions,
    playlists,
    sources,
)
from tunehelm.store.schema.files import files, playlist_files, roots


class Seen(NamedTuple):
    path: str
    stamp: str  # empty while the file is missing
    fingerprint: str


class Ledger:
    """The files behind one source's mentions or playlists, by their outside ids."""

    def __init__(self, connection: Connection, table: Table, owners: Table, source: str) -> None:
        self._connection, self._table, self._owners = connection, table, owners
        self._of_source = owners.c.source_id == _source_id(source).scalar_subquery()

    @classmethod
    def of_music(cls, connection: Connection) -> "Ledger":
        return cls(connection, files, mentions, FILES)

    @classmethod
    def of_playlists(cls, connection: Connection) -> "Ledger":
        return cls(connection, playlist_files, playlists, PLAYLIST_FILES)

    def read(self) -> dict[str, Seen]:
        seen = self._table.c
        query = select(self._owners.c.outside_id, seen.path, seen.stamp, seen.fingerprint)
        rows = self._connection.execute(query.join_from(self._table, self._owners))
        return {id_: Seen(os.fsdecode(path), stamp, audio) for id_, path, stamp, audio in rows}

    def save(self, seen: Mapping[str, Seen]) -> None:
        """Their mentions or playlists must have been written."""
        (key,), owners = self._table.primary_key, self._owners.c
        for block in bulk.blocks(list(seen)):
            query = select(owners.id, owners.outside_id).where(
                self._of_source, owners.outside_id.in_(block)
            )
            rows = [
                {key.name: id_, **seen[name]._asdict(), "path": os.fsencode(seen[name].path)}
                for id_, name in self._connection.execute(query)
            ]
            stale = key.in_([row[key.name] for row in rows])
            self._connection.execute(delete(self._table).where(stale))
            bulk.execute_each(self._connection, insert(self._table), rows)


def file_mentions(connection: Connection, ids: Sequence[str]) -> dict[str, Mention]:
    of_files = mentions.c.source_id == _source_id(FILES).scalar_subquery()
    return {
        mention.id: mention
        for block in bulk.blocks(ids)
        for mention in read_mentions(
            connection, of_files & mentions.c.outside_id.in_(block)
        ).values()
    }


def read_roots(connection: Connection) -> list[Path]:
    """The music folders that were imported, less those that lie within another."""
    return sorted(Path(os.fsdecode(path)) for path in connection.scalars(select(roots.c.path)))


def add_root(connection: Connection, root: Path) -> None:
    known, source = read_roots(connection), connection.scalar(_source_id(FILES))
    if source is None or any(map(root.is_relative_to, known)):
        return
    within = [os.fsencode(path) for path in known if path.is_relative_to(root)]
    connection.execute(delete(roots).where(roots.c.path.in_(within)))
    connection.execute(insert(roots).values(source_id=source, path=os.fsencode(root)))


def _source_id(name: str) -> bulk.Query:
    return select(sources.c.id).where(sources.c.name == name)


def unplayable_entries(connection: Connection, ids: Sequence[str]) -> dict[str, list[Mention]]:
    """For each of these playlist files that has any, the entries whose track has no location."""
    source, twin = _source_id(PLAYLIST_FILES).scalar_subquery(), identities.alias()
    located = (
        select(twin.c.mention_id)
        .join_from(twin, locations, twin.c.mention_id == locations.c.mention_id)
        .where(twin.c.track_id == identities.c.track_id)
    )
    playable = select(identities).where(identities.c.mention_id == mentions.c.id, located.exists())
    unplayable = read_mentions(connection, (mentions.c.source_id == source) & ~playable.exists())
    missed = {}
    for block in bulk.blocks(ids if unplayable else []):
        query = select(playlists.c.outside_id, playlists.c.entries).where(
            playlists.c.source_id == source, playlists.c.outside_id.in_(block)
        )
        for id_, entries in connection.execute(query):
            listed = np.frombuffer(entries, ENTRY_TYPE).tolist()
            missed[id_] = [unplayable[entry] for entry in listed if entry in unplayable]
    return {id_: entries for id_, entries in missed.items() if entries}
