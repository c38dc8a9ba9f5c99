"""Keeping scrobbles as they arrive, a few at a time."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, or_, select

from tunehelm.catalog.batch import SCROBBLES, SKIP_UNDER_MS, Batch, Outcome
from tunehelm.catalog.listens import SAME_LISTEN_SECONDS
from tunehelm.catalog.mentions import Mention
from tunehelm.store import bulk
from tunehelm.store.changes import Changes
from tunehelm.store.mentions import read_mentions
from tunehelm.store.schema.core import (
    identities,
    listeners,
    listens,
    mentions,
    play_counts,
    sources,
)
from tunehelm.store.totals import forget_totals
from tunehelm.store.writing import Writer

# Scrobblers submit a track once half of it has played, or this much.
SUBMITTED_BY_SECONDS = 240
# Queries read so few listens afresh. More are a history, which the model is laid over.
FEW_LISTENS = 50
# With so few mentions that takes no time, and each new track counts.
FEW_MENTIONS = 1000

_SOURCE = select(sources.c.id).where(sources.c.name == SCROBBLES)
_TRACK = select(identities).where(identities.c.mention_id == bindparam("mention_id"))
_THEIRS = (
    listens.c.listener_id == bindparam("listener_id"),
    listens.c.source_id == _SOURCE.scalar_subquery(),
)
_NEARBY = (
    select(listens)
    .join(identities, identities.c.mention_id == listens.c.mention_id)
    .where(*_THEIRS, identities.c.song == bindparam("song"))
    .where(listens.c.time.between(bindparam("first"), bindparam("last")))
)


class Scrobble(NamedTuple):
    time: int  # Unix seconds
    mention_id: int
    outcome: Outcome
    ms_played: int | None


def keep_scrobbles(
    writer: Writer, listener: int, batch: Batch, from_others: Collection[int]
) -> list[Scrobble]:
    """Returns those that were new. As a rule the revision stays, so that no model is made stale.

    from_others: the times of the listens that this listener's other scrobblers sent last.
    """
    connection, first_new = writer.connection, bulk.next_id(writer.connection, mentions)
    ids = writer.write(replace(batch, listens=None, listeners=())).mention_ids.tolist()
    writer.linker.link()
    kept = [it for it in sorted(_of(batch, ids)) if _add(connection, listener, it, from_others)]
    if kept:
        forget_totals(connection, [listener])
    is_young = first_new <= FEW_MENTIONS and any(_names_a_new_track(connection, ids, first_new))
    writer.changes = Changes()
    writer.changes.add(is_young or writer.linker.has_renamed or len(kept) > FEW_LISTENS)
    return kept


def read_scrobbles(
    connection: Connection, listener: str, after: int | None, before: int, count: int
) -> list[tuple[int, Mention]]:
    """Plays, the latest first: the earliest ones `after` a time, or else the latest ones."""
    whose = connection.scalar(select(listeners.c.id).where(listeners.c.name == listener))
    query = (
        select(listens.c.time, listens.c.mention_id)
        .where(*_THEIRS, listens.c.outcome == int(Outcome.PLAYED))
        .where(listens.c.time > (after or 0), listens.c.time < before)
        .order_by(listens.c.time.desc() if after is None else listens.c.time)
    )
    rows = connection.execute(query.limit(count), {"listener_id": whose}).all()
    said = read_mentions(connection, mentions.c.id.in_({row.mention_id for row in rows}))
    return [(time, said[id_]) for time, id_ in sorted(rows, reverse=True)]


def with_a_history(connection: Connection, most: int) -> Sequence[str]:
    """The names of some listeners who have played anything."""
    played = (exists().where(it.c.listener_id == listeners.c.id) for it in (listens, play_counts))
    return connection.scalars(select(listeners.c.name).where(or_(*played)).limit(most)).all()


def track_with_mbid(connection: Connection, mbid: str) -> str | None:
    query = select(identities.c.track_id).join(mentions).where(mentions.c.mbid == mbid)
    return connection.scalar(query.order_by(identities.c.standing.desc()).limit(1))


def _of(batch: Batch, mention_ids: Sequence[int]) -> Iterator[Scrobble]:
    if said := batch.listens:
        for time, place, outcome, ms in zip(
            said.times, said.tracks, said.outcomes, said.ms_played, strict=True
        ):
            ms_played = round(ms) if ms >= 0 else None
            yield Scrobble(int(time), mention_ids[place], Outcome(int(outcome)), ms_played)


def _add(
    connection: Connection, listener: int, scrobble: Scrobble, from_others: Collection[int]
) -> bool:
    """Add it unless it is an echo. A play withdraws a skip, which was only inferred."""
    track = connection.execute(_TRACK, {"mention_id": scrobble.mention_id}).one()
    seconds, brief = track.length_ms // 1000, SKIP_UNDER_MS // 1000
    # One scrobbler may stamp a track's start, and another its end.
    reach = max(SAME_LISTEN_SECONDS, seconds + brief)
    soonest_repeat = min(seconds // 2, SUBMITTED_BY_SECONDS) or brief
    window = {"first": scrobble.time - reach, "last": scrobble.time + reach}
    nearby = connection.execute(_NEARBY, {"listener_id": listener, "song": track.song, **window})
    for other in nearby.all():
        if scrobble.outcome == Outcome.SKIPPED:
            return False
        if other.outcome == Outcome.SKIPPED:
            _remove(connection, other)
        elif abs(other.time - scrobble.time) < soonest_repeat or other.time in from_others:
            return False
    row = {"listener_id": listener, "source_id": connection.scalar(_SOURCE), "turn": 0}
    connection.execute(insert(listens), row | scrobble._asdict())
    return True


def _remove(connection: Connection, listen: Row[tuple[object, ...]]) -> None:
    key = {column.name: getattr(listen, column.name) for column in listens.primary_key}
    connection.execute(delete(listens).filter_by(**key))
    forget_totals(connection, [listen.listener_id])


def _names_a_new_track(
    connection: Connection, ids: Sequence[int], first_new: int
) -> Iterator[bool]:
    for id_ in ids:
        yield connection.execute(_TRACK, {"mention_id": id_}).one().head_id >= first_new
