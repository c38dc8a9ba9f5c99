"""What the last scan saw of the music folders. A change here does not change the revision."""

from sqlalchemy import Column, LargeBinary, Table, Text

from tunehelm.store.schema.base import metadata, reference

roots = Table(
    "roots",
    metadata,
    reference("source_id", "sources", key=True),
    Column("path", LargeBinary, primary_key=True),
)


def _ledger(name: str, owner: Column[int]) -> Table:
    return Table(
        name,
        metadata,
        owner,
        Column("path", LargeBinary, nullable=False, index=True),
        Column("stamp", Text, nullable=False),  # changes with the file; empty while it is missing
        Column("fingerprint", Text, nullable=False, index=True),
    )


# A row for each track, so a file with a CUE sheet has several. The fingerprint changes with the
# audio alone.
files = _ledger("files", reference("mention_id", "mentions", key=True))

playlist_files = _ledger("playlist_files", reference("playlist_id", "playlists", key=True))
