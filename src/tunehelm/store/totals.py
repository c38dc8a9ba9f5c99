"""Counting what the store holds, as the Dataset would, without reading it out."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from sqlalchemy import Connection, delete, func, select
from sqlalchemy.exc import OperationalError

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.records import Standing
from tunehelm.store import bulk
from tunehelm.store.analyses import count_analysed
from tunehelm.store.dialects import insert_numbers, turned_writer
from tunehelm.store.hearing import Known, read_hearings
from tunehelm.store.schema.core import identities, listener_totals, listeners, playlists


def read_totals(connection: Connection) -> dict[str, int]:
    track = identities.c
    kinds = {
        "tracks": track.standing >= int(Standing.WITHDRAWN),
        "playable": track.standing == int(Standing.PLAYABLE),
        "unavailable": track.standing == int(Standing.WITHDRAWN),
        "placeholders": track.standing == int(Standing.PLACEHOLDER),
    }
    counts = select(*(func.count().filter(test).label(name) for name, test in kinds.items()))
    tracks = connection.execute(counts.where(track.mention_id == track.head_id)).one()._asdict()
    by_listener = read_listener_totals(connection)
    _, plays, skips, playable_plays = by_listener.sum(axis=0).astype(int).tolist()
    return {
        **tracks,
        "analyzed": count_analysed(connection),
        "plays": plays,
        "playable_plays": playable_plays,
        "skips": skips,
        "playlists": connection.scalar(select(func.count()).select_from(playlists)) or 0,
        "listeners": len(by_listener),
        "doubtful": connection.scalar(select(func.count()).where(track.doubtful)) or 0,
    }


def read_listener_totals(connection: Connection) -> Floats:
    """The rows of `listener_totals`, with those that were missing counted now."""
    stored = bulk.read_numbers(connection, select(listener_totals))
    uncounted = listeners.c.id.not_in(select(listener_totals.c.listener_id))
    missing = connection.scalars(select(listeners.c.id).where(uncounted)).all()
    if not missing:
        return stored
    counted = _count(connection, missing)
    # A reader that turns writer is refused at once if another is at work. It counts again later.
    with suppress(OperationalError), turned_writer(connection):
        insert_numbers(connection, listener_totals, counted)
    return np.concatenate([stored, counted])


def forget_totals(connection: Connection, listener_ids: Sequence[int] | None = None) -> None:
    """Call this on changing what these listeners did; with no ids, what any may have."""
    if listener_ids is None:
        connection.execute(delete(listener_totals))
    for block in bulk.blocks(listener_ids or []):
        connection.execute(delete(listener_totals).where(listener_totals.c.listener_id.in_(block)))


def _count(connection: Connection, listener_ids: Sequence[int]) -> Floats:
    known, size = Known.read(connection, listener_ids), len(listener_ids)
    plays, skips, playable = np.zeros((3, size))
    for listens, more_plays, more_skips in read_hearings(
        connection, listener_ids, known, known.heads
    ):
        played = ~listens.skipped
        for whose, tracks, values in (
            (listens.listeners, listens.tracks, played),
            (more_plays.listeners, more_plays.tracks, more_plays.values),
        ):
            plays += np.bincount(whose, values, size)
            playable += np.bincount(whose, values * known.playable[tracks], size)
        skips += np.bincount(listens.listeners, listens.skipped, size)
        skips += np.bincount(more_skips.listeners, more_skips.values, size)
    return np.column_stack([listener_ids, plays, skips, playable])
