"""Keeping the Million Song Dataset's timbre arrays, and reading them by track."""

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.batch import Count
from tunehelm.catalog.sounds import TIMBRES
from tunehelm.catalog.timbres import SEGMENTS, Timbres
from tunehelm.store.bulk import blocks, execute_each
from tunehelm.store.changes import Changes
from tunehelm.store.schema import core as schema
from tunehelm.store.schema.timbres import timbres


def merge_timbres(
    connection: Connection, mention_ids: Ints, frames: Ints, changes: Changes
) -> Count:
    """frames: an array for each mention."""
    count = Count()
    for block in blocks(list(zip(mention_ids.tolist(), frames, strict=True))):
        given = {id_: array.tobytes() for id_, array in block}
        query = select(timbres).where(timbres.c.mention_id.in_(given))
        kept = {row.mention_id: row.frames for row in connection.execute(query)}
        changed = [id_ for id_ in kept if kept[id_] != given[id_]]
        added = [id_ for id_ in given if id_ not in kept]
        connection.execute(delete(timbres).where(timbres.c.mention_id.in_(changed)))
        rows = [{"mention_id": id_, "frames": given[id_]} for id_ in added + changed]
        execute_each(connection, insert(timbres), rows)
        changes.add(len(added))
        changes.replace([(it, kept[it]) for it in changed], [(it, given[it]) for it in changed])
        count += Count(len(added), len(changed), len(kept) - len(changed))
    return count


def read_timbres(connection: Connection, track_rows: Ints, tracks: int) -> Timbres | None:
    """track_rows: each mention id's row in the catalogue. Of a track's songs, the last id wins."""
    query = select(timbres.c.mention_id).join(schema.mentions)
    ids = connection.scalars(query.order_by(schema.mentions.c.outside_id))
    chosen = {int(track_rows[id_]): id_ for id_ in ids}
    if not chosen:
        return None
    rows = np.full(tracks, -1, np.int32)
    rows[sorted(chosen)] = np.arange(len(chosen))
    frames = np.zeros((len(chosen), TIMBRES, SEGMENTS), np.int8)
    for id_, stored in connection.execute(select(timbres)):
        if chosen[track := int(track_rows[id_])] == id_:
            frames[rows[track]] = np.frombuffer(stored, np.int8).reshape(TIMBRES, SEGMENTS)
    return Timbres(rows, frames)
