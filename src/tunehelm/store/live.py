"""Keeping what listeners do in tunehelm itself, as ordinary listens and ratings.

None of it changes the store's revision: queries read these rows afresh.
"""

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from tunehelm.catalog.batch import LIVE, Outcome
from tunehelm.store.bulk import next_id
from tunehelm.store.schema.core import identities, listens, ratings, sources
from tunehelm.store.schema.radio import feedback_keys
from tunehelm.store.totals import forget_totals

KEY_SECONDS = 86_400

# A radio runs these at every step, and building a statement takes longer than running it.
MENTION = (
    select(identities.c.head_id)
    .where(identities.c.track_id == bindparam("track_id"))
    .limit(1)
    .scalar_subquery()
)
_SOURCE = select(sources.c.id).where(sources.c.name == LIVE)
# Two listens of one track cannot share a second, so the later one takes the next.
_FREE_SECOND = (
    select(func.coalesce(func.max(listens.c.time) + 1, bindparam("second")))
    .where(listens.c.listener_id == bindparam("listener"), listens.c.mention_id == MENTION)
    .where(listens.c.time.between(bindparam("second"), bindparam("second") + KEY_SECONDS))
    .scalar_subquery()
)
_LISTEN = (
    insert(listens)
    .inline()
    .values(listener_id=bindparam("listener"), mention_id=MENTION, time=_FREE_SECOND)
)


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
        "listener": listener,
        "track_id": track_id,
        "source_id": _source_id(connection),
        "second": int(second),
        "turn": int(1e6 * fraction),
        "outcome": int(outcome),
        "ms_played": None if ms_played is None else round(ms_played),
    }
    connection.execute(_LISTEN, row)
    forget_totals(connection, [listener])


def rate(connection: Connection, listener: int, track_id: str, rating: float, time: float) -> None:
    key = {
        "listener_id": listener,
        "mention_id": connection.scalar(select(MENTION), {"track_id": track_id}),
        "source_id": _source_id(connection),
    }
    connection.execute(delete(ratings).filter_by(**key))
    connection.execute(insert(ratings), {**key, "rating": rating, "rated_at": time})


def claim_key(connection: Connection, listener: int, key: str, time: float) -> bool:
    """False if this listener has used the key within a day."""
    connection.execute(delete(feedback_keys).where(feedback_keys.c.time < time - KEY_SECONDS))
    if connection.scalar(select(feedback_keys.c.time).filter_by(listener_id=listener, key=key)):
        return False
    connection.execute(insert(feedback_keys), {"listener_id": listener, "key": key, "time": time})
    return True


def _source_id(connection: Connection) -> int:
    if (id_ := connection.scalar(_SOURCE)) is None:
        id_ = next_id(connection, sources)
        connection.execute(insert(sources).values(id=id_, name=LIVE))
    return id_
