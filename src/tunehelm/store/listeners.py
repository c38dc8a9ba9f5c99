"""Listeners by name, for what they keep outside their history."""

from sqlalchemy import Connection, insert, select

from tunehelm.store import bulk
from tunehelm.store.schema.core import listeners


def stored_spelling(connection: Connection, name: str) -> str:
    """The name as the store has it. A request finds a listener whatever the letter case."""
    if connection.scalar(select(listeners.c.id).where(listeners.c.name == name)) is not None:
        return name
    names = connection.scalars(select(listeners.c.name).order_by(listeners.c.id)).all()
    return next((known for known in names if known.casefold() == name.casefold()), name)


def listener_id(connection: Connection, name: str) -> int:
    """A new listener is added. No model changes for that, so the revision stays."""
    id_ = connection.scalar(select(listeners.c.id).where(listeners.c.name == name))
    if id_ is None:
        id_ = bulk.next_id(connection, listeners)
        connection.execute(insert(listeners).values(id=id_, name=name))
    return id_
