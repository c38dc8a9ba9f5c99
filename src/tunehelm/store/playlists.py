"""Keeping playlists. A known playlist is replaced whole."""

from typing import Any

from sqlalchemy import Connection, insert, select

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.batch import Count, Playlists
from tunehelm.store import bulk
from tunehelm.store.changes import Changes
from tunehelm.store.schema.core import ENTRY_TYPE, playlists


def merge_playlists(
    connection: Connection,
    source: int,
    said: Playlists,
    owner: int | None,
    mention_ids: Ints,
    changes: Changes,
) -> dict[str, Count]:
    lists, entries = Count(), Count()
    for block in bulk.blocks(range(len(said.ids))):
        stored = _stored(connection, source, [said.ids[at] for at in block])
        first_free = bulk.next_id(connection, playlists)
        added: list[dict[str, Any]] = []
        updated = {}
        for at in block:
            old, tracks = stored.get(said.ids[at], {}), mention_ids[said.tracks[at]]
            new = {
                "id": old.get("id", first_free + len(added)),
                "source_id": source,
                "outside_id": said.ids[at],
                "name": said.names[at] or old.get("name", ""),
                "listener_id": owner,
                "ordered": said.ordered[at],
                "entries": tracks.astype(ENTRY_TYPE).tobytes(),
            }
            if not old:
                added.append(new)
                entries.added += len(tracks)
            elif new != old:
                updated[old["id"]] = new
                changes.replace([old.values()], [new.values()])
                entries.updated += len(tracks)
            else:
                lists.known += 1
                entries.known += len(tracks)
        bulk.execute_each(connection, insert(playlists), added)
        bulk.update_by_id(connection, playlists, updated)
        lists.added += len(added)
        lists.updated += len(updated)
    changes.add(lists.added)
    return {"playlists": lists, "playlist entries": entries}


def _stored(connection: Connection, source: int, ids: list[str]) -> dict[str, dict[str, Any]]:
    query = select(playlists).where(
        playlists.c.source_id == source, playlists.c.outside_id.in_(ids)
    )
    return {row["outside_id"]: dict(row) for row in connection.execute(query).mappings()}
