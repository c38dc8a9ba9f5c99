"""How far each query of the user's own database has been read."""

from sqlalchemy import Column, Table, Text

from tunehelm.store.schema.base import metadata, reference

query_marks = Table(
    "query_marks",
    metadata,
    Column("key", Text, primary_key=True),  # a hash of the database's name and the query
    reference("source_id", "sources"),  # so that the mark is forgotten with the rows
    Column("mark", Text, nullable=False),  # JSON
)
