"""What listeners never want to hear."""

from sqlalchemy import Column, LargeBinary, Table, Text

from tunehelm.store.schema.base import metadata, reference

track_bans = Table(
    "track_bans",
    metadata,
    reference("listener_id", "listeners", key=True),
    reference("mention_id", "mentions", key=True),
)

# Artists, genres and folders, which also cover tracks that arrive later.
name_bans = Table(
    "name_bans",
    metadata,
    reference("listener_id", "listeners", key=True),
    Column("kind", Text, primary_key=True),
    Column("name", LargeBinary, primary_key=True),  # bytes, since a folder's need not be UTF-8
)
