"""What the tables are built from."""

from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    Integer,
    MetaData,
    Table,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def id_column() -> Column[int]:
    return Column("id", Integer, primary_key=True, autoincrement=False)


def reference(name: str, table: str, *, key: bool = False) -> Column[int]:
    owner = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, Integer, owner, primary_key=key, nullable=False)


def listener_table(name: str, *columns: Column[Any], key: tuple[Column[Any], ...] = ()) -> Table:
    return Table(
        name,
        metadata,
        reference("listener_id", "listeners", key=True),
        *key,
        reference("mention_id", "mentions", key=True),
        reference("source_id", "sources", key=True),
        *columns,
        sqlite_with_rowid=False,
    )
