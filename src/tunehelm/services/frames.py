"""A Dataset from data frames or files, with no home."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError
from tunehelm.services.importing import write_inputs
from tunehelm.sources.finding import Frame
from tunehelm.store.reading import read_dataset
from tunehelm.store.writing import scratch_tables, writer_on


def read_frames(
    *tables: object,
    columns: Mapping[str, str] | None = None,
    listener: str | None = None,
    **named_tables: object,
) -> Dataset:
    """Read pandas, Polars or Arrow tables, or paths, exactly as an import would.

    A table's kind is told from its columns. A keyword only names the table in messages.
    """
    named = {f"table {number}": table for number, table in enumerate(tables, 1)}
    named |= {name: table for name, table in named_tables.items() if table is not None}
    if not named:
        raise InputError("No table was given. Pass data frames or paths of tracks and playlists.")
    inputs = [
        Path(table) if isinstance(table, str | PathLike) else Frame(name, table)
        for name, table in named.items()
    ]
    with scratch_tables() as connection:
        with writer_on(connection) as writer:
            summary = write_inputs(writer, inputs, listener, columns)
        if summary.unread:  # there is no summary to say so in
            raise InputError(f"{summary.unread[0].path}: {summary.unread[0].reason}")
        return read_dataset(connection)
