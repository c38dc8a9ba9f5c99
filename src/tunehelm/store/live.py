"""Keeping what listeners do in tunehelm itself, as ordinary listens and ratings.

None of it changes the store's revision: queries read these rows afresh.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Connection,
    Insert,
    Integer,
    Table,
    bindparam,
    delete,
    func,
    insert,
    select,
)

from tunehelm.catalog.batch import LIVE, Outcome
from tunehelm.catalog.dataset import DAY_SECONDS
from tunehelm.store.bulk import next_id
from tunehelm.store.schema.core import identities, listener_totals, listens, ratings, sources
from tunehelm.store.schema.radio import feedback_keys


def insert_for_track(table: Table, **computed: Any) -> Insert:
    """An insert whose parameters are `track_id` and the table's other columns.

    It adds no row for a track that has left the store, which a model may offer a little longer.
    """
    values: dict[str, Any] = {
        column.name: bindparam(column.name, type_=column.type) for column in table.c
    }
    values |= {"mention_id": identities.c.head_id, **computed}
    row = select(*values.values()).where(identities.c.track_id == bindparam("track_id")).limit(1)
    return insert(table).from_select(list(values), row)


# A radio runs these at every step, and building a statement takes longer than running it.
_WHOSE, _SECOND = bindparam("listener_id", type_=Integer), bindparam("second", type_=BigInteger)
_SOURCE = select(sources.c.id).where(sources.c.name == LIVE)
# Two listens of one track cannot share a second, so the later one takes the next.
_FREE_SECOND = (
    select(func.coalesce(func.max(listens.c.time) + 1, _SECOND))
    .where(listens.c.listener_id == _WHOSE, listens.c.mention_id == identities.c.head_id)
    .where(listens.c.time.between(_SECOND, _SECOND + DAY_SECONDS))
    .correlate(identities)
    .scalar_subquery()
)
_LISTEN = insert_for_track(listens, listener_id=_WHOSE, time=_FREE_SECOND)
_UNCOUNT = delete(listener_totals).where(listener_totals.c.listener_id == _WHOSE)


def add_listen(
    connection: Connection,
    listener: int,
    track_id: str,
    started: float,
    outcome: Outcome,
    ms_played: float | None,
) -> None:
    second, fraction = divmod(started, 1)
    row = {
        "listener_id": listener,
        "track_id": track_id,
        "source_id": _source_id(connection),
        "second": int(second),
        "turn": int(1e6 * fraction),
        "outcome": int(outcome),
        "ms_played": None if ms_played is None else round(ms_played),
        "shuffled": None,
    }
    connection.execute(_LISTEN, row)
    connection.execute(_UNCOUNT, {"listener_id": listener})


def rate(connection: Connection, listener: int, track_id: str, rating: float, time: float) -> None:
    key = {"listener_id": listener, "source_id": _source_id(connection)}
    mentions = select(identities.c.mention_id).where(identities.c.track_id == track_id)
    connection.execute(delete(ratings).filter_by(**key).where(ratings.c.mention_id.in_(mentions)))
    row = {**key, "track_id": track_id, "rating": rating, "rated_at": time}
    connection.execute(insert_for_track(ratings), row)


def claim_key(connection: Connection, listener: int, key: str, time: float) -> bool:
    """False if this listener has used the key within a day."""
    connection.execute(delete(feedback_keys).where(feedback_keys.c.time < time - DAY_SECONDS))
    if connection.scalar(select(feedback_keys.c.time).filter_by(listener_id=listener, key=key)):
        return False
    connection.execute(insert(feedback_keys), {"listener_id": listener, "key": key, "time": time})
    return True


def _source_id(connection: Connection) -> int:
    if (id_ := connection.scalar(_SOURCE)) is None:
        id_ = next_id(connection, sources)
        connection.execute(insert(sources).values(id=id_, name=LIVE))
    return id_
