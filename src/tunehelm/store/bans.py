"""Adding and lifting bans. They change no revision: every query reads them."""

import os
from typing import Any

from sqlalchemy import Connection, Table, delete, insert, select

from tunehelm.catalog.lately import Ban
from tunehelm.store.identities import head_mentions
from tunehelm.store.listeners import listener_id
from tunehelm.store.schema.bans import name_bans, track_bans
from tunehelm.store.schema.core import identities, listeners


def add_ban(connection: Connection, listener: str, ban: Ban) -> None:
    remove_ban(connection, listener, ban)
    table: Table = track_bans if ban.kind == "track" else name_bans
    row: dict[str, Any] = (
        {"mention_id": head_mentions(connection, [ban.name])[ban.name]}
        if ban.kind == "track"
        else {"kind": ban.kind, "name": os.fsencode(ban.name)}
    )
    connection.execute(insert(table).values(listener_id=listener_id(connection, listener), **row))


def remove_ban(connection: Connection, listener: str, ban: Ban) -> None:
    whose = select(listeners.c.id).where(listeners.c.name == listener).scalar_subquery()
    if ban.kind == "track":
        mentions = select(identities.c.mention_id).where(identities.c.track_id == ban.name)
        table, which = track_bans, track_bans.c.mention_id.in_(mentions)
    else:
        table = name_bans
        which = (table.c.kind == ban.kind) & (table.c.name == os.fsencode(ban.name))
    connection.execute(delete(table).where(table.c.listener_id == whose, which))
