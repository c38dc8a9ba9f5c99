"""The tracks whose audio only a server has."""

from sqlalchemy import Connection, and_, exists, select

from tunehelm.catalog.mentions import Location
from tunehelm.catalog.sounds import VERSION, Analysis
from tunehelm.store.analyses import Subject, earlier_of, plays_by_head
from tunehelm.store.logins import Login
from tunehelm.store.schema.analyses import analyses
from tunehelm.store.schema.core import identities, locations, mentions
from tunehelm.store.schema.logins import offers


def read_served(connection: Connection, logins: list[Login]) -> list[tuple[Subject, Login, str]]:
    """One copy of each such track, with a login and the server's id. The most played come first."""
    twin, said, heard = identities.alias(), mentions.alias(), analyses.alias()
    was_heard = exists().where(heard.c.mention_id == said.c.id, heard.c.version == VERSION)
    has_file = exists().where(
        twin.c.track_id == identities.c.track_id,
        locations.c.mention_id == twin.c.mention_id,
        said.c.id == twin.c.mention_id,
        said.c.available.is_not(False) | was_heard,
    )
    by_id = {login.id: login for login in logins}
    query = (
        select(
            *offers.c["login_id", "mention_id", "item_id"],
            *identities.c["head_id", "length_ms"],
            *mentions.c["outside_id", "title"],
            *analyses.c["stamp", "digest", "fault", "detail"],
        )
        .join_from(offers, mentions)
        .join(identities)
        .outerjoin(
            analyses, and_(analyses.c.mention_id == mentions.c.id, analyses.c.version == VERSION)
        )
        .where(offers.c.login_id.in_(by_id), ~offers.c.is_gone, ~has_file)
        .order_by(offers.c.mention_id.desc(), offers.c.login_id.desc())
    )
    # Of a track's copies, the last stands: one that has been analysed, or else the oldest.
    copies = sorted(connection.execute(query), key=lambda row: bool(row.digest))
    rows = {row.head_id: row for row in copies}
    plays = plays_by_head(connection) if rows else {}
    served = []
    for row in sorted(rows.values(), key=lambda row: (-plays[row.head_id], row.mention_id)):
        login = by_id[row.login_id]
        label = Location(f"{login.name}: {row.title} ({row.outside_id})")
        # A server says nothing of the audio but its length, which new tags and ids leave alone.
        fingerprint = f"{round(row.length_ms / 1000)} s"
        subject = Subject(row.mention_id, label, fingerprint, row.stamp or "", earlier_of(row))
        served.append((subject, login, row.item_id))
    return served


def read_heard_on_servers(connection: Connection) -> dict[int, Analysis]:
    """By mention: the sound analysis, without its record, of a server's copy of its track."""
    twin = identities.alias()
    query = (
        select(twin.c.mention_id, analyses.c.digest)
        .join_from(analyses, identities, identities.c.mention_id == analyses.c.mention_id)
        .join(twin, twin.c.track_id == identities.c.track_id)
        .where(
            analyses.c.mention_id.in_(select(offers.c.mention_id)),
            analyses.c.mention_id.not_in(select(locations.c.mention_id)),
            analyses.c.version == VERSION,
            analyses.c.record.is_not(None),
            analyses.c.fault.is_(None),
        )
    )
    return {id_: Analysis(digest=digest) for id_, digest in connection.execute(query)}
