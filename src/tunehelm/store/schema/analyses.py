"""What analysis made of each mention's audio."""

from sqlalchemy import Boolean, Column, Integer, LargeBinary, Table, Text

from tunehelm.store.schema.base import metadata, reference

analyses = Table(
    "analyses",
    metadata,
    reference("mention_id", "mentions", key=True),
    Column("version", Integer, nullable=False),
    Column("stamp", Text, nullable=False),  # a scan's fingerprint, or else size, time and span
    Column("digest", Text, nullable=False),
    Column("fault", Text),
    Column("detail", Text, nullable=False),
    # Whether the store's revision has changed since, so that models have been told of it.
    Column("published", Boolean, nullable=False, index=True),
    Column("record", LargeBinary),
)
