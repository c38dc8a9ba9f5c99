"""Timbre over time, as the Million Song Dataset gives it."""

from sqlalchemy import Column, LargeBinary, Table

from tunehelm.store.schema.base import metadata, reference

timbres = Table(
    "timbres",
    metadata,
    reference("mention_id", "mentions", key=True),
    Column("frames", LargeBinary, nullable=False),
)
