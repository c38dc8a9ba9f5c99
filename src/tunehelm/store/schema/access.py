"""Who may use the server, and the playlists that they save there."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Table, Text

from tunehelm.store.schema.base import metadata, reference

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),  # SHA-256 of the secret
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("kind", Text, nullable=False),
    # Only for a listener's token: the owner stays signed in when their history is forgotten.
    Column("listener_id", Integer, ForeignKey("listeners.id", ondelete="CASCADE"), index=True),
    Column("link_id", Text),  # the link by which a browser signed in
    Column("created", BigInteger, nullable=False),  # Unix seconds
    Column("expires", BigInteger),
    Column("revoked", Boolean, nullable=False),
)

# Apart from `playlists`, which every listener's model learns from.
own_playlists = Table(
    "own_playlists",
    metadata,
    Column("id", Text, primary_key=True),
    reference("listener_id", "listeners"),
    Column("name", Text, nullable=False),
    Column("saved", BigInteger, nullable=False),  # Unix milliseconds
)

own_entries = Table(
    "own_entries",
    metadata,
    Column(
        "playlist_id", Text, ForeignKey("own_playlists.id", ondelete="CASCADE"), primary_key=True
    ),
    Column("position", Integer, primary_key=True),
    Column(
        "mention_id",
        Integer,
        ForeignKey("mentions.id", ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
)
