"""Keeping the mark that each query has reached."""

import json
from typing import Any

from sqlalchemy import Connection, delete, insert, literal, select

from tunehelm.catalog.batch import TABLES
from tunehelm.store.schema.core import sources
from tunehelm.store.schema.query_marks import query_marks


def read_mark(connection: Connection, key: str) -> Any:
    return json.loads(connection.scalar(select(query_marks.c.mark).filter_by(key=key)) or "null")


def keep_mark(connection: Connection, key: str, mark: str | float) -> None:
    connection.execute(delete(query_marks).filter_by(key=key))
    row = select(literal(key), sources.c.id, literal(json.dumps(mark)))
    row = row.where(sources.c.name == TABLES)
    connection.execute(insert(query_marks).from_select(query_marks.c.keys(), row))
