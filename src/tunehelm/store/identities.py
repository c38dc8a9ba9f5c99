"""Looking up which track a mention is, and which mentions a track has."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from tunehelm.store import bulk
from tunehelm.store.schema.core import identities


def head_mentions(connection: Connection, track_ids: Sequence[str]) -> dict[str, int]:
    """For each public id that is known, the mention to store in its place."""
    query = select(identities.c.track_id, identities.c.head_id)
    return {
        row.track_id: row.head_id
        for block in bulk.blocks(track_ids)
        for row in connection.execute(query.where(identities.c.track_id.in_(block)))
    }
