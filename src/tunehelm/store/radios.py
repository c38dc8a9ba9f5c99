"""Keeping radio sessions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select, update

from tunehelm.catalog.dataset import DAY_SECONDS
from tunehelm.store.bulk import execute_each
from tunehelm.store.live import insert_for_track
from tunehelm.store.schema.core import identities, listeners
from tunehelm.store.schema.radio import radio_events as events
from tunehelm.store.schema.radio import radios
from tunehelm.store.store import Store

# A session is rebuilt from its seeds and this many of its latest events.
KEPT_EVENTS = 1000
KEPT_SECONDS = 90 * DAY_SECONDS
KEPT_PER_LISTENER = 500
SEED = "seed"

_ADD_EVENT = insert_for_track(events)
_ADVANCE = update(radios).where(
    radios.c.id == bindparam("radio"), radios.c.version == bindparam("known_version")
)


class Event(NamedTuple):
    kind: str  # SEED, "next", "unplayable" or an outcome
    track_id: str
    time: float
    key: str | None = None
    ms_played: float | None = None
    score: float = 0.0
    reason: str = ""


@dataclass(frozen=True)
class Header:
    id: str
    listener_id: int
    listener: str
    request: dict[str, Any]
    started: float
    last_used: float
    version: int


def create(connection: Connection, header: Header, seeds: Sequence[Event]) -> None:
    connection.execute(insert(radios), {name: getattr(header, name) for name in radios.c.keys()})  # noqa: SIM118
    _add_events(connection, header.id, -len(seeds), seeds)


def append(
    connection: Connection, header: Header, new: Sequence[Event], **columns: Any
) -> int | None:
    """The new version; None, with nothing written, if the session is no longer as `header` says."""
    id_, version = header.id, header.version
    later = version + max(len(new), 1)
    values = {"radio": id_, "known_version": version, "version": later, **columns}
    if not connection.execute(_ADVANCE, values).rowcount:
        return None
    _add_events(connection, id_, version, new)
    return later


def glance(store: Store, id_: str) -> tuple[str, int] | None:
    """Whose the session is, and its version. Every call on a radio starts with this."""
    rows = store.fetch(
        "SELECT name, version FROM radios JOIN listeners ON listeners.id = listener_id "
        "WHERE radios.id = ?",
        (id_,),
    )
    return rows[0] if rows else None


def events_between(store: Store, id_: str, version: int, later: int) -> list[Event]:
    """What took a session from one version to a later one."""
    rows = store.fetch(
        "SELECT kind, track_id, time, key, ms_played, score, reason "
        "FROM radio_events JOIN identities USING (mention_id) "
        "WHERE radio_id = ? AND number >= ? AND number < ? ORDER BY number",
        (id_, version, later),
    )
    return list(map(Event._make, rows))


def read(connection: Connection, id_: str) -> tuple[Header, list[Event]] | None:
    row = connection.execute(_headers().where(radios.c.id == id_)).first()
    if row is None:
        return None
    columns = events.c.kind, identities.c.track_id, *events.c[Event._fields[2:]]
    query = (
        select(*columns)
        .join_from(events, identities, events.c.mention_id == identities.c.mention_id)
        .where(events.c.radio_id == id_, ~events.c.number.between(0, row.version - KEPT_EVENTS))
        .order_by(events.c.number)
    )
    return Header(**row._asdict()), [Event(*event) for event in connection.execute(query)]


def latest(connection: Connection, listener: str | None, limit: int) -> list[Header]:
    query = _headers().order_by(radios.c.last_used.desc()).limit(limit)
    if listener is not None:
        query = query.where(listeners.c.name == listener)
    return [Header(**row._asdict()) for row in connection.execute(query)]


def remove(connection: Connection, id_: str) -> None:
    connection.execute(delete(radios).where(radios.c.id == id_))


def prune(connection: Connection, now: float) -> None:
    """Drop old sessions, and the events of long ones that no rebuilding reads."""
    rank = func.row_number().over(
        partition_by=radios.c.listener_id, order_by=radios.c.last_used.desc()
    )
    ranked = select(radios.c.id, rank.label("rank")).subquery()
    surplus = radios.c.id.in_(select(ranked.c.id).where(ranked.c.rank > KEPT_PER_LISTENER))
    connection.execute(delete(radios).where(surplus | (radios.c.last_used < now - KEPT_SECONDS)))
    long_ones = select(radios.c.id, radios.c.version).where(radios.c.version > KEPT_EVENTS)
    for id_, version in connection.execute(long_ones).all():
        unread = events.c.number.between(0, version - KEPT_EVENTS)
        connection.execute(delete(events).where(events.c.radio_id == id_, unread))


def _headers() -> Select[Any]:
    return select(radios, listeners.c.name.label("listener")).join(listeners)


def _add_events(connection: Connection, id_: str, first: int, new: Sequence[Event]) -> None:
    """Seeds have the numbers below zero."""
    rows = [
        {"radio_id": id_, "number": number, **event._asdict()}
        for number, event in enumerate(new, first)
    ]
    execute_each(connection, _ADD_EVENT, rows)
