"""What the sources said: tracks, playlists and histories."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
)

from tunehelm.store.schema.base import id_column, listener_table, metadata, reference

# One row. Each change of content draws a new random revision.
state = Table("state", metadata, Column("revision", Text, nullable=False))

sources = Table("sources", metadata, id_column(), Column("name", Text, nullable=False, unique=True))

listeners = Table(
    "listeners", metadata, id_column(), Column("name", Text, nullable=False, unique=True)
)

# What a source said about a track, under that source's own id.
mentions = Table(
    "mentions",
    metadata,
    id_column(),
    reference("source_id", "sources"),
    Column("outside_id", Text, nullable=False),
    Column("has_id", Boolean, nullable=False),
    Column("standing", SmallInteger, nullable=False),
    Column("title", Text, nullable=False),
    Column("artists", Text, nullable=False),  # JSON
    Column("album", Text, nullable=False),
    Column("genres", Text, nullable=False),  # JSON
    Column("available", Boolean),
    Column("attributes", Text, nullable=False),  # JSON
    Column("name_key", Text, index=True),
    Column("mbid", Text, nullable=False),
    Column("isrc", Text, nullable=False),
    Column("spotify", Text, nullable=False),
    Column("points_to", Text, nullable=False),  # JSON
    UniqueConstraint("outside_id", "source_id"),
)

locations = Table(
    "locations",
    metadata,
    reference("mention_id", "mentions", key=True),
    Column("position", Integer, primary_key=True),
    Column("path", LargeBinary, nullable=False),  # bytes, since a file name need not be UTF-8
    Column("start_ms", Integer, nullable=False),
    Column("end_ms", Integer),
)

# Hashes of what matching compares, so that a change reaches only the mentions that share one.
match_keys = Table(
    "match_keys",
    metadata,
    Column("key", BigInteger, primary_key=True),
    reference("mention_id", "mentions", key=True),
    Index(None, "mention_id"),
    sqlite_with_rowid=False,
)

# The user's word that two mentions are one track, or are not.
verdicts = Table(
    "verdicts",
    metadata,
    reference("mention_id", "mentions", key=True),
    reference("other_id", "mentions", key=True),
    Column("same", Boolean, nullable=False),
    Index(None, "other_id"),
)

# Which track each mention is. It is derived from the mentions and the verdicts.
identities = Table(
    "identities",
    metadata,
    reference("mention_id", "mentions", key=True),
    Column("track_id", Text, nullable=False, index=True),  # the public id
    Column("head_id", Integer, nullable=False),  # the mention that the track is named after
    Column("basis", SmallInteger, nullable=False),  # why it is that track; 0 for the head
    Column("doubtful", Boolean, nullable=False),
    # Of the track, for counting listens without reading the catalogue.
    Column("standing", SmallInteger, nullable=False),
    Column("song", BigInteger, nullable=False),
    Column("length_ms", Integer, nullable=False),
)

# Counting a listener's plays once each takes a sort. Whatever may change a row deletes it.
listener_totals = Table(
    "listener_totals",
    metadata,
    reference("listener_id", "listeners", key=True),
    Column("plays", BigInteger, nullable=False),
    Column("skips", BigInteger, nullable=False),
    Column("playable_plays", BigInteger, nullable=False),
)

playlists = Table(
    "playlists",
    metadata,
    id_column(),
    reference("source_id", "sources"),
    Column("outside_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    # Whose export or login it came from. A table's or a playlist file's belongs to nobody.
    Column("listener_id", Integer, ForeignKey("listeners.id", ondelete="CASCADE")),
    Column("ordered", Boolean, nullable=False),
    # Mention ids as ENTRY_TYPE. A playlist is only ever read or replaced whole.
    Column("entries", LargeBinary, nullable=False),
    UniqueConstraint("source_id", "outside_id"),
)
ENTRY_TYPE = "<i4"

listens = listener_table(
    "listens",
    Column("turn", Integer, nullable=False),  # the order of listens that share a time
    Column("outcome", SmallInteger),
    Column("ms_played", BigInteger),
    Column("shuffled", SmallInteger),
    key=(Column("time", BigInteger, primary_key=True),),  # Unix seconds
)

play_counts = listener_table("play_counts", Column("plays", BigInteger, nullable=False))

skip_counts = listener_table("skip_counts", Column("skips", BigInteger, nullable=False))

ratings = listener_table(
    "ratings",
    Column("rating", Double, nullable=False),  # from -1 to 1
    Column("rated_at", Double),  # Unix seconds; for an import, when the rating first arrived
)
