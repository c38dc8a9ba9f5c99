"""What the user needs to check the matches, and their word on them."""

import json
from collections.abc import Sequence

import numpy as np
from sqlalchemy import ColumnElement, Connection, delete, func, or_, select

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.records import Standing
from tunehelm.matching.resolving import Verdict
from tunehelm.store import bulk
from tunehelm.store.dialects import insert_rows
from tunehelm.store.hearing import Known, read_hearings
from tunehelm.store.linking import Identity
from tunehelm.store.schema.core import identities, listeners, mentions, verdicts
from tunehelm.store.writing import Writer

_track = identities.c
_IS_HEAD = _track.mention_id == _track.head_id
# Mixes hold only the tracks of the best standing that any track has.
_BEST_STANDING = select(func.max(identities.alias().c.standing)).scalar_subquery()


def read_identities(connection: Connection, where: ColumnElement[bool]) -> list[Identity]:
    rows = connection.execute(select(identities).where(where).order_by(_track.mention_id))
    return [Identity._make(row) for row in rows]


def identities_of(connection: Connection, mention_ids: Sequence[int]) -> dict[int, Identity]:
    return {
        row.mention_id: row
        for block in bulk.blocks(mention_ids)
        for row in read_identities(connection, _track.mention_id.in_(block))
    }


def members_of(connection: Connection, track_id: str) -> list[Identity]:
    """The head first."""
    members = read_identities(connection, _track.track_id == track_id)
    return sorted(members, key=lambda it: it.mention_id != it.head_id)


def read_open_questions(connection: Connection) -> list[Identity]:
    """The doubtful mentions, and the heads of tracks that no mix can hold for want of a match."""
    could_match = _track.standing.not_in([int(Standing.ARTIST), int(Standing.WITHDRAWN)])
    unmatched = could_match & _IS_HEAD & (_track.standing < _BEST_STANDING)
    return read_identities(connection, _track.doubtful | unmatched)


def read_offered(connection: Connection) -> tuple[list[int], list[tuple[str, str]]]:
    """The heads of the tracks that a mix may hold, with each one's title and first artist."""
    query = select(*mentions.c["id", "title", "artists"]).join(identities).order_by(_track.track_id)
    rows = connection.execute(query.where(_IS_HEAD, _track.standing == _BEST_STANDING)).all()
    return [row.id for row in rows], [
        (row.title, next(iter(json.loads(row.artists)), "")) for row in rows
    ]


def read_plays(connection: Connection, apart: Sequence[int]) -> Floats:
    """By mention id: a head has its track's plays, less those of the mentions counted `apart`."""
    known = Known.read(connection)
    credited = known.heads.copy()
    credited[list(apart)] = apart
    plays = np.zeros(len(credited))
    everyone = connection.scalars(select(listeners.c.id)).all()
    for listens, counts, _ in read_hearings(connection, everyone, known, credited):
        plays += np.bincount(listens.tracks, ~listens.skipped, len(plays))
        plays += np.bincount(counts.tracks, counts.values, len(plays))
    return plays


def read_verdicts(connection: Connection) -> list[Verdict]:
    return sorted(map(Verdict._make, connection.execute(select(verdicts))))


def replace_verdicts(writer: Writer, mention: int, said: Sequence[Verdict]) -> int:
    """Put these in place of the earlier word on a mention, and return how many that had."""
    others = [verdict.other for verdict in said]
    writer.linker.unsettle([mention, *others])
    contrary = (verdicts.c.other_id == mention) & verdicts.c.mention_id.in_(others)
    earlier = delete(verdicts).where(or_(verdicts.c.mention_id == mention, contrary))
    removed = writer.connection.execute(earlier).rowcount
    insert_rows(writer.connection, verdicts, said)
    writer.changes.add(removed + len(said))
    writer.linker.link()
    return removed
