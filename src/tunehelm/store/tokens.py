"""Keeping tokens, by the digest of their secret."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, insert, or_, select, update

from tunehelm.store.lately import Fetch
from tunehelm.store.schema.access import tokens

_SHOWN = "id", "name", "role", "kind", "created", "expires"
_BY_DIGEST = f"""
    SELECT {", ".join(_SHOWN)} FROM tokens
    WHERE digest = ? AND NOT revoked AND (expires IS NULL OR expires > ?)
"""


def add(connection: Connection, **columns: Any) -> None:
    connection.execute(insert(tokens).values(revoked=False, **columns))


def find(fetch: Fetch, digest: str, now: float) -> dict[str, Any] | None:
    """Every request does this, and the driver alone takes a fraction of a transaction's time."""
    rows = fetch(_BY_DIGEST, (digest, now))
    return dict(zip(_SHOWN, rows[0], strict=True)) if rows else None


def in_force(connection: Connection, now: float) -> Sequence[RowMapping]:
    unexpired = or_(tokens.c.expires.is_(None), tokens.c.expires > now)
    query = select(tokens).where(~tokens.c.revoked, unexpired)
    return connection.execute(query.order_by(tokens.c.name, tokens.c.created)).mappings().all()


def revoke(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(update(tokens).where(tokens.c.id.in_(ids)).values(revoked=True))


def revoked_ids(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(tokens.c.id).where(tokens.c.revoked)).all()


def ever_given(connection: Connection, listener: str) -> bool:
    theirs = select(tokens.c.id).where(tokens.c.listener_id.is_not(None), tokens.c.name == listener)
    return connection.scalar(theirs.limit(1)) is not None
