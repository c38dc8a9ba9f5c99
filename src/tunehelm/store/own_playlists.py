"""Keeping the playlists that listeners save for themselves."""

from collections.abc import Sequence

from sqlalchemy import Connection, RowMapping, delete, func, insert, select

from tunehelm.store import bulk
from tunehelm.store.listeners import listener_id
from tunehelm.store.schema.access import own_entries, own_playlists
from tunehelm.store.schema.core import identities, listeners


def headings(connection: Connection, listener: str, id_: str | None = None) -> Sequence[RowMapping]:
    """The listener's playlists, or the one with this id, the latest saved first."""
    length = select(func.count()).where(own_entries.c.playlist_id == own_playlists.c.id)
    query = (
        select(own_playlists, length.scalar_subquery().label("length"))
        .join(listeners)
        .where(listeners.c.name == listener)
        .order_by(own_playlists.c.saved.desc())
    )
    if id_ is not None:
        query = query.where(own_playlists.c.id == id_)
    return connection.execute(query).mappings().all()


def track_ids(connection: Connection, id_: str) -> Sequence[str]:
    query = (
        select(identities.c.track_id)
        .join(own_entries, own_entries.c.mention_id == identities.c.mention_id)
        .where(own_entries.c.playlist_id == id_)
        .order_by(own_entries.c.position)
    )
    return connection.scalars(query).all()


def add(
    connection: Connection, id_: str, listener: str, name: str, mentions: Sequence[int], saved: int
) -> None:
    whose = listener_id(connection, listener)
    connection.execute(
        insert(own_playlists).values(id=id_, listener_id=whose, name=name, saved=saved)
    )
    entries = [
        {"playlist_id": id_, "position": position, "mention_id": mention}
        for position, mention in enumerate(mentions)
    ]
    bulk.execute_each(connection, insert(own_entries), entries)


def remove(connection: Connection, id_: str) -> None:
    connection.execute(delete(own_playlists).where(own_playlists.c.id == id_))
