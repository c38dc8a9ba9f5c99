"""Logins to music servers, and what each has seen there. None of it changes the revision."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Table, Text, UniqueConstraint

from tunehelm.store.schema.base import id_column, metadata, reference

# A server is a source, which all its logins share. No secret is kept in the store.
logins = Table(
    "logins",
    metadata,
    id_column(),
    reference("source_id", "sources"),
    reference("listener_id", "listeners"),
    Column("kind", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("user_name", Text, nullable=False),
    Column("secret_key", Text, nullable=False),  # in the file of secrets
    Column("secret_variable", Text, nullable=False),  # or else in the environment
    Column("left_out", Text, nullable=False),  # JSON: the names of libraries
    Column("synced_at", Double),
    UniqueConstraint("source_id", "listener_id"),
)

# The tracks that a login has been offered, as its last sync saw them.
offers = Table(
    "offers",
    metadata,
    reference("login_id", "logins", key=True),
    reference("mention_id", "mentions", key=True),
    Column("item_id", Text, nullable=False),  # the server's id, which a rescan may change
    Column("plays", BigInteger, nullable=False),
    Column("rating", Double),
    Column("gone_at", Double),  # Unix seconds. While a track is missed, when it will count as gone
    Column("is_gone", Boolean, nullable=False),
    Index(None, "mention_id"),
    sqlite_with_rowid=False,
)

# The playlists that tunehelm has made.
pushed_playlists = Table(
    "pushed_playlists",
    metadata,
    reference("source_id", "sources", key=True),
    Column("playlist_id", Text, primary_key=True),
    Column("entries", Text, nullable=False),  # JSON: the mentions' outside ids
)
