"""Saved mixes, and how far each account has been read. None of it changes the revision."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from tunehelm.store.schema.base import metadata, reference

saved_mixes = Table(
    "saved_mixes",
    metadata,
    Column("id", Text, primary_key=True),
    reference("listener_id", "listeners"),
    Column("plan", Text, nullable=False),  # JSON: the name, request, destination and schedule
    Column("is_trusted", Boolean, nullable=False),  # whether its author may see all the home
    # Unix seconds
    Column("due_at", Double),
    Column("refreshed_at", Double),
    Column("tracks", Integer, nullable=False),
    Column("notes", Text, nullable=False),  # JSON
    Column("error", Text),
)

# The track behind each id in a saved request, since a merge may change a track's id.
saved_tracks = Table(
    "saved_tracks",
    metadata,
    Column("mix_id", Text, ForeignKey("saved_mixes.id", ondelete="CASCADE"), primary_key=True),
    Column("said", Text, primary_key=True),
    reference("mention_id", "mentions"),
)

pull_places = Table(
    "pull_places",
    metadata,
    reference("login_id", "logins", key=True),
    Column("time", BigInteger, nullable=False),  # Unix seconds: every earlier listen is stored
)
