"""Keeping what each login was offered, and taking away what its server no longer says."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, select

from tunehelm.catalog.batch import Batch
from tunehelm.catalog.mentions import Mention
from tunehelm.store import bulk
from tunehelm.store.dialects import insert_rows
from tunehelm.store.logins import Login
from tunehelm.store.mentions import read_mentions
from tunehelm.store.schema.core import mentions, play_counts, playlists, ratings
from tunehelm.store.schema.logins import logins, offers
from tunehelm.store.writing import Writer


class Offer(NamedTuple):
    """A row of `offers`, after its key."""

    item_id: str
    plays: int
    rating: float | None
    gone_at: float | None = None
    is_gone: bool = False


class Held(NamedTuple):
    """What the store has of a server, before a sync. Keys are the mentions' outside ids."""

    mentions: dict[str, Mention]
    offers: dict[str, Offer]  # to this login
    others: dict[str, str]  # the server's id of each track that another login can play
    plays: dict[str, int]


def read_held(connection: Connection, login: Login) -> Held:
    said = read_mentions(connection, mentions.c.source_id == login.source_id)
    query = select(offers).join(logins).where(logins.c.source_id == login.source_id)
    own, others = {}, {}
    for whose, mention, *row in bulk.read_rows(connection, query):
        offer = Offer(*row)
        if whose == login.id:
            own[said[mention].id] = offer
        elif not offer.is_gone:
            others[said[mention].id] = offer.item_id
    counts = select(*play_counts.c["mention_id", "plays"]).filter_by(**_owners(login))
    plays = {said[id_].id: it for id_, it in bulk.read_rows(connection, counts) if id_ in said}
    return Held({it.id: it for it in said.values()}, own, others, plays)


def stable_ids(connection: Connection, login: Login, items: Sequence[str]) -> dict[str, str]:
    """For each of the server's ids that is known, its mention's outside id."""
    query = select(offers.c.item_id, mentions.c.outside_id).join_from(offers, mentions)
    query = query.where(offers.c.login_id == login.id, ~offers.c.is_gone)
    return {
        item: id_
        for block in bulk.blocks(items)
        for item, id_ in connection.execute(query.where(offers.c.item_id.in_(block)))
    }


def save_offers(connection: Connection, login: Login, changed: Mapping[str, Offer]) -> None:
    for block in bulk.blocks(list(changed)):
        ids = _mention_ids(connection, login, block)
        own = delete(offers).filter_by(login_id=login.id)
        connection.execute(own.where(offers.c.mention_id.in_(ids.values())))
        insert_rows(connection, offers, [(login.id, ids[it], *changed[it]) for it in ids])


def withdraw_unoffered(writer: Writer, login: Login) -> None:
    """Mark the server's tracks that no login can play as unavailable. Their history stays."""
    offered = exists().where(offers.c.mention_id == mentions.c.id, ~offers.c.is_gone)
    lost = (mentions.c.source_id == login.source_id) & mentions.c.available & ~offered
    said = [replace(it, available=False) for it in read_mentions(writer.connection, lost).values()]
    writer.write(Batch(Path(login.name), login.kind, login.name, said))


def remove_ratings(writer: Writer, login: Login, ids: Sequence[str]) -> int:
    own, removed = delete(ratings).filter_by(**_owners(login)), 0
    for block in bulk.blocks(ids):
        wanted = ratings.c.mention_id.in_(_mention_ids(writer.connection, login, block).values())
        removed += writer.connection.execute(own.where(wanted)).rowcount
    writer.changes.add(removed)
    return removed


def remove_playlists(writer: Writer, login: Login, prefix: str, kept: Collection[str]) -> int:
    """Of the server's playlists whose outside ids open with `prefix`."""
    query = select(*playlists.c["id", "outside_id"]).filter_by(source_id=login.source_id)
    gone = [
        id_
        for id_, outside_id in writer.connection.execute(query)
        if outside_id.startswith(prefix) and outside_id not in kept
    ]
    for block in bulk.blocks(gone):
        writer.connection.execute(delete(playlists).where(playlists.c.id.in_(block)))
    writer.changes.add(len(gone))
    return len(gone)


def _mention_ids(connection: Connection, login: Login, ids: Sequence[str]) -> dict[str, int]:
    query = select(*mentions.c["outside_id", "id"]).filter_by(source_id=login.source_id)
    return dict(bulk.read_rows(connection, query.where(mentions.c.outside_id.in_(ids))))


def _owners(login: Login) -> dict[str, int]:
    return {"listener_id": login.listener_id, "source_id": login.source_id}
