"""Keeping what sources said about tracks."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select

from tunehelm.catalog.batch import TABLES, Count
from tunehelm.catalog.mentions import Codes, Location, Mention
from tunehelm.catalog.records import Standing
from tunehelm.store import bulk
from tunehelm.store.changes import Changes
from tunehelm.store.dialects import insert_rows
from tunehelm.store.schema.core import locations, mentions, sources

_encode_names = lru_cache(2**12)(json.dumps)


class _Found(NamedTuple):
    """All that a bare id needs to know of the mention that it names."""

    id: int
    standing: int
    has_id: bool


@dataclass
class Merged:
    """What a block of mentions did to the store. Keys are the store's ids."""

    ids: list[int] = field(default_factory=list)
    added: dict[int, Mention] = field(default_factory=dict)
    updated: dict[int, Mention] = field(default_factory=dict)
    placeholders: list[int] = field(default_factory=list)


def read_mentions(connection: Connection, where: ColumnElement[bool]) -> dict[int, Mention]:
    located, said = _read_locations(connection, where), mentions.c
    # Artists and genres recur, so each list is decoded once, and shared.
    names = cache(lambda text: tuple(json.loads(text)))
    codes, standing_of = cache(Codes), cache(Standing)
    plain = said["id", "outside_id", "standing", "title", "album", "available", "has_id"]
    texts = said["artists", "genres", "points_to", "mbid", "isrc", "spotify", "attributes"]
    found = {}
    for rows in bulk.read_blocks(connection, select(*plain, *texts).where(where)):
        # Decoded together, they share the names of their columns.
        attributes = json.loads(f"[{','.join([row[-1] for row in rows])}]")
        for row, columns in zip(rows, attributes, strict=True):
            id_, outside_id, standing, title, album, available, has_id = row[:7]
            artists, genres, points_to, mbid, isrc, spotify, _ = row[7:]
            found[id_] = Mention(
                outside_id,
                standing_of(standing),
                title,
                names(artists),
                album,
                names(genres),
                located.get(id_, ()),
                None if available is None else bool(available),
                columns,
                bool(has_id),
                codes(mbid, isrc, spotify),
                names(points_to),
            )
    return found


def _read_locations(
    connection: Connection, where: ColumnElement[bool]
) -> dict[int, tuple[Location, ...]]:
    located: dict[int, tuple[Location, ...]] = defaultdict(tuple)
    query = select(locations).join(mentions).where(where).order_by(locations.c.position)
    for id_, _, path, start_ms, end_ms in bulk.read_rows(connection, query):
        located[id_] += (Location(os.fsdecode(path), start_ms, end_ms),)
    return located


def read_sources(connection: Connection, where: ColumnElement[bool]) -> dict[int, str]:
    """The name of each mention's source."""
    name_of = {row.id: row.name for row in connection.execute(select(sources))}
    rows = bulk.read_rows(connection, select(mentions.c.id, mentions.c.source_id).where(where))
    return {id_: name_of[source] for id_, source in rows}


def merge_mentions(
    connection: Connection, source: int, said: Sequence[Mention], count: Count, changes: Changes
) -> Merged:
    """Write one block. `count` takes in the mentions that say more than an id."""
    found = _found(connection, source, [mention.id for mention in said])
    telling = [
        found[it.id].id
        for it in said
        if it.id in found and not (found[it.id].has_id and it.is_bare)
    ]
    stored = read_mentions(connection, mentions.c.id.in_(telling))
    familiar = _known_by_names(connection, [it for it in said if it.id not in found])
    # A table may add a column at a time. A scan says all, so a tag that it lacks is gone.
    whole = connection.scalar(select(sources.c.name).where(sources.c.id == source)) != TABLES
    first_free = bulk.next_id(connection, mentions)
    merged = Merged()
    for mention in said:
        row = found.get(mention.id)
        id_ = row.id if row else first_free + len(merged.added)
        merged.ids.append(id_)
        old = stored.get(id_)
        if row and not old:
            merged.placeholders += [id_] * (row.standing == Standing.PLACEHOLDER)
            continue
        new = old.updated_by(mention) if old and not (whole and mention.is_copy) else mention
        if new != old:
            (merged.updated if old else merged.added)[id_] = new
        if new.standing == Standing.PLACEHOLDER:
            merged.placeholders.append(id_)
        elif mention.id in familiar:
            count.known += 1
        elif not old or old.standing == Standing.PLACEHOLDER:
            count.added += 1
        elif new != old:
            count.updated += 1
        elif not mention.is_bare:
            count.known += 1
    _write(connection, source, merged.added, merged.updated)
    changes.add(len(merged.added))
    changes.replace(map(stored.get, merged.updated), merged.updated.values())
    return merged


def _found(connection: Connection, source: int, outside_ids: Sequence[str]) -> dict[str, _Found]:
    said = mentions.c
    query = select(*said["outside_id", "id", "standing", "has_id"]).filter_by(source_id=source)
    rows = bulk.read_rows(connection, query.where(said.outside_id.in_(outside_ids)))
    return {outside_id: _Found(id_, standing, has_id) for outside_id, id_, standing, has_id in rows}


def _known_by_names(connection: Connection, new: Sequence[Mention]) -> set[str]:
    """The ids of the mentions whose names have been met before, and so add no track."""
    keys = {it.id: it.name_key for it in new if not it.has_id and not it.is_copy and it.name_key}
    query = select(mentions.c.name_key).where(mentions.c.name_key.in_(set(keys.values())))
    met, familiar = set(connection.scalars(query)), set()
    for id_, key in keys.items():
        if key in met:
            familiar.add(id_)
        met.add(key)
    return familiar


def _write(
    connection: Connection, source: int, added: dict[int, Mention], updated: dict[int, Mention]
) -> None:
    insert_rows(connection, mentions, [(id_, source, *_row(it)) for id_, it in added.items()])
    names = mentions.c.keys()[2:]
    rows = {id_: dict(zip(names, _row(new), strict=True)) for id_, new in updated.items()}
    bulk.update_by_id(connection, mentions, rows)
    connection.execute(delete(locations).where(locations.c.mention_id.in_(list(updated))))
    places = [
        (id_, position, os.fsencode(at.path), at.start_ms, at.end_ms)
        for id_, mention in (added | updated).items()
        for position, at in enumerate(mention.locations)
    ]
    insert_rows(connection, locations, places)


def _row(mention: Mention) -> tuple[Any, ...]:
    """The columns after the store's ids."""
    return (
        mention.id,
        mention.has_id,
        int(mention.standing),
        mention.title,
        _encode_names(mention.artists),
        mention.album,
        _encode_names(mention.genres),
        mention.available,
        json.dumps(mention.columns),
        mention.name_key,
        *mention.codes,
        _encode_names(mention.points_to),
    )
