"""Radio sessions: a request, and the events from which its state is rebuilt."""

from sqlalchemy import JSON, Column, Double, ForeignKey, Index, Integer, Table, Text

from tunehelm.store.schema.base import metadata, reference

radios = Table(
    "radios",
    metadata,
    Column("id", Text, primary_key=True),
    reference("listener_id", "listeners"),
    Column("request", JSON, nullable=False),
    Column("started", Double, nullable=False),  # Unix seconds
    Column("last_used", Double, nullable=False),
    # Rises with each event, so that a process can tell whether its copy is up to date.
    Column("version", Integer, nullable=False),
    Index(None, "listener_id"),
    sqlite_with_rowid=False,
)

radio_events = Table(
    "radio_events",
    metadata,
    Column("radio_id", Text, ForeignKey("radios.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    reference("mention_id", "mentions"),
    Column("time", Double, nullable=False),
    Column("key", Text),
    Column("ms_played", Double),
    Column("score", Double, nullable=False),
    Column("reason", Text, nullable=False),
    Index(None, "mention_id"),
    sqlite_with_rowid=False,
)

# The keys of feedback that was given outside any radio.
feedback_keys = Table(
    "feedback_keys",
    metadata,
    reference("listener_id", "listeners", key=True),
    Column("key", Text, primary_key=True),
    Column("time", Double, nullable=False, index=True),
    sqlite_with_rowid=False,
)
