"""The first schema."""

from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    state = op.create_table("state", _required("revision", sa.Text))
    op.bulk_insert(state, [{"revision": uuid4().hex}])
    for table in ("sources", "listeners"):
        unique = sa.UniqueConstraint("name", name=f"uq_{table}_name")
        _create(table, ["id"], _id(), _required("name", sa.Text), unique)
    _create_tracks()
    _create_from_source(
        "playlists",
        _required("name", sa.Text),
        _required("origin", sa.Text),
        _required("ordered", sa.Boolean),
        _required("entries", sa.LargeBinary),
    )
    _create_for_listener(
        "listens",
        [_required("time", sa.BigInteger)],
        _required("turn", sa.Integer),
        sa.Column("outcome", sa.SmallInteger),
        sa.Column("ms_played", sa.BigInteger),
    )
    _create_for_listener("play_counts", [], _required("plays", sa.BigInteger))
    _create_for_listener("ratings", [], _required("rating", sa.Double))


def _create_tracks() -> None:
    _create_from_source(
        "mentions",
        _required("has_id", sa.Boolean),
        _required("standing", sa.SmallInteger),
        _required("title", sa.Text),
        _required("artists", sa.JSON),
        _required("album", sa.Text),
        _required("genres", sa.JSON),
        sa.Column("available", sa.Boolean),
        _required("attributes", sa.JSON),
        sa.Column("name_key", sa.Text),
    )
    op.create_index("ix_mentions_name_key", "mentions", ["name_key"])
    _create(
        "locations",
        ["mention_id", "position"],
        _reference("locations", "mention_id", "mentions"),
        _required("position", sa.Integer),
        _required("path", sa.LargeBinary),
        _required("start_ms", sa.Integer),
        sa.Column("end_ms", sa.Integer),
    )
    _create(
        "links",
        ["mention_id"],
        _reference("links", "mention_id", "mentions"),
        _reference("links", "target_id", "mentions"),
        _required("basis", sa.Text),
    )


def _create_from_source(table: str, *columns: sa.Column[Any]) -> None:
    source = _reference(table, "source_id", "sources")
    unique = sa.UniqueConstraint("source_id", "outside_id", name=f"uq_{table}_source_id")
    _create(table, ["id"], _id(), source, _required("outside_id", sa.Text), *columns, unique)


def _create_for_listener(table: str, when: list[sa.Column[Any]], *values: sa.Column[Any]) -> None:
    key = [
        _reference(table, "listener_id", "listeners"),
        *when,
        _reference(table, "mention_id", "mentions"),
        _reference(table, "source_id", "sources"),
    ]
    _create(table, [column.name for column in key], *key, *values, sqlite_with_rowid=False)


def _create(table: str, key: list[str], *parts: Any, **options: Any) -> None:
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"), **options)


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, nullable=False, autoincrement=False)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _reference(table: str, name: str, target: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}")
    return sa.Column(name, sa.Integer, key, nullable=False)
