"""Keeping logins. They are read through the driver alone, since a mix for a player needs them."""

import json
from typing import NamedTuple

from tunehelm.store.lately import Fetch

_LOGINS = """
    SELECT logins.id, source_id, listener_id, sources.name, listeners.name, kind, address,
        user_name, secret_key, secret_variable, synced_at, left_out
    FROM logins
    JOIN sources ON sources.id = source_id JOIN listeners ON listeners.id = listener_id
    ORDER BY sources.name, listeners.name
"""
_OFFERED = """
    SELECT track_id, item_id FROM offers JOIN identities USING (mention_id)
    WHERE login_id = ? AND NOT is_gone
"""
# Of two copies of a track, one that the last sync saw comes last, and so stands in a dict.
_SUREST_LAST = " ORDER BY gone_at IS NULL, mention_id DESC"


class Login(NamedTuple):
    id: int
    source_id: int
    listener_id: int
    name: str  # of the server, which is its source's
    listener: str
    kind: str
    address: str
    user: str
    secret_key: str
    secret_variable: str
    synced_at: float | None
    left_out: list[str]


def read_logins(fetch: Fetch) -> list[Login]:
    return [Login._make([*row[:-1], json.loads(row[-1])]) for row in fetch(_LOGINS, ())]


def read_offered(fetch: Fetch, login: Login) -> list[tuple[str, str]]:
    """Our id and the server's, for each track that the login can play."""
    return fetch(_OFFERED + _SUREST_LAST, (login.id,))


def item_of(fetch: Fetch, login: Login, track_id: str) -> str | None:
    rows = fetch(f"{_OFFERED} AND track_id = ?{_SUREST_LAST}", (login.id, track_id))
    return rows[-1][1] if rows else None
