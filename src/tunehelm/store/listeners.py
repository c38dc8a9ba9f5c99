"""Listeners by name, for what they keep outside their history."""

from functools import partial

from sqlalchemy import Connection, insert, select

from tunehelm.store import bulk
from tunehelm.store.dialects import fetch_on
from tunehelm.store.lately import stored_name
from tunehelm.store.schema.core import listeners


def stored_spelling(connection: Connection, name: str) -> str:
    """The name as the store has it, if it does."""
    return stored_name(partial(fetch_on, connection), name) or name


def listener_id(connection: Connection, name: str) -> int:
    """A new listener is added. No model changes for that, so the revision stays."""
    id_ = connection.scalar(select(listeners.c.id).where(listeners.c.name == name))
    if id_ is None:
        id_ = bulk.next_id(connection, listeners)
        connection.execute(insert(listeners).values(id=id_, name=name))
    return id_
