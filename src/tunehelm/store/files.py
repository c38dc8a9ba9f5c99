"""Keeping what scans saw: the folders, and the state of each music and playlist file."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Table, delete, exists, insert, select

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

    def is_gone(self) -> bool:
        return not os.path.isfile(self.path)  # noqa: PTH113 (pathlib raises on a locked folder)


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

    def at(self, places: Iterable[str | Path]) -> dict[str, Seen]:
        """Those that are one of these files, or lie in one of these folders."""
        path = self._table.c.path
        return self._read((path == os.fsencode(it)) | _inside(path, it) for it in places)

    def with_fingerprints(self, fingerprints: Iterable[str]) -> dict[str, Seen]:
        return self._read(map(self._table.c.fingerprint.in_, bulk.blocks(list(fingerprints))))

    def taken(self, ids: Sequence[str]) -> set[str]:
        return set(self._row_ids(ids))

    def save(self, seen: Mapping[str, Seen]) -> None:
        """Their mentions or playlists must have been written."""
        (key,), row_ids = self._table.primary_key, self._row_ids(list(seen))
        for block in bulk.blocks(list(row_ids.values())):
            self._connection.execute(delete(self._table).where(key.in_(block)))
        rows = [
            {key.name: row_ids[id_], **it._asdict(), "path": os.fsencode(it.path)}
            for id_, it in seen.items()
        ]
        bulk.execute_each(self._connection, insert(self._table), rows)

    def _read(self, conditions: Iterable[ColumnElement[bool]]) -> dict[str, Seen]:
        seen = self._table.c
        columns = select(self._owners.c.outside_id, seen.path, seen.stamp, seen.fingerprint)
        query = columns.join_from(self._table, self._owners)
        return {
            id_: Seen(os.fsdecode(path), stamp, fingerprint)
            for condition in conditions
            for id_, path, stamp, fingerprint in self._connection.execute(query.where(condition))
        }

    def _row_ids(self, ids: Sequence[str]) -> dict[str, int]:
        owners = self._owners.c
        query = select(owners.outside_id, owners.id).where(self._of_source)
        return {
            id_: row_id
            for block in bulk.blocks(ids)
            for id_, row_id in self._connection.execute(query.where(owners.outside_id.in_(block)))
        }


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


def has_files_that_are_there(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(files.c.stamp != ""))))


def root_around(connection: Connection, path: Path) -> Path | None:
    above = roots.c.path.in_([os.fsencode(folder) for folder in (path, *path.parents)])
    root = connection.scalar(select(roots.c.path).where(above))
    return Path(os.fsdecode(root)) if root else None


def add_root(connection: Connection, root: Path) -> None:
    if not root_around(connection, root):
        source = _source_id(FILES).scalar_subquery()
        connection.execute(delete(roots).where(_inside(roots.c.path, root)))
        connection.execute(insert(roots).values(source_id=source, path=os.fsencode(root)))


def unplayable_entries(connection: Connection, ids: Sequence[str]) -> dict[str, list[Mention]]:
    """For each of these playlist files that has any, the entries whose track has no location."""
    query = select(playlists.c.outside_id, playlists.c.entries).where(
        playlists.c.source_id == _source_id(PLAYLIST_FILES).scalar_subquery()
    )
    listed = {
        id_: np.frombuffer(entries, ENTRY_TYPE).tolist()
        for block in bulk.blocks(ids)
        for id_, entries in connection.execute(query.where(playlists.c.outside_id.in_(block)))
    }
    own, twin = identities.alias(), identities.alias()
    playable = exists().where(
        own.c.mention_id == mentions.c.id,
        twin.c.track_id == own.c.track_id,
        locations.c.mention_id == twin.c.mention_id,
    )
    unplayable: dict[int, Mention] = {}
    for block in bulk.blocks(list({entry for entries in listed.values() for entry in entries})):
        unplayable |= read_mentions(connection, mentions.c.id.in_(block) & ~playable)
    missed = {
        id_: [unplayable[it] for it in its if it in unplayable] for id_, its in listed.items()
    }
    return {id_: entries for id_, entries in missed.items() if entries}


def _inside(path: ColumnElement[bytes], folder: str | Path) -> ColumnElement[bool]:
    """As a range, which an index can answer."""
    start = os.fsencode(str(folder).rstrip(os.sep))
    return (path > start + os.sep.encode()) & (path < start + bytes([ord(os.sep) + 1]))


def _source_id(name: str) -> bulk.Query:
    return select(sources.c.id).where(sources.c.name == name)
