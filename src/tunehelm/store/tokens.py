"""Keeping tokens, by the digest of their secret."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, insert, or_, select, update

from tunehelm.store.schema.access import tokens

_IN_FORCE = select(tokens).where(
    ~tokens.c.revoked, or_(tokens.c.expires.is_(None), tokens.c.expires > bindparam("now"))
)
_BY_DIGEST = _IN_FORCE.where(tokens.c.digest == bindparam("digest"))


def add(connection: Connection, **columns: Any) -> None:
    connection.execute(insert(tokens).values(revoked=False, **columns))


def find(connection: Connection, digest: str, now: float) -> RowMapping | None:
    return connection.execute(_BY_DIGEST, {"digest": digest, "now": now}).mappings().first()


def in_force(connection: Connection, now: float) -> Sequence[RowMapping]:
    query = _IN_FORCE.order_by(tokens.c.name, tokens.c.created)
    return connection.execute(query, {"now": now}).mappings().all()


def revoke(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(update(tokens).where(tokens.c.id.in_(ids)).values(revoked=True))


def revoked_ids(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(tokens.c.id).where(tokens.c.revoked)).all()


def ever_given(connection: Connection, listener: str) -> bool:
    theirs = select(tokens.c.id).where(tokens.c.listener_id.is_not(None), tokens.c.name == listener)
    return connection.scalar(theirs.limit(1)) is not None
