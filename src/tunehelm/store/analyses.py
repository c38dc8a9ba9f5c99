"""Keeping analyses, and reading them as the catalogue's sounds."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from sqlalchemy import Connection, Row, and_, delete, distinct, func, insert, select, update

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.mentions import Location
from tunehelm.catalog.sounds import RECORD, UNFIT, VERSION, Analysis, Fault, Sounds
from tunehelm.catalog.tracks import Catalog
from tunehelm.store.bulk import blocks, execute_each
from tunehelm.store.schema import core as schema
from tunehelm.store.schema.analyses import analyses
from tunehelm.store.schema.files import files

_CURRENT = analyses.c.version == VERSION
_HEARD = and_(_CURRENT, analyses.c.record.is_not(None))


class Subject(NamedTuple):
    """A mention that has audio, with what this version's analysis made of it, if anything."""

    mention_id: int
    location: Location
    fingerprint: str  # of the audio, where a scan has taken one
    stamp: str  # what told the file's content when `earlier` was made
    earlier: Analysis | None  # without its record


def read_subjects(connection: Connection) -> list[Subject]:
    """One for each file of each track, the most played and listed first."""
    where, said = schema.locations.c, analyses.c
    query = (
        select(
            schema.locations,
            schema.identities.c.head_id,
            files.c.fingerprint,
            *said["stamp", "digest", "fault", "detail"],
        )
        .join_from(schema.locations, schema.mentions)
        .join(schema.identities)
        .outerjoin(analyses, and_(said.mention_id == where.mention_id, _CURRENT))
        .outerjoin(files, files.c.mention_id == where.mention_id)
        .where(where.position == 0, schema.mentions.c.available.is_not(False))
        .order_by(files.c.fingerprint.is_(None), where.mention_id)
    )
    rows: dict[object, Row[*tuple[Any, ...]]] = {}
    for row in connection.execute(query):
        key = row.head_id, row.path, row.start_ms, row.end_ms
        if key not in rows or (row.stamp is not None and rows[key].stamp is None):
            rows[key] = row
    plays = plays_by_head(connection) if rows else Counter()
    return [
        Subject(
            row.mention_id,
            Location(os.fsdecode(row.path), row.start_ms, row.end_ms),
            row.fingerprint or "",
            row.stamp or "",
            earlier_of(row),
        )
        for row in sorted(rows.values(), key=lambda row: -plays[row.head_id])
    ]


def earlier_of(row: Row[*tuple[Any, ...]]) -> Analysis | None:
    """From a row of an outer join with `analyses`."""
    if row.stamp is None:
        return None
    return Analysis(None, row.digest, row.fault and Fault(row.fault), row.detail)


def write_analyses(connection: Connection, results: Mapping[int, tuple[str, Analysis]]) -> None:
    """Each mention's stamp and analysis. One with neither record nor fault renews the stamp."""
    for block in blocks(list(results)):
        # A mention may have been forgotten while its audio was analysed.
        query = select(schema.mentions.c.id).where(schema.mentions.c.id.in_(block))
        rows = []
        for id_ in connection.scalars(query).all():
            stamp, analysis = results[id_]
            row = analyses.c.mention_id == id_
            if analysis.record is None and analysis.fault is None:
                connection.execute(update(analyses).where(row).values(stamp=stamp))
                continue
            connection.execute(delete(analyses).where(row))
            news = analysis.record is not None or analysis.fault in UNFIT
            common = {"mention_id": id_, "version": VERSION, "stamp": stamp, "published": not news}
            rows.append(common | analysis._asdict())
        execute_each(connection, insert(analyses), rows)


def publish(connection: Connection) -> None:
    """Change the revision if there are results that the models have not been told of."""
    waiting = update(analyses).where(~analyses.c.published).values(published=True)
    if connection.execute(waiting).rowcount:
        connection.execute(update(schema.state).values(revision=uuid4().hex))


def count_analysed(connection: Connection) -> int:
    tracks = schema.identities.c
    query = select(func.count(distinct(tracks.head_id))).where(_HEARD)
    return connection.scalar(query.join(analyses, analyses.c.mention_id == tracks.mention_id)) or 0


def read_sounds(connection: Connection, track_rows: Ints, catalog: Catalog) -> Sounds | None:
    """track_rows: each mention id's row in the catalogue."""
    where = schema.locations.c
    query = (
        select(analyses.c.mention_id, analyses.c.fault, _HEARD.label("heard"), where.path)
        .outerjoin(
            schema.locations, and_(where.mention_id == analyses.c.mention_id, where.position == 0)
        )
        .where(_CURRENT)
        .order_by(where.path.nulls_first(), analyses.c.mention_id)
    )
    unfit = np.zeros(len(catalog), bool)
    chosen: dict[int, int] = {}
    for id_, fault, heard, path in connection.execute(query):
        # Of a track's several files, the one that a mix would play speaks for it.
        track = int(track_rows[id_])
        plays = os.fsdecode(path or b"") == catalog.paths[track]
        unfit[track] |= plays and fault in UNFIT
        if heard and (plays or track not in chosen):
            chosen[track] = id_
    if not chosen and not unfit.any():
        return None
    tracks = sorted(chosen)
    rows = np.full(len(catalog), -1, np.int32)
    rows[tracks] = np.arange(len(tracks))
    records = np.zeros(len(tracks), RECORD)
    place = {chosen[track]: row for row, track in enumerate(tracks)}
    for id_, record in connection.execute(
        select(*analyses.c["mention_id", "record"]).where(_HEARD)
    ):
        if id_ in place:
            records[place[id_]] = np.frombuffer(record, RECORD)[0]
    return Sounds.of(records, rows, unfit)


def plays_by_head(connection: Connection) -> Counter[int]:
    """By each track's head mention. A place in a playlist counts as a play."""
    listens, counts = schema.listens.c, schema.play_counts.c
    listed = b"".join(connection.scalars(select(schema.playlists.c.entries)))
    ids, places = np.unique(np.frombuffer(listed, schema.ENTRY_TYPE), return_counts=True)
    by_mention = Counter(dict(zip(ids.tolist(), places.tolist(), strict=True)))
    for id_, total in (
        (listens.mention_id, func.count()),
        (counts.mention_id, func.sum(counts.plays)),
    ):
        by_mention.update(
            {row[0]: row[1] for row in connection.execute(select(id_, total).group_by(id_))}
        )
    plays: Counter[int] = Counter()
    for mention, head in connection.execute(select(*schema.identities.c["mention_id", "head_id"])):
        plays[head] += by_mention[mention]
    return plays
