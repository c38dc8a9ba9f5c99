"""The tables. A change here needs a migration, and a new SCHEMA_VERSION."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True, autoincrement=False)


def _reference(name: str, table: str, *, key: bool = False) -> Column[int]:
    return Column(name, Integer, ForeignKey(f"{table}.id"), primary_key=key, nullable=False)


def _listener_table(name: str, *columns: Column[Any], key: tuple[Column[Any], ...] = ()) -> Table:
    return Table(
        name,
        metadata,
        _reference("listener_id", "listeners", key=True),
        *key,
        _reference("mention_id", "mentions", key=True),
        _reference("source_id", "sources", key=True),
        *columns,
        sqlite_with_rowid=False,
    )


# One row. Each change of content draws a new random revision.
state = Table("state", metadata, Column("revision", Text, nullable=False))

sources = Table("sources", metadata, _id(), Column("name", Text, nullable=False, unique=True))

listeners = Table("listeners", metadata, _id(), Column("name", Text, nullable=False, unique=True))

# What a source said about a track, under that source's own id.
mentions = Table(
    "mentions",
    metadata,
    _id(),
    _reference("source_id", "sources"),
    Column("outside_id", Text, nullable=False),
    Column("has_id", Boolean, nullable=False),
    Column("standing", SmallInteger, nullable=False),
    Column("title", Text, nullable=False),
    Column("artists", JSON, nullable=False),
    Column("album", Text, nullable=False),
    Column("genres", JSON, nullable=False),
    Column("available", Boolean),
    Column("attributes", JSON, nullable=False),
    Column("name_key", Text, index=True),
    UniqueConstraint("source_id", "outside_id"),
)

locations = Table(
    "locations",
    metadata,
    _reference("mention_id", "mentions", key=True),
    Column("position", Integer, primary_key=True),
    Column("path", LargeBinary, nullable=False),  # bytes, since a file name need not be UTF-8
    Column("start_ms", Integer, nullable=False),
    Column("end_ms", Integer),
)

# A track is a mention with no link, together with those that link to it. Nothing else records
# that two mentions are one track, so deleting the link undoes the merge.
links = Table(
    "links",
    metadata,
    _reference("mention_id", "mentions", key=True),
    _reference("target_id", "mentions"),
    Column("basis", Text, nullable=False),
)

playlists = Table(
    "playlists",
    metadata,
    _id(),
    _reference("source_id", "sources"),
    Column("outside_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("ordered", Boolean, nullable=False),
    # Mention ids as ENTRY_TYPE. A playlist is only ever read or replaced whole.
    Column("entries", LargeBinary, nullable=False),
    UniqueConstraint("source_id", "outside_id"),
)
ENTRY_TYPE = "<i4"

listens = _listener_table(
    "listens",
    Column("turn", Integer, nullable=False),  # the order of listens that share a time
    Column("outcome", SmallInteger),
    Column("ms_played", BigInteger),
    key=(Column("time", BigInteger, primary_key=True),),  # Unix seconds
)

play_counts = _listener_table("play_counts", Column("plays", BigInteger, nullable=False))

# On whatever scale the source uses.
ratings = _listener_table("ratings", Column("rating", Double, nullable=False))
