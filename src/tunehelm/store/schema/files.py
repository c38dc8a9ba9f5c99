"""What the last scan saw of the music folders. A change here does not change the revision."""

from sqlalchemy import Column, LargeBinary, Table, Text

from tunehelm.store.schema.base import metadata, reference

roots = Table(
    "roots",
    metadata,
    reference("source_id", "sources", key=True),
    Column("path", LargeBinary, primary_key=True),
)

# A row for each track, so a file with a CUE sheet has several.
files = Table(
    "files",
    metadata,
    reference("mention_id", "mentions", key=True),
    Column("path", LargeBinary, nullable=False),
    Column("stamp", Text, nullable=False),  # changes with the file; empty while it is missing
    Column("fingerprint", Text, nullable=False),  # changes with the audio alone
)

playlist_files = Table(
    "playlist_files",
    metadata,
    reference("playlist_id", "playlists", key=True),
    Column("path", LargeBinary, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
)
