"""Keeping a track's history when a retag takes away the names that the history matched."""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection, exists, insert, select

from tunehelm.catalog.mentions import Mention
from tunehelm.store import bulk
from tunehelm.store.schema.core import identities, locations, mentions, sources, verdicts


def pin_history(
    connection: Connection, source: str, before: Mapping[str, Mention], now: Mapping[str, Mention]
) -> None:
    """Link what is matched to retagged copies, as the user could. Call it before they are written.

    before, now: a source's files or served tracks, by id. A track with another copy that keeps its
    names needs no link.
    """
    if not (renamed := _renamed(before, now)):
        return
    own, member, said = identities.alias(), identities.alias(), mentions.alias()
    is_located = exists().where(locations.c.mention_id == said.c.id)
    is_copy = is_located | (said.c.source_id == mentions.c.source_id)
    query = (
        select(own.c.track_id, mentions.c.id, said.c.id, is_copy, said.c.available)
        .join_from(mentions, sources)
        .join(own, own.c.mention_id == mentions.c.id)
        .join(member, member.c.track_id == own.c.track_id)
        .join(said, said.c.id == member.c.mention_id)
        .where(sources.c.name == source, said.c.title != "")
    )
    files, playable, heard = (defaultdict[str, set[int]](set) for _ in range(3))
    for block in bulk.blocks(renamed):
        rows = connection.execute(query.where(mentions.c.outside_id.in_(block)))
        for track, file, other, located, available in rows:
            files[track].add(file)
            if not located:
                heard[track].add(other)
            elif available is not False:
                playable[track].add(other)
    decided = {frozenset(row[:2]) for row in connection.execute(select(verdicts))}
    pairs = [
        (other, min(files[track]))
        for track, others in heard.items()
        for other in others
        if playable[track] <= files[track]
    ]
    links = [
        {"mention_id": said_id, "other_id": file_id, "same": True}
        for said_id, file_id in pairs
        if frozenset((said_id, file_id)) not in decided
    ]
    bulk.execute_each(connection, insert(verdicts), links)


def _renamed(before: Mapping[str, Mention], now: Mapping[str, Mention]) -> list[str]:
    """Those whose names are gone. Names that passed to another file were a mistake put right."""
    changed = [
        id_
        for id_, old in before.items()
        if id_ in now and (old.title, old.artists) != (now[id_].title, now[id_].artists)
    ]
    current = {mention.name_key for mention in now.values()} if changed else set()
    return [id_ for id_ in changed if before[id_].name_key not in current]
