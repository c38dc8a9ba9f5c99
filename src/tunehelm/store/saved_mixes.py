"""Keeping saved mixes."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, delete, exists, insert, select, update

from tunehelm.store import bulk
from tunehelm.store.dialects import insert_rows
from tunehelm.store.identities import head_mentions
from tunehelm.store.schema.core import identities, listeners
from tunehelm.store.schema.feeds import saved_mixes, saved_tracks


def read_all(connection: Connection) -> Sequence[RowMapping]:
    query = select(saved_mixes, listeners.c.name.label("listener")).join(listeners)
    return connection.execute(query).mappings().all()


def present_ids(connection: Connection, id_: str) -> dict[str, str]:
    """For each track id in the mix's request, the id that its track has now."""
    query = select(saved_tracks.c.said, identities.c.track_id).where(
        saved_tracks.c.mix_id == id_, saved_tracks.c.mention_id == identities.c.mention_id
    )
    return dict(bulk.read_rows(connection, query))


def add(connection: Connection, id_: str, listener: int) -> None:
    blank = {"plan": "", "is_trusted": False, "tracks": 0, "notes": "[]"}
    connection.execute(insert(saved_mixes).values(id=id_, listener_id=listener, **blank))


def change(connection: Connection, id_: str, **columns: Any) -> None:
    connection.execute(update(saved_mixes).filter_by(id=id_).values(**columns))


def pin_tracks(connection: Connection, id_: str, said: Sequence[str]) -> None:
    connection.execute(delete(saved_tracks).filter_by(mix_id=id_))
    rows = [(id_, *pair) for pair in head_mentions(connection, said).items()]
    insert_rows(connection, saved_tracks, rows)


def put_off(connection: Connection, id_: str, read_at: float, due_at: float | None) -> None:
    """Unless the mix has been edited, or asked for again, since it was read."""
    was_due = saved_mixes.c.id == id_, saved_mixes.c.due_at <= read_at
    connection.execute(update(saved_mixes).where(*was_due).values(due_at=due_at))


def any_due(connection: Connection, now: float, or_failed: bool) -> bool:
    due, failed = saved_mixes.c.due_at <= now, saved_mixes.c.error.is_not(None)
    return bool(connection.scalar(select(exists().where(due | failed if or_failed else due))))


def remove(connection: Connection, id_: str) -> None:
    connection.execute(delete(saved_mixes).filter_by(id=id_))
