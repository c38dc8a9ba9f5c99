"""Importing files and folders into the store."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel

from tunehelm.catalog.batch import Batch, Count
from tunehelm.catalog.dataset import OWNER
from tunehelm.errors import InputError
from tunehelm.progress import Progress, silent
from tunehelm.sources.finding import read_inputs
from tunehelm.store import Store
from tunehelm.store.writing import Writer

__all__ = ["Count", "FileSummary", "ImportSummary", "import_paths", "write_batches"]


class FileSummary(BaseModel):
    path: str
    format: str
    counts: dict[str, Count]  # by kind: tracks, playlists, listens and so on
    placeholders: int = 0  # ids in this file that nothing has named yet
    left_out: dict[str, int]  # rows, by reason
    notes: list[str]


class ImportSummary(BaseModel):
    files: list[FileSummary]


def import_paths(
    store: Store,
    paths: Sequence[Path],
    *,
    listener: str | None = None,
    columns: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> ImportSummary:
    """Import all the paths, or none of them. `columns` maps a role to a header."""
    batches = read_inputs([Path(path) for path in paths], columns or {}, progress)
    with store.writing() as writer:
        return write_batches(writer, batches, listener)


def write_batches(writer: Writer, batches: Iterable[Batch], listener: str | None) -> ImportSummary:
    if listener is not None and not (listener.strip() and listener.isprintable()):
        raise InputError(f"{listener!r} cannot name a listener. Use words, or omit --listener.")
    files, placeholders, updates = [], [], []
    for batch in batches:
        _name_listeners(batch, listener and listener.strip())
        written = writer.write(batch)
        batch.report.leave_out("same listen as another row", written.repeated_listens)
        files.append(
            FileSummary(
                path=_printable(str(batch.path)),
                format=batch.format,
                counts=written.counts,
                left_out=batch.report.left_out,
                notes=[_printable(note) for note in batch.report.notes],
            )
        )
        placeholders.append(written.placeholders)
        if batch.refusal_unless_known:
            updates.append((written.mention_ids, batch.refusal_unless_known))
    # A later file may have named the ids of an earlier one.
    for mention_ids, refusal in updates:
        if not writer.any_fully_named(mention_ids):
            raise InputError(refusal)
    unnamed = writer.placeholders()
    for file, ids in zip(files, placeholders, strict=True):
        file.placeholders = len(unnamed.intersection(ids))
    return ImportSummary(files=files)


def _name_listeners(batch: Batch, listener: str | None) -> None:
    """A history of one listener becomes `listener`'s. One of several keeps its own names."""
    if listener and len(batch.listeners) == 1:
        batch.listeners = [listener]
    elif listener and batch.listeners:
        batch.report.notes.append("It has several listeners, and they keep their own names.")
    elif list(batch.listeners) == [""]:
        batch.listeners = [OWNER]
        batch.report.notes.append(f"It names no listener, so its history belongs to {OWNER!r}.")


def _printable(text: str) -> str:
    """A file name that is not UTF-8 holds lone surrogates, which JSON cannot."""
    return text.encode(errors="replace").decode()
