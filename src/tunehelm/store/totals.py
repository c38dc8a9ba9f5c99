"""Counting what the store holds, as the Dataset would, without reading it out."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, case, func, select

from tunehelm.catalog.batch import Outcome
from tunehelm.catalog.records import Standing
from tunehelm.store.bulk import Query
from tunehelm.store.schema.core import (
    links,
    listeners,
    listens,
    locations,
    mentions,
    play_counts,
    playlists,
)


def read_totals(connection: Connection) -> dict[str, int]:
    listened, skips = connection.execute(_listens_and_skips()).one()
    return {
        "tracks": _count(connection, _tracks(mentions.c.standing >= int(Standing.HEARD))),
        "playable": _count(connection, _playable()),
        "plays": listened - skips + (connection.scalar(_counted_plays()) or 0),
        "skips": skips,
        "playlists": _count(connection, select(playlists.c.id)),
        "listeners": _count(connection, select(listeners.c.id)),
        "placeholders": _count(
            connection, _tracks(mentions.c.standing == int(Standing.PLACEHOLDER))
        ),
    }


def _count(connection: Connection, query: Query) -> int:
    return connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def _tracks(condition: ColumnElement[bool]) -> Query:
    return select(mentions.c.id).where(condition, mentions.c.id.not_in(select(links.c.mention_id)))


def _by_track(table: Table, value: Any, *others: ColumnElement[Any]) -> Query:
    """One value for each track and each combination of `others`, following links."""
    linked = table.outerjoin(links, links.c.mention_id == table.c.mention_id)
    track = func.coalesce(links.c.target_id, table.c.mention_id)
    return (
        select(value.label("value"), track.label("track"))
        .select_from(linked)
        .group_by(*others, track)
    )


def _playable() -> Query:
    located = _by_track(locations, func.count()).subquery()
    return (
        select(located.c.track)
        .join(mentions, mentions.c.id == located.c.track)
        .where(mentions.c.available.is_not(False))
    )


def _listens_and_skips() -> Query:
    skipped = func.max(case((listens.c.outcome == int(Outcome.SKIPPED), 1), else_=0))
    once = _by_track(listens, skipped, listens.c.listener_id, listens.c.time).subquery()
    return select(func.count(), func.coalesce(func.sum(once.c.value), 0))


def _counted_plays() -> Query:
    largest = _by_track(play_counts, func.max(play_counts.c.plays), play_counts.c.listener_id)
    return select(func.sum(largest.subquery().c.value))
