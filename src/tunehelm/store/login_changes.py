"""Saving and removing logins, and the record of the playlists that tunehelm has made."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from tunehelm.store.bulk import next_id
from tunehelm.store.listeners import listener_id
from tunehelm.store.logins import Login
from tunehelm.store.schema.core import sources
from tunehelm.store.schema.logins import logins, offers, pushed_playlists


def save_login(
    connection: Connection, name: str, listener: str, left_out: Sequence[str], **columns: Any
) -> int:
    """It takes the place of this listener's earlier login to the server. Returns its id."""
    key = {"source_id": _source_id(connection, name)}
    key["listener_id"] = listener_id(connection, listener)
    columns["left_out"] = json.dumps(list(left_out))
    old = connection.execute(select(logins).filter_by(**key)).first()
    if old is None:
        id_ = next_id(connection, logins)
        connection.execute(insert(logins).values(id=id_, **key, **columns))
        return id_
    connection.execute(update(logins).filter_by(id=old.id).values(**columns))
    if old.left_out != columns["left_out"]:
        # What the next sync misses has been left out, and needs no second look.
        connection.execute(update(offers).filter_by(login_id=old.id).values(gone_at=0))
    return old.id


def delete_login(connection: Connection, login: Login) -> None:
    connection.execute(delete(logins).filter_by(id=login.id))


def note_sync(connection: Connection, login: Login, time: float) -> bool:
    """False if the login has been removed since it was read."""
    same = update(logins).filter_by(id=login.id, secret_key=login.secret_key)
    return bool(connection.execute(same.values(synced_at=time)).rowcount)


def secret_keys(connection: Connection) -> set[str]:
    return set(connection.scalars(select(logins.c.secret_key)))


def read_pushed(connection: Connection, login: Login) -> dict[str, list[str]]:
    """What was put in each playlist on this server, through any of its logins."""
    rows = connection.execute(select(pushed_playlists).filter_by(source_id=login.source_id))
    return {row.playlist_id: json.loads(row.entries) for row in rows}


def note_push(connection: Connection, login: Login, playlist: str, ids: Sequence[str]) -> None:
    key = {"source_id": login.source_id, "playlist_id": playlist}
    connection.execute(delete(pushed_playlists).filter_by(**key))
    connection.execute(insert(pushed_playlists).values(**key, entries=json.dumps(list(ids))))


def _source_id(connection: Connection, name: str) -> int:
    if (id_ := connection.scalar(select(sources.c.id).filter_by(name=name))) is None:
        id_ = next_id(connection, sources)
        connection.execute(insert(sources).values(id=id_, name=name))
    return id_
