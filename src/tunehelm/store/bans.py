"""Adding and lifting bans. They change no revision: every query reads them."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select

from tunehelm.catalog.lately import Ban
from tunehelm.store.files import Ledger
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
    which: ColumnElement[bool]
    if ban.kind == "track":
        mentions = select(identities.c.mention_id).where(identities.c.track_id == ban.name)
        table, which = track_bans, track_bans.c.mention_id.in_(mentions)
    else:
        table = name_bans
        which = (table.c.kind == ban.kind) & (table.c.name == os.fsencode(ban.name))
    connection.execute(delete(table).where(table.c.listener_id == whose, which))


def follow_folders(connection: Connection, moves: Mapping[str, str]) -> None:
    """Take each ban on a folder along, if the folder was renamed, moved or mounted elsewhere.

    moves: the new path of each file that moved, by the old one that the ledger still holds.
    """
    banned = select(listeners.c.name, name_bans.c.name).join_from(name_bans, listeners)
    for listener, name in connection.execute(banned.where(name_bans.c.kind == "folder")).all():
        folder = os.fsdecode(name)
        if successor := _successor(Ledger.of_music(connection), folder, moves):
            remove_ban(connection, listener, Ban("folder", folder))
            add_ban(connection, listener, Ban("folder", successor))


def _successor(ledger: Ledger, folder: str, moves: Mapping[str, str]) -> str | None:
    """Where the folder is now. None if it remains, or its files joined ones that were not in it."""
    places = Counter(
        new.removesuffix(within)
        for old, new in moves.items()
        if old.startswith(folder + os.sep) and new.endswith(within := old.removeprefix(folder))
    )
    if not places or not all(it.is_gone() for it in ledger.at([folder]).values()):
        return None
    place = max(places, key=places.__getitem__)
    others = [it.path for it in ledger.at([place]).values() if it.stamp]
    others += [old for old, new in moves.items() if new.startswith(place + os.sep)]
    return place if all(path.startswith(folder + os.sep) for path in others) else None
