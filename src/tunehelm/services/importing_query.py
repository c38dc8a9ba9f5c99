"""Importing a query from the user's own database."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, islice

from tunehelm.catalog.batch import Count
from tunehelm.errors import InputError
from tunehelm.progress import Progress
from tunehelm.services.importing import FileSummary, ImportRun, ImportSummary, checked_listener
from tunehelm.sources.database import Database
from tunehelm.sources.tables.querying import Query
from tunehelm.sources.tables.roles import Roles
from tunehelm.store import Store
from tunehelm.store.query_marks import keep_mark, read_mark


def import_query(
    store: Store,
    url: str,
    sql: str,
    *,
    mark: str | None,
    from_start: bool,
    listener: str | None,
    columns: Mapping[str, str],
    progress: Progress,
) -> ImportSummary:
    """The rows and the new mark are kept together, or neither is."""
    database, roles = Database.at(url), Roles(columns)
    key = database.key_of(sql.strip(), mark, listener, dict(columns))
    with store.transaction() as own:
        since = None if from_start else read_mark(own, key)
    progress(f"Importing {database.name}", 0)
    with database.reading() as connection:
        query = Query(database, connection, sql, roles, mark)
        if listener and query.names_listeners:
            raise InputError("The query names its own listeners, so it takes no --listener.")
        batches = query.batches(since)
        first = list(islice(batches, 1))  # other writers do not wait while the query starts
        with store.writing() as writer:
            run = ImportRun(writer, checked_listener(writer, listener))
            for batch in chain(first, batches):
                batch.refusal_unless_known = batch.refusal_unless_known if since is None else ""
                run.write(batch)
            summary = _joined(database.name, run.summaries())
            summary.placeholders = run.placeholder_count()
            summary.notes[:0] = query.notes
            if since is None and summary.left_out and not summary.counts:
                reason = max(summary.left_out, key=summary.left_out.__getitem__)
                raise InputError(f"None of the query's rows can be used ({reason}). Check it.")
            if query.reached is not None:
                keep_mark(writer.connection, key, query.reached)
                summary.notes.append(f"The next import goes on from {mark} {query.reached}.")
    if not first:
        summary.notes.append("The query gave no rows.")
    return ImportSummary(files=[summary])


def _joined(name: str, blocks: Sequence[FileSummary]) -> FileSummary:
    counts = defaultdict[str, Count](Count)
    for block in blocks:
        for kind, count in block.counts.items():
            counts[kind] += count
    return FileSummary(
        path=name,
        format="query",
        counts=counts,
        left_out=sum((Counter(block.left_out) for block in blocks), Counter[str]()),
        notes=list(dict.fromkeys(note for block in blocks for note in block.notes)),
    )
