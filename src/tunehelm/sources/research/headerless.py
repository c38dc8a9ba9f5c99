"""Data sets that are plain tables but for their missing header."""

from collections.abc import Sequence
from pathlib import Path

from tunehelm.catalog.batch import Batch
from tunehelm.sources.tables.delimited import load_unquoted
from tunehelm.sources.tables.layout import Layout
from tunehelm.sources.tables.reading import read_batch
from tunehelm.sources.tables.table import empty_table


def read_headerless(path: Path, roles: Sequence[str], format_: str, source: str) -> Batch:
    """Read tab-separated columns with these roles. One whose role is "" is not read."""
    with empty_table() as table:
        table.format = format_
        load_unquoted(table, path, roles, "\t")
        columns = {role: at for at, role in enumerate(roles) if role}
        return read_batch(Layout(table, columns), path, source)
