"""Keeping what sources said about tracks, and the links that make tracks of it."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, literal, select

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.batch import TABLES, Count
from tunehelm.catalog.mentions import Codes, Location, Mention
from tunehelm.catalog.records import Standing
from tunehelm.store import bulk
from tunehelm.store.changes import Changes
from tunehelm.store.schema.core import links, locations, mentions, sources

_SAME_NAMES = "names"


@dataclass
class Merged:
    ids: Ints  # the store's id for each mention
    count: Count = field(default_factory=Count)  # of those that said more than an id
    placeholders: list[int] = field(default_factory=list)


def read_mentions(connection: Connection, where: ColumnElement[bool]) -> dict[int, Mention]:
    located = defaultdict(list)
    query = select(locations).join(mentions).where(where).order_by(locations.c.position)
    for id_, _, path, start_ms, end_ms in connection.execute(query):
        located[id_].append(Location(os.fsdecode(path), start_ms, end_ms))
    return {
        row.id: Mention(
            row.outside_id,
            Standing(row.standing),
            row.title,
            tuple(row.artists),
            row.album,
            tuple(row.genres),
            tuple(located.get(row.id, ())),
            row.available,
            row.attributes,
            row.has_id,
            Codes(row.mbid, row.isrc, row.spotify),
            tuple(row.points_to),
        )
        for row in connection.execute(select(mentions).where(where))
    }


def merge_mentions(
    connection: Connection, source: int, said: Sequence[Mention], changes: Changes
) -> Merged:
    merged = Merged(np.zeros(len(said), np.int32))
    ids = [
        id_
        for block in bulk.blocks(said)
        for id_ in _merge_block(connection, source, block, merged, changes)
    ]
    merged.ids[:] = ids
    return merged


def link_by_names(connection: Connection) -> None:
    """Link each mention that has only names to the best mention with the same names."""
    best_first = (
        mentions.c.has_id.desc(),
        mentions.c.available.is_(False),
        exists().where(locations.c.mention_id == mentions.c.id).desc(),
        mentions.c.standing.desc(),
        sources.c.name != TABLES,
        sources.c.name,
        mentions.c.outside_id,
    )
    best = func.first_value(mentions.c.id).over(
        partition_by=mentions.c.name_key, order_by=best_first
    )
    by_names = mentions.alias()
    ranked = (
        select(mentions.c.id, mentions.c.has_id, best.label("best"))
        .join(sources)
        .where(mentions.c.name_key.in_(select(by_names.c.name_key).where(~by_names.c.has_id)))
        .subquery()
    )
    pairs = select(ranked.c.id, ranked.c.best, literal(_SAME_NAMES)).where(
        ~ranked.c.has_id, ranked.c.id != ranked.c.best
    )
    connection.execute(delete(links).where(links.c.basis == _SAME_NAMES))
    connection.execute(insert(links).from_select(list(links.columns), pairs))


def _merge_block(
    connection: Connection, source: int, said: Sequence[Mention], merged: Merged, changes: Changes
) -> list[int]:
    wanted = mentions.c.outside_id.in_([mention.id for mention in said])
    stored = read_mentions(connection, (mentions.c.source_id == source) & wanted)
    id_of = {mention.id: id_ for id_, mention in stored.items()}
    familiar = _known_by_names(connection, [it for it in said if it.id not in id_of])
    first_free = bulk.next_id(connection, mentions)
    added: dict[int, Mention] = {}
    updated: dict[int, Mention] = {}
    for mention in said:
        id_ = id_of.setdefault(mention.id, first_free + len(added))
        old = stored.get(id_)
        new = old.updated_by(mention) if old else mention
        if new != old:
            (updated if old else added)[id_] = new
        if new.standing == Standing.PLACEHOLDER:
            merged.placeholders.append(id_)
        elif mention.id in familiar:
            merged.count.known += 1
        elif not old or old.standing == Standing.PLACEHOLDER:
            merged.count.added += 1
        elif new != old:
            merged.count.updated += 1
        elif mention != Mention(mention.id):
            merged.count.known += 1
    _write(connection, source, added, updated)
    changes.add(len(added))
    changes.replace(map(stored.get, updated), updated.values())
    return [id_of[mention.id] for mention in said]


def _known_by_names(connection: Connection, new: Sequence[Mention]) -> set[str]:
    """The ids of the mentions that will be linked to a stored track, and so add none."""
    id_of = {mention.name_key: mention.id for mention in new if not mention.has_id}
    query = select(mentions.c.name_key).where(mentions.c.name_key.in_(list(id_of)))
    return {id_of[key] for key in connection.scalars(query)}


def _write(
    connection: Connection, source: int, added: dict[int, Mention], updated: dict[int, Mention]
) -> None:
    rows = [{"id": id_, "source_id": source, **_row(mention)} for id_, mention in added.items()]
    bulk.execute_each(connection, insert(mentions), rows)
    bulk.update_by_id(connection, mentions, {id_: _row(new) for id_, new in updated.items()})
    connection.execute(delete(locations).where(locations.c.mention_id.in_(list(updated))))
    places = [
        {"mention_id": id_, "position": position, **at._asdict(), "path": os.fsencode(at.path)}
        for id_, mention in (added | updated).items()
        for position, at in enumerate(mention.locations)
    ]
    bulk.execute_each(connection, insert(locations), places)


def _row(mention: Mention) -> dict[str, Any]:
    return {
        "outside_id": mention.id,
        "has_id": mention.has_id,
        "standing": int(mention.standing),
        "title": mention.title,
        "artists": mention.artists,
        "album": mention.album,
        "genres": mention.genres,
        "available": mention.available,
        "attributes": mention.columns,
        "name_key": mention.name_key,
        "points_to": mention.points_to,
        **mention.codes._asdict(),
    }
