"""Importing files, folders and zips into the store."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel
from sqlalchemy import true

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.batch import Batch, Count
from tunehelm.catalog.dataset import OWNER
from tunehelm.catalog.mentions import Mention
from tunehelm.errors import InputError
from tunehelm.paths import typed_path
from tunehelm.progress import Progress, silent
from tunehelm.services import playlist_files
from tunehelm.services.scanning import scan
from tunehelm.services.status import history_match
from tunehelm.sources.finding import Frame, Given, Reading
from tunehelm.sources.histories.reader import Context
from tunehelm.sources.text import UnreadableError
from tunehelm.store import Store
from tunehelm.store.listeners import stored_spelling
from tunehelm.store.mentions import read_mentions
from tunehelm.store.writing import Writer, Written

__all__ = ["Count", "FileSummary", "ImportSummary", "import_paths", "write_inputs"]

_EXAMPLES_PASSED_OVER = 3


class FileSummary(BaseModel):
    """One table, one music folder, or all the files from one service."""

    path: str
    format: str
    counts: dict[str, Count]  # by kind: tracks, playlists, listens and so on
    listener: str | None = None  # whose history it is, if it is one listener's
    placeholders: int = 0  # ids in this file that nothing has named yet
    left_out: dict[str, int]  # rows, by reason
    notes: list[str]


class Unread(BaseModel):
    path: str
    reason: str


class PassedOver(BaseModel):
    """Files in folders and zips that are of no known kind, or are personal."""

    count: int = 0
    examples: list[str] = []


class ImportSummary(BaseModel):
    files: list[FileSummary]
    unread: list[Unread] = []
    passed_over: PassedOver = PassedOver()
    # In the whole library. A query's import does not count them, as that reads the whole history.
    plays: int | None = None
    matched_plays: int | None = None  # those of tracks that can be played


def import_paths(
    store: Store,
    paths: Sequence[Path],
    *,
    listener: str | None = None,
    columns: Mapping[str, str] | None = None,
    timezone: str | None = None,
    progress: Progress = silent,
) -> ImportSummary:
    """Import what can be read. After an error, nothing is kept.

    `columns` maps a role to a header. `timezone` is that of a player that logs local time.
    """
    with store.writing() as writer:
        summary = write_inputs(
            writer, list(map(Path, paths)), listener, columns, timezone, progress
        )
    for file in summary.files:
        if file.format == playlist_files.FORMAT:
            file.placeholders = 0  # entries are linked to files last, and the notes list the misses
            file.notes += playlist_files.misses(store, Path(file.path))
    summary.plays, summary.matched_plays = history_match(store)
    return summary


def write_inputs(
    writer: Writer,
    inputs: Sequence[Path | Frame],
    listener: str | None,
    columns: Mapping[str, str] | None,
    timezone: str | None = None,
    progress: Progress = silent,
) -> ImportSummary:
    listener = checked_listener(writer, listener)
    context = Context(listener or OWNER, _zone(timezone), partial(_known_tracks, writer))
    reading = Reading(context, columns or {}, progress)
    run = ImportRun(writer, listener)
    given = [item if isinstance(item, Frame) else run.scan(item, progress) for item in inputs]
    for batch in reading.batches(list(filter(None, given))):
        run.write(batch)
    unread = [Unread(path=_printable(at), reason=_printable(why)) for at, why in reading.unread]
    unread = run.unread + unread
    if unread and not run.files:
        raise InputError("\n".join(f"{file.path}: {file.reason}" for file in unread[:5]))
    return ImportSummary(
        files=run.summaries(), unread=unread, passed_over=_passed_over(reading.passed_over)
    )


def checked_listener(writer: Writer, listener: str | None) -> str | None:
    """The name as the store spells it."""
    if listener is not None and not (listener.strip() and listener.isprintable()):
        raise InputError(f"{listener!r} cannot name a listener. Use words, or omit --listener.")
    return listener and stored_spelling(writer.connection, listener.strip())


class ImportRun:
    """Writes the batches of one import, and keeps a summary of each."""

    def __init__(self, writer: Writer, listener: str | None) -> None:
        self._writer, self._listener = writer, listener
        self.files: list[FileSummary] = []
        self.unread: list[Unread] = []
        self._placeholders: list[list[int]] = []
        self._updates: list[tuple[Ints, str]] = []

    def scan(self, named: Path, progress: Progress) -> Given | None:
        """Import the music and playlists at a path, and give what else is there."""
        path = typed_path(named)
        before = len(self.files)
        try:
            others = scan(self._writer, path, self.write, progress)
        except UnreadableError as error:
            cause = str(error).partition(": ")[2]
            self.unread.append(Unread(path=_printable(path), reason=_printable(cause)))
            return None
        found = {file.format for file in self.files[before:]}
        if found and not others:
            return None
        path = path.resolve() if path.is_dir() else path
        return Given(path, others, bool(found), bool(found - {playlist_files.FORMAT}))

    def write(self, batch: Batch) -> Written:
        _name_listeners(batch, self._listener)
        written = self._writer.write(batch)
        batch.report.leave_out("same listen as another row", written.repeated_listens)
        counts = dict(written.counts)
        for kind, count in batch.report.counts.items():
            counts[kind] = counts.get(kind, Count()) + count
        self.files.append(
            FileSummary(
                path=_printable(batch.path),
                format=batch.format,
                counts=counts,
                listener=batch.listeners[0] if len(batch.listeners) == 1 else None,
                left_out=batch.report.left_out,
                notes=list(map(_printable, batch.report.notes)),
            )
        )
        self._placeholders.append(written.placeholders)
        if batch.refusal_unless_known:
            self._updates.append((written.mention_ids, batch.refusal_unless_known))
        return written

    def placeholder_count(self) -> int:
        """Of all the batches together."""
        return len(self._writer.placeholders().intersection(chain(*self._placeholders)))

    def summaries(self) -> list[FileSummary]:
        """Asked last, since a later file may have named the ids of an earlier one."""
        for mention_ids, refusal in self._updates:
            if not self._writer.any_fully_named(mention_ids):
                raise InputError(refusal)
        unnamed = self._writer.placeholders() if any(self._placeholders) else set()
        for file, ids in zip(self.files, self._placeholders, strict=True):
            file.placeholders = len(unnamed.intersection(ids))
        return self.files


def _known_tracks(writer: Writer) -> Iterable[Mention]:
    return read_mentions(writer.connection, true()).values()


def _zone(name: str | None) -> ZoneInfo | None:
    try:
        return None if name is None else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise InputError(f"{name!r} is not a time zone. Name one such as Europe/Oslo.") from error


def _name_listeners(batch: Batch, listener: str | None) -> None:
    """A history of one listener becomes `listener`'s. One of several keeps its own names."""
    if listener and len(batch.listeners) == 1:
        batch.listeners = [listener]
    elif listener and batch.listeners:
        batch.report.notes.append("It has several listeners, and they keep their own names.")
    elif list(batch.listeners) == [""]:
        batch.listeners = [OWNER]
        batch.report.notes.append(f"It names no listener, so its history belongs to {OWNER!r}.")


def _passed_over(paths: Sequence[Path]) -> PassedOver:
    # A table that was not understood matters more than a ripper's log.
    names = sorted({path.name for path in paths}, key=lambda it: (not it.endswith("sv"), it))
    return PassedOver(
        count=len(paths), examples=list(map(_printable, names[:_EXAMPLES_PASSED_OVER]))
    )


def _printable(text: Path | str) -> str:
    """A file name that is not UTF-8 holds lone surrogates, which JSON cannot."""
    return str(text).encode(errors="replace").decode()
